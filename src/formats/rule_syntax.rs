//! Rules and boards as other Life programs spell them.

use super::{FormatError, error::excerpt, rule_names};
use crate::world::{
    Edges, GenerationsRule, Rule, RuleError, Size,
    generations::{Neighborhood, Totalistic},
};

/// Reads our own rule text, `B36S23`, `B36_S23`, `23/36` (survival first), `B2`, `HighLife` and `LifeHistory`.
pub fn rule(text: &str) -> Result<Rule, RuleError> {
    let base = rule_names::without_history(text.trim()).unwrap_or(text);
    if text.contains(':') {
        return Err(RuleError::HasBoard);
    }
    if let Some(named) = rule_names::text_of(base) {
        return named.parse();
    }
    base.parse().or_else(|error| {
        let is_word = !base.contains('/')
            && base.trim().chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
        match (respelled(base).and_then(|text| text.parse().ok()), rule_names::foreign_family(base))
        {
            (Some(rule), _) => Ok(rule),
            (None, Some(family)) => Err(RuleError::Foreign(family)),
            (None, None) if is_word && !is_about_generations(&error) => {
                Err(RuleError::UnknownName(excerpt(text)))
            }
            (None, None) => Err(error),
        }
    })
}

fn respelled(text: &str) -> Option<String> {
    let text = text.to_ascii_uppercase().replace('_', "/").replace(char::is_whitespace, "");
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once('/') {
        Some((first, second)) if digits(first) || digits(second) => {
            let has_birth_first = first.starts_with('B') || second.starts_with('S');
            let (birth, survival) = if has_birth_first { (first, second) } else { (second, first) };
            Some(format!(
                "B{}/S{}",
                birth.trim_start_matches('B'),
                survival.trim_start_matches('S')
            ))
        }
        Some(_) => Some(text),

        None => match (text.find('B')?, text.find('S')) {
            (birth, Some(survival)) => {
                let (first, second) = text.split_at(birth.max(survival));
                Some(format!("{first}/{second}"))
            }
            (_, None) => Some(format!("{text}/S")),
        },
    }
}

/// Reads a rule in a file, like [`rule`]. There an unknown name refers to one of Golly's rule tables, and birth
/// on 0 with none of our own parts is Golly's two-state rule.
pub fn file_rule(text: &str) -> Result<Rule, FormatError> {
    let is_ours = |c: char| c.is_ascii_digit() || "bsedrmfp/_ ".contains(c.to_ascii_lowercase());
    let reason = |error| match error {
        RuleError::Foreign(family) => family.into(),
        _ if is_about_generations(&error) => error.to_string(),
        _ if matches!(error, RuleError::UnknownName(_)) || !text.chars().all(is_ours) => {
            "a named rule table".into()
        }
        _ => excerpt(&error.to_string()),
    };
    let refusal = |error| FormatError::Rule { rule: excerpt(text), reason: reason(error) };
    match rule(text).map_err(refusal)? {
        rule @ Rule { birth, survival, .. } if rule.flashes() && text.split('/').count() <= 2 => {
            let table = Totalistic { neighborhood: Neighborhood::Moore, birth, survival }.table();
            GenerationsRule::new(table, 2).map(Into::into).map_err(refusal)
        }
        rule => Ok(rule),
    }
}

/// Whether the text was recognized as a two-state or Generations rule, and has a mistake.
fn is_about_generations(error: &RuleError) -> bool {
    use RuleError::*;
    matches!(
        error,
        BadLetters(..) | TooManyNeighbors(..) | BadStates | BadMap | Mixed(_) | Foreign(_)
    )
}

/// Returns text that [`file_rule`] reads as this rule. A nine-color birth on 0 needs one of our own parts, so it gets
/// `D9`, which changes nothing.
pub fn for_file(rule: Rule) -> String {
    let is_ambiguous = rule.flashes() && rule == Rule::life_like(rule.birth, rule.survival);
    let own = || format!("{rule}{}", if is_ambiguous { "/D9" } else { "" });
    rule.generations.map_or_else(own, GenerationsRule::golly_text)
}

/// The board that a suffix such as `:T40,30` asks for.
pub struct Bounds {
    pub size: Option<Size>,
    pub edges: Result<Edges, FormatError>,
}

/// Reads the text after the colon.
pub fn bounds(suffix: &str) -> Result<Bounds, FormatError> {
    let spelled = suffix.to_ascii_uppercase().replace(char::is_whitespace, "");
    let lacking = |kind| FormatError::Topology { suffix: excerpt(suffix), kind };
    let (letter, sides) = spelled.split_at_checked(1).unwrap_or_default();
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    let side = |text: &str| text.split(['*', '+', '-']).next()?.parse::<u32>().ok();
    let Some((width, height)) = side(width).zip(side(height)) else {
        return Ok(Bounds { size: None, edges: Err(lacking("not a width and a height")) });
    };
    let unbounded = width == 0 || height == 0;
    let edges = match letter {
        "K" => Err(lacking("a Klein bottle")),
        "C" => Err(lacking("a cross-surface")),
        "S" => Err(lacking("a sphere")),
        "P" | "T" if unbounded => Err(lacking("a board with an unbounded side")),
        "P" | "T" if sides.contains(['*', '+', '-']) => Err(lacking("a board with shifted edges")),
        "P" => Ok(Edges::Wall),
        "T" => Ok(Edges::Wrap),
        _ => Err(lacking("an unknown kind of board")),
    };
    let size = (!unbounded).then(|| Size::new(width, height)).transpose();
    Ok(Bounds {
        size: size.map_err(|error| {
            FormatError::Damaged(format!("the board `:{}`: {error}", excerpt(suffix)))
        })?,
        edges,
    })
}

//! Rules and boards as other Life programs spell them.

use super::{FormatError, error::excerpt};
use crate::world::{Edges, Rule, RuleError, Size};

/// Reads our own rule text, `B36S23`, `B36_S23`, `23/36` (survival first), `B2` and `Life`.
pub fn rule(text: &str) -> Result<Rule, RuleError> {
    text.parse().or_else(|error| respelled(text).and_then(|text| text.parse().ok()).ok_or(error))
}

fn respelled(text: &str) -> Option<String> {
    let text = text.to_ascii_uppercase().replace('_', "/").replace(char::is_whitespace, "");
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once('/') {
        Some((survival, birth)) if digits(survival) && digits(birth) => {
            Some(format!("B{birth}/S{survival}"))
        }
        Some(_) => Some(text),
        None if ["LIFE", "CONWAY", "CONWAY'SLIFE"].contains(&text.as_str()) => {
            Some(Rule::CONWAY.to_string())
        }
        None => match (text.find('B')?, text.find('S')) {
            (birth, Some(survival)) => {
                let (first, second) = text.split_at(birth.max(survival));
                Some(format!("{first}/{second}"))
            }
            (_, None) => Some(format!("{text}/S")),
        },
    }
}

/// Like [`rule`], but a refusal says which family of rules the file is from.
pub fn file_rule(text: &str) -> Result<Rule, FormatError> {
    rule(text).map_err(|error| FormatError::Rule {
        rule: excerpt(text),
        reason: foreign_family(text).map_or_else(|| excerpt(&error.to_string()), String::from),
    })
}

fn foreign_family(text: &str) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let parts: Vec<&str> = lower.split(['/', '_']).take(9).collect();
    let made_of =
        |part: &str, letters: &str| part.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let all_made_of = |letters| parts.iter().all(|part| made_of(part, letters));
    if lower.starts_with('r') && lower.contains(",c") {
        Some("Larger than Life")
    } else if parts.len() == 3 && all_made_of("bscg") {
        Some("a Generations rule")
    } else if lower.ends_with('h') && all_made_of("bsh") {
        Some("a hexagonal rule")
    } else if lower.ends_with('v') && all_made_of("bsv") {
        Some("a von Neumann rule")
    } else if parts.len() == 2 && all_made_of("bs-aceijknqrtwyz") && !all_made_of("bs") {
        Some("a non-totalistic rule")
    } else if !all_made_of("bsedrmfp") {
        Some("a named rule table")
    } else {
        None
    }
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

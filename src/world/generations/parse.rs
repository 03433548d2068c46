//! Reads the spellings of two-state and Generations rules.

use base64::{
    Engine, alphabet,
    engine::general_purpose::{GeneralPurpose, NO_PAD},
};

use super::{
    letters::{Arrangement, arrangements},
    rule::GenerationsRule,
    table::{Block, CENTER, Neighborhood, Table, Totalistic},
};
use crate::world::{RuleError, bits::set_bits};

/// A rule's text in lower case, taken apart.
#[derive(Default)]
struct Parts<'a> {
    birth: &'a str,
    survival: &'a str,
    states: Option<&'a str>,
    neighborhood: Option<Neighborhood>,
    /// The first part that only a nine-color rule can have.
    other: Option<&'a str>,
}

impl GenerationsRule {
    /// Returns `None` for text that has no number of states, no letters, no neighborhood and no `MAP`.
    pub fn parse(text: &str) -> Result<Option<Self>, RuleError> {
        let text = text.replace(char::is_whitespace, "");
        let (start, rest) = text.split_at_checked(3).unwrap_or_default();
        if start.eq_ignore_ascii_case("map") && rest.len() > 5 {
            return parse_map(rest).map(Some);
        }
        let text = text.to_ascii_lowercase();
        let Some(parts) = Parts::of(&text).filter(Parts::is_of_this_family) else {
            return Ok(None);
        };
        if let Some(other) = parts.other {
            return Err(RuleError::Mixed(other.to_ascii_uppercase().chars().take(12).collect()));
        }
        Self::new(parts.table()?, parts.states.map_or(2, number_of_states)).map(Some)
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number that is too large for a byte is too large for a rule as well.
fn number_of_states(digits: &str) -> u8 {
    digits.parse().unwrap_or(u8::MAX)
}

/// Cuts text before each character that `begins_piece`. There is always a first piece, which may be empty.
fn split_before(text: &str, begins_piece: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let cuts = text.char_indices().filter(move |&(at, it)| at > 0 && begins_piece(it));
    let mut start = 0;
    cuts.map(|(at, _)| at)
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

impl<'a> Parts<'a> {
    /// Returns `None` if the text does not have the shape of a rule.
    fn of(text: &'a str) -> Option<Self> {
        let mut parts = Self::default();
        let (mut birth, mut survival, mut unnamed) = (None, None, Vec::new());
        let is_counts = |text: &str| text.chars().next().is_none_or(|first| first.is_ascii_digit());
        let pieces = text.split(['/', '_']).flat_map(|it| split_before(it, |c| "bsg".contains(c)));
        for mut piece in pieces {
            for (letter, neighborhood) in
                [('h', Neighborhood::Hexagonal), ('v', Neighborhood::VonNeumann)]
            {
                if let Some(rest) =
                    piece.strip_suffix(letter).filter(|_| parts.neighborhood.is_none())
                {
                    (piece, parts.neighborhood) = (rest, Some(neighborhood));
                }
            }
            let (slot, value) = match piece.split_at_checked(1) {
                None if piece.is_empty() && birth.and(survival).is_some() => continue,
                _ if is_counts(piece) => {
                    unnamed.push(piece);
                    continue;
                }
                Some(("b", counts)) if is_counts(counts) => (&mut birth, counts),
                Some(("s", counts)) if is_counts(counts) => (&mut survival, counts),
                Some(("c" | "g", number)) if is_number(number) => (&mut parts.states, number),
                Some(("e" | "d" | "r" | "m" | "f" | "p", value))
                    if value.is_empty() || is_number(value) =>
                {
                    parts.other.get_or_insert(piece);
                    continue;
                }
                _ => return None,
            };
            slot.replace(value).is_none().then_some(())?;
        }
        let mut unnamed = unnamed.into_iter();
        // As in Golly, counts without a letter are survival and then birth, of those that no other part has named.
        let is_named = survival.or(birth).is_some();
        let mut half =
            |named: Option<&'a str>| named.or_else(|| unnamed.next()).or(is_named.then_some(""));
        (parts.survival, parts.birth) = (half(survival)?, half(birth)?);
        parts.states = parts.states.or_else(|| unnamed.next());
        (unnamed.next().is_none() && parts.states.is_none_or(is_number)).then_some(parts)
    }

    fn has_letters(&self) -> bool {
        [self.birth, self.survival]
            .iter()
            .any(|counts| counts.contains(|c: char| !c.is_ascii_digit()))
    }

    fn is_of_this_family(&self) -> bool {
        self.states.is_some() || self.neighborhood.is_some() || self.has_letters()
    }

    fn table(&self) -> Result<Table, RuleError> {
        let neighborhood = self.neighborhood.unwrap_or(Neighborhood::Moore);
        match neighborhood {
            Neighborhood::Hexagonal if self.has_letters() => {
                return Err(RuleError::Foreign("a hexagonal rule with letters"));
            }
            Neighborhood::VonNeumann if self.has_letters() => {
                return Err(RuleError::Foreign("a von Neumann rule with letters"));
            }
            _ => {}
        }
        let [birth, survival] = [self.birth, self.survival].map(|it| chosen(it, neighborhood));
        let (birth, survival) = (birth?, survival?);
        if neighborhood != Neighborhood::Moore {
            let [birth, survival] =
                [birth, survival].map(|it| it.iter().map(|it| it.count).collect());
            return Ok(Totalistic { neighborhood, birth, survival }.table());
        }
        Ok(Table::from_fn(|block| {
            if block & CENTER == 0 { &birth } else { &survival }.contains(&Arrangement::of(block))
        }))
    }
}

/// Returns the arrangements that some counts with their letters stand for.
fn chosen(counts: &str, neighborhood: Neighborhood) -> Result<Vec<Arrangement>, RuleError> {
    let (all, mut chosen) = (arrangements(), Vec::new());
    for group in split_before(counts, |c| c.is_ascii_digit()).filter(|it| !it.is_empty()) {
        let (count, letters) = (group.as_bytes()[0] - b'0', &group[1..]);
        if count > neighborhood.size() {
            return Err(RuleError::TooManyNeighbors(count.to_string(), neighborhood.size()));
        }
        let (keeps, letters) = letters.strip_prefix('-').map_or((true, letters), |it| (false, it));
        let of_count = all.iter().filter(|it| it.count == count);
        let known = String::from_iter(of_count.clone().flat_map(|it| it.letter));
        if let Some(letter) = letters.chars().find(|&letter| !known.contains(letter)) {
            let known = if known.is_empty() {
                "no letters".into()
            } else {
                format!("only the letters {known}")
            };
            return Err(RuleError::BadLetters(
                format!("{count}{}", letter.escape_debug()),
                format!("{count} has {known}"),
            ));
        }
        let is_named = |it: &Arrangement| it.letter.is_some_and(|letter| letters.contains(letter));
        chosen.extend(of_count.filter(|it| letters.is_empty() || is_named(it) == keeps));
        // Text may repeat a count any number of times.
        chosen.sort_unstable();
        chosen.dedup();
    }
    Ok(chosen)
}

/// Reads what follows `MAP`. As in Golly, a shorter table is one of a smaller neighborhood.
fn parse_map(text: &str) -> Result<GenerationsRule, RuleError> {
    const BASE64: GeneralPurpose =
        GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let read = |neighborhood: Neighborhood| {
        let cells = neighborhood.cells() | CENTER;
        let (code, rest) = text.split_at_checked((1usize << cells.count_ones()).div_ceil(6))?;
        let states = match rest.trim_start_matches('=') {
            "" => "2",
            rest => rest.strip_prefix(['/', '_'])?.trim_start_matches(['c', 'C', 'g', 'G']),
        };
        let mut short = Table::EMPTY;
        BASE64.decode_slice(code, &mut short.0).ok().filter(|_| is_number(states))?;
        let shortened = |block: Block| {
            (0..).zip(set_bits(cells)).map(|(to, from)| (block >> from & 1) << to).sum()
        };
        Some((
            Table::from_fn(|block| short.makes_white(shortened(block))),
            number_of_states(states),
        ))
    };
    let (table, states) = Neighborhood::ALL.into_iter().find_map(read).ok_or(RuleError::BadMap)?;
    GenerationsRule::new(table, states)
}

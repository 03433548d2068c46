//! The names that Life's users have for rules, and for the families of rules that we cannot run.

/// Each rule, with the names that are in use for it.
const NAMED: [(&str, &[&str]); 62] = [
    ("B3/S23", &["Life", "Conway", "Conway's Life", "Conway's Game of Life", "Game of Life"]),
    ("B36/S23", &["HighLife"]),
    ("B2/S", &["Seeds"]),
    ("B3678/S34678", &["Day & Night", "Day and Night"]),
    ("B37/S23", &["DryLife"]),
    ("B3/S12345", &["Maze"]),
    ("B3/S1234", &["Mazectric"]),
    ("B1357/S1357", &["Replicator"]),
    ("B1357/S02468", &["Fredkin", "Replicator 2"]),
    ("B3/S012345678", &["Life without Death", "LwoD", "Flakes", "Inkspot"]),
    ("B34/S34", &["34 Life"]),
    ("B35678/S5678", &["Diamoeba"]),
    ("B36/S125", &["2x2"]),
    ("B368/S245", &["Morley", "Move"]),
    ("B4678/S35678", &["Anneal"]),
    ("B357/S1358", &["Amoeba"]),
    ("B3/S45678", &["Coral"]),
    ("B378/S235678", &["Coagulations"]),
    ("B345/S4567", &["Assimilation"]),
    ("B1/S1", &["Gnarl"]),
    ("B345/S5", &["LongLife"]),
    ("B234/S", &["Serviettes", "Persian Rug"]),
    ("B3678/S235678", &["Stains"]),
    ("B45678/S2345", &["Walled Cities"]),
    ("B357/S238", &["Pseudo Life"]),
    ("B38/S23", &["Pedestrian Life"]),
    ("B3/S238", &["EightLife"]),
    ("B38/S238", &["HoneyLife"]),
    ("B3/S023", &["DotLife"]),
    ("B368/S238", &["LowDeath"]),
    ("B3/S13", &["LowLife"]),
    ("B3/S12", &["Flock"]),
    ("B2/S0", &["Live Free or Die"]),
    ("B34/S456", &["Bacteria"]),
    ("B5678/S45678", &["Vote", "Majority"]),
    ("B0123478/S01234678/C2", &["AntiLife"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B2-a/S12", &["Just Friends"]),
    ("B2n3/S23-q", &["LeapLife"]),
    ("B2/S34H", &["HexLife"]),
    ("B2/S/C3", &["Brian's Brain", "Brain"]),
    ("B2/S345/C4", &["Star Wars"]),
    ("B3457/S2367/C5", &["Banners"]),
    ("B34678/S234/C24", &["Bloomerang"]),
    ("B246/S6/C3", &["Brain 6"]),
    ("B3468/S0235678/C9", &["Burst"]),
    ("B378/S124567/C4", &["Caterpillars"]),
    ("B2/S23/C8", &["Cooties"]),
    ("B36/S012478/C18", &["Ebb and Flow", "Ebb & Flow"]),
    ("B13/S2/C21", &["Fireworks"]),
    ("B34/S12/C3", &["Frogs"]),
    ("B45678/S12345/C8", &["Lava"]),
    ("B458/S012345/C3", &["Lines"]),
    ("B3/S01245678/C8", &["Meteor Guns"]),
    ("B2478/S45678/C25", &["Nova"]),
    ("B34/S345/C6", &["Prairie on Fire"]),
    ("B25678/S45678/C4", &["SediMental"]),
    ("B25/S03467/C6", &["Snake"]),
    ("B234/S2/C5", &["Spirals"]),
    ("B2/S3456/C6", &["Sticks"]),
    ("B26/S345/C5", &["Transers"]),
    ("B25/S3467/C6", &["Worms"]),
];

/// Case, spaces and punctuation do not count.
fn is_same(a: &str, b: &str) -> bool {
    let letters =
        |text| str::chars(text).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

pub fn text_of(name: &str) -> Option<&'static str> {
    let is_called = |(_, names): &(_, &[&str])| names.iter().any(|known| is_same(known, name));
    NAMED.into_iter().find(is_called).map(|(rule, _)| rule)
}

/// Returns the base rule of a name such as `LifeHistory` or `B36/S23Super`.
pub fn without_history(text: &str) -> Option<&str> {
    ["history", "super"].into_iter().find_map(|ending| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then(|| base.trim_end_matches([' ', '_', '-']))
    })
}

pub fn keeps_history(text: &str) -> bool {
    without_history(text.trim()).is_some()
}

/// Names the family of a rule that Sporelife cannot run, if it is a known one.
pub fn foreign_family(text: &str) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase().replace(char::is_whitespace, "");
    let is_one_of = |names: &[&str]| names.iter().any(|name| is_same(name, text));
    let is_made_of = |letters: &str| {
        lower.contains(|c: char| c.is_ascii_digit())
            && lower.chars().all(|c| c.is_ascii_digit() || "/_".contains(c) || letters.contains(c))
    };
    let has_number_after = |letter| {
        lower
            .strip_prefix(letter)
            .is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_triangular = |ending: &&str| {
        lower.strip_suffix(ending).is_some_and(|rest| {
            rest.contains(|c: char| c.is_ascii_digit())
                && rest.chars().all(|c| c.is_ascii_digit() || "bscg/_xyz".contains(c))
        })
    };
    let families = [
        (
            has_number_after('r') && lower.contains(",c")
                || is_made_of(",") && lower.split(',').count() == 5
                || is_one_of(&["Bugs", "Bosco"]),
            "Larger than Life",
        ),
        (["l", "le", "lv", "li", "lo"].iter().any(is_triangular), "a triangular rule"),
        (has_number_after('w') && is_made_of("w"), "a one-dimensional rule"),
    ];
    families.into_iter().find_map(|(is_it, family)| is_it.then_some(family))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::rule_syntax, world::Rule};

    #[test]
    fn every_name_gives_its_own_rule() {
        for (text, names) in NAMED {
            match text.parse::<Rule>() {
                Ok(rule) => assert_eq!(rule.to_string(), text),
                Err(error) => assert!(error.to_string().contains("more than 10 states"), "{text}"),
            }
            names
                .iter()
                .for_each(|name| assert_eq!(rule_syntax::rule(name), text.parse(), "{name}"));
        }
    }
}

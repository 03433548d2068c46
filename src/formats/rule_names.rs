//! The names that Life's users have for rules, and for the families of rules that we cannot run.

/// Each rule, with the names that are in use for it.
const LIFE_LIKE: [(&str, &[&str]); 36] = [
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
    ("B0123478/S01234678", &["AntiLife"]),
];

/// Case, spaces and punctuation do not count.
fn is_same(a: &str, b: &str) -> bool {
    let letters =
        |text| str::chars(text).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

pub fn life_like(name: &str) -> Option<&'static str> {
    let is_called = |(_, names): &(_, &[&str])| names.iter().any(|known| is_same(known, name));
    LIFE_LIKE.into_iter().find(is_called).map(|(rule, _)| rule)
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
    let ends_in = |letter, others: &str| {
        lower.ends_with(letter) && is_made_of(&format!("bs{letter}{others}"))
    };
    // A Generations rule's last part is its number of states. A part of our own rules would begin with another
    // letter.
    let states = lower.split(['/', '_']).nth(2).map(|part| part.trim_start_matches(['c', 'g']));
    let has_states = states.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let families = [
        (lower.starts_with("map") && lower.len() > 8, "a non-totalistic MAP rule"),
        (
            has_number_after('r') && lower.contains(",c")
                || is_made_of(",") && lower.split(',').count() == 5
                || is_one_of(&["Bugs", "Bosco"]),
            "Larger than Life",
        ),
        (
            has_states
                || has_number_after('g') && lower.contains('b')
                || is_one_of(&["Brian's Brain", "Star Wars"]),
            "a Generations rule",
        ),
        (ends_in('h', "omp-"), "a hexagonal rule"),
        (ends_in('v', ""), "a von Neumann rule"),
        (has_number_after('w') && is_made_of("w"), "a one-dimensional rule"),
        (
            is_made_of("bs-aceijknqrtwyz")
                && !is_made_of("bs")
                && lower.split(['/', '_']).all(|it| {
                    it.is_empty()
                        || it.starts_with(|c: char| "bs".contains(c) || c.is_ascii_digit())
                }),
            "a non-totalistic rule",
        ),
    ];
    families.into_iter().find_map(|(is_it, family)| is_it.then_some(family))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::rule_syntax, world::Rule};

    #[test]
    fn every_name_gives_its_own_rule() {
        for (rule, names) in LIFE_LIKE {
            assert_eq!(rule.parse::<Rule>().unwrap().to_string(), rule);
            names
                .iter()
                .for_each(|name| assert_eq!(rule_syntax::rule(name), rule.parse(), "{name}"));
        }
    }
}

//! What each of the rule's controls does as it is set now, in plain words.

use crate::{
    app::widgets::counted,
    world::{Counts, GenerationsRule, Rule},
};

/// Gives `3 neighbors`, `2 or 3 neighbors` or `0, 2 or 4 to 8 neighbors`, unless there are no counts.
fn neighbors(counts: impl Iterator<Item = u8>) -> Option<String> {
    let counts: Vec<u8> = counts.collect();
    let words = |run: &[u8]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(u8::to_string).collect(),
    };
    let parts: Vec<_> = counts.chunk_by(|a, b| a + 1 == *b).flat_map(words).collect();
    let noun = if counts == [1] { "neighbor" } else { "neighbors" };
    Some(match parts.split_last()? {
        (only, []) => format!("{only} {noun}"),
        (last, others) => format!("{} or {last} {noun}", others.join(", ")),
    })
}

/// The counts that take effect: those below the death threshold that `stronger` does not take.
fn effective(rule: &Rule, counts: Counts, stronger: Option<Counts>) -> Option<String> {
    neighbors(
        counts
            .iter()
            .filter(|&count| count < rule.death && stronger.is_none_or(|it| !it.contains(count))),
    )
}

pub fn birth(rule: &Rule) -> String {
    neighbors(rule.birth.iter())
        .map_or("No cell is born.".into(), |it| format!("A cell is born with {it} of one color."))
}

pub fn survival(rule: &Rule) -> String {
    effective(rule, rule.survival, rule.evolution_first.then_some(rule.evolution))
        .map_or("No cell stays as it is.".into(), |it| {
            format!("It lives on with {it} of its color.")
        })
}

pub fn evolution(rule: &Rule) -> String {
    effective(rule, rule.evolution, (!rule.evolution_first).then_some(rule.survival))
        .map_or("No cell evolves.".into(), |it| format!("It takes the next color with {it}."))
}

pub fn death(rule: &Rule) -> String {
    match rule.death {
        Rule::NO_DEATH => "Only the ranges above decide which cells die.".into(),
        death => format!("It always dies with {} or more.", counted(death.into(), "neighbor")),
    }
}

pub fn rate(rule: &Rule) -> String {
    let deed = match (rule.movers, rule.fights) {
        (true, true) => "sends a spore, or else fights",
        (true, false) => "sends a spore",
        (false, true) => "fights",
        (false, false) => return "It counts only with Moving Cells or Neighbors Fight.".into(),
    };
    format!(
        "A cell that has stood for {} {deed}.",
        counted(rule.rate.unwrap_or_default().into(), "generation")
    )
}

pub fn white_birth(counts: Counts) -> String {
    neighbors(counts.iter())
        .map_or("No cell is born.".into(), |it| format!("A cell is born with {it} in white."))
}

pub fn white_survival(counts: Counts) -> String {
    neighbors(counts.iter())
        .map_or("No cell stays white.".into(), |it| format!("It stays white with {it} in white."))
}

pub fn states(rule: GenerationsRule) -> String {
    match rule.states() - 2 {
        0 if rule.has_birth_on_0() => {
            "With birth on 0, what differs from the background shows.".into()
        }
        0 => "A cell that does not survive dies at once.".into(),
        colors => {
            format!(
                "A cell that does not survive fades through {}.",
                counted(colors.into(), "color")
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_say_what_takes_effect() {
        let words = |rule: &str| {
            [birth, survival, evolution, death, rate]
                .map(|part| part(&rule.parse().unwrap()))
                .join(" ")
        };
        assert_eq!(
            words("B3/S23/E4/D5/R100/M"),
            "A cell is born with 3 neighbors of one color. It lives on with 2 or 3 neighbors of its color. It takes the \
             next color with 4 neighbors. It always dies with 5 neighbors or more. A cell that has stood for 100 \
             generations sends a spore."
        );
        let cut_off = words("B136/S12345678/E23/D6");
        assert!(
            ["1, 3 or 6 neighbors", "1 to 5 neighbors", "No cell evolves"]
                .iter()
                .all(|it| cut_off.contains(it)),
            "{cut_off}"
        );
    }
}

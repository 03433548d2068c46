//! The rules that are one change from a given one.

use crate::world::{
    Cell, Counts, GenerationsRule, Rule,
    generations::{Arrangement, Block, CENTER, Table, Totalistic, arrangements},
};

#[derive(Clone, Debug)]
pub struct Change {
    pub name: String,
    /// The rule that the change leads to.
    pub rule: Rule,
}

/// Every rule of the same family that is one change away, but for changes that can have no effect, and a new birth on 0.
pub fn neighbors(rule: Rule) -> Vec<Change> {
    rule.generations.map_or_else(|| nine_color_neighbors(rule), generations_neighbors)
}

/// Names the change that takes something away if it is there, and else adds it.
fn named(is_there: bool, what: String) -> String {
    if is_there { format!("no {what}") } else { what }
}

/// A totalistic rule gains or loses a whole count, and any other rule one arrangement.
fn generations_neighbors(rule: GenerationsRule) -> Vec<Change> {
    let (table, states) = (rule.table(), rule.states());
    let mut changes = Vec::new();
    let mut add = |name: String, table: Table, states: u8| {
        let changed = GenerationsRule::new(table, states).ok();
        let changed = changed.filter(|it| rule.has_birth_on_0() || !it.has_birth_on_0());
        changes.extend(changed.map(|it| Change { name, rule: it.into() }));
    };
    let mut toggle = |what: String, has_it: &dyn Fn(Block) -> bool| {
        for (part, center) in [("birth", 0), ("survival", CENTER)] {
            let is_meant = |block: Block| block & CENTER == center && has_it(block);
            let without = Table::from_fn(|block| table.makes_white(block) && !is_meant(block));
            let with = Table::from_fn(|block| table.makes_white(block) || is_meant(block));
            add(
                named(with == table, format!("{part} on {what}")),
                if with == table { without } else { with },
                states,
            );
        }
    };
    match Totalistic::of(&table) {
        Some(Totalistic { neighborhood, .. }) => (0..=neighborhood.size()).for_each(|count| {
            toggle(count.to_string(), &|block| neighborhood.count(block) == count)
        }),
        None => arrangements()
            .into_iter()
            .for_each(|it| toggle(it.to_string(), &|block| Arrangement::of(block) == it)),
    }
    for states in [states - 1, states + 1] {
        add(format!("{states} states"), table, states);
    }
    changes
}

fn nine_color_neighbors(rule: Rule) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut add = |name: String, mut changed: Rule| {
        if changed.movers || changed.fights {
            changed.rate.get_or_insert(Rule::DEFAULT_RATE);
        }
        changes.extend((changed != rule).then_some(Change { name, rule: changed }));
    };
    let Rule { birth, survival, evolution, death, rate, movers, fights, evolution_first, .. } =
        rule;

    for count in 0..=8 {
        let name =
            |counts: Counts, part| named(counts.contains(count), format!("{part} on {count}"));
        if count > 0 || rule.flashes() {
            add(name(birth, "birth"), Rule { birth: birth.toggled(count), ..rule });
        }
        if count < death {
            add(name(survival, "survival"), Rule { survival: survival.toggled(count), ..rule });
            add(name(evolution, "evolution"), Rule { evolution: evolution.toggled(count), ..rule });
        }
    }
    let spared =
        |death| [survival, evolution].map(|counts| Rule { death, ..rule }.below_death(counts));
    for other in [death - 1, death + 1] {
        if (1..=Rule::NO_DEATH).contains(&other) && spared(other) != spared(death) {
            add(
                format!("death from {other}").replace("death from 9", "no death"),
                Rule { death: other, ..rule },
            );
        }
    }
    if let Some(rate) = rate.filter(|_| movers || fights) {
        for rate in [rate.div_ceil(3), Cell::MAX_TIMER.min(rate * 3)] {
            add(format!("expansion rate {rate}"), Rule { rate: Some(rate), ..rule });
        }
    }
    add(named(movers, "spores".into()), Rule { movers: !movers, ..rule });
    add(named(fights, "fights".into()), Rule { fights: !fights, ..rule });
    if rule.below_death(evolution).iter().any(|count| survival.contains(count)) {
        let first = if evolution_first { "survival first" } else { "evolution first" };
        add(first.into(), Rule { evolution_first: !evolution_first, ..rule });
    }
    changes
}

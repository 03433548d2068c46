//! Generates random rules and soups, and the rules that are one change from a given one.

use std::ops::RangeInclusive;

use crate::world::{
    Cell, Counts, Rule, Soup,
    random::{Rng, Stream},
};

const RATES: [u16; 9] = [3, 5, 8, 15, 20, 30, 40, 60, 100];
const PERCENTS: [u8; 6] = [3, 5, 15, 22, 30, 45];

/// The random numbers of one candidate, which depend on no other's.
pub struct CandidateRng {
    rng: Rng,
    drawn: u32,
}

impl CandidateRng {
    pub fn new(seed: u32, candidate: u32) -> Self {
        Self { rng: Rng { seed, generation: candidate.into() }, drawn: 0 }
    }

    pub fn draw(&mut self) -> u32 {
        self.drawn += 1;
        self.rng.draw(Stream::Explore, self.drawn)
    }

    fn within(&mut self, range: RangeInclusive<u8>) -> u8 {
        range.start() + (self.draw() % range.len() as u32) as u8
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.draw().is_multiple_of(count)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.draw() as usize % choices.len()].clone()
    }

    /// Returns a random range, now and then with one of `loose` added or taken out.
    fn counts(
        &mut self,
        first: RangeInclusive<u8>,
        more: RangeInclusive<u8>,
        loose: RangeInclusive<u8>,
    ) -> Counts {
        let first = self.within(first);
        let range: Counts = (first..=first + self.within(more)).collect();
        if self.one_in(3) { range.toggled(self.within(loose)) } else { range }
    }

    /// Returns a random rule. It never has birth on 0 or 1, which would flash or fill the board at once.
    pub fn rule(&mut self) -> Rule {
        let rule = Rule {
            birth: self.counts(2..=4, 0..=2, 2..=8),
            survival: self.counts(0..=3, 1..=6, 0..=8),
            evolution: self.counts(2..=8, 0..=2, 1..=8),
            death: if self.one_in(2) { self.within(5..=8) } else { Rule::NO_DEATH },
            rate: Some(self.pick(&RATES)),
            movers: !self.one_in(5),
            fights: !self.one_in(8),
            evolution_first: self.one_in(6),
            generations: None,
        };
        Rule {
            survival: rule.below_death(rule.survival),
            evolution: rule.below_death(rule.evolution),
            rate: rule.rate.filter(|_| rule.movers || rule.fights),
            ..rule
        }
    }

    pub fn soup(&mut self, seed: u32) -> Soup {
        Soup::of(self.pick(&PERCENTS), self.pick(&[1, 1, 3]), seed)
    }

    /// A rule that is some changes away, with their names. Later ones may undo earlier ones.
    pub fn mutate(&mut self, mut rule: Rule, changes: RangeInclusive<u8>) -> Change {
        let mut names = Vec::new();
        for _ in 0..self.within(changes) {
            let change = self.pick(&neighbors(rule));
            rule = change.rule;
            names.push(change.name);
        }
        Change { name: names.join(", "), rule }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub name: String,
    /// The rule that the change leads to.
    pub rule: Rule,
}

/// Every rule that is one change away, but for changes that can have no effect, and a new birth on 0.
pub fn neighbors(rule: Rule) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut add = |name: String, mut changed: Rule| {
        if changed.movers || changed.fights {
            changed.rate.get_or_insert(Rule::DEFAULT_RATE);
        }
        changes.extend((changed != rule).then_some(Change { name, rule: changed }));
    };
    let named = |is_there: bool, what: String| if is_there { format!("no {what}") } else { what };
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

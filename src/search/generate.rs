//! Generates random rules and soups, and random changes to a rule.

use std::ops::RangeInclusive;

use super::neighbors::{Change, neighbors};
use crate::world::{
    Counts, Rule, Soup,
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

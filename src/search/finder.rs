//! Finds worlds one at a time and quickly, for someone who is waiting.

use std::ops::Range;

use super::{
    assess::assess,
    diversity::{Entry, take_next},
    generate::CandidateRng,
    neighbors::{Change, neighbors},
};
use crate::{
    engine::Simulation,
    platform::{CancelToken, Cores},
    world::{PackedWorld, Recipe, Size, Soup},
};

pub const TILE_SIZE: Size = Size::clamped(96, 96);
/// A world is judged this long after its first cells can have become stagnant.
const GENERATIONS: u64 = 200;
/// The search around a rule gives up after this many candidates.
const MAX_CANDIDATES: u32 = 600;
/// The soups that a neighbor gets if its parent's does not suit it.
const OTHER_SOUPS: [(u8, u8); 2] = [(35, 3), (5, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchGoal {
    Surprises,
    /// Rules that are one change away, or two when those run out.
    Neighbors(Recipe),
    /// Rules that are up to three changes away, some with another soup.
    Similar(Recipe),
}

#[derive(Clone)]
pub struct FoundRule {
    pub recipe: Recipe,
    /// What was changed, if anything.
    pub change: String,
    /// The world at the generation at which it was judged.
    pub world: PackedWorld,
}

pub struct Finder {
    goal: SearchGoal,
    seed: u32,
    /// The changes, in the order in which they are tried.
    neighbors: Vec<Change>,
    untried: Range<u32>,
    candidates_kept: Vec<Entry<FoundRule>>,
    chosen: Vec<Entry<()>>,
}

impl Finder {
    pub fn new(goal: SearchGoal, seed: u32) -> Self {
        let (mut rng, mut near) = (CandidateRng::new(seed, u32::MAX), Vec::new());
        if let SearchGoal::Neighbors(parent) = goal {
            near = neighbors(parent.rule);
            near.sort_by_cached_key(|_| rng.draw());
        }
        Self {
            goal,
            seed,
            neighbors: near,
            untried: 0..MAX_CANDIDATES,
            candidates_kept: Vec::new(),
            chosen: Vec::new(),
        }
    }

    /// Tries `effort` more candidates, or as many as it takes to find one, and returns the best that is unlike
    /// those found before.
    pub async fn next(
        &mut self,
        effort: usize,
        cores: &Cores,
        stop: &CancelToken,
    ) -> Option<FoundRule> {
        while !stop.is_requested() {
            // Two changes are tried only when no single change is left that gives a good rule.
            let singles = self.single_changes();
            if self.untried.start == singles
                && singles > 0
                && let Some(find) = self.choose()
            {
                return Some(find);
            }
            let room = singles.checked_sub(self.untried.start).filter(|&room| room > 0);
            let batch = self
                .untried
                .by_ref()
                .take(room.map_or(effort, |room| effort.min(room as usize)))
                .collect();
            let entries =
                cores.map_async(batch, async |candidate| self.evaluate(candidate).await).await;
            self.candidates_kept.extend(entries.into_iter().flatten());
            match self.choose() {
                None if !self.untried.is_empty() => {}
                find => return find,
            }
        }
        None
    }

    fn choose(&mut self) -> Option<FoundRule> {
        let Entry { rule, measures, score, item } =
            take_next(&mut self.candidates_kept, &self.chosen)?;
        self.chosen.push(Entry { rule, measures, score, item: () });
        Some(item)
    }

    /// Returns how many of the first candidates are single changes.
    fn single_changes(&self) -> u32 {
        (self.neighbors.len() * (1 + OTHER_SOUPS.len())) as u32
    }

    fn candidate(&self, number: u32) -> (Change, Soup) {
        let (mut rng, seed) = (CandidateRng::new(self.seed, number), self.seed);
        match self.goal {
            SearchGoal::Surprises => {
                (Change { name: String::new(), rule: rng.rule() }, rng.soup(seed))
            }
            SearchGoal::Neighbors(parent) if number < self.single_changes() => {
                let (number, count) = (number as usize, self.neighbors.len());
                let other = (number / count).checked_sub(1).map(|pass| OTHER_SOUPS[pass]);
                let (percent, colors) = other.unwrap_or((parent.soup.percent, parent.soup.colors));
                (self.neighbors[number % count].clone(), Soup::of(percent, colors, seed))
            }
            SearchGoal::Neighbors(parent) => (rng.mutate(parent.rule, 2..=2), rng.soup(seed)),
            SearchGoal::Similar(parent) if number % 3 == 2 => {
                (rng.mutate(parent.rule, 1..=3), rng.soup(seed))
            }
            SearchGoal::Similar(parent) => {
                (rng.mutate(parent.rule, 1..=3), Soup { seed, ..parent.soup })
            }
        }
    }

    async fn evaluate(&self, number: u32) -> Option<Entry<FoundRule>> {
        let (Change { name: change, rule }, soup) = self.candidate(number);
        let is_parent = matches!(self.goal, SearchGoal::Neighbors(it) | SearchGoal::Similar(it) if it.rule == rule);
        if is_parent || self.chosen.iter().any(|other| other.rule == rule) {
            return None;
        }
        let recipe = Recipe::of_soup(rule, soup);
        let mut simulation = Simulation::single_threaded(&recipe.world(TILE_SIZE));
        let generations = GENERATIONS + rule.rate.map_or(0, u64::from);
        let measures = assess(&mut simulation, generations).await.ok()?.ok()?;
        let item = FoundRule { recipe, change, world: simulation.packed().await.ok()? };
        Some(Entry { rule, measures, score: measures.score(), item })
    }
}

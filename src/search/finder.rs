//! Finds worlds one at a time and quickly, for someone who is waiting.

use std::ops::Range;

use super::{
    assess::assess,
    diversity::{Entry, take_next},
    generate::{Change, Luck, neighbors},
};
use crate::{
    engine::Simulation,
    platform::{Cores, Stop},
    world::{PackedWorld, Recipe, Size, Soup},
};

pub const TILE_SIZE: Size = Size::clamped(96, 96);
/// A world is judged this long after its first cells can have become stagnant.
const GENERATIONS: u64 = 200;
/// Around a hopeless rule, it gives up after this many.
const MOST_CANDIDATES: u32 = 600;
/// The soups that a neighbor gets if its parent's does not suit it.
const OTHER_SOUPS: [(u8, u8); 2] = [(35, 3), (5, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quest {
    Surprises,
    /// One change away, or two where those run out.
    Neighbors(Recipe),
    /// Up to three changes away, and some with another soup.
    Kin(Recipe),
}

#[derive(Clone)]
pub struct Find {
    pub recipe: Recipe,
    /// What was changed, if anything.
    pub change: String,
    /// As it was judged.
    pub world: PackedWorld,
}

pub struct Finder {
    quest: Quest,
    seed: u32,
    /// In the order that they are tried.
    neighbors: Vec<Change>,
    untried: Range<u32>,
    reserve: Vec<Entry<Find>>,
    chosen: Vec<Entry<()>>,
}

impl Finder {
    pub fn new(quest: Quest, seed: u32) -> Self {
        let (mut luck, mut near) = (Luck::new(seed, u32::MAX), Vec::new());
        if let Quest::Neighbors(parent) = quest {
            near = neighbors(parent.rule);
            near.sort_by_cached_key(|_| luck.draw());
        }
        Self {
            quest,
            seed,
            neighbors: near,
            untried: 0..MOST_CANDIDATES,
            reserve: Vec::new(),
            chosen: Vec::new(),
        }
    }

    /// The best, beside those found before, after trying `effort` more, or as many as it takes.
    pub async fn next(&mut self, effort: usize, cores: &Cores, stop: &Stop) -> Option<Find> {
        while !stop.is_raised() {
            // Two changes are tried only when single ones have nothing left to give.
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
                cores.map_async(batch, async |candidate| self.judge(candidate).await).await;
            self.reserve.extend(entries.into_iter().flatten());
            match self.choose() {
                None if !self.untried.is_empty() => {}
                find => return find,
            }
        }
        None
    }

    fn choose(&mut self) -> Option<Find> {
        let Entry { rule, measures, score, item } = take_next(&mut self.reserve, &self.chosen)?;
        self.chosen.push(Entry { rule, measures, score, item: () });
        Some(item)
    }

    /// How many of the first candidates are neighbors.
    fn single_changes(&self) -> u32 {
        (self.neighbors.len() * (1 + OTHER_SOUPS.len())) as u32
    }

    fn candidate(&self, number: u32) -> (Change, Soup) {
        let (mut luck, seed) = (Luck::new(self.seed, number), self.seed);
        match self.quest {
            Quest::Surprises => {
                (Change { name: String::new(), rule: luck.rule() }, luck.soup(seed))
            }
            Quest::Neighbors(parent) if number < self.single_changes() => {
                let (number, count) = (number as usize, self.neighbors.len());
                let other = (number / count).checked_sub(1).map(|pass| OTHER_SOUPS[pass]);
                let (percent, colors) = other.unwrap_or((parent.soup.percent, parent.soup.colors));
                (self.neighbors[number % count].clone(), Soup::of(percent, colors, seed))
            }
            Quest::Neighbors(parent) => (luck.stray(parent.rule, 2..=2), luck.soup(seed)),
            Quest::Kin(parent) if number % 3 == 2 => {
                (luck.stray(parent.rule, 1..=3), luck.soup(seed))
            }
            Quest::Kin(parent) => (luck.stray(parent.rule, 1..=3), Soup { seed, ..parent.soup }),
        }
    }

    async fn judge(&self, number: u32) -> Option<Entry<Find>> {
        let (Change { name: change, rule }, soup) = self.candidate(number);
        let is_parent =
            matches!(self.quest, Quest::Neighbors(it) | Quest::Kin(it) if it.rule == rule);
        if is_parent || self.chosen.iter().any(|other| other.rule == rule) {
            return None;
        }
        let recipe = Recipe::of_soup(rule, soup);
        let mut simulation = Simulation::alone(&recipe.world(TILE_SIZE));
        let generations = GENERATIONS + rule.rate.map_or(0, u64::from);
        let measures = assess(&mut simulation, generations).await.ok()?.ok()?;
        let item = Find { recipe, change, world: simulation.packed().await.ok()? };
        Some(Entry { rule, measures, score: measures.score(), item })
    }
}

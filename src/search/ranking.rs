//! Scores many rules, and confirms a varied best of them. No result depends on the number of threads.

use super::{
    assess::assess,
    diversity::{Entry, take_next},
    generate::CandidateRng,
};
use crate::{
    engine::{EngineError, Simulation},
    platform::{CancelToken, Cores, block_on},
    world::{Edges, Recipe, Rule, Size, World},
};

/// A finalist runs this many times as long.
pub const CONFIRMATION: u64 = 3;
/// A finalist must still have this share of its score after that.
const MIN_SHARE_KEPT: f64 = 0.25;
/// For each result that is wanted, this many of the best candidates are kept to choose from.
const KEPT_PER_PLACE: usize = 20;
/// Each thread scores this many candidates between two reports of progress.
const BATCH: usize = 64;

pub struct Search {
    pub count: u32,
    pub top: usize,
    pub seed: u32,
    pub around: Option<Rule>,
    pub size: Size,
    pub edges: Edges,
    pub generations: u64,
}

pub struct Finalist {
    pub recipe: Recipe,
    pub score: f64,
    /// The world after the search's generations.
    pub world: World,
    pub is_confirmed: bool,
}

impl Search {
    /// Returns how many rules were scored, and the finalists, best first. If `stop` is set, the finalists are
    /// the best so far, and are not confirmed.
    pub fn run(
        &self,
        cores: &Cores,
        stop: &CancelToken,
        progress: impl Fn(u32),
    ) -> Result<(u32, Vec<Finalist>), EngineError> {
        let (mut candidates_kept, mut scored, mut candidates) = (Vec::new(), 0, 0..self.count);
        while !candidates.is_empty() && !stop.is_requested() {
            let batch = candidates.by_ref().take(BATCH * cores.threads()).collect();
            let entries =
                cores.map(batch, |candidate| block_on(stop.unless(self.score(candidate))));
            for entry in entries.into_iter().flatten() {
                candidates_kept.extend(entry?);
                scored += 1;
            }
            candidates_kept.sort_by(|a, b| b.score.total_cmp(&a.score));
            candidates_kept.truncate(KEPT_PER_PLACE * self.top);
            progress(scored);
        }

        let (mut chosen, mut finalists) = (Vec::new(), Vec::new());
        while chosen.len() < self.top && !candidates_kept.is_empty() {
            let confirmed = chosen.len();
            while let Some(next) = (chosen.len() < self.top)
                .then(|| take_next(&mut candidates_kept, &chosen))
                .flatten()
            {
                chosen.push(next);
            }
            let wave = chosen.split_off(confirmed);
            let verdicts =
                cores.map(wave.iter().collect(), |entry| block_on(self.confirm(entry, stop)));
            for (entry, verdict) in wave.into_iter().zip(verdicts) {
                if let Some(finalist) = verdict? {
                    finalists.push(finalist);
                    chosen.push(entry);
                }
            }
        }
        finalists.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok((scored, finalists))
    }

    fn start(&self, recipe: Recipe) -> Simulation {
        let mut world = recipe.world(self.size);
        world.edges = self.edges;
        Simulation::single_threaded(&world)
    }

    async fn score(&self, candidate: u32) -> Result<Option<Entry<Recipe>>, EngineError> {
        let mut rng = CandidateRng::new(self.seed, candidate);
        let rule = match self.around {
            Some(rule) => rng.mutate(rule, 1..=3).rule,
            None => rng.rule(),
        };
        let item = Recipe::of_soup(rule, rng.soup(self.seed));
        let measures = assess(&mut self.start(item), self.generations).await?;
        Ok(measures.ok().map(|measures| Entry { rule, measures, score: measures.score(), item }))
    }

    async fn confirm(
        &self,
        entry: &Entry<Recipe>,
        stop: &CancelToken,
    ) -> Result<Option<Finalist>, EngineError> {
        let mut simulation = self.start(entry.item);
        simulation.advance(self.generations).await?;
        let world = simulation.snapshot().await?;
        let later = stop.unless(assess(&mut simulation, self.generations * CONFIRMATION)).await;
        let (score, is_confirmed) = match later.transpose()? {
            Some(Err(_)) => return Ok(None),
            Some(Ok(later)) if later.score() < entry.score * MIN_SHARE_KEPT => return Ok(None),
            Some(Ok(later)) => ((entry.score * later.score()).sqrt(), true),
            None => (entry.score, false),
        };
        Ok(Some(Finalist { recipe: entry.item, score, world, is_confirmed }))
    }
}

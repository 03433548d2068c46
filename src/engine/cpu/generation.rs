//! One generation: the phases in order, each over all the bands at once where it can be.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{
    Tuning,
    board::Board,
    flood::Claims,
    fly::{Landings, fly},
    grid::{Grid, Word},
    live::Live,
    planes::LINE_WORDS,
    stagnate::NextRows,
};
use crate::{
    engine::polynomial::Polynomials,
    world::{
        random::Rng,
        traces::{Conversion, Conversions},
    },
};

pub struct Step {
    /// An estimate of the generation's cost, in units of the time that phase 2 takes for one word.
    pub work: usize,
    pub spawns_dropped: bool,
}

/// One mover, or one word of a flood fill, takes about as long as this many words of phase 2.
const SCALAR_WORK: usize = 4;

/// Movers are sorted into their bands this often.
const REASSIGN_PERIOD: u64 = 8;
/// Reading this many blocks in order takes as long as fetching one mover's neighborhood.
const BLOCKS_A_MOVER: usize = 16;

impl Board {
    pub fn step(
        &mut self,
        polynomials: &Polynomials,
        tuning: &Tuning,
        mut conversions: Option<&mut Conversions>,
    ) -> Step {
        let (grid, rule, movers) = (Grid::of(&self.setup), self.setup.rule, self.mover_count());
        let rng = Rng { seed: self.setup.seed, generation: self.generation };
        self.all_white &= rule.keeps_white();
        let is_full = rule.rate.is_some() || movers > 0;
        self.advance_clock();

        let flooded =
            if movers > 0 { self.fly(&grid, rng, tuning, conversions.as_deref_mut()) } else { 0 };
        self.bands
            .iter_mut()
            .for_each(|band| band.converted = conversions.is_some().then(Vec::new));
        let spawns_dropped = self.live(&grid, rng, polynomials, is_full, tuning);
        if let Some(conversions) = conversions {
            for &(word, cells) in self.bands.iter().flat_map(|band| band.converted.iter().flatten())
            {
                record_conversions(conversions, word, cells, |conversion| &mut conversion.fought);
            }
        }
        std::mem::swap(&mut self.cells, &mut self.next);
        self.generation += 1;

        Step { work: self.area() + SCALAR_WORK * (movers + flooded), spawns_dropped }
    }

    /// The [work](Step::work) of phase 2.
    pub fn area(&self) -> usize {
        self.cells.row(0).len() * LINE_WORDS * self.cells.range().len()
    }

    pub fn advance_clock(&mut self) {
        let has_timers = self.setup.rule.rate.is_some();
        if !has_timers && !self.timers_zero {
            self.timers.clear();
        }
        self.clock = if has_timers { self.clock.wrapping_add(1) } else { 0 };
        self.timers_zero = !has_timers;
    }

    /// Phase 1. Returns how many words the floods went through.
    fn fly(
        &mut self,
        grid: &Grid,
        rng: Rng,
        tuning: &Tuning,
        conversions: Option<&mut Conversions>,
    ) -> usize {
        if self.generation.is_multiple_of(REASSIGN_PERIOD) {
            self.reassign_movers();
        }
        let (old, height) = (&self.cells, self.band_rows);
        tuning.cores.for_each(self.bands.iter_mut().zip((0..).step_by(height)), |(band, top)| {
            if band.movers.len() * BLOCKS_A_MOVER > height * old.row(0).len() {
                old.warm(top..grid.height.min(top + height));
            }
            fly(grid, rng, old, &mut band.movers, &mut band.landings);
        });
        let mut all = Landings::default();
        for band in &mut self.bands {
            all.settled.append(&mut band.landings.settled);
            all.struck.append(&mut band.landings.struck);
        }
        let mut claims =
            Claims { grid, old, next: self.next.all_rows(), claimed: self.claimed.all_rows() };
        let flooded = claims.strike(all.struck);
        if let Some(conversions) = conversions.filter(|_| flooded > 0) {
            for word in grid.words() {
                let [cells] = claims.claimed.word(word);
                record_conversions(conversions, word, cells, |conversion| &mut conversion.struck);
            }
        }
        all.settled.into_iter().for_each(|claim| claims.settle(claim));
        flooded
    }

    /// Phases 2 to 4. Returns whether the spawns were dropped.
    fn live(
        &mut self,
        grid: &Grid,
        rng: Rng,
        polynomials: &Polynomials,
        is_full: bool,
        tuning: &Tuning,
    ) -> bool {
        let (old, rule, clock, height) =
            (&self.cells, &self.setup.rule, self.clock, self.band_rows);
        let (limit, wanted) = (self.setup.size.mover_limit(), AtomicUsize::new(self.mover_count()));

        let planes =
            self.next.bands(height).zip(self.timers.bands(height)).zip(self.claimed.bands(height));
        tuning.cores.for_each(
            self.bands.iter_mut().zip(planes),
            |(band, ((next, timers), claimed))| {
                let inner_rows = next.range().start + 1..next.range().end - 1;
                let mut next_rows = NextRows { grid, rule, rng, clock, old, next, timers };
                let claimed = is_full.then_some(claimed);
                let actors =
                    Live { next_rows: &mut next_rows, polynomials, claimed }.run(tuning.level);

                // Phase 3 follows at once, while the band is still in the cache.
                band.flying = band.movers.len();
                for actors in actors {
                    match inner_rows.contains(&actors.word.y) {
                        true => next_rows.act(actors, &mut band.movers, &mut band.converted),
                        false => band.border_actors.push(actors),
                    }
                }
                let spawned = band.movers.len() - band.flying;
                if spawned > 0 && wanted.fetch_add(spawned, Ordering::Relaxed) + spawned > limit {
                    // The spawns will all be dropped at the mover limit, and on a large board they would fill
                    // the memory first.
                    band.movers.truncate(band.flying);
                    band.movers.shrink_to_fit();
                }
            },
        );

        let (next, timers) = (self.next.all_rows(), self.timers.all_rows());
        let mut next_rows = NextRows { grid, rule, rng, clock, old, next, timers };
        let mut wanted = wanted.into_inner();
        for band in &mut self.bands {
            let before = band.movers.len();
            band.border_actors
                .drain(..)
                .for_each(|actors| next_rows.act(actors, &mut band.movers, &mut band.converted));
            wanted += band.movers.len() - before;
        }
        if wanted > limit {
            self.bands.iter_mut().for_each(|band| band.movers.truncate(band.flying));
        }
        wanted > limit
    }
}

/// Records some cells of a word as converted. The words of that record have 32 bits, and these have 64.
fn record_conversions(
    conversions: &mut Conversions,
    word: Word,
    cells: u64,
    part: fn(&mut Conversion) -> &mut u32,
) {
    for (x, half) in (2 * word.x as u32..).zip([cells as u32, (cells >> 32) as u32]) {
        if let Some(conversion) = conversions.word(x, word.y as u32) {
            *part(conversion) |= half;
        }
    }
}

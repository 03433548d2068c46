//! One generation under a nine-color rule: the phases in order, each over all the bands at once where it can be.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};

use super::{
    Tuning,
    band::{Actors, Band, Outbox, Step, split_rows},
    board::Board,
    compute::RowStep,
    grid::Grid,
    kernel::{AnyRule, BirthOnThree, Conway, DefaultRule, Kernel},
    live::Live,
    plane::TILE_SIDE,
    timers::TimerClock,
    work,
};
use crate::{engine::polynomial::Polynomials, world::random::Rng};

/// This is the work of about a mebibyte of tiles and timers.
const PREFETCH_FROM: usize = 1 << 13;

impl Board {
    /// Returns whether the generation's spawns were dropped at the mover limit.
    pub fn step(
        &mut self,
        polynomials: &Polynomials,
        tuning: &Tuning,
        records_conversions: bool,
    ) -> bool {
        let (grid, rule) = (Grid::of(&self.setup), self.setup.rule);
        self.advance_clock();
        self.find_awake_tiles(&grid);
        self.divide_into_bands(tuning);

        let prefetches = self.work > PREFETCH_FROM;
        let Self { cells, next, rows, band_ends, outboxes, scratch, .. } = self;
        let rng = Rng { seed: self.setup.seed, generation: self.generation };
        let clock = rule.rate.map(|rate| TimerClock::new(self.clock, rate));
        let step = &Step {
            grid,
            rule,
            polynomials,
            keeps_white: rule.keeps_white(),
            rng,
            clock: clock.as_ref(),
            old: cells,
            records_conversions,
            prefetches,
        };
        let (mut whole, level) = (Band { step, top: 0, next, rows }, tuning.level);

        if self.mover_count > 0 {
            tuning.cores.for_each(
                whole.split(band_ends).zip(&mut *outboxes),
                |(mut band, outbox)| {
                    dispatch!(level, _simd => band.fly(outbox));
                    band.land(level, outbox);
                },
            );
            if let [first, others @ ..] = &mut outboxes[..]
                && !others.is_empty()
            {
                others.iter_mut().for_each(|outbox| first.take_from(outbox));
                whole.land(level, first);
            }
        }
        if rule.movers {
            whole.wake_blocked_tiles();
        }

        let spawns = SpawnLimit {
            wanted: whole.count_flying().into(),
            limit: self.setup.size.mover_limit(),
        };
        tuning.cores.for_each(
            whole.split(band_ends).zip(outboxes.iter_mut().zip(scratch)),
            |(mut band, own)| {
                band.live_and_act(level, own, &spawns);
            },
        );
        for outbox in outboxes.iter_mut().filter(|outbox| !outbox.actors.is_empty()) {
            let before = whole.mover_count();
            whole.act_all(level, &mut outbox.actors);
            spawns.wanted.fetch_add(whole.mover_count() - before, Relaxed);
        }
        let spawns_dropped = spawns.wanted.into_inner() > spawns.limit;
        if spawns_dropped {
            whole.rows.iter_mut().for_each(|row| row.movers.truncate(row.flying));
        }

        self.mover_count = whole.mover_count();
        self.work = work::TILE_ROW * grid.rows
            + outboxes.iter_mut().map(|it| std::mem::take(&mut it.work)).sum::<usize>();
        std::mem::swap(cells, next);
        self.generation += 1;
        spawns_dropped
    }
}

struct SpawnLimit {
    /// The movers in flight, and all those that have spawned so far.
    wanted: AtomicUsize,
    limit: usize,
}

impl Outbox {
    fn take_from(&mut self, other: &mut Self) {
        self.movers.append(&mut other.movers);
        self.settled.append(&mut other.settled);
        self.strikes.append(&mut other.strikes);
    }
}

impl Band<'_> {
    /// Cuts the whole board into bands that end before these rows of tiles.
    fn split(&mut self, ends: &[usize]) -> impl ExactSizeIterator<Item = Band<'_>> {
        let (step, parts) =
            (self.step, split_rows(self.next, ends).zip(split_rows(self.rows, ends)));
        parts.zip(ends).map(move |((next, rows), end)| Band {
            step,
            top: end - rows.len(),
            next,
            rows,
        })
    }

    fn mover_count(&self) -> usize {
        self.rows.iter().map(|row| row.movers.len()).sum()
    }

    fn count_flying(&mut self) -> usize {
        self.rows.iter_mut().for_each(|row| row.flying = row.movers.len());
        self.mover_count()
    }

    /// The rest of phase 1, as far as it concerns this band.
    #[inline(never)]
    fn land(&mut self, level: Level, outbox: &mut Outbox) {
        self.take_landings(outbox);
        dispatch!(level, simd => self.flood(simd, outbox));
    }

    /// Phases 2 and 3. Each row of tiles acts as soon as the one below has been computed, while both are still in the
    /// cache. The actors in the band's first and last row of cells go to the outbox.
    fn live_and_act(
        &mut self,
        level: Level,
        (outbox, live): (&mut Outbox, &mut Live),
        spawns: &SpawnLimit,
    ) {
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            self.next[index].begin_overwriting(row.awake);
            if !row.awake.is_empty()
                || self.step.clock.is_some_and(|clock| row.timers.may_come_due(clock))
            {
                let work = self.compute_row(level, index, live);
                self.rows[index].work += work;
                outbox.work += work;
            }
            if index > 0 {
                self.act_in_row(level, index - 1, outbox, spawns);
            }
        }
        if let Some(last) = self.rows.len().checked_sub(1) {
            self.act_in_row(level, last, outbox, spawns);
        }
    }

    #[inline(always)]
    fn act_in_row(&mut self, level: Level, index: usize, outbox: &mut Outbox, spawns: &SpawnLimit) {
        if self.rows[index].actors.is_empty() {
            return;
        }
        let ends =
            [self.top * TILE_SIDE, self.step.grid.height.min(self.tile_rows().end * TILE_SIDE) - 1];
        let mut actors = std::mem::take(&mut self.rows[index].actors);
        outbox.work += work::ACTING_WORD * actors.len();
        outbox.actors.extend(actors.extract_if(.., |it| ends.contains(&it.word.y)));
        self.act_all(level, &mut actors);

        let row = &mut self.rows[index];
        row.actors = actors;
        let spawned = row.movers.len() - row.flying;
        if spawned > 0 && spawns.wanted.fetch_add(spawned, Relaxed) + spawned > spawns.limit {
            // The spawns will all be dropped, and on a large board they would fill the memory first.
            row.movers.truncate(row.flying);
            row.movers.shrink_to_fit();
        }
    }

    #[inline(never)]
    fn act_all(&mut self, level: Level, actors: &mut Vec<Actors>) {
        dispatch!(level, _simd => for actors in actors.drain(..) {
            self.act(actors);
        });
    }

    fn compute_row(&mut self, level: Level, index: usize, live: &mut Live) -> usize {
        #[inline(never)]
        fn compute<K: Kernel>(level: Level, row: RowStep) -> usize {
            dispatch!(level, simd => row.compute::<_, K>(simd))
        }
        let (step, row) = (self.step, &mut self.rows[index]);
        let row =
            RowStep { step, tile_row: self.top + index, next: &mut self.next[index], row, live };
        match step.polynomials {
            sets if DefaultRule::fits(sets) => compute::<DefaultRule>(level, row),
            sets if Conway::fits(sets) => compute::<Conway>(level, row),
            sets if BirthOnThree::fits(sets) => compute::<BirthOnThree>(level, row),
            _ => compute::<AnyRule>(level, row),
        }
    }
}

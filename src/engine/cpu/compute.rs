//! Phase 2 for a row of tiles: computes what is awake, runs its timers, applies the claims, and lists the cells that
//! phase 3 must look at.

use std::mem::take;

use fearless_simd::prelude::*;

use super::{
    band::{Actors, Claim, Row, Step},
    cells::{CellRow, TileActivity},
    claims::Claims,
    grid::WordPlace,
    kernel::Kernel,
    live::{Live, Task},
    neighborhood::Neighborhood,
    plane::{Outline, RowMask, TILE_SIDE, nonzero_rows, row_bit, splat, vectors, whole_vectors},
    work,
};
use crate::world::bits::{all_if, living, number_at, overlay, set_bits};

pub struct RowStep<'a> {
    pub step: &'a Step<'a>,
    pub tile_row: usize,
    pub next: &'a mut CellRow,
    pub row: &'a mut Row,
    pub live: &'a mut Live,
}

impl RowStep<'_> {
    /// Returns the cost.
    #[inline(always)]
    pub fn compute<S: Simd, K: Kernel>(mut self, simd: S) -> usize {
        self.settle();
        if let Some(clock) = self.step.clock {
            self.row.timers.come_due(simd, clock, self.step.prefetches, |x, rows| {
                self.next.activity[x].due |= rows;
                self.row.awake.insert_if(x, rows != 0);
            });
        }
        self.row.touched |= self.row.awake;
        let (Step { grid, rule, old, .. }, mut cost) = (self.step, 0);
        for x in self.row.awake.iter() {
            let around = Neighborhood::of(grid, old, x, self.tile_row);
            let TileActivity { irregular, due, .. } = take(&mut self.next.activity[x]);
            let wanted = around.changed | irregular | due | all_if(self.next.blocked.contains(x));
            self.next.blocked.remove(x);
            let stays_empty =
                !self.next.occupied.contains(x) && around.is_empty() && !rule.flashes();
            let rows =
                whole_vectors::<S>(wanted & grid.rows_inside(self.tile_row) & !all_if(stays_empty));

            if rows != 0 {
                cost += self.compute_tile::<S, K>(simd, (x, &around), rows, due);
            }
            if let Some(mut claims) = self.row.claims.take(x) {
                self.apply_claims(simd, x, &mut claims);
                self.row.claims.give_back(claims);
            }
            if rows != 0 && (rule.movers || rule.fights) {
                self.list_actors(simd, x, rows);
            }
            if self.next.tile(x).living_rows == 0 {
                self.release(x);
            }
        }
        cost
    }

    /// Computes some rows of tile x and runs their timers, of which those in the `due` rows reach the rate. Returns the
    /// cost.
    #[inline(always)]
    fn compute_tile<S: Simd, K: Kernel>(
        &mut self,
        simd: S,
        (x, around): (usize, &Neighborhood),
        rows: RowMask,
        due: RowMask,
    ) -> usize {
        let step @ Step { grid, clock, .. } = self.step;
        if step.prefetches {
            self.prefetch(x, rows);
        }
        let task = Task { step, around, rows, next: self.next.tile_mut(x) };
        let is_life_like = clock.is_none() && step.keeps_white;
        let (mut changed, rows_a_unit) =
            match is_life_like && task.next.colored_rows == 0 && around.is_all_white() {
                true => (self.live.white_only::<S, K>(simd, task), work::WHITE_ROWS_A_UNIT),
                false => (self.live.all_colors::<S, K>(simd, task), 1),
            };
        if let Some(clock) = clock {
            let started = self.row.timers.tick(simd, x, (&self.live.survived, rows), clock);
            // Whether a cell can act may differ between the two generations of a row that sleeps, so one that has just
            // become stagnant is looked at in both.
            changed.rows |= due | (started & all_if(clock.rate == 1));
        }
        self.next.note_changed(grid, (x, self.tile_row), changed);
        work::TILE + rows.count_ones() as usize / rows_a_unit
    }

    /// Asks for what the end of this tile's work needs, and for what the start of the next one's is likely to need.
    #[inline(always)]
    fn prefetch(&self, x: usize, rows: RowMask) {
        let Step { grid, old, .. } = self.step;
        self.next.tile(x).cells.prefetch(rows);
        if let Some(timers) = self.row.timers.tile(x) {
            timers.prefetch(rows);
        }
        if x + 2 < grid.columns {
            for (row, rows) in old[self.tile_row..].iter().zip([RowMask::MAX, 1]) {
                row.tile(x + 2).cells.prefetch(rows);
            }
        }
    }

    /// Frees the memory of a tile that has no cells in the next generation.
    fn release(&mut self, x: usize) {
        self.next.release(x);
        if let Some(timers) = self.row.timers.tiles.get_mut(x)
            && !self.step.old[self.tile_row].occupied.contains(x)
        {
            *timers = None;
        }
    }

    /// Adds the claims of the movers that have settled. That must wait for the end of the flood fills, which would take
    /// them for struck cells.
    #[inline(always)]
    fn settle(&mut self) {
        for Claim { cell, color } in self.row.settled.drain(..) {
            let (word, bit) = WordPlace::of(cell);
            let claims = self.row.claims.tile_mut(word.x);
            let is_higher = number_at(claims.colors.row(word.y), bit) < color;
            claims.colors.paint(word.y, u64::from(is_higher) << bit, color);
            claims.rows |= row_bit(word.y);
        }
    }

    /// Gives the claimed cells their colors, in place of whatever else phase 2 made of them, and clears the claims.
    #[inline(always)]
    fn apply_claims<S: Simd>(&mut self, simd: S, x: usize, claims: &mut Claims) {
        if claims.rows == 0 {
            return;
        }
        let (grid, tile, mut timers) =
            (&self.step.grid, self.next.tile_mut(x), self.row.timers.tile_mut(x));
        let (mut painted, mut colored_rows) = (Outline::EMPTY, 0);
        for y in vectors::<S>(take(&mut claims.rows)) {
            let (colors, mut cells) = (claims.colors.load(simd, y), tile.cells.load(simd, y));
            let claimed = living(colors);
            for digit in 0..4 {
                cells[digit] = overlay(cells[digit], colors[digit], claimed);
            }
            tile.cells.store(y, cells);
            claims.colors.store(y, [splat(simd, 0); 4]);
            self.live.spores.store(y, [self.live.spores.load_plane(simd, 0, y) & !claimed]);
            if let Some(timers) = &mut timers {
                timers.stop_vector(simd, y, claimed);
            }
            painted.add(Outline::of_vector::<S>(y, claimed, grid.last_bit(x)));
            colored_rows |= nonzero_rows::<S>(colors[1] | colors[2] | colors[3], y);
        }
        self.next.note_painted(grid, (x, self.tile_row), painted, colored_rows);
    }

    #[inline(always)]
    fn list_actors<S: Simd>(&mut self, simd: S, x: usize, rows: RowMask) {
        let (Some(timers), mut acting_rows) = (self.row.timers.tile(x), 0) else { return };
        for y in vectors::<S>(rows) {
            let ([able], [spores]) = (self.live.able.load(simd, y), self.live.spores.load(simd, y));
            acting_rows |= nonzero_rows::<S>((timers.stagnant(simd, y) & able) | spores, y);
        }
        for y in set_bits(acting_rows).map(|y| y as usize) {
            let (word, stagnant) =
                (WordPlace { x, y: self.tile_row * TILE_SIDE + y }, timers.stagnant_in_row(y));
            let ([crowded], [spores]) = (self.live.crowded.row(y), self.live.spores.row(y));
            if spores != 0 {
                self.next.note_irregular(x, row_bit(y));
            }
            self.row.actors.push(Actors { word, stagnant, crowded: crowded & stagnant, spores });
        }
    }
}

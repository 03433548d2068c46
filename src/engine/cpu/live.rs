//! Phase 2 for some rows of one tile: birth, survival, evolution and death. See `world::bits` for why this has plain
//! loops.

use fearless_simd::prelude::*;

use super::{
    band::Step,
    cells::Tile,
    counting::{RowCounts, for_each_color},
    kernel::{Kernel, terms},
    neighborhood::Neighborhood,
    plane::{Outline, Planes, RowMask, Vector, nonzero_rows, splat, splat_each, vectors},
};
use crate::world::{
    Color,
    bits::{add, all_if, colored, count_in, living, overlay},
};

/// Some rows of a tile to compute, and where their result goes.
pub struct Task<'a> {
    pub step: &'a Step<'a>,
    pub around: &'a Neighborhood<'a>,
    /// The rows are whole vectors.
    pub rows: RowMask,
    pub next: &'a mut Tile,
}

/// What phase 2 leaves for the timers and for phase 3, in the rows that were computed. One of these serves all the
/// tiles of a band.
#[derive(Clone)]
pub struct Live {
    row_counts: RowCounts,
    pub survived: Planes<1>,
    /// The cells that had three or more neighbors of their color.
    pub crowded: Planes<1>,
    /// The cells that could spawn or fight if they were stagnant.
    pub able: Planes<1>,
    /// Magenta cells that die to send a spore.
    pub spores: Planes<1>,
}

impl Live {
    pub const NEW: Self = Self {
        row_counts: RowCounts::ZERO,
        survived: Planes::EMPTY,
        crowded: Planes::EMPTY,
        able: Planes::EMPTY,
        spores: Planes::EMPTY,
    };

    /// Computes the rows, and returns the cells that this has changed in `next`.
    #[inline(always)]
    pub fn all_colors<S: Simd, K: Kernel>(
        &mut self,
        simd: S,
        Task { step, around, rows, next }: Task,
    ) -> Outline {
        let Step { rule, polynomials, .. } = step;
        let colors =
            self.row_counts.count_colors(simd, around, rows) | all_if(rule.flashes()) as u16;
        let birth = terms(simd, K::BIRTH, &polynomials.birth);
        let survival = terms(simd, K::SURVIVAL, &polynomials.survival);
        let evolution = terms(simd, K::EVOLUTION, &polynomials.evolution);
        let [none, evolution_first, movers, fights] =
            splat_each(simd, [false, rule.evolution_first, rule.movers, rule.fights].map(all_if));

        let (mut changed, mut living_rows, mut colored_rows) = (Outline::EMPTY, 0, 0);
        for y in vectors::<S>(rows) {
            let cells = around.center().cells.load(simd, y);
            let (born, count) = self.count::<S, K>(simd, (y, cells), colors, &birth);

            // Neither set holds 0, so an empty cell matches neither.
            let (may_survive, magenta) =
                (count_in(&survival, count), colored(cells, Color::Magenta as usize));
            let evolves = count_in(&evolution, count) & (magenta | evolution_first | !may_survive);
            let (survived, from_magenta) = (may_survive & !evolves, evolves & magenta);
            let (mut result, empty) =
                (add(cells, &[none; 4], evolves), around.inside(simd, y) & !living(cells));
            let (stays, mut difference) = (survived | (evolves ^ from_magenta), none);
            result[0] = (result[0] & stays) | (born[0] & empty) | (from_magenta & !movers);
            for digit in 1..4 {
                result[digit] = (result[digit] & stays) | (born[digit] & empty);
            }
            for (&now, &before) in result.iter().zip(&next.cells.load(simd, y)) {
                difference |= now ^ before;
            }
            next.cells.store(y, result);
            self.survived.store(y, [survived]);
            self.crowded.store(y, [count[2] | count[3]]);
            self.able.store(
                y,
                [((count[2] | count[3]) & movers) | ((cells[1] | cells[2] | cells[3]) & fights)],
            );
            self.spores.store(y, [from_magenta & movers]);

            changed.add(Outline::of_vector::<S>(y, difference, around.last_bit));
            living_rows |= nonzero_rows::<S>(living(result), y);
            colored_rows |= nonzero_rows::<S>(result[1] | result[2] | result[3], y);
        }
        next.living_rows = overlay(next.living_rows, living_rows, rows);
        next.colored_rows = overlay(next.colored_rows, colored_rows, rows);
        changed
    }

    /// Returns for each of `cells` the lowest color that could be born there, and the count of its own color in its
    /// block. Only `colors` are looked at.
    #[inline(always)]
    fn count<S: Simd, K: Kernel>(
        &self,
        simd: S,
        (y, cells): (usize, [Vector<S>; 4]),
        colors: u16,
        birth: &[Vector<S>; 10],
    ) -> ([Vector<S>; 4], [Vector<S>; 4]) {
        let (mut born, mut own_count) = ([splat(simd, 0); 4], [splat(simd, 0); 4]);
        // No built-in set tells 8 from 0 or 9 from 1.
        let digits = if K::SURVIVAL.is_some() { 3 } else { 4 };
        // Lower colors come later, and overwrite the births of higher ones.
        for_each_color!(color => {
            if colors >> color & 1 != 0 {
                let count = self.row_counts.blocks(simd, color, y);
                let (births, own) = (count_in(birth, count), colored(cells, color));
                for (digit, born) in born.iter_mut().enumerate() {
                    *born = if color >> digit & 1 != 0 { *born | births } else { *born & !births };
                }
                for digit in 0..digits {
                    own_count[digit] |= count[digit] & own;
                }
            }
        });
        (born, own_count)
    }

    /// Does what [`all_colors`](Self::all_colors) does, for a tile that has only white cells in and around it, under a
    /// rule that keeps them white and has no timers.
    #[inline(always)]
    pub fn white_only<S: Simd, K: Kernel>(
        &mut self,
        simd: S,
        Task { step, around, rows, next }: Task,
    ) -> Outline {
        self.row_counts.count_white(simd, around, rows);
        let birth = terms(simd, K::BIRTH, &step.polynomials.birth);
        let survival = terms(simd, K::SURVIVAL, &step.polynomials.survival);
        let (mut changed, mut living_rows) = (Outline::EMPTY, 0);
        for y in vectors::<S>(rows) {
            let (count, cells) =
                (self.row_counts.blocks(simd, 1, y), around.center().cells.load_plane(simd, 0, y));
            let result = overlay(count_in(&birth, count), count_in(&survival, count), cells)
                & around.inside(simd, y);
            changed.add(Outline::of_vector::<S>(
                y,
                result ^ next.cells.load_plane(simd, 0, y),
                around.last_bit,
            ));
            living_rows |= nonzero_rows::<S>(result, y);
            next.cells.store_plane(0, y, result);
        }
        next.living_rows = overlay(next.living_rows, living_rows, rows);
        changed
    }
}

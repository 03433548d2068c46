//! Generations of white cells alone under a Life-like rule, on a single plane.

use fearless_simd::{dispatch, prelude::*};

use super::{
    Tuning,
    board::Board,
    census::population,
    grid::Grid,
    planes::{Planes, Rows},
    vectors::{Column, Source, splat},
};
use crate::{
    engine::polynomial::Polynomials,
    world::{
        Sample,
        bits::{count_block, count_in, count_three, overlay},
    },
};

/// With fewer generations than this, copying the plane out and back would cost more than it saves.
pub const MIN_GENERATIONS: u64 = 4;
/// A generation here costs about one part in this many of one with all colors.
pub const SPEED_UP: usize = 16;

impl Board {
    pub fn is_white_life(&self) -> bool {
        let rule = self.setup.rule;
        self.all_white && rule.keeps_white() && rule.rate.is_none() && self.mover_count() == 0
    }

    pub fn advance_white(
        &mut self,
        generations: u64,
        polynomials: &Polynomials,
        tuning: &Tuning,
        mut log: Option<&mut Vec<Sample>>,
    ) {
        let (grid, height) = (&Grid::of(&self.setup), self.band_rows * 4);
        let is_conway = self.setup.rule.has_conway_counts();
        let mut old = self.cells.lowest();
        let mut next = old.clone();
        for generation in (1..=generations).map(|step| self.generation + step) {
            tuning.cores.for_each(next.bands(height), |mut band| {
                let band = &mut band;
                match is_conway {
                    true => dispatch!(tuning.level, simd => sweep::<_, true>(simd, grid, polynomials, &old, band)),
                    false => dispatch!(tuning.level, simd => sweep::<_, false>(simd, grid, polynomials, &old, band)),
                }
            });
            std::mem::swap(&mut old, &mut next);
            if let Some(log) = &mut log {
                log.push(Sample {
                    generation,
                    population: population(&old, height, tuning),
                    movers: 0,
                });
            }
        }
        self.cells.set_lowest(&old);
        self.advance_clock();
        self.generation += generations;
    }
}

/// This needs so little state that going a column at a time keeps it all in registers.
#[inline(always)]
fn sweep<S: Simd, const IS_CONWAY: bool>(
    simd: S,
    grid: &Grid,
    polynomials: &Polynomials,
    old: &Planes<1>,
    next: &mut Rows<'_, 1>,
) {
    let birth = splat(simd, polynomials.birth.wide_terms());
    let survival = splat(simd, polynomials.survival.wide_terms());
    let rows = next.range();
    let [above, ..] = grid.rows_around(rows.start);
    let sources =
        [above, Some(rows.start)].into_iter().chain(rows.clone().map(|y| grid.rows_around(y)[2]));
    let sources: Vec<_> = sources.map(|y| Source::new(grid, old.row_or_wall(y))).collect();

    for column in Column::all(simd, grid) {
        let [[west], [here], [east]] = column.across(&sources[0]);
        let mut above = count_three(west, here, east);
        let [[west], [mut cells], [east]] = column.across(&sources[1]);
        let mut middle = count_three(west, cells, east);
        for (y, source) in rows.clone().zip(&sources[2..]) {
            let [[west], [here], [east]] = column.across(source);
            let below = count_three(west, here, east);
            let count = count_block(above, middle, below);
            let alive = match count {
                // A cell lives if its 3x3 block has three living cells, or four including itself.
                [ones, twos, fours, _] if IS_CONWAY => {
                    overlay(ones & twos, cells & !(ones | twos), fours)
                }
                _ => overlay(count_in(&birth, count), count_in(&survival, count), cells),
            };
            column.store([alive & column.inside], next.row_mut(y));
            (above, middle, cells) = (middle, below, here);
        }
    }
}

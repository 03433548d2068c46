//! Phase 2: birth, survival, evolution and death, for a vector of cells at a time.
//!
//! Each row's colors are counted once, for the three rows that need them. See `world::bits` for why this has
//! plain loops.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    grid::Word,
    planes::Rows,
    stagnate::{Actors, NextRows},
    vectors::{Column, Source, splat},
};
use crate::{
    engine::polynomial::Polynomials,
    world::{
        Cell, Color,
        bits::{
            Bits, add, all_if, at_least, colored, count_block, count_in, count_three, living,
            overlay, set_bits, solid,
        },
        packed::CLAMP_PERIOD,
    },
};

/// Phase 2 for one band of rows.
pub struct Live<'a, 'b> {
    pub next_rows: &'a mut NextRows<'b>,
    pub polynomials: &'a Polynomials,
    /// This is `None` for a world with neither timers nor movers, where this phase is the whole generation.
    pub claimed: Option<Rows<'a, 1>>,
}

/// Each color's counts in a column's last two rows. The two entries alternate as the upper row.
type Counts<B> = [[[B; 2]; 9]; 2];

impl Live<'_, '_> {
    /// Returns the cells that phase 3 must look at.
    pub fn run(self, level: Level) -> Vec<Actors> {
        dispatch!(level, simd => self.sweep(simd))
    }

    #[inline(always)]
    fn sweep<S: Simd>(mut self, simd: S) -> Vec<Actors> {
        let vectors = RuleVectors::new(simd, self.next_rows, self.polynomials);
        let NextRows { grid, old, ref mut next, ref mut timers, .. } = *self.next_rows;
        let (rows, columns, mut actors) = (next.range(), Column::all(simd, grid), Vec::new());

        let mut counts: Vec<Counts<_>> = vec![[[[vectors.none; 2]; 9]; 2]; columns.len()];
        for (slot, y) in [0, 1].into_iter().zip(grid.rows_around(rows.start)) {
            let source = Source::new(grid, old.row_or_wall(y));
            for (column, counts) in columns.iter().zip(&mut counts) {
                let row = column.across(&source);
                for color in 1..10 {
                    counts[slot][color - 1] = count_color(&row, color);
                }
            }
        }

        for y in rows.clone() {
            let below = Source::new(grid, old.row_or_wall(grid.rows_around(y)[2]));
            let (here, next, timers) = (old.row(y), next.row_mut(y), timers.row_mut(y));
            let mut claims = self.claimed.as_mut().map(|claimed| claimed.row_mut(y));
            for (column, counts) in columns.iter().zip(&mut counts) {
                let (cells, below) = (column.load(here), column.across(&below));
                let (born, same_color_count) =
                    count(&vectors, counts, (y - rows.start) % 2, cells, &below);
                let mut outcome =
                    NextCells::of(&vectors, cells, column.inside, born, same_color_count);
                if let Some(claims) = &mut claims {
                    let [claimed] = column.load(claims);
                    column.store([vectors.none], claims);
                    outcome.yield_to(claimed, column.load(next));
                    let mut offsets = column.load(timers);
                    let stagnant = vectors.tick(&mut offsets, outcome.survived);
                    column.store(offsets, timers);

                    let able =
                        (outcome.crowded & vectors.movers) | (!colored(cells, 1) & vectors.fights);
                    let acting = (stagnant & able) | outcome.spores;
                    for lane in set_bits(acting.simd_ne(0).to_bitmask()).map(|lane| lane as usize) {
                        actors.push(Actors {
                            word: Word { x: column.x + lane, y },
                            stagnant: stagnant[lane],
                            crowded: stagnant[lane] & outcome.crowded[lane],
                            spores: outcome.spores[lane],
                        });
                    }
                }
                column.store(outcome.cells, next);
            }
        }
        actors
    }
}

/// For each of `cells`, the lowest color that could be born there, and the count of its own color in
/// its block. The counts of the row `below` them replace those of the `upper` one.
#[inline(always)]
fn count<B: Bits>(
    vectors: &RuleVectors<B>,
    counts: &mut Counts<B>,
    upper: usize,
    cells: [B; 4],
    below: &[[B; 4]; 3],
) -> ([B; 4], [B; 4]) {
    let (mut born, mut same_color_count) = ([vectors.none; 4], [vectors.none; 4]);
    // The highest color goes first, so that lower ones overwrite it. The loop is unrolled to make each color a
    // constant.
    macro_rules! for_colors {
        ($($color:literal)+) => {$(
            let lowest = count_color(below, $color);
            let block = count_block(counts[upper][$color - 1], counts[upper ^ 1][$color - 1], lowest);
            counts[upper][$color - 1] = lowest;
            let (births, own) = (count_in(&vectors.birth, block), colored(cells, $color));
            for digit in 0..4 {
                let is_set = $color >> digit & 1 != 0;
                born[digit] = if is_set { born[digit] | births } else { born[digit] & !births };
                same_color_count[digit] = same_color_count[digit] | (block[digit] & own);
            }
        )+};
    }
    for_colors!(9 8 7 6 5 4 3 2 1);
    (born, same_color_count)
}

/// How many of each cell and its two neighbors in the row have this color.
#[inline(always)]
fn count_color<B: Bits>(&[west, here, east]: &[[B; 4]; 3], color: usize) -> [B; 2] {
    count_three(colored(west, color), colored(here, color), colored(east, color))
}

/// The rule and the clock, with every flag and bit expanded to a whole vector.
struct RuleVectors<B> {
    none: B,
    birth: [B; 10],
    survival: [B; 10],
    evolution: [B; 10],
    evolution_first: B,
    movers: B,
    fights: B,
    rate: [B; 9],
    clock: [B; 9],
    /// What is stored for a timer of 0.
    restarted: [B; 9],
    /// If this generation clamps timers, the highest timer and what is stored for it.
    clamp: Option<[[B; 9]; 2]>,
}

impl<B: Bits> RuleVectors<B> {
    #[inline(always)]
    fn new<S: Simd<u64s = B>>(
        simd: S,
        &NextRows { rule, clock, .. }: &NextRows,
        polynomials: &Polynomials,
    ) -> Self {
        let flags = [false, rule.evolution_first, rule.movers, rule.fights].map(all_if);
        let [none, evolution_first, movers, fights] = splat(simd, flags);
        let most = u32::from(Cell::MAX_TIMER);
        let clamp = [splat(simd, solid(most)), splat(simd, solid(most.wrapping_sub(clock)))];
        Self {
            none,
            birth: splat(simd, polynomials.birth.wide_terms()),
            survival: splat(simd, polynomials.survival.wide_terms()),
            evolution: splat(simd, polynomials.evolution.wide_terms()),
            evolution_first,
            movers,
            fights,
            rate: splat(simd, solid(rule.rate.unwrap_or_default().into())),
            clock: splat(simd, solid(clock)),
            restarted: splat(simd, solid(clock.wrapping_neg())),
            clamp: clock.is_multiple_of(CLAMP_PERIOD).then_some(clamp),
        }
    }

    /// Brings stored timers up to the clock, and returns the survivors that are stagnant.
    #[inline(always)]
    fn tick(&self, offsets: &mut [B; 9], survived: B) -> B {
        let timers = add(*offsets, &self.clock, self.none);
        if let Some([most, stored]) = &self.clamp {
            let overrun = at_least(&timers, most, self.none);
            for digit in 0..9 {
                offsets[digit] = overlay(offsets[digit], stored[digit], overrun);
            }
        }
        for (offset, &restarted) in offsets.iter_mut().zip(&self.restarted) {
            *offset = overlay(restarted, *offset, survived);
        }
        survived & at_least(&timers, &self.rate, !self.none)
    }
}

struct NextCells<B> {
    cells: [B; 4],
    survived: B,
    /// Cells that had three or more neighbors of their color.
    crowded: B,
    /// Magenta cells that die to send a spore.
    spores: B,
}

impl<B: Bits> NextCells<B> {
    #[inline(always)]
    fn of(
        vectors: &RuleVectors<B>,
        cells: [B; 4],
        inside: B,
        mut born: [B; 4],
        same_color_count: [B; 4],
    ) -> Self {
        // Neither set holds 0, so an empty cell matches neither.
        let may_survive = count_in(&vectors.survival, same_color_count);
        let may_evolve = count_in(&vectors.evolution, same_color_count);
        let magenta = colored(cells, Color::Magenta as usize);
        let evolves = may_evolve & (magenta | vectors.evolution_first | !may_survive);
        let survived = may_survive & !evolves;

        let mut evolved = add(cells, &[vectors.none; 4], !vectors.none);
        let after_magenta = [!vectors.movers, vectors.none, vectors.none, vectors.none];
        let empty = inside & !living(cells);
        for digit in 0..4 {
            evolved[digit] = overlay(evolved[digit], after_magenta[digit], magenta);
            born[digit] =
                (born[digit] & empty) | (cells[digit] & survived) | (evolved[digit] & evolves);
        }
        Self {
            cells: born,
            survived,
            crowded: same_color_count[2] | same_color_count[3],
            spores: evolves & magenta & vectors.movers,
        }
    }

    #[inline(always)]
    fn yield_to(&mut self, claimed: B, colors: [B; 4]) {
        for (plane, claim) in self.cells.iter_mut().zip(colors) {
            *plane = overlay(*plane, claim, claimed);
        }
        (self.survived, self.spores) = (self.survived & !claimed, self.spores & !claimed);
    }
}

//! Phase 1, continued: spreads each strike over the struck cell's whole group, a tile at a time.

use std::{cmp::Reverse, collections::VecDeque};

use fearless_simd::prelude::*;

use super::{
    band::{Band, Converted, Outbox, Seeds, Step},
    grid::{Grid, WordPlace},
    plane::{Planes, RowMask, TILE_SIDE, Vector, Word, splat, splat_each, vectors, whole_vectors},
    work,
};
use crate::world::bits::{at_least, living, overlay, set_bits, solid, whole_runs, widened};

/// The state of a fill within one tile.
struct Fill {
    /// The cells of the victim's color that the strike has yet to claim, in the rows that are known.
    open: Planes<1>,
    known: RowMask,
    /// These two are all 0 between fills. The first has the cells that touch one that was gained.
    touched: [Word; TILE_SIDE],
    gained: Planes<1>,
}

/// The cells that a flood fill has gained along the sides of a tile.
#[derive(Default)]
struct Spill {
    top: Word,
    bottom: Word,
    west: RowMask,
    east: RowMask,
    /// All the rows that it has visited.
    rows: RowMask,
}

impl Band<'_> {
    /// Spreads the outbox's strikes as far as the band reaches. What goes beyond it stays in the outbox.
    #[inline(always)]
    pub fn flood<S: Simd>(&mut self, simd: S, outbox: &mut Outbox) {
        if outbox.strikes.is_empty() {
            return;
        }
        let mut fill =
            Fill { open: Planes::EMPTY, known: 0, touched: [0; TILE_SIDE], gained: Planes::EMPTY };
        // The highest color goes first, so that a group is seldom filled twice.
        let mut strikes = std::mem::take(&mut outbox.strikes);
        strikes.sort_unstable_by_key(|seeds| Reverse(seeds.color));
        let (mut queue, count) = (VecDeque::new(), strikes.len());
        for i in 0..count {
            queue.push_back(strikes[i]);
            while let Some(seeds) = queue.pop_front() {
                match self.tile_rows().contains(&seeds.tile_row) {
                    true => outbox.work += self.flood_tile(simd, seeds, &mut fill, &mut queue),
                    false => strikes.push(seeds),
                }
            }
        }
        strikes.drain(..count);
        outbox.strikes = strikes;
    }

    /// Fills one tile, and queues the tiles that the fill runs into. Returns its cost.
    #[inline(always)]
    fn flood_tile<S: Simd>(
        &mut self,
        simd: S,
        seeds: Seeds,
        fill: &mut Fill,
        queue: &mut VecDeque<Seeds>,
    ) -> usize {
        let (Step { grid, old, .. }, Seeds { x, tile_row, .. }) = (self.step, seeds);
        let (row, cells) = (&mut self.rows[tile_row - self.top], &old[tile_row].tile(x).cells);
        let claims = row.claims.tile_mut(x);
        row.awake.insert(x);

        let colors = [splat_each(simd, solid(seeds.victim)), splat_each(simd, solid(seeds.color))];
        let (mut pending, mut spill, mut words) = (0, Spill::default(), 1);
        fill.known = 0;
        fill.find_open(simd, seeds.rows, [cells, &claims.colors], &colors);
        for y in set_bits(seeds.rows) {
            pending |= fill.touch(y as usize, seeds.columns);
        }
        while pending != 0 {
            let y = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            fill.find_open(simd, widened(1 << y), [cells, &claims.colors], &colors);
            let gained = fill.take_runs(y);
            pending |= fill.touch(y.saturating_sub(1), widened(gained));
            pending |= fill.touch((y + 1).min(TILE_SIDE - 1), widened(gained));
            spill.rows |= 1 << y;
            spill.west |= (gained & 1) << y;
            spill.east |= gained >> grid.last_bit(x) << y;
            words += 1;
        }

        ([spill.top], [spill.bottom]) =
            (fill.gained.row(0), fill.gained.row(grid.last_y(tile_row)));
        if self.step.records_conversions {
            let words =
                set_bits(spill.rows).map(|y| WordPlace { x, y: tile_row * TILE_SIDE + y as usize });
            row.conversions.extend(words.map(|word| Converted {
                word,
                struck: fill.gained.row(word.y)[0],
                fought: 0,
            }));
        }
        for y in vectors::<S>(spill.rows) {
            let ([gained], mut digits) = (fill.gained.load(simd, y), claims.colors.load(simd, y));
            for digit in 0..4 {
                digits[digit] = overlay(digits[digit], colors[1][digit], gained);
            }
            claims.colors.store(y, digits);
            fill.gained.store(y, [splat(simd, 0)]);
        }
        claims.rows |= spill.rows;
        spill.queue(grid, seeds, queue);
        work::FLOODED_WORD * words
    }
}

impl Fill {
    /// Makes these rows known. A cell that this color or a higher one has claimed is not open, because its whole
    /// group will get that color.
    #[inline(always)]
    fn find_open<S: Simd>(
        &mut self,
        simd: S,
        rows: RowMask,
        [cells, claims]: [&Planes<4>; 2],
        [victim, color]: &[[Vector<S>; 4]; 2],
    ) {
        if rows & !self.known == 0 {
            return;
        }
        for y in vectors::<S>(rows & !self.known) {
            let mut unlike = cells.load(simd, y);
            for digit in 0..4 {
                unlike[digit] ^= victim[digit];
            }
            self.open.store(
                y,
                [at_least(color, &claims.load(simd, y), splat(simd, 0)) & !living(unlike)],
            );
        }
        self.known |= whole_vectors::<S>(rows);
    }

    /// Notes that the fill has reached some cells of a row, and returns that row if any of them is open.
    #[inline(always)]
    fn touch(&mut self, y: usize, cells: Word) -> RowMask {
        let reached = cells & self.open.row(y)[0];
        self.touched[y % TILE_SIDE] |= reached;
        RowMask::from(reached != 0) << y
    }

    /// Gains the runs of open cells that have been reached in a row, and returns them.
    #[inline(always)]
    fn take_runs(&mut self, y: usize) -> Word {
        let runs =
            whole_runs(std::mem::take(&mut self.touched[y % TILE_SIDE]), self.open.row(y)[0]);
        self.open.paint(y, runs, 0);
        self.gained.paint(y, runs, 1);
        runs
    }
}

impl Spill {
    /// Queues the cells of the neighboring tiles that touch the spill of a fill from `seeds`.
    #[inline(always)]
    fn queue(&self, grid: &Grid, seeds: Seeds, queue: &mut VecDeque<Seeds>) {
        if self.top | self.bottom | self.west | self.east == 0 {
            return;
        }
        let [west, _, east] = grid.columns_around(seeds.x);
        let [north, _, south] = grid.tile_rows_around(seeds.tile_row);
        let mut push = |x, tile_row, rows, columns| {
            queue.push_back(Seeds { x, tile_row, rows, columns, ..seeds })
        };
        for (x, rows, is_west) in [(west, self.west, true), (east, self.east, false)] {
            if let Some(x) = x.filter(|_| rows != 0) {
                let column = if is_west { 1 << grid.last_bit(x) } else { 1 };
                push(x, seeds.tile_row, widened(rows) & grid.rows_inside(seeds.tile_row), column);
            }
        }
        for (tile_row, cells, is_north) in [(north, self.top, true), (south, self.bottom, false)] {
            if let Some(tile_row) = tile_row.filter(|_| cells != 0) {
                let rows = if is_north { 1 << grid.last_y(tile_row) } else { 1 };
                let [west, east] = grid.columns_touched(seeds.x, cells);
                push(seeds.x, tile_row, rows, widened(cells));
                west.inspect(|&x| push(x, tile_row, rows, 1 << grid.last_bit(x)));
                east.inspect(|&x| push(x, tile_row, rows, 1));
            }
        }
    }
}

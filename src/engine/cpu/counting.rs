//! Counts the cells of each color in the 3x3 block around each cell of a tile. Each row is counted once, for the three
//! rows that need it. See `world::bits` for why this has plain loops.

use fearless_simd::prelude::*;

use super::{
    neighborhood::{Across, Neighborhood},
    plane::{RowMask, TILE_SIDE, Vector, Word, load, nonzero_rows, splat, vectors},
};
use crate::world::bits::{Bits, colored, count_block, count_three, widened};

/// Repeats some statements with each living color as a constant, from the highest down.
macro_rules! for_each_color {
    ($color:ident => $body:block) => {
        for_each_color!($color => $body; 9 8 7 6 5 4 3 2 1)
    };
    ($color:ident => $body:block; $($number:literal)+) => {$({
        let $color: usize = $number;
        $body
    })+};
}
pub(super) use for_each_color;

/// The rows before the first, which keep it at the start of a cache line.
const MARGIN: usize = 8;

/// For each color and cell, how many of the cell and its west and east neighbors have that color, as two binary
/// digits. The rows above and below the tile are included.
#[derive(Clone)]
#[repr(align(64))]
pub struct RowCounts([[[Word; MARGIN + TILE_SIDE + MARGIN]; 2]; 9]);

impl RowCounts {
    pub const ZERO: Self = Self([[[0; MARGIN + TILE_SIDE + MARGIN]; 2]; 9]);

    /// Counts what the blocks of `rows` need. Returns the colors that it met, with bit c for color c.
    #[inline(always)]
    pub fn count_colors<S: Simd>(&mut self, simd: S, around: &Neighborhood, rows: RowMask) -> u16 {
        let (mut met, mut colors) = ([splat(simd, 0); 9], 0);
        for y in vectors::<S>(widened(rows)) {
            let across = around.across(simd, y);
            for_each_color!(color => {
                let [ones, twos] = count_color(&across, color);
                self.set_vector::<S>(color, y, [ones, twos]);
                met[color - 1] |= ones | twos;
            });
        }
        for is_below in [false, true] {
            let Some(index) = index_beyond(around, rows, is_below) else { continue };
            let across = around.across_beyond(is_below);
            for_each_color!(color => {
                let [ones, twos] = count_color(&across, color);
                self.set_row(color, index, [ones, twos]);
                colors |= u16::from(ones | twos != 0) << color;
            });
        }
        for_each_color!(color => {
            colors |= u16::from(nonzero_rows::<S>(met[color - 1], 0) != 0) << color;
        });
        colors
    }

    /// Does the same for white, where there is no other color.
    #[inline(always)]
    pub fn count_white<S: Simd>(&mut self, simd: S, around: &Neighborhood, rows: RowMask) {
        for y in vectors::<S>(widened(rows)) {
            let [[west], [here], [east]] = around.across(simd, y);
            self.set_vector::<S>(1, y, count_three(west, here, east));
        }
        for is_below in [false, true] {
            let Some(index) = index_beyond(around, rows, is_below) else { continue };
            let [[west], [here], [east]] = around.across_beyond(is_below);
            self.set_row(1, index, count_three(west, here, east));
        }
    }

    #[inline(always)]
    fn set_row(&mut self, color: usize, index: usize, [ones, twos]: [Word; 2]) {
        (self.0[color - 1][0][index], self.0[color - 1][1][index]) = (ones, twos);
    }

    #[inline(always)]
    fn set_vector<S: Simd>(&mut self, color: usize, y: usize, [ones, twos]: [Vector<S>; 2]) {
        ones.store_slice(&mut self.0[color - 1][0][MARGIN + y..][..Vector::<S>::LEN]);
        twos.store_slice(&mut self.0[color - 1][1][MARGIN + y..][..Vector::<S>::LEN]);
    }

    /// Returns the four digits of a color's counts in the blocks of the rows from y on.
    #[inline(always)]
    pub fn blocks<S: Simd>(&self, simd: S, color: usize, y: usize) -> [Vector<S>; 4] {
        let [ones, twos] = &self.0[color - 1];
        let (above, middle, below) = (MARGIN + y - 1, MARGIN + y, MARGIN + y + 1);
        count_block(
            [load(simd, ones, above), load(simd, twos, above)],
            [load(simd, ones, middle), load(simd, twos, middle)],
            [load(simd, ones, below), load(simd, twos, below)],
        )
    }
}

/// Returns where the counts of the row above or below the tile go, if `rows` need them.
#[inline(always)]
fn index_beyond(around: &Neighborhood, rows: RowMask, is_below: bool) -> Option<usize> {
    let last_y = around.last_y % TILE_SIDE;
    let (end, index) = if is_below { (last_y, MARGIN + last_y + 1) } else { (0, MARGIN - 1) };
    (rows >> end & 1 != 0).then_some(index)
}

#[inline(always)]
fn count_color<B: Bits>(&[west, here, east]: &Across<B, 4>, color: usize) -> [B; 2] {
    count_three(colored(west, color), colored(here, color), colored(east, color))
}

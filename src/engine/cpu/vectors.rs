//! Vectors of words, from planes and back. See `world::bits` for why this has plain loops.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    grid::Grid,
    planes::{Block, LINE_WORDS, word_in},
};
use crate::world::bits::{number_at, solid};

/// Returns the number of words in a vector.
pub fn lanes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u64s::LEN
    }
    dispatch!(level, simd => of(simd))
}

#[inline(always)]
pub fn splat<S: Simd, const N: usize>(simd: S, words: [u64; N]) -> [S::u64s; N] {
    let mut vectors = [S::u64s::splat(simd, 0); N];
    for (vector, word) in vectors.iter_mut().zip(words) {
        *vector = S::u64s::splat(simd, word);
    }
    vectors
}

/// A column of the board that is one vector wide.
pub struct Column<S: Simd> {
    simd: S,
    /// The index of the column's first word.
    pub x: usize,
    /// A mask of the column's cells that are on the board.
    pub inside: S::u64s,
    /// A mask of a row's last cell, if that is in this column.
    last_cell: S::u64s,
}

impl<S: Simd> Column<S> {
    /// Returns all the columns, from the left.
    #[inline(always)]
    pub fn all(simd: S, grid: &Grid) -> Vec<Self> {
        let (last, mut columns) = (grid.row_words - 1, Vec::new());
        for x in (0..grid.row_words).step_by(S::u64s::LEN) {
            let inside = S::u64s::from_fn(simd, |lane| grid.inside(x + lane));
            let last_cell =
                S::u64s::from_fn(simd, |lane| u64::from(x + lane == last) << grid.last_bit(last));
            columns.push(Self { simd, x, inside, last_cell });
        }
        columns
    }

    /// Returns the column's words within a cache line. Rounding down lets the compiler omit bounds checks.
    #[inline(always)]
    fn words(&self) -> Range<usize> {
        let first = self.x % LINE_WORDS / S::u64s::LEN * S::u64s::LEN;
        first..first + S::u64s::LEN
    }

    #[inline(always)]
    pub fn load<const N: usize>(&self, row: &[Block<N>]) -> [S::u64s; N] {
        let mut planes = [self.inside; N];
        for (plane, line) in planes.iter_mut().zip(&row[self.x / LINE_WORDS]) {
            *plane = S::u64s::from_slice(self.simd, &line.0[self.words()]);
        }
        planes
    }

    #[inline(always)]
    pub fn store<const N: usize>(&self, planes: [S::u64s; N], row: &mut [Block<N>]) {
        for (plane, line) in planes.iter().zip(&mut row[self.x / LINE_WORDS]) {
            plane.store_slice(&mut line.0[self.words()]);
        }
    }

    /// Returns the column's cells of a row three times: their west neighbors, themselves, and their east
    /// neighbors.
    #[inline(always)]
    pub fn across<const N: usize>(&self, row: &Source<'_, N>) -> [[S::u64s; N]; 3] {
        let (x, next) = (self.x, self.x + S::u64s::LEN);
        let before = if x == 0 { row.west } else { row.word(x - 1) };
        let after = if next < row.words { row.word(next) } else { [0; N] };
        let here = self.load(row.blocks);
        let (mut west, mut east) = (here, here);
        for i in 0..N {
            west[i] = here[i] << 1 | here[i].shift_elements_right::<1>(before[i]) >> 63;
            east[i] = here[i] >> 1 | here[i].shift_elements_left::<1>(after[i]) << 63;
            east[i] |= self.last_cell & row.east[i];
        }
        [west, here, east]
    }
}

/// A row, and what lies beyond its ends.
pub struct Source<'a, const N: usize> {
    blocks: &'a [Block<N>],
    words: usize,
    /// The cells to the west of the row's first and to the east of its last, each repeated through a word.
    west: [u64; N],
    east: [u64; N],
}

impl<'a, const N: usize> Source<'a, N> {
    #[inline(always)]
    pub fn new(grid: &Grid, blocks: &'a [Block<N>]) -> Self {
        let mut source = Self { blocks, words: grid.row_words, west: [0; N], east: [0; N] };
        if grid.wraps {
            let last = grid.row_words - 1;
            source.west = solid(number_at(source.word(last), grid.last_bit(last)));
            source.east = solid(number_at(source.word(0), 0));
        }
        source
    }

    #[inline(always)]
    fn word(&self, x: usize) -> [u64; N] {
        word_in(&self.blocks[x / LINE_WORDS], x)
    }
}

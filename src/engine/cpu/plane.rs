//! A number for each cell of a tile, as bit planes. A vector holds consecutive rows of one plane, so the same layout
//! suits every vector width. See `world::bits` for why this has plain loops.

use fearless_simd::prelude::*;

use crate::{
    platform::prefetch,
    world::bits::{overlay, set_bits, solid},
};

/// A tile is this many cells wide and tall.
pub const TILE_SIDE: usize = 64;
const LINE_ROWS: usize = 8;

/// One row of a tile, with the leftmost cell in the lowest bit.
pub type Word = u64;
/// Some of a tile's rows, with the top one in the lowest bit.
pub type RowMask = u64;
pub type Vector<S> = <S as Simd>::u64s;

/// The planes of eight rows lie side by side, a cache line each, so a pass down a tile reads memory in order.
///
/// A row's number may be the board's or the tile's. Cells that lie beyond the board are always 0.
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Planes<const N: usize>([[[Word; LINE_ROWS]; N]; TILE_SIDE / LINE_ROWS]);

impl<const N: usize> Planes<N> {
    pub const EMPTY: Self = Self([[[0; LINE_ROWS]; N]; TILE_SIDE / LINE_ROWS]);

    pub fn from_fn(mut row: impl FnMut(usize) -> [Word; N]) -> Self {
        let mut planes = Self::EMPTY;
        (0..TILE_SIDE).for_each(|y| planes.set_row(y, row(y)));
        planes
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> [Word; N] {
        let mut words = [0; N];
        for (word, line) in words.iter_mut().zip(&self.0[y % TILE_SIDE / LINE_ROWS]) {
            *word = line[y % LINE_ROWS];
        }
        words
    }

    #[inline(always)]
    pub fn set_row(&mut self, y: usize, words: [Word; N]) {
        self.overlay(y, words, Word::MAX);
    }

    #[inline(always)]
    pub fn overlay(&mut self, y: usize, words: [Word; N], mask: Word) {
        for (line, &word) in self.0[y % TILE_SIDE / LINE_ROWS].iter_mut().zip(&words) {
            line[y % LINE_ROWS] = overlay(line[y % LINE_ROWS], word, mask);
        }
    }

    /// Asks for some rows to be brought into the cache, without waiting for them.
    #[inline(always)]
    pub fn prefetch(&self, rows: RowMask) {
        for (lines, rows) in self.0.iter().zip(rows.to_le_bytes()) {
            if rows != 0 {
                lines.iter().for_each(prefetch);
            }
        }
    }

    /// Gives the masked cells of a row a number, or its low `N` bits.
    #[inline(always)]
    pub fn paint(&mut self, y: usize, mask: Word, number: u32) {
        self.overlay(y, solid(number), mask);
    }

    /// Loads the vector that begins at row y, of one plane.
    #[inline(always)]
    pub fn load_plane<S: Simd>(&self, simd: S, plane: usize, y: usize) -> Vector<S> {
        load(simd, &self.0[y % TILE_SIDE / LINE_ROWS][plane], y & (LINE_ROWS - Vector::<S>::LEN))
    }

    #[inline(always)]
    pub fn store_plane<V: SimdBase<S, Element = Word>, S: Simd>(
        &mut self,
        plane: usize,
        y: usize,
        rows: V,
    ) {
        rows.store_slice(
            &mut self.0[y % TILE_SIDE / LINE_ROWS][plane][y & (LINE_ROWS - V::LEN)..][..V::LEN],
        );
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, y: usize) -> [Vector<S>; N] {
        let mut vectors = [splat(simd, 0); N];
        for (plane, vector) in vectors.iter_mut().enumerate() {
            *vector = self.load_plane(simd, plane, y);
        }
        vectors
    }

    #[inline(always)]
    pub fn store<V: SimdBase<S, Element = Word>, S: Simd>(&mut self, y: usize, vectors: [V; N]) {
        for (plane, &vector) in vectors.iter().enumerate() {
            self.store_plane(plane, y, vector);
        }
    }
}

/// The mask of one row, which is counted as for indexing a plane.
#[inline(always)]
pub fn row_bit(y: usize) -> RowMask {
    1 << (y % TILE_SIDE)
}

/// Returns the first row of each vector that holds one of `rows`.
#[inline(always)]
fn first_rows<S: Simd>(mut rows: RowMask) -> RowMask {
    for step in 0..Vector::<S>::LEN.ilog2() {
        rows |= rows >> (1 << step);
    }
    rows & (RowMask::MAX / ((1 << Vector::<S>::LEN) - 1))
}

/// Returns all the rows of the vectors that hold one of `rows`.
#[inline(always)]
pub fn whole_vectors<S: Simd>(rows: RowMask) -> RowMask {
    first_rows::<S>(rows) * ((1 << Vector::<S>::LEN) - 1)
}

/// Yields the first row of each vector that holds one of `rows`. The mask lets the compiler omit bounds checks.
#[inline(always)]
pub fn vectors<S: Simd>(rows: RowMask) -> impl Iterator<Item = usize> {
    set_bits(first_rows::<S>(rows)).map(|y| y as usize & (TILE_SIDE - Vector::<S>::LEN))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[Word], first: usize) -> Vector<S> {
    Vector::<S>::from_slice(simd, &words[first..first + Vector::<S>::LEN])
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, word: Word) -> Vector<S> {
    Vector::<S>::splat(simd, word)
}

#[inline(always)]
pub fn splat_each<S: Simd, const N: usize>(simd: S, words: [Word; N]) -> [Vector<S>; N] {
    let mut vectors = [splat(simd, 0); N];
    for (vector, &word) in vectors.iter_mut().zip(&words) {
        *vector = splat(simd, word);
    }
    vectors
}

/// Returns the rows that have a set bit, of a vector that begins at row y.
#[inline(always)]
pub fn nonzero_rows<S: Simd>(vector: Vector<S>, y: usize) -> RowMask {
    (vector.simd_eq(0).to_bitmask() ^ ((1 << Vector::<S>::LEN) - 1)) << y
}

/// The rows in which a tile has some cells: anywhere, in its first column, and in its last on the board.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    pub rows: RowMask,
    pub west: RowMask,
    pub east: RowMask,
}

impl Outline {
    pub const EMPTY: Self = Self { rows: 0, west: 0, east: 0 };

    #[inline(always)]
    pub fn of_word(y: usize, cells: Word, last_bit: u32) -> Self {
        let [rows, west, east] = [Word::from(cells != 0), cells & 1, cells >> last_bit]
            .map(|bit| bit << (y % TILE_SIDE));
        Self { rows, west, east }
    }

    #[inline(always)]
    pub fn of_vector<S: Simd>(y: usize, cells: Vector<S>, last_bit: u32) -> Self {
        let (west, east) = (cells & 1, cells & (1 << last_bit));
        Self {
            rows: nonzero_rows::<S>(cells, y),
            west: nonzero_rows::<S>(west, y),
            east: nonzero_rows::<S>(east, y),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.rows |= other.rows;
        self.west |= other.west;
        self.east |= other.east;
    }
}

//! A tile and the eight around it, from which its cells' neighbors are read.

use fearless_simd::prelude::*;

use super::{
    cells::{CellRow, EMPTY_TILE, Tile},
    grid::Grid,
    plane::{RowMask, TILE_SIDE, Vector, Word, load, splat},
};
use crate::world::bits::widened;

/// Some cells three times over: their neighbors to the west, themselves, and their neighbors to the east.
pub type Across<B, const N: usize> = [[B; N]; 3];

/// Beyond a wall the tiles are empty.
pub struct Neighborhood<'a> {
    tiles: [[&'a Tile; 3]; 3],
    /// The rows whose cells or neighbors are not as they were two generations ago.
    pub changed: RowMask,
    /// The tile's last column and row on the board.
    pub last_bit: u32,
    pub last_y: usize,
    /// The last column of the tiles to the west, and the last row of those to the north.
    west_last_bit: u32,
    north_last_y: usize,
    /// Whether the tile is beside the seam of a torus whose width is not whole tiles.
    is_at_uneven_seam: bool,
}

impl<'a> Neighborhood<'a> {
    #[inline(always)]
    pub fn of(grid: &Grid, cells: &'a [CellRow], x: usize, tile_row: usize) -> Self {
        let (columns, rows) = (grid.columns_around(x), grid.tile_rows_around(tile_row));
        let (mut tiles, mut changed) = ([[&EMPTY_TILE; 3]; 3], [0; 3]);
        for i in 0..3 {
            for j in 0..3 {
                if let (Some(row), Some(column)) = (rows[i], columns[j]) {
                    let outline = &cells[row].activity[column].changed;
                    changed[i] |= [outline.east, outline.rows, outline.west][j];
                    tiles[i][j] = cells[row].tile(column);
                }
            }
        }
        let (last_y, north_last_y) = (grid.last_y(tile_row), grid.last_y(rows[0].unwrap_or(0)));
        let (last_bit, west_last_bit) = (grid.last_bit(x), grid.last_bit(columns[0].unwrap_or(0)));
        Self {
            tiles,
            changed: (changed[0] >> north_last_y & 1)
                | widened(changed[1])
                | (changed[2] & 1) << last_y,
            last_bit,
            last_y,
            west_last_bit,
            north_last_y,
            is_at_uneven_seam: grid.wraps && last_bit.min(west_last_bit) < Word::BITS - 1,
        }
    }

    #[inline(always)]
    pub fn center(&self) -> &'a Tile {
        self.tiles[1][1]
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tiles.as_flattened().iter().all(|tile| std::ptr::eq(*tile, &EMPTY_TILE))
    }

    #[inline(always)]
    pub fn is_all_white(&self) -> bool {
        self.tiles.as_flattened().iter().fold(0, |rows, tile| rows | tile.colored_rows) == 0
    }

    /// Returns the tile's cells that are on the board, in the rows from y on.
    #[inline(always)]
    pub fn inside<S: Simd>(&self, simd: S, y: usize) -> Vector<S> {
        static FULL_THEN_EMPTY: [[Word; TILE_SIDE]; 2] = [[Word::MAX; TILE_SIDE], [0; TILE_SIDE]];
        let rows =
            load(simd, FULL_THEN_EMPTY.as_flattened(), TILE_SIDE - 1 - self.last_y % TILE_SIDE + y);
        rows & splat(simd, Word::MAX >> (Word::BITS - 1 - self.last_bit))
    }

    /// Reads the lowest `N` planes of the rows from y on.
    #[inline(always)]
    pub fn across<S: Simd, const N: usize>(&self, simd: S, y: usize) -> Across<Vector<S>, N> {
        // Shifting by a constant is quicker.
        match self.is_at_uneven_seam {
            true => self.across_words_of(simd, y, self.west_last_bit, self.last_bit),
            false => self.across_words_of(simd, y, Word::BITS - 1, Word::BITS - 1),
        }
    }

    #[inline(always)]
    fn across_words_of<S: Simd, const N: usize>(
        &self,
        simd: S,
        y: usize,
        west_last_bit: u32,
        last_bit: u32,
    ) -> Across<Vector<S>, N> {
        let [west, middle, east] = self.tiles[1];
        let [mut from_west, mut here, mut from_east] = [[splat(simd, 0); N]; 3];
        for plane in 0..N {
            let cells = middle.cells.load_plane(simd, plane, y);
            from_west[plane] =
                (cells + cells) | west.cells.load_plane(simd, plane, y) >> west_last_bit;
            here[plane] = cells;
            from_east[plane] = cells >> 1 | (east.cells.load_plane(simd, plane, y) & 1) << last_bit;
        }
        [from_west, here, from_east]
    }

    /// Does the same for the one row above the tile, or the one below it.
    #[inline(always)]
    pub fn across_beyond<const N: usize>(&self, is_below: bool) -> Across<Word, N> {
        let (tiles, y) =
            if is_below { (self.tiles[2], 0) } else { (self.tiles[0], self.north_last_y) };
        let ([west, here, east], mut across) =
            ([tiles[0].cells.row(y), tiles[1].cells.row(y), tiles[2].cells.row(y)], [[0; N]; 3]);
        for plane in 0..N {
            across[0][plane] = here[plane] << 1 | west[plane] >> self.west_last_bit;
            across[1][plane] = here[plane];
            across[2][plane] = here[plane] >> 1 | (east[plane] & 1) << self.last_bit;
        }
        across
    }
}

//! Where tiles and words lie on a board, and which of them touch.

use super::plane::{RowMask, TILE_SIDE, Word};
use crate::{
    engine::Setup,
    world::{
        Edges, Point,
        bits::{all_if, widened},
    },
};

/// The place of a word: its column of tiles, and its row of cells.
#[derive(Clone, Copy)]
pub struct WordPlace {
    pub x: usize,
    pub y: usize,
}

impl WordPlace {
    /// The word that a cell is in, and its bit there.
    #[inline(always)]
    pub fn of(cell: Point) -> (Self, u32) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        (Self { x: x / TILE_SIDE, y }, (x % TILE_SIDE) as u32)
    }

    pub fn cell(self, bit: u32) -> Point {
        Point::new((self.x * TILE_SIDE) as i32 + bit as i32, self.y as i32)
    }

    /// The row of tiles that the word is in.
    #[inline(always)]
    pub fn tile_row(self) -> usize {
        self.y / TILE_SIDE
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// The numbers of tiles across and down. The last of each may be partly off the board.
    pub columns: usize,
    pub rows: usize,
    pub wraps: bool,
}

impl Grid {
    pub fn of(&Setup { size, edges, .. }: &Setup) -> Self {
        let (width, height) = (size.width() as usize, size.height() as usize);
        let (columns, rows) = (width.div_ceil(TILE_SIDE), height.div_ceil(TILE_SIDE));
        Self { width, height, columns, rows, wraps: edges == Edges::Wrap }
    }

    /// The last cell of a word in column x.
    #[inline(always)]
    pub fn last_bit(&self, x: usize) -> u32 {
        (self.width - 1 - x * TILE_SIDE).min(TILE_SIDE - 1) as u32
    }

    /// The last row of cells in a tile of this row, counted from the tile's top.
    #[inline(always)]
    pub fn last_y(&self, row: usize) -> usize {
        (self.height - 1 - row * TILE_SIDE).min(TILE_SIDE - 1)
    }

    /// The rows of a tile in this row of tiles that are on the board.
    #[inline(always)]
    pub fn rows_inside(&self, row: usize) -> RowMask {
        RowMask::MAX >> (TILE_SIDE - 1 - self.last_y(row))
    }

    /// The cells of a word in column x that are on the board.
    #[inline(always)]
    pub fn inside(&self, x: usize) -> Word {
        Word::MAX >> (Word::BITS - 1 - self.last_bit(x))
    }

    /// Returns the index before `place`, `place` itself and the index after it, among `count`. An index beyond a
    /// wall is `None`.
    #[inline(always)]
    fn around(&self, place: usize, count: usize) -> [Option<usize>; 3] {
        [
            if place > 0 { Some(place - 1) } else { self.wraps.then_some(count - 1) },
            Some(place),
            if place + 1 < count { Some(place + 1) } else { self.wraps.then_some(0) },
        ]
    }

    #[inline(always)]
    pub fn columns_around(&self, x: usize) -> [Option<usize>; 3] {
        self.around(x, self.columns)
    }

    #[inline(always)]
    pub fn tile_rows_around(&self, row: usize) -> [Option<usize>; 3] {
        self.around(row, self.rows)
    }

    #[inline(always)]
    pub fn cell_rows_around(&self, y: usize) -> [Option<usize>; 3] {
        self.around(y, self.height)
    }

    /// Returns the columns west and east of x, each only if one of `cells` is at that end of the word.
    #[inline(always)]
    pub fn columns_touched(&self, x: usize, cells: Word) -> [Option<usize>; 2] {
        let [west, _, east] = self.columns_around(x);
        [west.filter(|_| cells & 1 != 0), east.filter(|_| cells >> self.last_bit(x) != 0)]
    }

    /// Visits the cells that are at most a step from some of a word's, a word at a time. A mask may
    /// reach past the end of a row.
    #[inline(always)]
    pub fn spread(&self, word: WordPlace, cells: Word, mut visit: impl FnMut(WordPlace, Word)) {
        let [west, east] = self.columns_touched(word.x, cells);
        for y in self.cell_rows_around(word.y).into_iter().flatten() {
            visit(WordPlace { x: word.x, y }, widened(cells));
            if let Some(x) = west {
                visit(WordPlace { x, y }, 1 << self.last_bit(x));
            }
            if let Some(x) = east {
                visit(WordPlace { x, y }, 1);
            }
        }
    }

    /// For each axis, whether a point is off the board.
    #[inline(always)]
    pub fn is_off(&self, point: Point) -> [bool; 2] {
        [point.x as usize >= self.width, point.y as usize >= self.height]
    }

    /// Brings a point that is less than a board away back onto it.
    #[inline(always)]
    pub fn wrapped(&self, point: Point) -> Point {
        let wrap = |place: i32, length: i32| {
            place + (length & all_if(place < 0) as i32) - (length & all_if(place >= length) as i32)
        };
        Point::new(wrap(point.x, self.width as i32), wrap(point.y, self.height as i32))
    }
}

//! Where words lie on a board, and which of them touch.

use crate::{
    engine::Setup,
    world::{
        Edges, Point,
        bits::{all_if, widened},
    },
};

/// A word here holds the cells of two of a [`PackedWorld`](crate::world::PackedWorld)'s words.
pub const WORD_CELLS: usize = 64;

/// A word's column and row.
#[derive(Clone, Copy)]
pub struct Word {
    pub x: usize,
    pub y: usize,
}

impl Word {
    /// The word that a cell is in, and its bit there.
    pub fn of(cell: Point) -> (Self, u32) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        (Self { x: x / WORD_CELLS, y }, (x % WORD_CELLS) as u32)
    }

    pub fn cell(self, bit: u32) -> Point {
        Point::new((self.x * WORD_CELLS) as i32 + bit as i32, self.y as i32)
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// The number of words in a row that hold at least one cell.
    pub row_words: usize,
    pub wraps: bool,
}

impl Grid {
    pub fn of(&Setup { size, edges, .. }: &Setup) -> Self {
        let (width, height) = (size.width() as usize, size.height() as usize);
        Self { width, height, row_words: width.div_ceil(WORD_CELLS), wraps: edges == Edges::Wrap }
    }

    pub fn words(self) -> impl Iterator<Item = Word> {
        (0..self.height).flat_map(move |y| (0..self.row_words).map(move |x| Word { x, y }))
    }

    /// The last cell of a word in column x.
    #[inline(always)]
    pub fn last_bit(&self, x: usize) -> u32 {
        (self.width - 1 - x * WORD_CELLS).min(WORD_CELLS - 1) as u32
    }

    /// The cells of a word in column x that are on the board.
    #[inline(always)]
    pub fn inside(&self, x: usize) -> u64 {
        if x < self.row_words { u64::MAX >> (63 - self.last_bit(x)) } else { 0 }
    }

    /// Returns the indices before and after `place` among `count`, or `None` where a wall is.
    #[inline(always)]
    fn beside(&self, place: usize, count: usize) -> [Option<usize>; 2] {
        [
            if place > 0 { Some(place - 1) } else { self.wraps.then_some(count - 1) },
            if place + 1 < count { Some(place + 1) } else { self.wraps.then_some(0) },
        ]
    }

    /// The row above y, y itself, and the row below.
    #[inline(always)]
    pub fn rows_around(&self, y: usize) -> [Option<usize>; 3] {
        let [above, below] = self.beside(y, self.height);
        [above, Some(y), below]
    }

    /// Returns the columns west and east of x, each only if one of `cells` is at that end of the word.
    #[inline(always)]
    pub fn columns_touched(&self, x: usize, cells: u64) -> [Option<usize>; 2] {
        let [west, east] = self.beside(x, self.row_words);
        [west.filter(|_| cells & 1 != 0), east.filter(|_| cells >> self.last_bit(x) != 0)]
    }

    /// Visits the cells that are at most a step from some of a word's, a word at a time. A mask may
    /// reach past the end of a row.
    #[inline(always)]
    pub fn spread(&self, word: Word, cells: u64, mut visit: impl FnMut(Word, u64)) {
        let [west, east] = self.columns_touched(word.x, cells);
        for y in self.rows_around(word.y).into_iter().flatten() {
            visit(Word { x: word.x, y }, widened(cells));
            if let Some(x) = west {
                visit(Word { x, y }, 1 << self.last_bit(x));
            }
            if let Some(x) = east {
                visit(Word { x, y }, 1);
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

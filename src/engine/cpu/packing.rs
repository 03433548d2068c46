//! Converts between tiles and the words of a [`PackedWorld`]. The work follows the tiles that have cells.

use std::collections::BTreeMap;

use glam::IVec2;

use super::{
    board::Board,
    cells::word_at,
    fly::tile_row_of,
    grid::{Grid, WordPlace},
    plane::{Outline, Planes, TILE_SIDE, Word, row_bit},
    tile_set::TileSet,
    timers::Timers,
    work,
};
use crate::{
    engine::Setup,
    world::{
        Cell, PackedWorld, Pattern, Point, Size,
        bits::{all_if, living, number_at, set_bits, solid},
        packed::{self, PackedMover, TimerPlanes, WORD_CELLS, WordRange, row_words},
    },
};

/// The packed words across a tile.
pub const TILE_WORDS: usize = TILE_SIDE / WORD_CELLS as usize;

impl Board {
    pub fn of(world: &PackedWorld) -> Self {
        let mut board = Self::empty(Setup::of_packed(world), world.generation, world.clock.into());
        let (grid, across) = (Grid::of(&board.setup), row_words(world.size) as usize);
        let has_timers = !world.has_blank_timers();
        for tile_row in 0..grid.rows {
            let words = tile_row * TILE_SIDE * across
                ..world.cells.len().min((tile_row + 1) * TILE_SIDE * across);
            for x in 0..grid.columns {
                let cells = gather(&world.cells[words.clone()], across, x);
                if cells != Planes::EMPTY {
                    let offsets =
                        has_timers.then(|| gather(&world.timers[words.clone()], across, x));
                    board.put_tile(x, tile_row, cells, offsets);
                }
            }
        }
        board.add_movers(world.movers.iter().copied());
        board
    }

    pub fn add_movers(&mut self, movers: impl ExactSizeIterator<Item = PackedMover>) {
        self.mover_count += movers.len();
        movers.for_each(|mover| self.rows[tile_row_of(mover)].movers.push(mover));
    }

    /// Fills an empty tile from the digits of its colors and of its timers' offsets.
    fn put_tile(
        &mut self,
        x: usize,
        tile_row: usize,
        cells: Planes<4>,
        offsets: Option<Planes<9>>,
    ) {
        let (grid, mut outline, mut colored_rows) = (Grid::of(&self.setup), Outline::EMPTY, 0);
        for y in 0..TILE_SIDE {
            let digits @ [_, twos, fours, eights] = cells.row(y);
            outline.add(Outline::of_word(y, living(digits), grid.last_bit(x)));
            colored_rows |= row_bit(y) & all_if(twos | fours | eights != 0);
        }
        if let Some(offsets) = offsets {
            let tiles = &mut self.rows[tile_row].timers.tiles;
            tiles.resize(grid.columns, None);
            tiles[x] = Some(Timers::of(&cells, offsets, self.clock));
        }
        self.cells[tile_row].tile_mut(x).cells = cells;
        self.cells[tile_row].note_painted(&grid, (x, tile_row), outline, colored_rows);
        self.work += work::TILE;
    }

    pub fn packed(&self) -> PackedWorld {
        let Self { setup: Setup { size, rule, edges, seed, offset }, generation, clock, .. } =
            *self;
        let all = [0..row_words(size), 0..size.height()];
        let (cells, timers) = (self.packed_cells(&all), self.packed_timers(&all));
        let (clock, movers) = (clock as u32, self.movers().collect());
        PackedWorld { size, rule, edges, seed, offset, generation, clock, cells, timers, movers }
    }

    pub fn packed_cells(&self, words: &WordRange) -> Vec<packed::Planes> {
        Self::pack(
            words,
            |tile_row| self.cells[tile_row].occupied,
            |x, tile_row| self.cells[tile_row].tile(x).cells.clone(),
        )
    }

    pub fn packed_timers(&self, words: &WordRange) -> Vec<TimerPlanes> {
        Self::pack(
            words,
            |tile_row| self.cells[tile_row].occupied,
            |x, tile_row| self.offsets(x, tile_row),
        )
    }

    /// Returns the digits of a tile's timers less the clock.
    fn offsets(&self, x: usize, tile_row: usize) -> Planes<9> {
        match self.rows[tile_row].timers.tile(x) {
            Some(timers) => timers.offsets_at(self.clock),
            None => Planes::from_fn(|_| solid((self.clock as u32).wrapping_neg())),
        }
    }

    /// Makes packed words from the planes that `read` gives for the `present` tiles of each row. The other words
    /// are never written, so the system need not find memory for them.
    pub fn pack<const N: usize>(
        [columns, rows]: &WordRange,
        present: impl Fn(usize) -> TileSet,
        read: impl Fn(usize, usize) -> Planes<N>,
    ) -> Vec<[u32; N]> {
        let [columns, rows] = [columns, rows].map(|range| range.start as usize..range.end as usize);
        let mut words = vec![[0; N]; columns.len() * rows.len()];
        let tiles = columns.start / TILE_WORDS..columns.end.div_ceil(TILE_WORDS);
        for tile_row in rows.start / TILE_SIDE..rows.end.div_ceil(TILE_SIDE) {
            for x in present(tile_row).iter().filter(|x| tiles.contains(x)) {
                let planes = read(x, tile_row);
                for y in
                    rows.start.max(tile_row * TILE_SIDE)..rows.end.min((tile_row + 1) * TILE_SIDE)
                {
                    for column in
                        columns.start.max(x * TILE_WORDS)..columns.end.min((x + 1) * TILE_WORDS)
                    {
                        words[(y - rows.start) * columns.len() + column - columns.start] =
                            packed_word(planes.row(y), column);
                    }
                }
            }
        }
        words
    }

    pub fn cell(&self, point: Point) -> Cell {
        let (word, bit) = WordPlace::of(point);
        let offset = number_at(self.offsets(word.x, word.tile_row()).row(word.y), bit);
        packed::cell_of(number_at(word_at(&self.cells, word), bit), offset, self.clock as u32)
    }

    pub fn region(&self, low: Point, high: Point) -> Pattern {
        packed::pattern_in(&self.packed_cells(&packed::words_between(low, high)), low, high)
    }

    /// Does what [`PackedWorld::moved`] does.
    pub fn moved(&self, size: Size, shift: IVec2) -> Self {
        let mut tiles = BTreeMap::<(usize, usize), (Box<Planes<4>>, Option<Box<Planes<9>>>)>::new();
        let (skipped, bits) =
            (shift.x.div_euclid(TILE_SIDE as i32), shift.x.rem_euclid(TILE_SIDE as i32) as u32);
        for (tile_row, row) in self.cells.iter().enumerate() {
            for x in row.occupied.iter() {
                let (tile, offsets) = (
                    row.tile(x),
                    (self.clock != 0 || self.rows[tile_row].timers.tile(x).is_some())
                        .then(|| self.offsets(x, tile_row)),
                );
                // A word may land in two tiles.
                for (y, part) in
                    set_bits(tile.living_rows).flat_map(|y| [(y as usize, 0), (y as usize, 1)])
                {
                    let shifted = |word: Word| {
                        if part == 0 { word << bits } else { word.unbounded_shr(Word::BITS - bits) }
                    };
                    let alive = shifted(living(tile.cells.row(y)));
                    if alive == 0 {
                        continue;
                    }
                    let to = WordPlace {
                        x: x.wrapping_add_signed((skipped + part) as isize),
                        y: (tile_row * TILE_SIDE + y).wrapping_add_signed(shift.y as isize),
                    };
                    let (cells, new_offsets) = tiles
                        .entry((to.tile_row(), to.x))
                        .or_insert_with(|| (Box::new(Planes::EMPTY), None));
                    cells.overlay(to.y, tile.cells.row(y).map(shifted), alive);
                    if let Some(offsets) = &offsets {
                        new_offsets.get_or_insert_with(|| Box::new(Planes::EMPTY)).overlay(
                            to.y,
                            offsets.row(y).map(shifted),
                            alive,
                        );
                    }
                }
            }
        }
        let setup = Setup { size, offset: self.setup.offset.wrapping_sub(shift), ..self.setup };
        let mut board = Self::empty(setup, self.generation, self.clock);
        for ((tile_row, x), (cells, offsets)) in tiles {
            board.put_tile(x, tile_row, *cells, offsets.map(|offsets| *offsets));
        }
        board
    }
}

/// Returns the packed word in this column of the board, from the tile's word that holds it.
#[inline(always)]
fn packed_word<const N: usize>(digits: [Word; N], column: usize) -> [u32; N] {
    digits.map(|digit| (digit >> (column % TILE_WORDS * WORD_CELLS as usize)) as u32)
}

/// Returns the planes of the tile in column x, from the packed words of its row of tiles.
fn gather<const N: usize>(words: &[[u32; N]], across: usize, x: usize) -> Planes<N> {
    let mut planes = Planes::EMPTY;
    for (y, row) in words.chunks(across).enumerate() {
        let (low, high) =
            (row[x * TILE_WORDS], row.get(x * TILE_WORDS + 1).unwrap_or(const { &[0; N] }));
        planes.set_row(
            y,
            std::array::from_fn(|digit| {
                Word::from(low[digit]) | Word::from(high[digit]) << WORD_CELLS
            }),
        );
    }
    planes
}

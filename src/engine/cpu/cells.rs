//! One generation's cells in a row of tiles, and what they mean for which cells may sleep.
//!
//! A board has two generations, and computes each new one over the one before last. So a row of a tile need not be
//! computed if its cells and those around them are as they were two generations ago: its result is already there.
//! That lets still lifes and blinkers sleep.

use super::{
    grid::{Grid, WordPlace},
    plane::{Outline, Planes, RowMask, Word, row_bit},
    tile_set::TileSet,
};
use crate::world::{Color, bits::all_if};

#[derive(Clone)]
#[repr(C)]
pub struct Tile {
    /// The rows that have a living cell, and those that have a color above white. After an edit, a claim or a fight
    /// they may include other rows, until those are next computed.
    pub living_rows: RowMask,
    pub colored_rows: RowMask,
    /// The cells of each color when the tile was last counted.
    population: [u16; 9],
    /// The binary digits of the cells' colors.
    pub cells: Planes<4>,
}

impl Tile {
    const EMPTY: Self =
        Self { living_rows: 0, colored_rows: 0, population: [0; 9], cells: Planes::EMPTY };
}

pub static EMPTY_TILE: Tile = Tile::EMPTY;

/// Why rows of a tile, or of those around it, must be computed.
#[derive(Clone, Copy, Default)]
pub struct TileActivity {
    /// The cells that are not as they were two generations before. They and their neighbors must be computed in the
    /// step from this generation.
    pub changed: Outline,
    /// The rows that must be computed in the step that overwrites this generation. They are not simply what births,
    /// survival and evolution make of the generation before, or computing them has other effects.
    pub irregular: RowMask,
    /// The rows in which a cell becomes stagnant in that same step.
    pub due: RowMask,
}

#[derive(Clone)]
#[repr(align(64))]
pub struct CellRow {
    /// Only a tile that has cells takes memory.
    tiles: Box<[Option<Box<Tile>>]>,
    pub occupied: TileSet,
    pub activity: Box<[TileActivity]>,
    /// The tiles that have changed cells, and those that have irregular rows.
    pub changed: TileSet,
    pub irregular: TileSet,
    /// The tiles that the changed cells are in or beside: in the row above, in this row and in the row below.
    pub wakes: [TileSet; 3],
    /// The tiles with a stagnant cell that would have spawned in the step to this generation, but had no empty
    /// neighbor.
    pub blocked: TileSet,
    /// The sum of the tiles' populations, and the tiles that may have changed since they were counted.
    pub population: [u32; 9],
    pub uncounted: TileSet,
}

impl CellRow {
    pub fn empty(grid: &Grid) -> Self {
        Self {
            tiles: vec![None; grid.columns].into(),
            occupied: TileSet::default(),
            activity: vec![TileActivity::default(); grid.columns].into(),
            changed: TileSet::default(),
            wakes: Default::default(),
            irregular: TileSet::default(),
            blocked: TileSet::default(),
            population: [0; 9],
            uncounted: TileSet::default(),
        }
    }

    #[inline(always)]
    pub fn tile(&self, x: usize) -> &Tile {
        self.tiles[x].as_deref().unwrap_or(&EMPTY_TILE)
    }

    /// The caller must record what it changes.
    #[inline(always)]
    pub fn tile_mut(&mut self, x: usize) -> &mut Tile {
        #[cold]
        fn allocate() -> Box<Tile> {
            Box::new(Tile::EMPTY)
        }
        self.uncounted.insert(x);
        self.occupied.insert(x);
        self.tiles[x].get_or_insert_with(allocate)
    }

    /// Frees a tile that has no cells.
    pub fn release(&mut self, x: usize) {
        self.set_population(x, [0; 9]);
        self.tiles[x] = None;
        self.occupied.remove(x);
    }

    pub fn set_population(&mut self, x: usize, population: [u16; 9]) {
        let Some(tile) = &mut self.tiles[x] else { return };
        let before = std::mem::replace(&mut tile.population, population);
        for (total, (before, now)) in
            self.population.iter_mut().zip(before.into_iter().zip(population))
        {
            *total = *total - u32::from(before) + u32::from(now);
        }
    }

    /// Records changed cells of tile x in this row, which is the board's `tile_row`.
    #[inline(always)]
    pub fn note_changed(&mut self, grid: &Grid, (x, tile_row): (usize, usize), cells: Outline) {
        self.activity[x].changed.add(cells);
        self.changed.insert_if(x, cells.rows != 0);
        let ends = 1 | 1 << grid.last_y(tile_row);
        if cells.west | cells.east | (cells.rows & ends) == 0 {
            return self.wakes[1].insert_if(x, cells.rows != 0);
        }
        let [west, _, east] = grid.columns_around(x);
        for (wakes, rows) in
            self.wakes.iter_mut().zip([1, RowMask::MAX, 1 << grid.last_y(tile_row)])
        {
            wakes.insert_if(x, cells.rows & rows != 0);
            wakes.insert_if(west.unwrap_or(x), cells.west & rows != 0);
            wakes.insert_if(east.unwrap_or(x), cells.east & rows != 0);
        }
    }

    #[inline(always)]
    pub fn note_irregular(&mut self, x: usize, rows: RowMask) {
        self.activity[x].irregular |= rows;
        self.irregular.insert_if(x, rows != 0);
    }

    /// Records that an edit, a claim or a fight has set some cells of a tile.
    #[inline(always)]
    pub fn note_painted(
        &mut self,
        grid: &Grid,
        (x, tile_row): (usize, usize),
        cells: Outline,
        colored_rows: RowMask,
    ) {
        let tile = self.tile_mut(x);
        tile.living_rows |= cells.rows;
        tile.colored_rows |= colored_rows;
        self.note_irregular(x, cells.rows);
        self.note_changed(grid, (x, tile_row), cells);
    }

    /// Gives some cells of a word a color, which may be 0.
    #[inline(always)]
    pub fn paint(&mut self, grid: &Grid, word: WordPlace, cells: Word, color: u32) {
        self.tile_mut(word.x).cells.paint(word.y, cells, color);
        let outline = Outline::of_word(word.y, cells, grid.last_bit(word.x));
        self.note_painted(
            grid,
            (word.x, word.tile_row()),
            outline,
            row_bit(word.y) & all_if(color > Color::White as u32),
        );
    }
}

/// Returns the digits of a word's colors.
#[inline(always)]
pub fn word_at(cells: &[CellRow], word: WordPlace) -> [Word; 4] {
    cells[word.tile_row()].tile(word.x).cells.row(word.y)
}

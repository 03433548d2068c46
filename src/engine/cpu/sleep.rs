//! Decides which tiles a generation computes. `cells` explains why the others may sleep.

use std::mem::take;

use super::{
    band::Band,
    board::Board,
    cells::CellRow,
    grid::Grid,
    plane::{Outline, RowMask},
    tile_set::TileSet,
};

impl Board {
    /// Wakes the tiles that changed cells are in or beside, and those whose last result cannot be used again. Claims
    /// and timers wake more during the generation.
    pub fn find_awake_tiles(&mut self, grid: &Grid) {
        for (tile_row, (row, next)) in self.rows.iter_mut().zip(&self.next).enumerate() {
            let [above, _, below] = grid.tile_rows_around(tile_row);
            let wakes = |from: Option<usize>, way: usize| {
                from.map_or(TileSet::default(), |from| self.cells[from].wakes[way])
            };
            row.awake =
                wakes(above, 2) | wakes(Some(tile_row), 1) | wakes(below, 0) | next.irregular;
        }
    }

    /// Makes the next two generations compute every tile, because the results that are there follow another rule.
    pub fn wake_all_tiles(&mut self) {
        let columns = Grid::of(&self.setup).columns;
        self.all_woken_at = self.generation;
        for row in self.cells.iter_mut().chain(&mut self.next) {
            (0..columns).for_each(|x| row.note_irregular(x, RowMask::MAX));
        }
    }
}

impl Band<'_> {
    /// Wakes the tiles with a blocked cell that are beside one that is awake. Such a cell spawns as soon as a
    /// neighbor is empty in the generation being computed, which its own tile cannot foresee. The band must span the
    /// board.
    pub fn wake_blocked_tiles(&mut self) {
        if self.next.iter().all(|row| row.blocked.is_empty()) {
            return;
        }
        let grid = &self.step.grid;
        let widen = |tiles: TileSet| -> TileSet {
            tiles.iter().flat_map(|x| grid.columns_around(x)).flatten().collect()
        };
        let beside_awake: Vec<_> = self.rows.iter().map(|row| widen(row.awake)).collect();
        for (tile_row, (row, next)) in self.rows.iter_mut().zip(&*self.next).enumerate() {
            for beside in grid.tile_rows_around(tile_row).into_iter().flatten() {
                row.awake |= next.blocked & beside_awake[beside];
            }
        }
    }
}

impl CellRow {
    /// Forgets the activity of this generation, which is about to be overwritten. Computing a tile that is `awake`
    /// takes its irregular rows.
    #[inline(always)]
    pub fn begin_overwriting(&mut self, awake: TileSet) {
        if (self.changed | self.irregular).is_empty() {
            return;
        }
        for x in take(&mut self.changed).without(awake).iter() {
            self.activity[x].changed = Outline::EMPTY;
        }
        (self.wakes, self.irregular) = Default::default();
    }
}

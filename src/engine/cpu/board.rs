//! The CPU engine's world, and the changes to it between generations.

use super::{
    Tuning,
    band::{Outbox, Row},
    cells::CellRow,
    circuit_tile::CircuitMemory,
    grid::{Grid, WordPlace},
    live::Live,
    picture_row::PictureRow,
    plane::TILE_SIDE,
    timers::TimerRow,
    work,
};
use crate::{
    engine::{Setup, circuit::Circuit},
    world::{
        Edges, Rule, Span,
        packed::{PackedMover, unpack_place},
    },
};

/// The bands are chosen anew this often. A row that goes to another core must be fetched into its cache.
const BALANCE_PERIOD: u64 = 8;

#[derive(Clone)]
pub struct Board {
    pub setup: Setup,
    pub generation: u64,
    /// See [`PackedWorld::clock`](crate::world::PackedWorld::clock). It has 64 bits here, because a tile may sleep
    /// for any length of time.
    pub clock: u64,
    /// The rate that the stagnant cells and the timing wheels have been found for.
    pub rate: Option<u16>,
    /// The current generation. Like `next`, `rows` and `picture`, it has an entry for each row of tiles.
    pub cells: Vec<CellRow>,
    /// The generation before, which the next one overwrites.
    pub next: Vec<CellRow>,
    pub rows: Vec<Row>,
    pub mover_count: usize,
    pub picture: Vec<PictureRow>,
    /// The period of the clock in which the last picture was taken, if there has been one.
    pub pictured_in: Option<u64>,
    /// The row of tiles before which each band ends, and each band's outbox and working memory.
    pub band_ends: Vec<usize>,
    pub outboxes: Vec<Outbox>,
    pub scratch: Vec<Live>,
    /// The circuit of a two-state or Generations rule, once a generation has needed it, and each band's memory for it.
    pub circuit: Option<Circuit>,
    pub circuit_memory: Vec<Box<CircuitMemory>>,
    /// An estimate of what the last generation cost, in the units of [`work`].
    pub work: usize,
    /// The generation at which the board was made, or every tile was last woken.
    pub all_woken_at: u64,
}

impl Board {
    pub fn empty(setup: Setup, generation: u64, clock: u64) -> Self {
        let grid = Grid::of(&setup);
        let cells = vec![CellRow::empty(&grid); grid.rows];
        let mut board = Self {
            setup,
            generation,
            clock,
            rate: None,
            next: cells.clone(),
            cells,
            rows: vec![Row::default(); grid.rows],
            mover_count: 0,
            picture: vec![PictureRow::default(); grid.rows],
            pictured_in: None,
            band_ends: Vec::new(),
            outboxes: Vec::new(),
            scratch: Vec::new(),
            circuit: None,
            circuit_memory: Vec::new(),
            work: 0,
            all_woken_at: generation,
        };
        if setup.rule.flashes() {
            board.wake_all_tiles();
        }
        board
    }

    pub fn movers(&self) -> impl Iterator<Item = PackedMover> {
        self.rows.iter().flat_map(|row| row.movers.iter().copied())
    }

    /// The cells of the tiles that take memory.
    pub fn occupied_cells(&self) -> usize {
        self.cells.iter().map(|row| row.occupied.len() * TILE_SIDE * TILE_SIDE).sum()
    }

    pub fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) {
        (self.setup.rule, self.setup.edges, self.circuit) = (rule, edges, None);
        self.wake_all_tiles();
    }

    /// The spans are sorted, and do not overlap.
    pub fn write(&mut self, spans: &[Span], removes_movers: bool) {
        let grid = Grid::of(&self.setup);
        for span in spans {
            for (x, mask) in span.words(TILE_SIDE as u32) {
                let word = WordPlace { x: x as usize, y: span.y as usize };
                let (cells, row) =
                    (&mut self.cells[word.tile_row()], &mut self.rows[word.tile_row()]);
                if !span.color.is_alive() && !cells.occupied.contains(word.x) {
                    continue;
                }
                row.timers.stop(word.x, word.y, mask);
                cells.paint(&grid, word, mask, span.color as u32);
                row.touched.insert(word.x);
            }
        }
        if removes_movers {
            for row in &mut self.rows {
                row.movers.retain(|mover| !Span::any_covers(spans, unpack_place(mover.place)));
            }
            self.mover_count = self.movers().count();
        }
    }

    /// Moves the clock on for a generation, after making the timers fit the rule if that has changed.
    pub fn advance_clock(&mut self) {
        let rate = self.setup.rule.rate;
        match rate {
            Some(rate) if self.rate != Some(rate) => {
                let columns = Grid::of(&self.setup).columns;
                self.rows
                    .iter_mut()
                    .for_each(|row| row.timers.apply_rate(columns, rate.into(), self.clock));
            }
            None if self.clock != 0 || self.rows.iter().any(|row| !row.timers.tiles.is_empty()) => {
                for (row, cells) in self.rows.iter_mut().zip(&self.cells) {
                    row.timers = TimerRow::default();
                    row.touched |= cells.occupied;
                }
            }
            _ => {}
        }
        (self.rate, self.clock) = (rate, if rate.is_some() { self.clock + 1 } else { 0 });
    }

    /// Divides the rows of tiles into bands of about equal work.
    pub fn divide_into_bands(&mut self, tuning: &Tuning) {
        let count = tuning.bands(self.work).min(self.rows.len());
        if count == self.band_ends.len()
            && (count == 1 || !self.generation.is_multiple_of(BALANCE_PERIOD))
        {
            return;
        }
        let work_of = |row: &Row| work::TILE_ROW + work::TILE * row.awake.len() + row.work;
        let (total, mut done) = (self.rows.iter().map(work_of).sum::<usize>(), 0);
        self.band_ends.clear();
        for (index, row) in self.rows.iter().enumerate() {
            // A band ends before the first row whose middle lies beyond its share.
            let share = total * (self.band_ends.len() + 1) / count;
            if index > 0 && done + work_of(row) / 2 > share {
                self.band_ends.push(index);
            }
            done += work_of(row);
        }
        self.rows.iter_mut().for_each(|row| row.work = 0);
        self.band_ends.resize(count, self.rows.len());
        self.outboxes.resize_with(count, Outbox::default);
        if self.scratch.len() < count {
            self.scratch.resize(count, Live::NEW);
        }
    }
}

//! What one core works on during a generation: some consecutive rows of tiles.

use std::ops::Range;

use super::{
    cells::CellRow,
    claims::ClaimRow,
    grid::{Grid, WordPlace},
    plane::{RowMask, Word},
    tile_set::TileSet,
    timers::{TimerClock, TimerRow},
};
use crate::{
    engine::polynomial::Polynomials,
    world::{Point, Rule, packed::PackedMover, random::Rng},
};

/// All that a row of tiles has apart from its cells.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Row {
    /// The tiles that this generation computes.
    pub awake: TileSet,
    /// The tiles that have been computed or edited since the last picture.
    pub touched: TileSet,
    pub timers: TimerRow,
    /// The movers over the row. One that has just spawned may be a cell outside it.
    pub movers: Vec<PackedMover>,
    /// How many of the movers are from before this generation.
    pub flying: usize,
    pub claims: ClaimRow,
    /// The movers that have settled in this generation.
    pub settled: Vec<Claim>,
    pub actors: Vec<Actors>,
    /// This generation's converted cells, if traces are being recorded.
    pub conversions: Vec<Converted>,
    /// What the row has cost since the bands were last chosen, in the units of [`work`](super::work).
    pub work: usize,
}

/// A cell, and the color that wants it.
#[derive(Clone, Copy)]
pub struct Claim {
    pub cell: Point,
    pub color: u32,
}

/// Cells of one tile from which a strike spreads: those of `columns` in each of `rows` that have the victim's color.
#[derive(Clone, Copy)]
pub struct Seeds {
    pub x: usize,
    pub tile_row: usize,
    pub rows: RowMask,
    pub columns: Word,
    pub victim: u32,
    pub color: u32,
}

/// The cells of a word that phase 2 found may have something to do.
#[derive(Clone, Copy)]
pub struct Actors {
    pub word: WordPlace,
    pub stagnant: Word,
    /// The stagnant cells that had three or more neighbors of their color.
    pub crowded: Word,
    /// Magenta cells that died to send a spore.
    pub spores: Word,
}

#[derive(Clone, Copy)]
pub struct Converted {
    pub word: WordPlace,
    pub struck: Word,
    pub fought: Word,
}

/// Work that a band has found for rows that may not be its own. Whatever it cannot do itself is done afterwards, on
/// one core, by a band that spans the whole board.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Outbox {
    pub movers: Vec<PackedMover>,
    pub settled: Vec<Claim>,
    pub strikes: Vec<Seeds>,
    pub actors: Vec<Actors>,
    /// An estimate of what the band has done in this generation, in the units of [`work`](super::work).
    pub work: usize,
}

/// What all the bands of a generation share.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub grid: Grid,
    pub rule: Rule,
    pub polynomials: &'a Polynomials,
    /// See [`Rule::keeps_white`].
    pub keeps_white: bool,
    pub rng: Rng,
    /// The clock as it is after this generation, if timers run.
    pub clock: Option<&'a TimerClock>,
    pub old: &'a [CellRow],
    pub records_conversions: bool,
    /// Whether there is so much work that the tiles are unlikely to be in the cache.
    pub prefetches: bool,
}

pub struct Band<'a> {
    pub step: &'a Step<'a>,
    /// The board's row of tiles at which the slices begin.
    pub top: usize,
    pub next: &'a mut [CellRow],
    pub rows: &'a mut [Row],
}

impl Band<'_> {
    #[inline(always)]
    pub fn tile_rows(&self) -> Range<usize> {
        self.top..self.top + self.rows.len()
    }

    /// Returns one of the board's rows of tiles, if it is in this band.
    #[inline(always)]
    pub fn row_mut(&mut self, tile_row: usize) -> Option<&mut Row> {
        self.rows.get_mut(tile_row.wrapping_sub(self.top))
    }
}

/// Cuts a list with an entry for each row of tiles into the parts that end before these rows.
pub fn split_rows<'a, T>(
    mut rows: &'a mut [T],
    ends: &[usize],
) -> impl ExactSizeIterator<Item = &'a mut [T]> {
    let mut top = 0;
    ends.iter().map(move |&end| {
        rows.split_off_mut(..end - std::mem::replace(&mut top, end)).unwrap_or_default()
    })
}

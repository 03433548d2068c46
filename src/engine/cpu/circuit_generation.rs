//! One generation under a two-state or Generations rule. It has the tiles, the bands and the sleeping of a nine-color
//! generation, and only one phase.
//!
//! A row sleeps while it is as it was two generations ago, so an alternating background needs no care here.

use std::mem::{swap, take};

use fearless_simd::{dispatch, prelude::*};

use super::{
    Tuning,
    band::{Row, split_rows},
    board::Board,
    cells::CellRow,
    circuit_tile::{CircuitMemory, CircuitStep, CircuitTask},
    grid::Grid,
    neighborhood::Neighborhood,
    plane::whole_vectors,
    work,
};
use crate::{
    engine::circuit::Circuit,
    world::{GenerationsRule, bits::all_if},
};

impl Board {
    pub fn step_by_circuit(&mut self, rule: GenerationsRule, tuning: &Tuning) {
        let grid = Grid::of(&self.setup);
        if take(&mut self.mover_count) > 0 {
            self.rows.iter_mut().for_each(|row| row.movers = Vec::new());
        }
        self.advance_clock();
        self.find_awake_tiles(&grid);
        self.divide_into_bands(tuning);

        let Self {
            cells,
            next,
            rows,
            band_ends,
            outboxes,
            circuit,
            circuit_memory,
            generation,
            ..
        } = self;
        if circuit_memory.len() < band_ends.len() {
            circuit_memory.resize_with(band_ends.len(), CircuitMemory::new);
        }
        let step = CircuitStep {
            circuit: circuit.get_or_insert_with(|| Circuit::of(&rule.table())),
            states: rule.states(),
            white_backgrounds: [*generation, *generation + 1]
                .map(|it| rule.has_white_background(it)),
        };
        let bands = split_rows(next, band_ends).zip(split_rows(rows, band_ends)).zip(&*band_ends);
        tuning.cores.for_each(
            bands.zip(outboxes.iter_mut().zip(circuit_memory)),
            |(((next, rows), end), (outbox, memory))| {
                for (tile_row, (next, row)) in (end - rows.len()..).zip(next.iter_mut().zip(rows)) {
                    next.begin_overwriting(row.awake);
                    if !row.awake.is_empty() {
                        let work = CircuitRow {
                            grid: &grid,
                            step: &step,
                            old: cells,
                            tile_row,
                            next,
                            row,
                            memory,
                        };
                        outbox.work += dispatch!(tuning.level, simd => work.compute(simd));
                    }
                }
            },
        );
        self.work = work::TILE_ROW * grid.rows
            + outboxes.iter_mut().map(|it| take(&mut it.work)).sum::<usize>();
        swap(cells, next);
        self.generation += 1;
    }
}

/// The work on one row of tiles.
struct CircuitRow<'a> {
    grid: &'a Grid,
    step: &'a CircuitStep<'a>,
    old: &'a [CellRow],
    tile_row: usize,
    next: &'a mut CellRow,
    row: &'a mut Row,
    memory: &'a mut CircuitMemory,
}

impl CircuitRow<'_> {
    /// Returns the cost.
    #[inline(always)]
    fn compute<S: Simd>(self, simd: S) -> usize {
        let (Self { grid, step, old, tile_row, next, row, memory }, mut cost) = (self, 0);
        row.touched |= row.awake;
        for x in row.awake.iter() {
            let around = Neighborhood::of(grid, old, x, tile_row);
            let wanted = around.changed | take(&mut next.activity[x]).irregular;
            next.blocked.remove(x);
            let stays_empty = !next.occupied.contains(x) && around.is_empty();
            let rows =
                whole_vectors::<S>(wanted & grid.rows_inside(tile_row) & !all_if(stays_empty));
            if rows != 0 {
                let task = CircuitTask { step, around: &around, rows, next: next.tile_mut(x) };
                let changed = memory.compute(simd, task);
                next.note_changed(grid, (x, tile_row), changed);
                cost += work::TILE + rows.count_ones() as usize / work::CIRCUIT_ROWS_A_UNIT;
            }
            if next.tile(x).living_rows == 0 {
                next.release(x);
            }
        }
        row.work += cost;
        cost
    }
}

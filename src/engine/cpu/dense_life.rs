//! Generations of white cells alone under a Life-like rule, on a copy of the board's one plane.
//!
//! Such a generation is so cheap that keeping track of what sleeps costs more than it saves, unless most of the board
//! is quiet. So here nothing sleeps, and whole rows lie one after the other.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    Tuning,
    board::Board,
    grid::Grid,
    kernel::{AnyRule, Conway, Kernel, terms},
    plane::{TILE_SIDE, Vector, Word, load},
};
use crate::{
    engine::polynomial::Polynomials,
    world::{
        Region, Sample,
        bits::{Bits, all_if, count_block, count_in, count_three, overlay},
        packed::bounds_of_rows,
    },
};

/// A generation here costs about this much [work](super::work) for each tile of the board.
const WORK_A_TILE: usize = 5;
/// The tiles take over again when less than one word in this many is changing.
const WORDS_A_CHANGE: usize = 40;
/// That is judged from one row in this many.
const ROWS_A_PROBE: usize = 7;
/// Going down this many rows, a column at a time, keeps the counts in registers and the rows in the cache.
const BLOCK_ROWS: usize = 32;
const LINE_WORDS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([Word; LINE_WORDS]);

/// A board with a margin: a row above and below, and a word before and after each row. On a torus the margin repeats
/// the cells of the opposite side.
#[derive(Clone)]
struct Padded(Vec<CacheLine>);

impl Padded {
    /// Each row begins with the word before its cells, so that its cells begin a cache line.
    fn words(&self) -> &[Word] {
        &bytemuck::cast_slice(&self.0)[LINE_WORDS - 1..]
    }

    fn words_mut(&mut self) -> &mut [Word] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[LINE_WORDS - 1..]
    }
}

pub struct DenseLife {
    pub generation: u64,
    grid: Grid,
    /// The words from one row to the next.
    stride: usize,
    /// The cells that are on the board, for each word of a row.
    inside: Vec<Word>,
    cells: Padded,
    next: Padded,
}

impl DenseLife {
    /// Whether the board could run here, and has been busy enough for that to be quicker.
    pub fn suits(board: &Board) -> bool {
        let rule = board.setup.rule;
        let is_white = || {
            board.cells.iter().all(|row| row.occupied.iter().all(|x| row.tile(x).colored_rows == 0))
        };
        // Every tile is awake for two generations after a load or a change of rule, so those say nothing.
        board.generation > board.all_woken_at.saturating_add(2)
            && board.work > Self::work(&Grid::of(&board.setup))
            && rule.keeps_white()
            && (rule.rate, board.mover_count) == (None, 0)
            && is_white()
    }

    /// The work of one generation.
    pub fn work(grid: &Grid) -> usize {
        WORK_A_TILE * grid.columns.next_multiple_of(4) * grid.rows
    }

    pub fn of(board: &Board) -> Self {
        let grid = Grid::of(&board.setup);
        let stride = grid.columns.next_multiple_of(LINE_WORDS) + LINE_WORDS;
        let next = Padded(vec![CacheLine::zeroed(); (grid.height + 2) * stride / LINE_WORDS + 1]);
        let inside =
            (0..stride).map(|x| if x < grid.columns { grid.inside(x) } else { 0 }).collect();
        let mut cells = next.clone();
        for (y, words) in cells.words_mut().chunks_mut(stride).skip(1).take(grid.height).enumerate()
        {
            let row = &board.cells[y / TILE_SIDE];
            row.occupied.iter().for_each(|x| words[1 + x] = row.tile(x).cells.row(y)[0]);
            wrap_row(&grid, words);
        }
        wrap_rows(&grid, stride, cells.words_mut());
        Self { generation: board.generation, grid, stride, inside, cells, next }
    }

    /// Puts the cells back on the board that they came from.
    pub fn store(self, board: &mut Board) {
        let rows = &self.cells.words()[self.stride..][..self.grid.height * self.stride];
        let tile_rows =
            rows.chunks(TILE_SIDE * self.stride).zip(&mut board.cells).zip(&mut board.rows);
        for (tile_row, ((words, cells), row)) in tile_rows.enumerate() {
            for x in 0..self.grid.columns {
                let column =
                    || words.chunks(self.stride).map(|words| words[1 + x] & self.inside[x]);
                if cells.occupied.contains(x) || column().any(|word| word != 0) {
                    let tile = cells.tile_mut(x);
                    column()
                        .enumerate()
                        .for_each(|(y, word)| tile.cells.set_row(y, [word, 0, 0, 0]));
                    tile.living_rows = self.grid.rows_inside(tile_row);
                    row.touched.insert(x);
                }
            }
        }
        board.generation = self.generation;
        board.wake_all_tiles();
    }

    fn rows(
        &self,
    ) -> impl Iterator<Item = impl DoubleEndedIterator<Item = Word> + ExactSizeIterator> {
        let rows = self.cells.words().chunks(self.stride).skip(1).take(self.grid.height);
        rows.map(|row| {
            row[1..=self.grid.columns].iter().zip(&self.inside).map(|(word, inside)| word & inside)
        })
    }

    pub fn sample(&self, level: Level) -> Sample {
        let mut sample = Sample { generation: self.generation, ..Sample::default() };
        dispatch!(level, _simd => for row in self.rows() {
            for word in row {
                sample.population[0] += u64::from(word.count_ones());
            }
        });
        sample
    }

    pub fn living_bounds(&self) -> Option<Region> {
        bounds_of_rows(self.rows(), Word::BITS)
    }

    /// Computes some generations, at least one, and returns whether the board is still busy.
    pub fn advance(
        &mut self,
        generations: u64,
        polynomials: &Polynomials,
        tuning: &Tuning,
    ) -> bool {
        (1..generations).for_each(|_| self.step(polynomials, tuning));
        let (stride, columns) = (self.stride, self.grid.columns);
        let probe = |cells: &Padded| -> Vec<Word> {
            cells
                .words()
                .chunks_exact(stride)
                .skip(1)
                .step_by(ROWS_A_PROBE)
                .flat_map(|row| &row[1..=columns])
                .copied()
                .collect()
        };
        let before_last = probe(&self.next);
        self.step(polynomials, tuning);
        let changes = before_last
            .iter()
            .zip(probe(&self.cells))
            .filter(|&(&before, now)| before != now)
            .count();
        changes * WORDS_A_CHANGE > before_last.len()
    }

    fn step(&mut self, polynomials: &Polynomials, tuning: &Tuning) {
        #[inline(never)]
        fn compute<K: Kernel>(level: Level, block: Block) {
            dispatch!(level, simd => block.compute::<_, K>(simd));
        }
        let Self { grid, stride, ref inside, .. } = *self;
        let (old, next) = (self.cells.words(), self.next.words_mut());
        let band_rows = grid.height.div_ceil(tuning.bands(Self::work(&grid)));
        let bands = next[stride..][..grid.height * stride]
            .chunks_mut(band_rows * stride)
            .zip((0..).step_by(band_rows));
        let compute =
            if Conway::fits(polynomials) { compute::<Conway> } else { compute::<AnyRule> };
        tuning.cores.for_each(bands, |(band, top)| {
            for (next, top) in band.chunks_mut(BLOCK_ROWS * stride).zip((top..).step_by(BLOCK_ROWS))
            {
                compute(
                    tuning.level,
                    Block { grid: &grid, polynomials, inside, old: &old[top * stride..], next },
                );
            }
        });
        wrap_rows(&grid, stride, next);
        std::mem::swap(&mut self.cells, &mut self.next);
        self.generation += 1;
    }
}

/// Some rows to compute. The old ones begin a row earlier.
struct Block<'a> {
    grid: &'a Grid,
    polynomials: &'a Polynomials,
    inside: &'a [Word],
    old: &'a [Word],
    next: &'a mut [Word],
}

impl Block<'_> {
    #[inline(always)]
    fn compute<S: Simd, K: Kernel>(self, simd: S) {
        let birth = terms(simd, K::BIRTH, &self.polynomials.birth);
        let survival = terms(simd, K::SURVIVAL, &self.polynomials.survival);
        let stride = self.inside.len();
        for x in (0..self.grid.columns).step_by(Vector::<S>::LEN) {
            let inside = load(simd, self.inside, x);
            let mut above = CountedRow::load(simd, self.old, x);
            let mut middle = CountedRow::load(simd, &self.old[stride..], x);
            for (next, old) in
                self.next.chunks_exact_mut(stride).zip(self.old[2 * stride..].chunks_exact(stride))
            {
                let below = CountedRow::load(simd, old, x);
                let alive = if K::IS_CONWAY {
                    conway(above.block, middle.sides, below.block, middle.cells)
                } else {
                    let count = count_block(above.block, middle.block, below.block);
                    overlay(count_in(&birth, count), count_in(&survival, count), middle.cells)
                };
                (alive & inside).store_slice(&mut next[1 + x..][..Vector::<S>::LEN]);
                (above, middle) = (middle, below);
            }
        }
        if self.grid.wraps {
            self.next.chunks_exact_mut(stride).for_each(|row| wrap_row(self.grid, row));
        }
    }
}

/// Some cells of a row, and two counts in binary digits: of each cell's west and east neighbors, and of those with the cell.
struct CountedRow<S: Simd> {
    cells: Vector<S>,
    sides: [Vector<S>; 2],
    block: [Vector<S>; 2],
}

impl<S: Simd> CountedRow<S> {
    #[inline(always)]
    fn load(simd: S, row: &[Word], x: usize) -> Self {
        let words = &row[x..x + Vector::<S>::LEN + 2];
        let (before, cells, after) =
            (load(simd, words, 0), load(simd, words, 1), load(simd, words, 2));
        let (west, east) = ((cells + cells) | before >> 63, cells >> 1 | after << 63);
        let sides = [west ^ east, west & east];
        Self { cells, sides, block: [sides[0] ^ cells, sides[1] | (sides[0] & cells)] }
    }
}

/// Applies B3/S23 to the counts of the three rows of neighbors, without adding them up. The total is 2 or 3 where the
/// rows' twos and the carry of their ones make exactly one.
#[inline(always)]
fn conway<B: Bits>(above: [B; 2], sides: [B; 2], below: [B; 2], cells: B) -> B {
    let [ones, carry] = count_three(above[0], sides[0], below[0]);
    let is_odd = above[1] ^ below[1] ^ sides[1] ^ carry;
    is_odd & ((above[1] | below[1]) ^ (sides[1] | carry)) & (ones | cells)
}

/// Fills in the cells to the west of a row's first and to the east of its last.
#[inline(always)]
fn wrap_row(grid: &Grid, row: &mut [Word]) {
    let (last, beyond) = (grid.width - 1, grid.width);
    row[0] = (row[1 + last / TILE_SIDE] >> (last % TILE_SIDE) << 63) & all_if(grid.wraps);
    let first_cell = all_if(grid.wraps && row[1] & 1 != 0);
    row[1 + beyond / TILE_SIDE] =
        overlay(row[1 + beyond / TILE_SIDE], first_cell, 1 << (beyond % TILE_SIDE));
}

/// Fills in the rows above and below the board.
fn wrap_rows(grid: &Grid, stride: usize, words: &mut [Word]) {
    if grid.wraps {
        words.copy_within(grid.height * stride..(grid.height + 1) * stride, 0);
        words.copy_within(stride..2 * stride, (grid.height + 1) * stride);
    }
}

//! Some rows of one tile under a two-state or Generations rule. See `world::bits` for why this has plain loops.
//!
//! The rule's circuit is interpreted. Each gate is applied to several vectors before the next gate is read, so
//! reading it costs little beside its work.

use fearless_simd::prelude::*;

use super::{
    cells::Tile,
    neighborhood::{Across, Neighborhood},
    plane::{
        Outline, RowMask, TILE_SIDE, Vector, Word, load, nonzero_rows, splat, splat_each, vectors,
    },
};
use crate::{
    engine::circuit::{ALWAYS, Circuit, FIRST_CELL, FIRST_GATE, Gate, NEVER, Signal},
    world::{
        Color,
        bits::{Bits, add, all_if, at_least, colored, living, overlay, solid, widened},
    },
};

/// A gate is applied to at most this many vectors at a time, which keeps all signals in the fastest cache.
const GROUP: usize = 4;
const WIDEST_VECTOR: usize = 8;
/// The rows before a tile's first, which keep that at the start of a cache line.
const MARGIN: usize = 8;

/// The memory that one band computes its tiles in.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct CircuitMemory {
    /// The white cells of the tile and of the rows above and below it, as [`Across`] has them.
    white: [[Word; MARGIN + TILE_SIDE + MARGIN]; 3],
    /// A group of vectors for every possible signal, so that no index needs a check.
    signals: [Word; (Signal::MAX as usize + 1) * GROUP * WIDEST_VECTOR],
}

/// The rule, as it applies in one generation.
pub struct CircuitStep<'a> {
    pub circuit: &'a Circuit,
    pub states: u8,
    /// Whether the background is white in this generation, and in the next.
    pub white_backgrounds: [bool; 2],
}

/// Some rows of a tile to compute, and where their result goes.
pub struct CircuitTask<'a> {
    pub step: &'a CircuitStep<'a>,
    pub around: &'a Neighborhood<'a>,
    /// The rows are whole vectors.
    pub rows: RowMask,
    pub next: &'a mut Tile,
}

impl CircuitMemory {
    #[cold]
    pub fn new() -> Box<Self> {
        Box::new(Self { white: [[0; _]; _], signals: [0; _] })
    }

    /// Computes the rows, and returns the cells that this has changed in `next`.
    #[inline(always)]
    pub fn compute<S: Simd>(&mut self, simd: S, task: CircuitTask) -> Outline {
        let has_one_plane =
            task.step.states == 2 && task.next.colored_rows == 0 && task.around.is_all_white();
        if has_one_plane {
            self.compute_planes::<S, 1>(simd, task)
        } else {
            self.compute_planes::<S, 4>(simd, task)
        }
    }

    /// Only the lowest `PLANES` digits of any color can be set, before and after.
    #[inline(always)]
    fn compute_planes<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        CircuitTask { step, around, rows, next }: CircuitTask,
    ) -> Outline {
        self.find_white::<S, PLANES>(simd, around, rows);
        let last_state = splat_each(simd, solid::<4>(u32::from(step.states) - 1));
        let [background, next_background] = splat_each(simd, step.white_backgrounds.map(all_if));
        let (mut changed, mut living_rows, mut colored_rows) = (Outline::EMPTY, 0, 0);
        let mut left = vectors::<S>(rows).peekable();
        while left.peek().is_some() {
            let (mut tops, mut count) = ([0; GROUP], 0);
            for (top, y) in tops.iter_mut().zip(&mut left) {
                self.set_inputs(simd, count, y, background);
                (*top, count) = (y, count + 1);
            }
            match count {
                1 => self.run::<S, 1>(simd, &step.circuit.gates),
                2 => self.run::<S, 2>(simd, &step.circuit.gates),
                _ => self.run::<S, GROUP>(simd, &step.circuit.gates),
            }
            for (place, &y) in tops[..count].iter().enumerate() {
                let wanted = (self.signal(simd, step.circuit.output, place) ^ next_background)
                    & around.inside(simd, y);
                let result = match PLANES {
                    1 => [wanted, splat(simd, 0), splat(simd, 0), splat(simd, 0)],
                    _ => {
                        next_colors(simd, around.center().cells.load(simd, y), wanted, &last_state)
                    }
                };
                let mut difference = splat(simd, 0);
                for (plane, &cells) in result[..PLANES].iter().enumerate() {
                    difference |= cells ^ next.cells.load_plane(simd, plane, y);
                    next.cells.store_plane(plane, y, cells);
                }
                changed.add(Outline::of_vector::<S>(y, difference, around.last_bit));
                living_rows |= nonzero_rows::<S>(living(result), y);
                colored_rows |= nonzero_rows::<S>(result[1] | result[2] | result[3], y);
            }
        }
        next.living_rows = overlay(next.living_rows, living_rows, rows);
        next.colored_rows = overlay(next.colored_rows, colored_rows, rows);
        changed
    }

    /// Finds the white cells that the blocks of `rows` need.
    #[inline(always)]
    fn find_white<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        around: &Neighborhood,
        rows: RowMask,
    ) {
        for y in vectors::<S>(widened(rows)) {
            let across: Across<_, PLANES> = around.across(simd, y);
            for (white, cells) in self.white.iter_mut().zip(across) {
                white_in(cells).store_slice(&mut white[MARGIN + y..][..Vector::<S>::LEN]);
            }
        }
        let last_y = around.last_y % TILE_SIDE;
        for (is_below, end, index) in [(false, 0, MARGIN - 1), (true, last_y, MARGIN + last_y + 1)]
        {
            if rows >> end & 1 != 0 {
                for (white, cells) in
                    self.white.iter_mut().zip(around.across_beyond::<PLANES>(is_below))
                {
                    white[index] = white_in(cells);
                }
            }
        }
    }

    /// Makes the blocks of the rows from y on the inputs at one place in the group.
    #[inline(always)]
    fn set_inputs<S: Simd>(&mut self, simd: S, place: usize, y: usize, background: Vector<S>) {
        self.set_signal::<S>(NEVER, place, splat(simd, 0));
        self.set_signal::<S>(ALWAYS, place, splat(simd, Word::MAX));
        for cell in 0..9 {
            let white = load(simd, &self.white[cell % 3], MARGIN + y + cell / 3 - 1);
            self.set_signal::<S>(FIRST_CELL + cell as Signal, place, white ^ background);
        }
    }

    /// Applies the gates to the first `PLACES` vectors of the group.
    #[inline(always)]
    fn run<S: Simd, const PLACES: usize>(&mut self, simd: S, gates: &[Gate]) {
        for (number, &Gate { cell, if_not, if_white }) in gates.iter().enumerate() {
            // All loads come before the stores, which the compiler could not otherwise move them past.
            let mut chosen = [splat(simd, 0); PLACES];
            for (place, chosen) in chosen.iter_mut().enumerate() {
                let (if_not, if_white) =
                    (self.signal(simd, if_not, place), self.signal(simd, if_white, place));
                *chosen = overlay(if_not, if_white, self.signal(simd, cell, place));
            }
            for (place, &chosen) in chosen.iter().enumerate() {
                self.set_signal::<S>(FIRST_GATE.wrapping_add(number as Signal), place, chosen);
            }
        }
    }

    #[inline(always)]
    fn signal<S: Simd>(&self, simd: S, signal: Signal, place: usize) -> Vector<S> {
        load(simd, &self.signals, index_of::<S>(signal, place))
    }

    #[inline(always)]
    fn set_signal<S: Simd>(&mut self, signal: Signal, place: usize, value: Vector<S>) {
        value.store_slice(&mut self.signals[index_of::<S>(signal, place)..][..Vector::<S>::LEN]);
    }
}

#[inline(always)]
fn index_of<S: Simd>(signal: Signal, place: usize) -> usize {
    (usize::from(signal) * GROUP + place % GROUP) * Vector::<S>::LEN
}

#[inline(always)]
fn white_in<B: Bits, const PLANES: usize>(digits: [B; PLANES]) -> B {
    let mut white = digits[0];
    for &digit in &digits[1..] {
        white = white & !digit;
    }
    white
}

/// The `wanted` cells become or stay white unless they are dying. Other living cells take the next color, or are empty
/// after the last state.
#[inline(always)]
fn next_colors<S: Simd>(
    simd: S,
    cells: [Vector<S>; 4],
    wanted: Vector<S>,
    last_state: &[Vector<S>; 4],
) -> [Vector<S>; 4] {
    let white = wanted & (colored(cells, Color::White as usize) | !living(cells));
    let aging = living(cells) & !white & !at_least(&cells, last_state, splat(simd, Word::MAX));
    let [ones, twos, fours, eights] = add(cells, &[splat(simd, 0); 4], aging);
    [(ones & aging) | white, twos & aging, fours & aging, eights & aging]
}

//! Chooses between the two fast paths for a world of white cells. `life` is far quicker for each cell, but computes
//! them all, whereas `fused_white` lets quiet rows sleep. Each path reports how much of the board it has changed.

use super::{
    path::ComputePath,
    shaders::{FUSED_GENERATIONS, FUSED_WORDS, ROWS_A_PROBE},
};
use crate::world::{Size, packed::row_words};

/// A board is quiet while less than one row of a fused strip in this many changes. Each wakes several more.
const ROWS_A_CHANGE: u64 = 64;
/// A busy board becomes quiet when less than one word in this many changes, which is within the bound above.
const WORDS_A_CHANGE: u64 = ROWS_A_CHANGE * FUSED_WORDS as u64;

/// Says whether a batch of generations found the board quiet, if its path tells.
pub fn is_quiet(
    path: ComputePath,
    size: Size,
    generations: u64,
    changed_rows: u32,
) -> Option<bool> {
    let (weight, looked_at) = match path {
        ComputePath::FusedWhite(_) => {
            let rows = u64::from(row_words(size).div_ceil(FUSED_WORDS) * size.height());
            (ROWS_A_CHANGE, rows * generations / FUSED_GENERATIONS)
        }
        ComputePath::Life { .. } => {
            (WORDS_A_CHANGE, u64::from(row_words(size) * size.height().div_ceil(ROWS_A_PROBE)))
        }
        _ => return None,
    };
    Some(u64::from(changed_rows) * weight < looked_at)
}

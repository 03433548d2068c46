//! Chooses between the two fast paths for a world of white cells. `life` is far quicker for each cell, but computes
//! them all, whereas `fused_colors` lets quiet rows sleep. So the latter runs now and then to find out how much of the
//! board is changing.

use super::shaders::{FUSED_GENERATIONS, FUSED_WORDS};
use crate::world::{Size, packed::row_words};

/// The generations between probes, which are those runs of `fused_colors`. One costs some 20 generations of `life`.
const PROBE_INTERVAL: u64 = 1024;
/// A board is quiet while less than one row of a strip in this many changes. Each wakes several more.
const ROWS_A_CHANGE: u64 = 64;

/// The default value knows nothing of the board, so it starts with a probe.
#[derive(Default)]
pub struct Activity {
    pub is_quiet: bool,
    generations_until_probe: u64,
}

impl Activity {
    pub fn wants_probe(&self) -> bool {
        self.generations_until_probe == 0
    }

    pub fn note_life_submitted(&mut self, generations: u64) {
        self.generations_until_probe = self.generations_until_probe.saturating_sub(generations);
    }

    pub fn note_fused_submitted(&mut self) {
        self.generations_until_probe = PROBE_INTERVAL;
    }

    /// Takes the result of a batch of `fused_colors`, which arrives some batches later.
    pub fn note_changes(&mut self, size: Size, generations: u64, changed_rows: u32) {
        let rows = u64::from(row_words(size).div_ceil(FUSED_WORDS) * size.height()) * generations
            / FUSED_GENERATIONS;
        self.is_quiet = u64::from(changed_rows) * ROWS_A_CHANGE < rows;
    }
}

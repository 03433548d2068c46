//! Counts the cells of each color. See `world::bits` for why this has plain loops.

use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::dispatch;

use super::{
    Tuning,
    board::Board,
    planes::{Block, LINE_WORDS, Planes},
};
use crate::world::{Sample, bits::colored};

impl Board {
    pub fn sample(&self, tuning: &Tuning) -> Sample {
        let population = population(&self.cells, self.band_rows, tuning);
        Sample { generation: self.generation, population, movers: self.mover_count() as u64 }
    }
}

/// Counts the colors from their lowest `N` planes, in bands of this height.
pub fn population<const N: usize>(cells: &Planes<N>, height: usize, tuning: &Tuning) -> [u64; 9] {
    let totals: [AtomicU64; 9] = Default::default();
    tuning.cores.for_each(cells.block_bands(height), |blocks| {
        let counts = dispatch!(tuning.level, _simd => count(blocks));
        for (total, lanes) in totals.iter().zip(counts) {
            total.fetch_add(lanes.iter().sum(), Ordering::Relaxed);
        }
    });
    totals.map(AtomicU64::into_inner)
}

/// Keeps a sum for each color and each word of a cache line, so that the compiler can vectorize the loop.
#[inline(always)]
fn count<const N: usize>(blocks: &[Block<N>]) -> [[u64; LINE_WORDS]; 9] {
    let mut counts = [[0; LINE_WORDS]; 9];
    for block in blocks {
        for lane in 0..LINE_WORDS {
            let mut cells = [0; 4];
            for (plane, line) in cells.iter_mut().zip(block) {
                *plane = line.0[lane];
            }
            for (color, lanes) in counts.iter_mut().enumerate() {
                lanes[lane] += u64::from(colored(cells, color + 1).count_ones());
            }
        }
    }
    counts
}

//! How work is cut into vectors and bands. None of it changes a result.

use fearless_simd::Level;

use super::vectors::lanes;
use crate::platform::Cores;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// The vector instructions to use.
    pub level: Level,
    pub cores: Cores,
    /// A band has about this many blocks, which is worth waking a core for.
    pub band_blocks: usize,
    /// A band has at least this many rows, because its first and last cost more than the rest.
    pub min_band_rows: usize,
    /// The [work](super::generation::Step::work) after which a batch of generations ends: a few
    /// milliseconds' worth.
    pub batch_work: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            level: Level::new(),
            cores: Cores::all(),
            band_blocks: 1 << 8,
            min_band_rows: 64,
            batch_work: 1 << 19,
        }
    }
}

impl Tuning {
    /// Uses no core but the caller's.
    pub fn single_threaded() -> Self {
        Self { cores: Cores::ONE, ..Self::default() }
    }

    /// Describes the vector instructions and the threads, for a benchmark's report.
    pub fn describe(&self) -> String {
        let threads = self.cores.threads();
        let plural = if threads == 1 { "" } else { "s" };
        format!("{}-bit vectors, {threads} thread{plural}", 64 * lanes(self.level))
    }

    /// Chooses a height that makes all the bands about equal.
    pub fn band_rows(&self, stride: usize, height: usize) -> usize {
        height.div_ceil((stride * height).div_ceil(self.band_blocks)).max(self.min_band_rows)
    }
}

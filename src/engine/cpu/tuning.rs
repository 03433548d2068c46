//! How work is cut into vectors and bands. None of it changes a result.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::platform::Cores;

/// Work is in the units of [`work`](super::work).
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The vector instructions to use.
    pub level: Level,
    pub cores: Cores,
    /// A band has at least this much work, which is worth handing to another core.
    pub band_work: usize,
    /// The work after which a batch of generations ends: a few milliseconds' worth.
    pub batch_work: usize,
}

/// A core gets several bands only if each would have this many times `band_work`. A slow core can then do fewer.
const SPARE_BANDS_FROM: usize = 32;

impl Default for Tuning {
    fn default() -> Self {
        Self { level: Level::new(), cores: Cores::all(), band_work: 1 << 9, batch_work: 1 << 19 }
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
        format!(
            "{}-bit vectors, {threads} thread{plural}",
            dispatch!(self.level, simd => vector_bits(simd))
        )
    }

    /// Returns the number of bands for a generation with this much work.
    pub fn bands(&self, work: usize) -> usize {
        let (worthwhile, threads) = (work / self.band_work, self.cores.threads());
        match threads {
            1 => 1,
            _ if worthwhile <= threads => worthwhile.max(1),
            _ => threads * (worthwhile / threads / SPARE_BANDS_FROM).clamp(1, 4),
        }
    }
}

fn vector_bits<S: Simd>(_: S) -> usize {
    64 * S::u64s::LEN
}

//! Samples that are taken as the generations are computed, so that the engine need not stop for them.

use crate::world::Sample;

/// With samples this far apart, cutting the work at each costs less than counting every generation.
const FAR_APART: u64 = 16;

pub struct SampleLog {
    first: u64,
    every: u64,
    /// The samples in order of generation. An engine may add some that are not due.
    pub samples: Vec<Sample>,
}

impl SampleLog {
    /// A sample is due each `every` generations from `first`.
    pub fn new(first: u64, every: u64) -> Self {
        Self { first, every, samples: Vec::new() }
    }

    /// Whether every generation is to be counted.
    pub fn is_dense(&self) -> bool {
        self.every < FAR_APART
    }

    pub fn is_due(&self, generation: u64) -> bool {
        (generation - self.first).is_multiple_of(self.every)
    }

    /// Returns the number of generations from this one to the next sample.
    pub fn until_due(&self, generation: u64) -> u64 {
        self.every - (generation - self.first) % self.every
    }

    /// Returns how many samples are due up to this generation.
    pub fn due_until(&self, generation: u64) -> u64 {
        (generation - self.first) / self.every
    }

    pub fn take(&mut self) -> Vec<Sample> {
        let mut samples = std::mem::take(&mut self.samples);
        samples.retain(|sample| self.is_due(sample.generation));
        samples
    }
}

//! Which part of a recording or a run makes a clip, and how fast it goes.

use std::ops::{Range, RangeInclusive};

use super::Millis;

pub const RATES: RangeInclusive<f64> = 0.01..=1000.0;
/// An idle period longer than the first of these is shortened to the second. It is sped up and not cut out, so
/// that the pointer does not jump.
const LONGEST_IDLE: f64 = 1000.0;
const SHORTENED_IDLE: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub from: Millis,
    /// `None` means the very end.
    pub to: Option<Millis>,
    pub rate: f64,
    pub skips_idle: bool,
}

impl Default for Timing {
    fn default() -> Self {
        Self { from: 0, to: None, rate: 1.0, skips_idle: false }
    }
}

/// Maps a clip's time to its source's, and back. Both are in milliseconds, and may be beyond either end.
pub struct Retiming {
    /// There is always at least one.
    stretches: Vec<Stretch>,
    /// The clip's end, in the source's time.
    pub end: f64,
}

#[derive(Clone, Copy)]
struct Stretch {
    clip: f64,
    source: f64,
    rate: f64,
}

impl Retiming {
    /// The `idle` stretches are in order.
    pub fn new(timing: Timing, duration: f64, idle: &[Range<Millis>]) -> Self {
        let end = timing.to.map_or(duration, |to| duration.min(to as f64));
        let (from, rate) = (end.min(timing.from as f64), timing.rate);
        let mut retiming = Self { stretches: vec![Stretch { clip: 0.0, source: from, rate }], end };
        for idle in idle.iter().filter(|_| timing.skips_idle) {
            let (first, last) = (from.max(idle.start as f64), end.min(idle.end as f64));
            if last - first > LONGEST_IDLE {
                for (source, rate) in
                    [(first, rate * (last - first) / SHORTENED_IDLE), (last, rate)]
                {
                    retiming.stretches.push(Stretch {
                        clip: retiming.clip_time(source),
                        source,
                        rate,
                    });
                }
            }
        }
        retiming
    }

    fn last_begun(&self, has_begun: impl Fn(&Stretch) -> bool) -> Stretch {
        self.stretches[self.stretches.partition_point(has_begun).saturating_sub(1)]
    }

    pub fn source_time(&self, clip: f64) -> f64 {
        let stretch = self.last_begun(|stretch| stretch.clip <= clip);
        stretch.source + (clip - stretch.clip) * stretch.rate
    }

    pub fn clip_time(&self, source: f64) -> f64 {
        let stretch = self.last_begun(|stretch| stretch.source <= source);
        stretch.clip + (source - stretch.source) / stretch.rate
    }

    /// Returns the clip's length.
    pub fn length(&self) -> f64 {
        self.clip_time(self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_idle_stretches_within_the_trim_are_shortened() {
        let idle = [0..3000, 4000..4900, 6000..16_000, 19_500..30_000];
        let timing = Timing { from: 1000, to: Some(20_000), rate: 2.0, skips_idle: false };
        assert_eq!(Retiming::new(timing, 30_000.0, &idle).length(), 9500.0);

        let retiming = Retiming::new(Timing { skips_idle: true, ..timing }, 30_000.0, &idle);
        assert_eq!(retiming.length(), (500.0 + 3000.0 + 500.0 + 4000.0) / 2.0);
        for (clip, source) in
            [(0.0, 1000.0), (250.0, 3000.0), (1875.0, 11_000.0), (2000.0, 16_000.0)]
        {
            assert_eq!((retiming.source_time(clip), retiming.clip_time(source)), (source, clip));
        }
    }
}

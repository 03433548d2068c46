//! How much work goes into a submission, learnt from how long the last ones took.

use std::time::Duration;

/// Long enough that the host's share is nothing, and short enough that a frame or an edit behind it
/// hardly waits.
const TARGET: Duration = Duration::from_millis(20);
/// Quiet generations say little about the floods to come, so the guess is only outgrown this far.
const MOST_GROWTH: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    /// In words and movers, as [`Tuning::submission_work`](super::tuning::Tuning::submission_work).
    pub work: u64,
    most: u64,
    was_slow: bool,
}

impl Stride {
    pub fn new(guess: u64) -> Self {
        Self { work: guess, most: guess.saturating_mul(MOST_GROWTH), was_slow: false }
    }

    /// A short submission's time is mostly latency, so it can only be good news. Nor does one slow one
    /// say much: some browsers tell of finished work only ten times a second, and then of all at once.
    pub fn learn(&mut self, work: u64, time: Duration) {
        let fitting = (work as f64 * TARGET.as_secs_f64() / time.as_secs_f64().max(1e-6)) as u64;
        let was_slow = std::mem::replace(&mut self.was_slow, time > TARGET);
        let floor = if was_slow && self.was_slow { 1 } else { self.work };
        self.work = fitting.min(2 * self.work).min(self.most).max(floor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a made-up device that does so much work in a millisecond, after half of one's latency.
    fn settled(mut stride: Stride, speed: u64, wanted: u64) -> Stride {
        for _ in 0..20 {
            let work = stride.work.min(wanted);
            stride.learn(work, Duration::from_micros(500 + work * 1000 / speed));
        }
        stride
    }

    #[test]
    fn submissions_come_to_take_the_target_whatever_the_guess_and_the_floods() {
        for guess in [10_000, 100_000, 10_000_000] {
            let quiet = settled(Stride::new(guess), 5000, u64::MAX);
            assert!((95_000..=100_000).contains(&quiet.work), "{quiet:?}");
            let flooded = settled(quiet, 50, u64::MAX);
            assert!((950..=1000).contains(&flooded.work), "{flooded:?}");
        }
    }

    #[test]
    fn news_that_comes_late_and_in_pairs_does_not_shorten_them() {
        let mut stride = Stride::new(100_000);
        for time in [100, 0].repeat(20) {
            stride.learn(stride.work, Duration::from_millis(time));
            assert!(stride.work >= 100_000);
        }
    }

    #[test]
    fn single_steps_do_not_shorten_them_and_a_fast_device_only_lengthens_them_so_far() {
        assert_eq!(settled(Stride::new(100_000), 5000, 10).work, 100_000);
        assert_eq!(settled(Stride::new(100_000), 1 << 40, u64::MAX).work, 1_600_000);
    }
}

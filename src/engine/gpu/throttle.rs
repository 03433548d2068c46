//! Decides from the device's measured speed how much work goes into a batch, and how much may be pending.

use std::time::Duration;

use crate::platform::Instant;

/// A batch should take long enough that the host's overhead is negligible, and little enough that a frame or an
/// edit hardly waits behind two of them.
const BATCH_TIME: Duration = Duration::from_millis(12);
/// The speed is an average over about this much of the device's time. Replies can come in bursts, so
/// the time between two of them says little, but the sum of such times is right.
const AVERAGING_TIME: Duration = Duration::from_millis(60);
/// Quiet generations say little about later flood fills, so a batch grows to at most this many times the guess.
const MAX_GROWTH: u64 = 64;
/// Work is offered a little faster than the device seems to take it, so that it never runs out.
const OVERSUPPLY: f64 = 1.25;

/// Work is in words and movers, as in [`Tuning::submission_work`](super::tuning::Tuning::submission_work).
#[derive(Clone, Copy, Debug)]
pub struct Throttle {
    /// Recent work, and the time that it took.
    work: f64,
    seconds: f64,
    most: u64,
    /// When the device should finish the work that it has been given. Its reply comes a round trip later.
    busy_until: Option<Instant>,
}

impl Throttle {
    /// Starts from a guess at the work of a batch.
    pub fn new(guess: u64) -> Self {
        let (work, most) = (guess as f64, guess.saturating_mul(MAX_GROWTH));
        Self { work, seconds: BATCH_TIME.as_secs_f64(), most, busy_until: None }
    }

    pub fn batch_work(&self) -> u64 {
        ((self.work / self.seconds * BATCH_TIME.as_secs_f64()).round() as u64).clamp(1, self.most)
    }

    fn time_for(&self, work: u64) -> Duration {
        Duration::from_secs_f64(work as f64 * self.seconds / self.work)
    }

    /// Whether another batch may follow this much pending work. A round trip's worth of that is already done,
    /// and two batches are enough for the device to have one waiting as it ends another.
    pub fn allows_more(&self, unanswered: u64, round_trip: Duration) -> bool {
        self.time_for(unanswered) < round_trip + 2 * BATCH_TIME
    }

    /// Returns the time until the device has only one batch left to do.
    pub fn rest(&self, now: Instant) -> Duration {
        self.busy_until.map_or(Duration::ZERO, |end| (end - now).saturating_sub(BATCH_TIME))
    }

    pub fn note_submitted(&mut self, work: u64, now: Instant) {
        let start = self.busy_until.unwrap_or(now).max(now);
        self.busy_until = Some(start + self.time_for(work).div_f64(OVERSUPPLY));
    }

    /// Notes that the device took `time` for some work, and that `unanswered` work is still pending.
    pub fn note_answered(&mut self, (work, time): (u64, Duration), unanswered: u64, now: Instant) {
        (self.work, self.seconds) = (self.work + work as f64, self.seconds + time.as_secs_f64());
        let kept = (AVERAGING_TIME.as_secs_f64() / self.seconds).min(1.0);
        (self.work, self.seconds) = (self.work * kept, self.seconds * kept);
        self.busy_until = self.busy_until.min(Some(now + self.time_for(unanswered)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs the throttle to a steady state on a simulated device that does `speed` work in a millisecond.
    fn settled(mut throttle: Throttle, speed: u64) -> Throttle {
        for _ in 0..60 {
            let work = throttle.batch_work();
            throttle.note_answered(
                (work, Duration::from_micros(work * 1000 / speed)),
                0,
                Instant::now(),
            );
        }
        throttle
    }

    #[test]
    fn batches_come_to_take_their_time_whatever_the_guess_and_the_floods() {
        for guess in [10_000, 100_000, 10_000_000] {
            let quiet = settled(Throttle::new(guess), 5000);
            assert!((58_000..=62_000).contains(&quiet.batch_work()), "{quiet:?}");
            let flooded = settled(quiet, 50);
            assert!((580..=620).contains(&flooded.batch_work()), "{flooded:?}");
        }
    }

    #[test]
    fn replies_that_come_in_bursts_give_about_the_same_speed() {
        let mut throttle = Throttle::new(12_000);
        for time in [0, 0, 0, 48].repeat(20) {
            throttle.note_answered((12_000, Duration::from_millis(time)), 0, Instant::now());
            assert!((11_000..=48_000).contains(&throttle.batch_work()), "{throttle:?}");
        }
    }

    #[test]
    fn a_fast_device_only_lengthens_batches_so_far() {
        assert_eq!(settled(Throttle::new(100_000), 1 << 40).batch_work(), 6_400_000);
    }

    #[test]
    fn a_longer_round_trip_allows_more_work_on_its_way_and_no_more_on_the_device() {
        let (mut throttle, now) = (Throttle::new(12_000), Instant::now());
        let most = |ms| {
            (0..)
                .take_while(|&n| throttle.allows_more(n * 12_000, Duration::from_millis(ms)))
                .count()
        };
        assert_eq!([1, 100].map(most), [3, 11]);
        let mut offered = 0;
        while throttle.rest(now).is_zero() {
            throttle.note_submitted(12_000, now);
            offered += 1;
        }
        assert_eq!(offered, 2);
    }
}

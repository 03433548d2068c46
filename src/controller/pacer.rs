//! How many generations to compute now, so that the speed holds whatever the frame rate.

use std::time::Duration;

use crate::{engine::Capacity, platform::Instant, record::Speed};

/// The longest that the controller goes without looking at its requests, unless one generation takes longer.
pub const SLICE: Duration = Duration::from_millis(16);
/// At speeds that would need shorter pauses than this, several generations are computed at a time.
const SHORTEST_PAUSE: Duration = Duration::from_millis(4);
/// How much lost time is made up for. A board that cannot keep up simply runs slower.
const CATCH_UP_SECONDS: f64 = 0.3;

/// The slider's stops: every speed up to 30, then larger steps, then no limit.
pub fn speeds() -> Vec<Speed> {
    let coarse = [
        40, 50, 60, 80, 100, 150, 200, 300, 500, 750, 1000, 2000, 3000, 5000, 10_000, 20_000,
        50_000,
    ];
    (1..=30).chain(coarse).map(Speed::PerSecond).chain([Speed::Unlimited]).collect()
}

/// Returns about twice or half the speed.
pub fn next_speed(speed: Speed, faster: bool) -> Speed {
    let number =
        |speed| if let Speed::PerSecond(number) = speed { u64::from(number) } else { 100_000 };
    let wanted = if faster { number(speed) * 2 } else { number(speed) / 2 };
    speeds().into_iter().min_by_key(|&stop| number(stop).abs_diff(wanted)).unwrap_or(speed)
}

pub struct Pacer {
    pub speed: Speed,
    owed: f64,
    last_update: Instant,
    /// How many generations a CPU engine can compute in one slice, without traces and with them.
    affordable: [f64; 2],
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { speed: Speed::default(), owed: 0.0, last_update: now, affordable: [1.0; 2] }
    }

    /// Call this after a pause, or after a change that may make generations slower.
    pub fn restart(&mut self, now: Instant) {
        *self = Self { speed: self.speed, ..Self::new(now) };
    }

    /// Whether the engine needs all the time that it can get.
    pub fn is_at_full_speed(&self) -> bool {
        match self.speed {
            Speed::PerSecond(speed) => self.owed > 1.0 + f64::from(speed) * CATCH_UP_SECONDS / 4.0,
            Speed::Unlimited => true,
        }
    }

    /// Estimates the capacity of an engine that reports no [`Capacity`] of its own.
    pub fn capacity(&self) -> Capacity {
        let [untraced, traced] = self.affordable.map(|generations| generations as u64);
        Capacity { traced, untraced: untraced.max(traced), rest: Duration::ZERO }
    }

    /// Returns how many generations to compute now, which may be none.
    pub fn due(&mut self, now: Instant, most: u64) -> u64 {
        let elapsed = now - std::mem::replace(&mut self.last_update, now);
        let Speed::PerSecond(speed) = self.speed else { return most };
        let earned = elapsed.as_secs_f64() * f64::from(speed);
        self.owed = (self.owed + earned).min(1.0 + f64::from(speed) * CATCH_UP_SECONDS);
        let due = self.owed.min(most as f64).floor();
        self.owed -= due;
        due as u64
    }

    /// Updates the estimate of what generations cost on the CPU. A slice can be slow only because a frame took
    /// the cores, so the estimate falls gradually unless the slice was very slow.
    pub fn note_slice_time(&mut self, generations: u64, is_traced: bool, time: Duration) {
        let affordable = &mut self.affordable[usize::from(is_traced)];
        let fitting = generations as f64 * SLICE.as_secs_f64() / time.as_secs_f64().max(1e-6);
        let floor = (*affordable * 0.9).min(fitting * 8.0);
        *affordable = fitting.clamp(floor, affordable.max(generations as f64) * 4.0).max(1.0);
    }

    /// How long until the next generation is due.
    pub fn rest(&self, now: Instant) -> Duration {
        match self.speed {
            Speed::PerSecond(speed) if self.owed < 1.0 => {
                let wait = Duration::from_secs_f64((1.0 - self.owed) / f64::from(speed.max(1)));
                wait.max(SHORTEST_PAUSE).saturating_sub(now - self.last_update)
            }
            _ => Duration::ZERO,
        }
    }
}

/// Measures events a second, over the last second or two.
#[derive(Default)]
pub struct RateMeter(std::collections::VecDeque<(Instant, u64)>);

impl RateMeter {
    pub fn count(&mut self, now: Instant, events: u64) {
        self.0.push_back((now, events));
        while self
            .0
            .get(1)
            .is_some_and(|&(time, _)| self.0.len() > 2 && now - time > Duration::from_secs(1))
        {
            self.0.pop_front();
        }
    }

    pub fn rate(&self) -> f64 {
        let span =
            self.0.front().zip(self.0.back()).map(|(first, last)| (last.0 - first.0).as_secs_f64());
        let events: u64 = self.0.iter().skip(1).map(|&(_, events)| events).sum();
        span.filter(|&span| span > 0.0).map_or(0.0, |span| events as f64 / span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the generations in ten seconds of simulated time, and the longest slice.
    fn simulate(speed: Speed, generation: Duration) -> (u64, Duration) {
        let start = Instant::now();
        let (mut pacer, mut now) = (Pacer { speed, ..Pacer::new(start) }, start);
        let (mut total, mut longest) = (0, Duration::ZERO);
        while now - start < Duration::from_secs(10) {
            let due = pacer.due(now, pacer.capacity().traced);
            let time = generation * due as u32;
            if due > 0 {
                pacer.note_slice_time(due, true, time);
            }
            (total, longest) = (total + due, longest.max(time));
            now += time + pacer.rest(now + time);
        }
        (total, longest)
    }

    #[test]
    fn the_speed_holds_from_one_to_thousands() {
        for speed in [1, 7, 20, 333, 5000] {
            let (total, _) = simulate(Speed::PerSecond(speed), Duration::from_micros(100));
            assert!(
                total.abs_diff(u64::from(speed) * 10) <= 1 + u64::from(speed) / 100,
                "{total} at {speed}"
            );
        }
    }

    #[test]
    fn a_speed_beyond_reach_runs_flat_out_in_short_slices() {
        for speed in [Speed::Unlimited, Speed::PerSecond(100_000)] {
            let (total, longest) = simulate(speed, Duration::from_millis(1));
            assert!(total > 9_900 && longest <= SLICE);
        }
    }
}

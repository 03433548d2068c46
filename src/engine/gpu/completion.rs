//! Notification that the device has finished a submission, and an estimate of how long that takes to arrive.

use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use async_channel::Receiver;

use super::Gpu;
use crate::platform::{Clock, Instant, lock};

#[derive(Clone)]
pub struct Completion {
    /// This channel closes when the device has replied, or never will.
    in_flight: Receiver<()>,
    arrival: Arc<OnceLock<Instant>>,
    /// This is set if an injected latency holds the reply back.
    delay: Option<Arc<dyn Clock>>,
}

impl Completion {
    /// Submits `encoder`. The completion comes when `buffer` can be read, or without one when the work is done.
    pub fn to(gpu: &Gpu, encoder: wgpu::CommandEncoder, buffer: Option<&wgpu::Buffer>) -> Self {
        let (sender, in_flight) = async_channel::bounded(1);
        let (arrival, latency) = (Arc::new(OnceLock::new()), gpu.adapter.faults.latency());
        let (on_arrival, time, clock) = (sender.clone(), arrival.clone(), gpu.clock.clone());
        let arrive = move || {
            let now = *time.get_or_init(|| clock.now() + latency);
            on_arrival.close();
            now
        };
        match buffer {
            Some(buffer) => {
                let (round_trip, sent) = (gpu.round_trip.clone(), gpu.clock.now());
                encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |mapped| {
                    let time = arrive() - sent;
                    if mapped.is_ok() {
                        round_trip.note(time);
                    }
                });
            }
            None => encoder.on_submitted_work_done(move || _ = arrive()),
        }
        gpu.watch(gpu.submit(encoder), sender);
        Self { in_flight, arrival, delay: (!latency.is_zero()).then(|| gpu.clock.clone()) }
    }

    /// This is `None` until the device has replied, and stays so if it has failed.
    pub fn arrived_at(&self) -> Option<Instant> {
        self.arrival.get().copied()
    }

    fn held_back_until(&self) -> Option<(&Arc<dyn Clock>, Instant)> {
        self.delay.as_ref().zip(self.arrived_at())
    }

    pub fn has_arrived(&self) -> bool {
        self.in_flight.is_closed()
            && self.held_back_until().is_none_or(|(clock, time)| clock.now() >= time)
    }

    pub async fn arrival(&self) {
        _ = self.in_flight.recv().await;
        if let Some((clock, time)) = self.held_back_until() {
            clock.sleep_until(time).await;
        }
    }
}

/// This many slow replies in a row from an idle device mean that replies have become slower.
const SLOW_REPLIES: u32 = 8;

/// The time that a read-back takes when the device has nothing else to do.
///
/// It is the shortest time that any has taken. An average would include the time spent behind other work, so
/// queueing more work would raise it, and that would call for more work again.
#[derive(Default)]
pub struct RoundTrip(Mutex<Estimate>);

#[derive(Default)]
struct Estimate {
    least: Option<Duration>,
    /// The number of slow replies that an idle device has given in a row, and the shortest of them.
    idle: Option<(u32, Duration)>,
}

impl RoundTrip {
    pub fn get(&self) -> Duration {
        lock(&self.0).least.unwrap_or_default()
    }

    fn note(&self, time: Duration) {
        let mut estimate = lock(&self.0);
        if estimate.least.is_none_or(|least| time <= least) {
            *estimate = Estimate { least: Some(time), idle: None };
        }
    }

    /// Notes the time of a reply that was not queued behind any generations.
    pub fn note_idle(&self, time: Duration) {
        let mut estimate = lock(&self.0);
        let (count, least) = estimate.idle.unwrap_or((0, time));
        match (count + 1, least.min(time)) {
            (SLOW_REPLIES, least) => *estimate = Estimate { least: Some(least), idle: None },
            idle => estimate.idle = Some(idle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_trip_falls_at_once_and_rises_only_if_an_idle_device_stays_slow() {
        let (round_trip, ms) = (RoundTrip::default(), Duration::from_millis);
        [30, 2, 500].into_iter().for_each(|time| round_trip.note(ms(time)));
        assert_eq!(round_trip.get(), ms(2));
        (0..SLOW_REPLIES - 1).for_each(|_| round_trip.note_idle(ms(40)));
        assert_eq!(round_trip.get(), ms(2));
        round_trip.note_idle(ms(90));
        assert_eq!(round_trip.get(), ms(40));
    }
}

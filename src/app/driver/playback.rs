//! A recording that plays in the window.

use std::time::Instant;

use super::{DriverError, ReplayReport, pace::SLICE};
use crate::{
    engine::{Engine, Gpu},
    record::{Millis, Recording, Replay},
    session::Session,
};

pub struct Playback {
    pub session: Session,
    pub replay: Replay,
    pub rate: f64,
    /// In milliseconds.
    time: f64,
    /// Whether the world has caught up with `time`. The clock waits for it.
    arrived: bool,
    ticked: Instant,
}

impl Playback {
    pub fn new(recording: Recording, gpu: Option<&Gpu>) -> Result<Self, DriverError> {
        let mut session = Session::replaying(
            Engine::on_gpu_or_cpu(gpu, Recording::blank_world())?,
            recording.history,
        );
        let mut replay = Replay::new(recording.timeline);
        // A script may ask for any amount of work at time 0, which must not hold up the window.
        let started = Instant::now();
        let arrived = replay.seek(&mut session, 0, || started.elapsed().as_secs() >= 1)?;
        Ok(Self { session, replay, rate: 1.0, time: 0.0, arrived, ticked: Instant::now() })
    }

    pub fn time(&self) -> Millis {
        self.time as Millis
    }

    pub fn is_catching_up(&self) -> bool {
        !self.arrived
    }

    pub fn has_ended(&self) -> bool {
        self.arrived && self.time() >= self.replay.duration()
    }

    pub fn seek(&mut self, time: Millis) {
        (self.time, self.arrived, self.ticked) =
            (time.min(self.replay.duration()) as f64, false, Instant::now());
    }

    pub fn work(&mut self, playing: bool) -> Result<(), DriverError> {
        if self.arrived {
            let passed =
                std::mem::replace(&mut self.ticked, Instant::now()).elapsed().min(SLICE * 8);
            let played = if playing { passed.as_secs_f64() * 1000.0 * self.rate } else { 0.0 };
            self.time = (self.time + played).min(self.replay.duration() as f64);
        }
        // After a failure there is nothing to catch up with.
        self.arrived = true;
        self.arrived = self.replay.approach(&mut self.session, self.time as Millis, SLICE)?;
        Ok(())
    }

    pub fn report(&mut self) -> ReplayReport {
        let (time, duration) = (self.time(), self.replay.duration());
        ReplayReport {
            time,
            duration,
            rate: self.rate,
            shot: self.replay.shot(&mut self.session, time),
        }
    }
}

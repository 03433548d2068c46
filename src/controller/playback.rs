//! A recording that plays in the window.

use std::{path::PathBuf, sync::Arc};

use super::{
    error::ControllerResult,
    messages::{Notice, ReplayReport},
    outbox::{Activity, Outbox},
    pacer::SLICE,
    population_history::PopulationHistory,
};
use crate::{
    platform::{Clock, Instant},
    record::{Millis, Replay, Retiming, Timing},
};

pub struct Playback {
    pub replay: Replay,
    path: PathBuf,
    pub population_history: PopulationHistory,
    /// The world is moving to a time that the user chose, and not just playing.
    pub is_seeking: bool,
    retiming: Retiming,
    /// The time on the replay's clock, in milliseconds.
    time: f64,
    /// The last time that the world caught up with.
    shown: Option<Millis>,
    /// This is listed as in progress until the world has caught up with `time`. The replay's clock waits for
    /// it.
    catching_up: Option<Activity>,
    ticked: Instant,
    clock: Arc<dyn Clock>,
    outbox: Outbox,
}

impl Playback {
    pub fn new(
        replay: Replay,
        path: PathBuf,
        timing: Timing,
        clock: Arc<dyn Clock>,
        outbox: Outbox,
    ) -> Self {
        let (ticked, catching_up) = (clock.now(), None);
        let retiming = Retiming::new(timing, replay.duration() as f64, &replay.timeline().idle());
        let mut playback = Self {
            replay,
            path,
            population_history: PopulationHistory::default(),
            is_seeking: true,
            retiming,
            time: 0.0,
            shown: None,
            catching_up,
            ticked,
            clock,
            outbox,
        };
        playback.rewind();
        playback
    }

    pub fn time(&self) -> Millis {
        self.time as Millis
    }

    pub fn is_catching_up(&self) -> bool {
        self.catching_up.is_some()
    }

    pub fn has_ended(&self) -> bool {
        !self.is_catching_up() && self.time >= self.retiming.end
    }

    pub fn retime(&mut self, timing: Timing) {
        let timeline = self.replay.timeline();
        self.retiming = Retiming::new(timing, timeline.duration() as f64, &timeline.idle());
    }

    /// Goes to the beginning of the clip.
    pub fn rewind(&mut self) {
        self.seek(self.retiming.source_time(0.0) as Millis);
    }

    pub fn seek(&mut self, time: Millis) {
        (self.time, self.ticked) = (time.min(self.replay.duration()) as f64, self.clock.now());
        self.catching_up.get_or_insert_with(|| self.outbox.begin("Replaying"));
        self.is_seeking = true;
    }

    /// Does a slice of the work. Returns false if the user cancelled it, which turns the replay back
    /// to the last moment that it showed.
    pub async fn work(&mut self, is_playing: bool) -> ControllerResult<bool> {
        if !self.is_catching_up() {
            let passed = self.clock.since(self.ticked).min(SLICE * 8);
            if is_playing {
                let played = self.retiming.clip_time(self.time) + passed.as_secs_f64() * 1000.0;
                self.time = self.retiming.source_time(played).min(self.retiming.end).max(self.time);
            }
            self.ticked = self.clock.now();
        }
        // After a failure there is nothing to catch up with.
        let activity = self.catching_up.take().unwrap_or_else(|| self.outbox.begin("Replaying"));
        let (time, was_right) = (self.time(), self.replay.mismatch().is_none());
        let Some(arrived) =
            activity.progress.cancel.unless(self.replay.approach(time, SLICE)).await
        else {
            if let Some(time) = self.shown.take() {
                self.seek(time);
            }
            return Ok(false);
        };
        if arrived? {
            (self.shown, self.is_seeking) = (Some(time), false);
        } else {
            activity.progress.set_share(self.replay.share_of_way_to(time));
            self.catching_up = Some(activity);
        }
        if let Some(mismatch) = self.replay.mismatch().filter(|_| was_right) {
            self.outbox.notify(Notice::WorldError(mismatch.to_string()));
        }
        Ok(true)
    }

    pub fn report(&self) -> ReplayReport {
        let (time, duration) = (self.time(), self.replay.duration());
        ReplayReport {
            path: self.path.clone(),
            time,
            duration,
            clip: self.retiming.length() as Millis,
            view_state: self.replay.view_state(time),
        }
    }
}

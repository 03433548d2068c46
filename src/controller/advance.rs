//! Playing: giving the engine its next slice of generations when they are due and it has room.

use std::time::Duration;

use super::{error::Outcome, pacer::SLICE, state::Conductor};
use crate::{engine::Intake, platform::Instant, record::Speed, world::traces::TRACED_GENERATIONS};

/// Frames that a software driver draws cost generations. Where those are short, they come this far apart.
const RARE_PICTURES: Duration = Duration::from_millis(110);
/// Traces are left out only while those of a picture can be made up for in this many slices, both at
/// the engine's speed and at the user's.
const MOST_SLICES_OF_TRACES: u64 = 4;

impl Conductor {
    pub fn has_rare_frames(&self) -> bool {
        let is_flat_out = self.transport.is_playing() && self.transport.pace.is_flat_out();
        is_flat_out && self.screen.playback().is_none() && self.screen.hardware.draws_on_cpu()
    }

    fn intake(&self) -> Intake {
        self.screen.workspace.session.shown().intake().unwrap_or(self.transport.pace.intake())
    }

    /// Returns whether the world on screen has moved.
    pub async fn advance(&mut self) -> Outcome<bool> {
        let (session, started) = (self.screen.session(), self.platform.clock.now());
        let before = session.generation();
        if self.transport.balks_at(&session.shown().setup().rule) {
            self.play(false);
            return Ok(true);
        }
        self.screen.pictures.interval =
            if self.has_rare_frames() { RARE_PICTURES } else { Duration::ZERO };
        let is_playing = self.transport.is_playing();
        match self.screen.playback_mut() {
            Some(playback) if is_playing || playback.is_catching_up() => {
                let played_from = (!playback.is_seeking).then_some(before);
                if !playback.work(is_playing).await? || playback.has_ended() {
                    self.transport.set_playing(false, started);
                }
                if !playback.is_seeking && !playback.replay.session.is_away() {
                    self.screen.note_in_chronicle(played_from).await?;
                }
            }
            None if is_playing => {
                if !self.play_slice(started).await? {
                    return Ok(false);
                }
            }
            _ => return Ok(false),
        }
        let advanced = self.screen.session().generation().saturating_sub(before);
        self.transport.meter.count(self.platform.clock.now(), advanced);
        Ok(true)
    }

    /// Traces are costly, so only the generations just before a picture leave any.
    async fn play_slice(&mut self, started: Instant) -> Outcome<bool> {
        let (intake, owed) = (self.intake(), self.transport.traces_owed);
        let wanted = match self.transport.pace.speed {
            Speed::PerSecond(speed) => (f64::from(speed) * SLICE.as_secs_f64()) as u64,
            Speed::Unlimited => u64::MAX,
        };
        let is_traced = !self.screen.keeps_traces()
            || intake.traced.min(wanted) * MOST_SLICES_OF_TRACES < TRACED_GENERATIONS
            || self.screen.pictures.next().is_none_or(|next| next <= started + SLICE);
        let most = match is_traced {
            _ if !intake.rest.is_zero() => 0,
            true if (1..TRACED_GENERATIONS).contains(&owed) => intake.traced.min(owed),
            true => intake.traced,
            false => intake.untraced,
        };
        let due = self.transport.pace.due(started, most);
        if due > 0 {
            self.screen
                .workspace
                .advance(due, if is_traced { 0 } else { TRACED_GENERATIONS })
                .await?;
            self.transport.pace.took(due, is_traced, self.platform.clock.since(started));
            self.transport.traces_owed =
                if is_traced { owed.saturating_sub(due) } else { TRACED_GENERATIONS };
        }
        Ok(due > 0)
    }

    /// For before a request that stops the world or shows it.
    pub async fn complete_traces(&mut self) -> Outcome {
        match std::mem::take(&mut self.transport.traces_owed) {
            0 => Ok(()),
            owed => self.screen.workspace.advance(owed, 0).await,
        }
    }

    /// Absent if nothing moves, or nothing can until the engine has answered.
    pub fn next_motion(&self) -> Option<Instant> {
        let (now, is_playing) = (self.platform.clock.now(), self.transport.is_playing());
        match self.screen.playback() {
            Some(playback) if playback.is_catching_up() => Some(now),
            Some(_) => is_playing.then(|| now + SLICE / 2),
            None => {
                let intake =
                    Some(self.intake()).filter(|intake| is_playing && intake.traced > 0)?;
                Some(now + self.transport.pace.rest(now).max(intake.rest))
            }
        }
    }
}

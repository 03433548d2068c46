//! Plays the world: it gives the engine the next slice of generations when those are due and it has room.

use std::time::Duration;

use super::{error::ControllerResult, pacer::SLICE, state::Controller};
use crate::{
    engine::Capacity, platform::Instant, record::Speed, world::traces::TRACED_GENERATIONS,
};

/// Frames that a software driver draws cost generations. At unlimited speed, or while the engine cannot keep
/// up, board updates come this far apart.
const RARE_UPDATE_INTERVAL: Duration = Duration::from_millis(110);
/// Traces are skipped only while those that a board update needs can be computed within this many slices, both
/// at the engine's speed and at the user's.
const MAX_SLICES_OF_TRACES: u64 = 4;

impl Controller {
    pub fn has_rare_frames(&self) -> bool {
        let is_at_full_speed =
            self.play_state.is_playing() && self.play_state.pacer.is_at_full_speed();
        is_at_full_speed
            && self.foreground.playback().is_none()
            && self.foreground.hardware.draws_on_cpu()
    }

    fn capacity(&self) -> Capacity {
        self.foreground
            .workspace
            .session
            .engine()
            .capacity()
            .unwrap_or(self.play_state.pacer.capacity())
    }

    /// Returns whether the world on screen has moved.
    pub async fn advance(&mut self) -> ControllerResult<bool> {
        let (session, started) = (self.foreground.session(), self.platform.clock.now());
        let before = session.generation();
        if self.play_state.must_ask_before(&session.engine().setup().rule) {
            self.play(false);
            return Ok(true);
        }
        self.foreground.board_updates.interval =
            if self.has_rare_frames() { RARE_UPDATE_INTERVAL } else { Duration::ZERO };
        let is_playing = self.play_state.is_playing();
        match self.foreground.playback_mut() {
            Some(playback) if is_playing || playback.is_catching_up() => {
                let played_from = (!playback.is_seeking).then_some(before);
                if !playback.work(is_playing).await? || playback.has_ended() {
                    self.play_state.set_playing(false, started);
                }
                if !playback.is_seeking && !playback.replay.session.is_out_of_sync() {
                    self.foreground.sample_population(played_from).await?;
                }
            }
            None if is_playing => {
                if !self.play_slice(started).await? {
                    return Ok(false);
                }
            }
            _ => return Ok(false),
        }
        let advanced = self.foreground.session().generation().saturating_sub(before);
        self.play_state.meter.count(self.platform.clock.now(), advanced);
        Ok(true)
    }

    /// Plays one slice. Traces are costly, so they are kept only for the generations just before a board
    /// update.
    async fn play_slice(&mut self, started: Instant) -> ControllerResult<bool> {
        let (capacity, owed) = (self.capacity(), self.play_state.traces_owed);
        let wanted = match self.play_state.pacer.speed {
            Speed::PerSecond(speed) => (f64::from(speed) * SLICE.as_secs_f64()) as u64,
            Speed::Unlimited => u64::MAX,
        };
        let is_traced = !self.foreground.keeps_traces()
            || capacity.traced.min(wanted) * MAX_SLICES_OF_TRACES < TRACED_GENERATIONS
            || self.foreground.board_updates.next().is_none_or(|next| next <= started + SLICE);
        let most = match is_traced {
            _ if !capacity.rest.is_zero() => 0,
            true if (1..TRACED_GENERATIONS).contains(&owed) => capacity.traced.min(owed),
            true => capacity.traced,
            false => capacity.untraced,
        };
        let due = self.play_state.pacer.due(started, most);
        if due > 0 {
            self.foreground
                .workspace
                .advance(due, if is_traced { 0 } else { TRACED_GENERATIONS })
                .await?;
            self.play_state.pacer.note_slice_time(
                due,
                is_traced,
                self.platform.clock.since(started),
            );
            self.play_state.traces_owed =
                if is_traced { owed.saturating_sub(due) } else { TRACED_GENERATIONS };
        }
        Ok(due > 0)
    }

    /// Plays on until the traces are complete. It comes before a request that stops the world or shows it.
    pub async fn complete_traces(&mut self) -> ControllerResult {
        match std::mem::take(&mut self.play_state.traces_owed) {
            0 => Ok(()),
            owed => self.foreground.workspace.advance(owed, 0).await,
        }
    }

    /// Returns when the world should next advance, or `None` if it is paused or must wait for the engine. A
    /// replay that is catching up is due at once.
    pub fn next_motion(&self) -> Option<Instant> {
        let (now, is_playing) = (self.platform.clock.now(), self.play_state.is_playing());
        match self.foreground.playback() {
            Some(playback) if playback.is_catching_up() => Some(now),
            Some(_) => is_playing.then(|| now + SLICE / 2),
            None => {
                let capacity =
                    Some(self.capacity()).filter(|capacity| is_playing && capacity.traced > 0)?;
                Some(now + self.play_state.pacer.rest(now).max(capacity.rest))
            }
        }
    }
}

//! Playing and pausing.

use super::pacer::{Pacer, RateMeter};
use crate::{platform::Instant, world::Rule};

pub struct PlayState {
    pub pacer: Pacer,
    pub meter: RateMeter,
    /// How many more generations must record traces before a board update has complete ones.
    pub traces_owed: u64,
    is_playing: bool,
    flashing: Flashing,
}

/// Whether the user has been asked about, or has agreed to, a rule with birth on 0.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flashing {
    Unasked,
    Asking,
    Accepted,
}

impl PlayState {
    pub fn new(now: Instant) -> Self {
        Self {
            pacer: Pacer::new(now),
            meter: RateMeter::default(),
            traces_owed: 0,
            is_playing: false,
            flashing: Flashing::Unasked,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Returns whether the state has changed.
    pub fn set_playing(&mut self, playing: bool, now: Instant) -> bool {
        let is_change = std::mem::replace(&mut self.is_playing, playing) != playing;
        if is_change {
            (self.meter, self.traces_owed) = (RateMeter::default(), 0);
            self.pacer.restart(now);
        }
        is_change
    }

    pub fn warns_of_flashing(&self) -> bool {
        self.flashing == Flashing::Asking
    }

    pub fn accept_flashing(&mut self, accepted: bool) {
        self.flashing = if accepted { Flashing::Accepted } else { Flashing::Unasked };
    }

    /// Whether playing must stop before this rule until the user has been asked.
    pub fn must_ask_before(&mut self, rule: &Rule) -> bool {
        let balks = rule.flashes() && self.is_playing && self.flashing != Flashing::Accepted;
        if balks {
            self.flashing = Flashing::Asking;
        } else if !rule.flashes() {
            self.flashing = Flashing::Unasked;
        }
        balks
    }
}

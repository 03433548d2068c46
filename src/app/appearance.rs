//! How the window draws the board.

use crate::{conductor::Report, render::Look};

pub struct Appearance {
    /// The user's own.
    look: Look,
    /// The user has picked a look for the replay that is open, in place of its own.
    overrides_replay: bool,
    pub grid: bool,
    pub has_strobe_guard: bool,
    /// The guard eased the last frame.
    pub is_easing: bool,
    has_ever_eased: bool,
}

impl Appearance {
    pub fn new(asked_for: Option<Look>) -> Self {
        Self {
            look: asked_for.unwrap_or(Look::Glow),
            overrides_replay: asked_for.is_some(),
            grid: false,
            has_strobe_guard: true,
            is_easing: false,
            has_ever_eased: false,
        }
    }

    pub fn own_look(&self) -> Look {
        self.look
    }

    pub fn look(&self, report: &Report) -> Look {
        let replayed = report.replay.as_ref().filter(|_| !self.overrides_replay);
        replayed.and_then(|replay| replay.shot.look).unwrap_or(self.look)
    }

    pub fn choose(&mut self, look: Look) {
        (self.look, self.overrides_replay) = (look, true);
    }

    pub fn note(&mut self, report: &Report) {
        self.overrides_replay &= report.replay.is_some();
    }

    /// Returns whether the guard has stepped in for the first time.
    pub fn note_easing(&mut self, is_easing: bool) -> bool {
        self.is_easing = is_easing;
        is_easing && !std::mem::replace(&mut self.has_ever_eased, true)
    }
}

//! How the window draws the board.

use std::time::Duration;

use crate::{controller::StatusReport, render::Look};

/// The guard also steps in for a moment when the user changes looks or worlds quickly. That needs no word.
const EASING_TO_TELL_OF: Duration = Duration::from_millis(1500);

pub struct Appearance {
    /// The user's own.
    look: Look,
    /// The user has picked a look for the replay that is open, in place of its own.
    overrides_replay: bool,
    pub grid: bool,
    pub has_strobe_guard: bool,
    /// Present if the guard eased the last frame.
    pub easing_since: Option<Duration>,
    has_told_of_easing: bool,
}

impl Appearance {
    pub fn new(asked_for: Option<Look>, preferred: Option<Look>) -> Self {
        Self {
            look: asked_for.or(preferred).unwrap_or(Look::Glow),
            overrides_replay: asked_for.is_some(),
            grid: false,
            has_strobe_guard: true,
            easing_since: None,
            has_told_of_easing: false,
        }
    }

    pub fn own_look(&self) -> Look {
        self.look
    }

    pub fn look(&self, report: &StatusReport) -> Look {
        let replayed = report.replay.as_ref().filter(|_| !self.overrides_replay);
        replayed.and_then(|replay| replay.view_state.look).unwrap_or(self.look)
    }

    pub fn choose(&mut self, look: Look) {
        (self.look, self.overrides_replay) = (look, true);
    }

    pub fn note(&mut self, report: &StatusReport) {
        self.overrides_replay &= report.replay.is_some();
    }

    /// Returns whether it is time to say what the guard does.
    pub fn note_easing(&mut self, is_easing: bool, now: Duration) -> bool {
        self.easing_since = self.easing_since.or(Some(now)).filter(|_| is_easing);
        self.easing_since.is_some_and(|since| now >= since + EASING_TO_TELL_OF)
            && !std::mem::replace(&mut self.has_told_of_easing, true)
    }
}

//! How the window draws the board.

use std::{path::Path, time::Duration};

use crate::{controller::StatusReport, render::Look, world::Palette};

/// The strobe guard also acts briefly when the user changes looks or worlds quickly. The user is told of it
/// only if it acts for this long.
const EASING_TO_TELL_OF: Duration = Duration::from_millis(1500);

pub struct Appearance {
    /// The only copy of the user's look. The board, the recorder, exports and the settings all read it here.
    look: Look,
    /// The user has picked the look since the replay was opened, so it replaces the replay's own.
    overrides_replay: bool,
    /// The user has picked the look since the last recording ended.
    overrides_last_recording: bool,
    /// The palette that the user has chosen, which is a preference. `None` stands for the look's own.
    pub preferred_palette: Option<Palette>,
    /// The palette of a link or an option. It is shown until the user chooses one, and is not stored.
    given_palette: Option<Palette>,
    /// The palette has been picked since a replay was opened or a recording ended, so it replaces their own.
    has_picked_palette: bool,
    pub grid: bool,
    pub has_strobe_guard: bool,
    /// The time since which the strobe guard has eased every frame, if it eased the last one.
    pub easing_since: Option<Duration>,
    has_told_of_easing: bool,
}

impl Appearance {
    pub fn new(asked_for: Option<Look>, preferred: Option<Look>) -> Self {
        Self {
            look: asked_for.or(preferred).unwrap_or(Look::Glow),
            overrides_replay: asked_for.is_some(),
            overrides_last_recording: false,
            preferred_palette: None,
            given_palette: None,
            has_picked_palette: false,
            grid: false,
            has_strobe_guard: true,
            easing_since: None,
            has_told_of_easing: false,
        }
    }

    pub fn own_look(&self) -> Look {
        self.look
    }

    /// Returns the look in which a recording is exported. It is `None` only if the recording's own looks are
    /// on screen, or were when it ended and nothing has changed since.
    pub fn look_for(&self, recording: &Path, report: &StatusReport) -> Option<Look> {
        let overrides = match &report.replay {
            Some(replay) => self.overrides_replay || replay.path != recording,
            None => self.overrides_last_recording,
        };
        overrides.then(|| self.look(report))
    }

    /// The look on screen.
    pub fn look(&self, report: &StatusReport) -> Look {
        let recorded = report.replay.as_ref().and_then(|replay| replay.view_state.look);
        recorded.filter(|_| !self.overrides_replay).unwrap_or(self.look)
    }

    pub fn own_palette(&self) -> Option<Palette> {
        self.given_palette.or(self.preferred_palette)
    }

    /// The palette on screen, unless that is the look's own.
    pub fn chosen_palette(&self, report: &StatusReport) -> Option<Palette> {
        match &report.replay {
            Some(replay) if !self.has_picked_palette => replay.view_state.palette,
            _ => self.own_palette(),
        }
    }

    /// The colors on screen.
    pub fn palette(&self, report: &StatusReport) -> Palette {
        self.chosen_palette(report).unwrap_or(self.look(report).palette())
    }

    /// Returns the palette in which a recording is exported, if it is to replace the recording's own.
    pub fn palette_for_recording(&self, report: &StatusReport) -> Option<Palette> {
        self.has_picked_palette.then(|| self.palette(report))
    }

    pub fn choose_palette(&mut self, palette: Option<Palette>) {
        (self.preferred_palette, self.given_palette, self.has_picked_palette) =
            (palette, None, true);
    }

    pub fn show_palette(&mut self, palette: Palette) {
        (self.given_palette, self.has_picked_palette) = (Some(palette), true);
    }

    /// Whether grid lines are on screen.
    pub fn has_grid(&self, report: &StatusReport) -> bool {
        self.grid || report.replay.as_ref().is_some_and(|replay| replay.view_state.grid)
    }

    pub fn choose(&mut self, look: Look) {
        (self.look, self.overrides_replay, self.overrides_last_recording) = (look, true, true);
    }

    pub fn use_looks_of_replay(&mut self) {
        (self.overrides_replay, self.has_picked_palette) = (false, false);
    }

    pub fn use_looks_of_last_recording(&mut self) {
        (self.overrides_last_recording, self.has_picked_palette) = (false, false);
    }

    /// Returns whether it is time to tell the user what the strobe guard is doing.
    pub fn note_easing(&mut self, is_easing: bool, now: Duration) -> bool {
        self.easing_since = self.easing_since.or(Some(now)).filter(|_| is_easing);
        self.easing_since.is_some_and(|since| now >= since + EASING_TO_TELL_OF)
            && !std::mem::replace(&mut self.has_told_of_easing, true)
    }
}

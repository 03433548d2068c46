//! Decides how much of each new frame may be shown, so that the screen does not flash.
//!
//! The guard gets a frame's samples only after that has been shown, and never waits for them. So it starts
//! easing early enough to allow for the frames that it has not seen yet, each of which can hold one swing.

use std::{ops::Range, time::Duration};

use super::flashes::{FlashMeter, MAX_SWINGS_A_SECOND, SAMPLES};

/// The guard also counts swings that are a little too small for WCAG, because it sees only samples.
const TOLERANCE: f32 = 0.8;
/// This many swings in a second start the easing. It ends when the picture stands still, or after a time
/// without swings that is as long as the time with them, within the bounds below.
const SWINGS_TO_START_EASING: usize = 4;
const QUIET: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(3));
const STILL: Duration = Duration::from_millis(350);
/// The easing's time constant. With it, black and full red in turn three times a second make no swing.
const EASING_SECONDS: f32 = 1.4;
/// After the easing, the eased frame catches up over this time.
const RELEASE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuardDecision {
    Show,
    /// Mix this share of the new frame into what was shown last.
    Ease(f32),
    /// Show the last frame again.
    Hold,
}

pub struct StrobeGuard {
    drawn: FlashMeter,
    shown: FlashMeter,
    /// When the swings began, and when the easing is to end. The release follows that.
    easing: Option<Range<Duration>>,
    judged_at: Duration,
    changed_at: Duration,
}

impl Default for StrobeGuard {
    fn default() -> Self {
        let ([drawn, shown], start) = ([TOLERANCE; 2].map(FlashMeter::new), Duration::ZERO);
        Self { drawn, shown, easing: None, judged_at: start, changed_at: start }
    }
}

impl StrobeGuard {
    /// Takes the samples of a frame as it was drawn, and then as it was shown if that differs.
    pub fn see(&mut self, time: Duration, samples: &[[u8; 4]]) {
        let shown = &samples[samples.len() - SAMPLES * SAMPLES..];
        self.drawn.see(time, |x, y| samples[SAMPLES * y + x]);
        self.shown.see(time, |x, y| shown[SAMPLES * y + x]);
    }

    /// `has_changed` is whether there is anything new to draw.
    pub fn decide(
        &mut self,
        now: Duration,
        unseen_frames: usize,
        has_changed: bool,
    ) -> GuardDecision {
        let passed = now.saturating_sub(std::mem::replace(&mut self.judged_at, now)).as_secs_f32();
        self.changed_at = if has_changed { now } else { self.changed_at };
        // Eased frames change so little that all the unseen ones together hold at most one swing.
        let is_easing = self.easing.as_ref().is_some_and(|easing| now < easing.end);
        let unseen = if is_easing { unseen_frames.min(1) } else { unseen_frames };
        let is_flashing = is_easing || self.drawn.swings(now) >= SWINGS_TO_START_EASING;
        if let Some(last) = self.drawn.last_swing().filter(|_| is_flashing) {
            let start = self.easing.as_ref().map_or(last, |easing| easing.start);
            let quiet = last.saturating_sub(start).clamp(QUIET.0, QUIET.1);
            self.easing = Some(start..(last + quiet).min(self.changed_at + STILL));
        }
        if self.shown.swings(now) + unseen >= MAX_SWINGS_A_SECOND {
            return GuardDecision::Hold;
        }
        let share = |seconds: f32| GuardDecision::Ease(1.0 - (-passed / seconds).exp());
        self.easing.take_if(|easing| now >= easing.end + RELEASE);
        match &self.easing {
            Some(easing) if now < easing.end => share(EASING_SECONDS),
            Some(_) => share(RELEASE.as_secs_f32() / 3.0),
            None => GuardDecision::Show,
        }
    }
}

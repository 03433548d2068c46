//! The strobe guard's judgement: how much of each new frame may be shown.
//!
//! It only learns of a frame after that has been shown, and never waits. So it steps in while there is
//! still room for the frames that it has not seen, each of which can hold one swing.

use std::time::Duration;

use super::flashes::{FlashMeter, MOST_SWINGS_A_SECOND, SAMPLES};

/// It counts swings that are a little too small for WCAG, because it sees only samples.
const TOLERANCE: f32 = 0.8;
/// This many swings in a second start the easing, which goes on until there has been none for a while.
const RESTLESS_SWINGS: usize = 4;
const QUIET: Duration = Duration::from_millis(800);
/// The easing's time constant. With it, black and full red in turn three times a second make no swing.
const EASING_SECONDS: f32 = 1.4;
/// The eased frame then catches up over this time.
const RELEASE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Show,
    /// Mix this share of it into what was shown last.
    Ease(f32),
    /// Show the last frame again.
    Hold,
}

pub struct Guard {
    drawn: FlashMeter,
    shown: FlashMeter,
    /// The last time that the frames were restless, until the release is over.
    restless_at: Option<Duration>,
    judged_at: Duration,
}

impl Default for Guard {
    fn default() -> Self {
        let [drawn, shown] = [TOLERANCE; 2].map(FlashMeter::new);
        Self { drawn, shown, restless_at: None, judged_at: Duration::ZERO }
    }
}

impl Guard {
    /// Takes the samples of a frame as it was drawn, and then as it was shown if that differs.
    pub fn see(&mut self, time: Duration, samples: &[[u8; 4]]) {
        let shown = &samples[samples.len() - SAMPLES * SAMPLES..];
        self.drawn.see(time, |x, y| samples[SAMPLES * y + x]);
        self.shown.see(time, |x, y| shown[SAMPLES * y + x]);
    }

    pub fn judge(&mut self, now: Duration, unseen_frames: usize) -> Verdict {
        let passed = now.saturating_sub(std::mem::replace(&mut self.judged_at, now)).as_secs_f32();
        // Eased frames move so little that all those unseen hold one swing at most.
        let is_easing = self.restless_at.is_some_and(|last| now < last + QUIET);
        let unseen = if is_easing { unseen_frames.min(1) } else { unseen_frames };
        if self.drawn.swings(now) >= RESTLESS_SWINGS || is_easing {
            self.restless_at = self.drawn.last_swing().max(self.restless_at);
        }
        if self.shown.swings(now) + unseen >= MOST_SWINGS_A_SECOND {
            return Verdict::Hold;
        }
        let share = |seconds: f32| Verdict::Ease(1.0 - (-passed / seconds).exp());
        self.restless_at.take_if(|last| now >= *last + QUIET + RELEASE);
        match self.restless_at {
            Some(last) if now < last + QUIET => share(EASING_SECONDS),
            Some(_) => share(RELEASE.as_secs_f32() / 3.0),
            None => Verdict::Show,
        }
    }
}

//! The strobe guard for frames that are drawn on the CPU. It mixes them as shaders/present.wgsl does.

use std::time::Duration;

use super::{
    Image,
    flashes::samples_of,
    strobe_guard::{GuardDecision, StrobeGuard},
};

#[derive(Default)]
pub struct ImageGuard {
    guard: StrobeGuard,
    /// The last frame as it was drawn, before any easing.
    drawn: Option<Image>,
    /// The square of each channel as it was last shown, while that lags behind the drawn frames.
    eased: Option<Vec<f32>>,
}

impl ImageGuard {
    /// Returns what to show for the frame at this time. All frames must have one size.
    pub fn pass(&mut self, time: Duration, frame: Image) -> Image {
        let light = |level: &u8| f32::from(*level).powi(2);
        let decision = self.guard.decide(time, 0, self.drawn.as_ref() != Some(&frame));
        let last = self.drawn.replace(frame.clone());
        let (mut shown, mut samples) = (frame.clone(), samples_of(&frame));
        match last.filter(|_| decision != GuardDecision::Show) {
            None => self.eased = None,
            Some(last) => {
                let share = if let GuardDecision::Ease(share) = decision { share } else { 0.0 };
                let from_last = || last.pixels.as_flattened().iter().map(light).collect();
                let eased = self.eased.get_or_insert_with(from_last);
                for (level, eased) in shown.pixels.as_flattened_mut().iter_mut().zip(eased) {
                    *eased += (light(level) - *eased) * share;
                    *level = eased.sqrt().round() as u8;
                }
                samples.extend(samples_of(&shown));
            }
        }
        self.guard.see(time, &samples);
        shown
    }
}

//! Whether a clip flashes, as it plays and as it loops.

use std::time::Duration;

use crate::render::{FlashMeter, Image, samples_of};

/// The time over which flashes are counted.
pub const WINDOW: Duration = Duration::from_secs(1);

pub struct FlashDetector {
    meter: FlashMeter,
    fps: u32,
    frames: u64,
    /// The samples of the frames in the first [`WINDOW`].
    opening: Vec<Vec<[u8; 4]>>,
    pub flashes_at: Option<Duration>,
}

impl FlashDetector {
    pub fn new(fps: u32) -> Self {
        Self { meter: FlashMeter::new(1.0), fps, frames: 0, opening: Vec::new(), flashes_at: None }
    }

    fn time(&self, frame: u64) -> Duration {
        Duration::from_secs(frame) / self.fps
    }

    pub fn see(&mut self, image: &Image) {
        if self.flashes_at.is_none() {
            let (time, samples) = (self.time(self.frames), samples_of(image));
            self.flashes_at = self.meter.see_samples(time, &samples).then_some(time);
            self.opening.extend((time <= WINDOW).then_some(samples));
        }
        self.frames += 1;
    }

    /// Returns when the clip first flashes if it loops for ever, resting on its last frame for `rest`.
    pub fn looped(&self, rest: Duration) -> Option<Duration> {
        let (mut meter, period) = (self.meter.clone(), self.time(self.frames) + rest);
        let round = |round: u32| {
            (0..).zip(&self.opening).map(move |(frame, it)| (period * round + self.time(frame), it))
        };
        let mut again =
            (1..=self.fps + 1).flat_map(round).take_while(|&(time, _)| time <= period + WINDOW);
        self.flashes_at
            .or_else(|| again.find_map(|(time, it)| meter.see_samples(time, it).then_some(time)))
    }
}

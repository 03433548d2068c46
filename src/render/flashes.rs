//! Counts the flashes in a series of frames, after WCAG 2.3.1.
//!
//! A flash is a pair of opposite *swings*. A swing is a change of a tenth in relative luminance, or of
//! 20/320 in red less green and blue, in one direction, over a quarter of the view. Fine patterns that
//! change both ways cancel out. Unlike WCAG this makes no exception for bright or unsaturated colors.

use std::{collections::VecDeque, sync::LazyLock, time::Duration};

use super::Image;

/// A frame is judged by a square of samples with this side.
pub const SAMPLES: usize = 128;
/// Changes cancel within a block of samples with this side.
const BLOCK: usize = 16;
const BLOCKS: usize = (SAMPLES / BLOCK).pow(2);
/// Three flashes are six swings.
pub const MAX_SWINGS_A_SECOND: usize = 6;

const SECOND: Duration = Duration::from_secs(1);
const MIN_CHANGES: [f32; 2] = [0.1, 20.0 / 320.0];
const MIN_AREA: f32 = 0.25;

/// The linear light of each sRGB level.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|level| match level as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

/// Returns a frame's samples row by row, from the pixels that `sampled_pixel` in shaders/present.wgsl reads.
pub fn samples_of(Image { size, pixels }: &Image) -> Vec<[u8; 4]> {
    let place = |along: usize, across: usize, side: u32| {
        ((along as f64 + (across as f64 * 0.618).fract()) / SAMPLES as f64 * f64::from(side))
            as usize
    };
    let sample = |x, y| pixels[place(y, x, size.y) * size.x as usize + place(x, y, size.x)];
    (0..SAMPLES * SAMPLES).map(|i| sample(i % SAMPLES, i / SAMPLES)).collect()
}

#[derive(Clone)]
pub struct FlashMeter {
    /// One signal is for luminance, and one for red.
    signals: [Signal; 2],
    /// A swing is counted at this share of WCAG's thresholds.
    tolerance: f32,
}

impl FlashMeter {
    pub fn new(tolerance: f32) -> Self {
        Self { signals: Default::default(), tolerance }
    }

    /// Takes a frame's sRGB samples, by their column and row. The time must not decrease from call to call.
    pub fn see(&mut self, time: Duration, sample: impl Fn(usize, usize) -> [u8; 4]) {
        let (mut values, linear) =
            ([(); 2].map(|()| Vec::with_capacity(SAMPLES * SAMPLES)), &*LINEAR);
        let across = SAMPLES / BLOCK;
        for (block, i) in (0..BLOCKS).flat_map(|block| (0..BLOCK * BLOCK).map(move |i| (block, i)))
        {
            let (x, y) = (block % across * BLOCK + i % BLOCK, block / across * BLOCK + i / BLOCK);
            let [red, green, blue, _] = sample(x, y).map(|level| linear[usize::from(level)]);
            values[0].push(0.2126 * red + 0.7152 * green + 0.0722 * blue);
            values[1].push((red - green - blue).max(0.0));
        }
        for ((signal, values), change) in self.signals.iter_mut().zip(values).zip(MIN_CHANGES) {
            signal.see(time, &values, change * self.tolerance, MIN_AREA * self.tolerance);
        }
    }

    /// Takes what [`samples_of`] gives. Returns whether the last second has more flashes than WCAG allows.
    pub fn see_samples(&mut self, time: Duration, samples: &[[u8; 4]]) -> bool {
        self.see(time, |x, y| samples[SAMPLES * y + x]);
        self.swings(time) > MAX_SWINGS_A_SECOND
    }

    /// Returns the swings in the second up to `now`, of the signal that has more.
    pub fn swings(&self, now: Duration) -> usize {
        let count =
            |signal: &Signal| signal.swings.iter().filter(|&&time| time + SECOND > now).count();
        self.signals.iter().map(count).max().unwrap_or_default()
    }

    pub fn last_swing(&self) -> Option<Duration> {
        self.signals.iter().filter_map(|signal| signal.swings.back().copied()).max()
    }
}

#[derive(Clone, Default)]
struct Signal {
    /// The range of each sample's value, and of each block's mean, since the view last swung either way.
    samples: Vec<Range>,
    blocks: Vec<Range>,
    rose_last: Option<bool>,
    swings: VecDeque<Duration>,
}

impl Signal {
    /// The `values` are ordered block by block.
    fn see(&mut self, time: Duration, values: &[f32], least_change: f32, least_area: f32) {
        let each = (BLOCK * BLOCK) as f32;
        let block_means: Vec<f32> =
            values.chunks(BLOCK * BLOCK).map(|it| it.iter().sum::<f32>() / each).collect();
        let (mut risen, mut fallen) = (0.0, 0.0);
        let blocks = values.chunks(BLOCK * BLOCK).zip(self.samples.chunks_mut(BLOCK * BLOCK));
        for ((values, ranges), (&mean, whole)) in
            blocks.zip(block_means.iter().zip(&mut self.blocks))
        {
            let moves =
                values.iter().zip(ranges).map(|(&value, range)| range.take(value, least_change));
            let (net, as_a_whole) = (moves.sum::<f32>() / each, whole.take(mean, least_change));
            // A sparse pattern can swing a block's mean with few of its samples, and a faint one the reverse.
            risen += net.max(as_a_whole).max(0.0) / BLOCKS as f32;
            fallen -= net.min(as_a_whole).min(0.0) / BLOCKS as f32;
        }

        let swung = |rose| (if rose { risen } else { fallen }) >= least_area;
        let reversal =
            [true, false].into_iter().find(|&rose| swung(rose) && self.rose_last != Some(rose));
        if reversal.is_some() {
            self.rose_last = reversal;
            self.swings.retain(|&earlier| earlier + SECOND > time);
            self.swings.push_back(time);
        }
        if swung(true) || swung(false) || self.samples.is_empty() {
            let afresh =
                |values: &[f32]| values.iter().map(|&it| Range { low: it, high: it }).collect();
            (self.samples, self.blocks) = (afresh(values), afresh(&block_means));
        }
    }
}

#[derive(Clone)]
struct Range {
    low: f32,
    high: f32,
}

impl Range {
    /// Returns 1 if the value has risen by enough, -1 if it has fallen, and 0 for neither or both.
    fn take(&mut self, value: f32, enough: f32) -> f32 {
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
        f32::from(value - self.low >= enough) - f32::from(self.high - value >= enough)
    }
}

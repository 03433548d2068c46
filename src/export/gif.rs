//! Writes animated GIFs as a stream. Only the previous frame is kept in memory.

use std::{
    io::{self, Write},
    time::Duration,
};

use glam::UVec2;

use super::palette::{self, Rgb};
use crate::{render::Image, world::Palette};

/// A pixel whose channels have all changed by less is left as it is, which makes soft light far smaller.
const MIN_CHANGE: u8 = 7;
/// Players slow down any frame that is shorter than this many hundredths of a second.
const SHORTEST_DELAY: u64 = 2;

pub struct GifEncoder<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    fps: u64,
    frames: u64,
    next_frame: u64,
    /// The frames before this one are covered by those already written.
    covered: u64,
    /// The color that each pixel was last written for.
    shown: Vec<Option<Rgb>>,
    exact: Vec<Rgb>,
}

impl<W: Write> GifEncoder<W> {
    pub fn new(out: W, size: UVec2, fps: u32, frames: u64) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(out, size.x as u16, size.y as u16, &[]).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        Ok(Self {
            encoder,
            width: size.x as usize,
            fps: fps.into(),
            frames,
            next_frame: 0,
            covered: 0,
            shown: vec![None; size.element_product() as usize],
            exact: Vec::new(),
        })
    }

    /// When a frame begins, in hundredths. Rounding each start, and not each delay, keeps the total.
    fn start(&self, frame: u64) -> u64 {
        (frame * 100 + self.fps / 2) / self.fps
    }

    /// The colors of `cells` are kept exact.
    pub fn add(&mut self, image: &Image, cells: Palette) -> io::Result<()> {
        self.exact = palette::exact_colors(cells);
        let frame = self.next_frame;
        self.next_frame += 1;
        if frame < self.covered {
            return Ok(());
        }
        // Above 50 frames a second, a frame stays up in place of those that would come too soon.
        let can_begin = |&next: &u64| {
            let (start, end) = (self.start(next), self.start(self.frames));
            start >= self.start(frame) + SHORTEST_DELAY && end >= start + SHORTEST_DELAY
        };
        self.covered = (frame + 1..self.frames).find(can_begin).unwrap_or(self.frames);
        let delay = (self.start(self.covered) - self.start(frame)).max(SHORTEST_DELAY) as u16;
        let changes = self.changes(image);
        self.encoder.write_frame(&gif::Frame { delay, ..changes }).map_err(io_error)
    }

    /// Shows the last frame for this much longer.
    pub fn rest(&mut self, time: Duration) -> io::Result<()> {
        let no_change = self.changes(&Image { size: UVec2::ZERO, pixels: Vec::new() });
        let delay = (time.as_millis() / 10) as u16;
        self.encoder.write_frame(&gif::Frame { delay, ..no_change }).map_err(io_error)
    }

    /// The rows that differ from what is shown, with the unchanged pixels transparent.
    fn changes(&mut self, image: &Image) -> gif::Frame<'static> {
        let colors = image.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        let (mut places, mut changed) = (Vec::new(), Vec::new());
        for (place, (color, shown)) in colors.zip(&mut self.shown).enumerate() {
            let is_near = |old: Rgb| {
                old.iter().zip(color).all(|(old, new)| old.abs_diff(new) < MIN_CHANGE)
                    && self.exact.binary_search(&color).is_err()
            };
            if !shown.is_some_and(|old| old == color || is_near(old)) {
                *shown = Some(color);
                places.push(place);
                changed.push(color);
            }
        }
        let (mut palette, indices) = palette::index(&changed, &self.exact);
        let transparent = palette.len() as u8;
        palette.push([0; 3]);

        let row = |place: Option<&usize>| place.map_or(0, |place| place / self.width);
        let (top, bottom) = (row(places.first()), row(places.last()) + 1);
        let mut buffer = vec![transparent; (bottom - top) * self.width];
        places
            .iter()
            .zip(indices)
            .for_each(|(place, index)| buffer[place - top * self.width] = index);
        gif::Frame {
            top: top as u16,
            width: self.width as u16,
            height: (bottom - top) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(transparent),
            palette: Some(palette.into_flattened()),
            buffer: buffer.into(),
            ..Default::default()
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io_error)?.flush()
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_duration_is_right_at_any_frame_rate_and_no_delay_is_too_short() {
        for (fps, frames) in (1..=120).flat_map(|fps| [(fps, 61), (fps, 300)]) {
            let (mut bytes, size) = (Vec::new(), UVec2::ONE);
            let mut encoder = GifEncoder::new(&mut bytes, size, fps, frames).unwrap();
            (0..frames).for_each(|i| {
                encoder.add(&Image { size, pixels: vec![[i as u8; 4]] }, Palette::CLASSIC).unwrap()
            });
            encoder.finish().unwrap();

            let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
            let delays: Vec<u16> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
            let total = f64::from(delays.iter().sum::<u16>());
            assert!(
                (total - 100.0 * frames as f64 / f64::from(fps)).abs() <= 0.5,
                "{fps} frames a second"
            );
            assert!(delays.iter().all(|&delay| delay >= 2));
            assert!(fps > 50 || delays.len() as u64 == frames);
        }
    }
}

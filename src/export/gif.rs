//! Animated GIFs, streamed: only the frame before is kept.

use std::io::{self, Write};

use glam::UVec2;

use crate::render::{BACKDROP, Image};

/// The palette is every mix of these levels, which include the cells' own, then two more entries.
const LEVELS: [u8; 6] = [0x00, 0x2c, 0x58, 0x88, 0xc4, 0xff];
const BACKDROP_INDEX: u8 = 216;
const TRANSPARENT: u8 = 217;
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
    shown: Vec<u8>,
    nearest_level: [u8; 256],
}

impl<W: Write> GifEncoder<W> {
    pub fn new(out: W, size: UVec2, fps: u32, frames: u64) -> io::Result<Self> {
        let cube = (0..216).flat_map(|i| [LEVELS[i / 36], LEVELS[i / 6 % 6], LEVELS[i % 6]]);
        let palette: Vec<u8> = cube.chain(BACKDROP).chain([0; 3]).collect();
        let mut encoder =
            gif::Encoder::new(out, size.x as u16, size.y as u16, &palette).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        let nearest =
            |value: usize| (0..6).min_by_key(|&i| LEVELS[usize::from(i)].abs_diff(value as u8));
        Ok(Self {
            encoder,
            width: size.x as usize,
            fps: fps.into(),
            frames,
            next_frame: 0,
            covered: 0,
            shown: vec![TRANSPARENT; size.element_product() as usize],
            nearest_level: std::array::from_fn(|value| nearest(value).unwrap_or_default()),
        })
    }

    /// When a frame begins, in hundredths. Rounding each start, and not each delay, keeps the total.
    fn start(&self, frame: u64) -> u64 {
        (frame * 100 + self.fps / 2) / self.fps
    }

    pub fn add(&mut self, image: &Image) -> io::Result<()> {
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

    /// The rows that differ from what is shown, with the unchanged pixels transparent.
    fn changes(&mut self, image: &Image) -> gif::Frame<'static> {
        let level = |value: u8| self.nearest_level[usize::from(value)];
        let update = |(&[red, green, blue, _], shown): (&[u8; 4], &mut u8)| {
            let in_cube = level(red) * 36 + level(green) * 6 + level(blue);
            let index = if [red, green, blue] == BACKDROP { BACKDROP_INDEX } else { in_cube };
            if std::mem::replace(shown, index) == index { TRANSPARENT } else { index }
        };
        let indices: Vec<u8> = image.pixels.iter().zip(&mut self.shown).map(update).collect();
        let changed = |&index: &u8| index != TRANSPARENT;
        let top = indices.iter().position(changed).unwrap_or_default() / self.width;
        let bottom = indices.iter().rposition(changed).unwrap_or_default() / self.width + 1;
        gif::Frame {
            top: top as u16,
            width: self.width as u16,
            height: (bottom - top) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            buffer: indices[top * self.width..bottom * self.width].to_vec().into(),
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
            (0..frames)
                .for_each(|i| encoder.add(&Image { size, pixels: vec![[i as u8; 4]] }).unwrap());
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

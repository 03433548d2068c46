//! Lets the lit looks draw on any background.
//!
//! They add light to black, and that light is called ink here. On a dark background, full ink is white. On a light one it
//! is black, so a halo tints the background and a flash darkens it. In both, a cell's own ink gives its exact color,
//! except in a channel that lies on the other side of the background.

use glam::Vec3;

use crate::world::{Color, Palette};

/// A shown color is `background + gain * ink`, in sRGB from 0 to 1.
#[derive(Clone, Copy)]
pub struct Ink {
    pub background: Vec3,
    pub gain: Vec3,
}

fn levels(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}

impl Ink {
    pub fn of(palette: Palette) -> Self {
        let background = levels(palette.srgb(Color::Empty));
        Self { background, gain: if palette.is_light() { -background } else { 1.0 - background } }
    }

    /// Returns the ink that shows a color, or the nearest to it.
    pub fn for_color(self, color: [u8; 3]) -> [u8; 3] {
        // The cast brings what is out of range into it, and makes 0 of a channel without gain.
        ((levels(color) - self.background) / self.gain * 255.0)
            .round()
            .to_array()
            .map(|it| it as u8)
    }
}

//! Brings a frame's colors down to those of a GIF's palette.

use std::collections::HashMap;

use color_quant::NeuQuant;

use crate::world::{Color, Palette};

/// The palette's last entry is reserved for pixels that do not change.
const ENTRIES: usize = 255;
/// The quantizer learns from about this many pixels.
const TRAINING_PIXELS: usize = 20_000;

pub type Rgb = [u8; 3];

/// The cells' own colors, which are never approximated.
pub fn exact_colors(cells: Palette) -> Vec<Rgb> {
    let mut colors: Vec<_> = Color::all().map(|color| cells.srgb(color)).collect();
    colors.sort_unstable();
    colors.dedup();
    colors
}

/// A palette for some pixels, and their indices in it. If they have few colors, it has them all.
pub fn index(pixels: &[Rgb], exact: &[Rgb]) -> (Vec<Rgb>, Vec<u8>) {
    index_exactly(pixels).unwrap_or_else(|| quantize(pixels, exact))
}

fn index_exactly(pixels: &[Rgb]) -> Option<(Vec<Rgb>, Vec<u8>)> {
    let (mut palette, mut known, mut indices) = (Vec::new(), HashMap::new(), Vec::new());
    for run in pixels.chunk_by(|a, b| a == b) {
        let index = *known.entry(run[0]).or_insert_with(|| {
            palette.push(run[0]);
            palette.len() - 1
        });
        if index == ENTRIES {
            return None;
        }
        indices.resize(indices.len() + run.len(), index as u8);
    }
    Some((palette, indices))
}

fn quantize(pixels: &[Rgb], exact: &[Rgb]) -> (Vec<Rgb>, Vec<u8>) {
    let opaque = |&[red, green, blue]: &Rgb| [red, green, blue, 255];
    // The quantizer learns badly from few pixels, so those are repeated.
    let training =
        pixels.iter().step_by(pixels.len().div_ceil(TRAINING_PIXELS)).cycle().take(TRAINING_PIXELS);
    let quantizer =
        NeuQuant::new(1, ENTRIES - exact.len(), &training.flat_map(opaque).collect::<Vec<_>>());
    let mut palette = quantizer.color_map_rgb().as_chunks().0.to_vec();
    let learned = palette.len();
    palette.extend(exact);

    // Colors that differ only in their two lowest bits share one cached result.
    let mut answers = vec![None; 1 << 18];
    let index = |color: &Rgb| match exact.binary_search(color) {
        Ok(index) => (learned + index) as u8,
        Err(_) => *answers[color.iter().fold(0, |key, &level| key << 6 | usize::from(level >> 2))]
            .get_or_insert_with(|| quantizer.index_of(&opaque(color)) as u8),
    };
    (palette, pixels.iter().map(index).collect())
}

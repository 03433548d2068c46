//! A world as pixels, without a GPU, and the world that a PNG carries.

use std::io::{self, Write};

use super::spore;
use crate::world::{Color, Palette, World};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// This chunk holds a `.spore`. The case of its letters says that viewers may skip it, and that editors must
/// drop it.
const WORLD_CHUNK: [u8; 4] = *b"spOR";

/// The color seen at each cell: that of the highest mover over it, or else its own.
pub fn visible_colors(world: &World) -> Vec<Color> {
    let mut colors = world.colors().to_vec();
    for movers in world.movers().chunk_by(|a, b| a.at == b.at) {
        let highest = movers.iter().map(|mover| mover.color).max();
        if let Some((i, color)) = world.size().index(movers[0].at).zip(highest) {
            colors[i] = color;
        }
    }
    colors
}

/// The board and its movers, as squares of `scale` pixels a side.
pub fn write_png(
    world: &World,
    scale: u32,
    palette: Palette,
    out: &mut impl Write,
) -> io::Result<()> {
    let size = world.size();
    let side = |cells: u32| {
        cells.checked_mul(scale).ok_or_else(|| io::Error::other("the scale is too large"))
    };
    let mut encoder = png::Encoder::new(out, side(size.width())?, side(size.height())?);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Color::all().flat_map(|color| palette.srgb(color)).collect::<Vec<_>>());
    let mut writer = encoder.write_header()?;
    embed(world, &mut writer)?;
    let mut pixels = writer.stream_writer()?;
    for row in visible_colors(world).chunks(size.width() as usize) {
        let row: Vec<u8> = row
            .iter()
            .flat_map(|&color| std::iter::repeat_n(color as u8, scale as usize))
            .collect();
        (0..scale).try_for_each(|_| pixels.write_all(&row))?;
    }
    pixels.finish()?;
    Ok(writer.finish()?)
}

pub fn embed(world: &World, png: &mut png::Writer<impl Write>) -> io::Result<()> {
    Ok(png.write_chunk(png::chunk::ChunkType(WORLD_CHUNK), &spore::to_bytes(world))?)
}

/// Returns the save in a PNG, or as much of it as is there. The save has a checksum of its own.
pub fn embedded(png: &[u8]) -> Option<&[u8]> {
    let mut chunks = png.strip_prefix(SIGNATURE)?;
    loop {
        let (length, rest) = chunks.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at(rest.len().min(u32::from_be_bytes(*length) as usize));
        if *kind == WORLD_CHUNK {
            return Some(data);
        }
        chunks = rest.get(size_of::<u32>()..)?;
    }
}

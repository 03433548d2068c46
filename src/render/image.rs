//! A frame's pixels in host memory.

use std::io::{self, Write};

use glam::{DVec2, IVec2, UVec2};

use super::Camera;
use crate::{
    formats::png_file::{self, visible_colors},
    world::{Color, Palette, World},
};

/// A rendered frame, as opaque sRGB pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) size: UVec2,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The longest side, in pixels, that every adapter can draw and read back.
    pub const MAX_SIDE: u32 = 8192;

    /// The width and the height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    /// Four bytes for each pixel, row by row from the top, with no padding.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Writes a PNG file. If `world` is given, the file holds it too, and opens as that world.
    pub fn write_png(&self, world: Option<&World>, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        world.map(|world| png_file::embed(world, &mut writer)).transpose()?;
        writer.write_image_data(self.rgba())?;
        Ok(writer.finish()?)
    }

    /// Lays a color over one pixel, of which it covers `coverage` 255ths. A place outside is ignored.
    pub(crate) fn blend(&mut self, place: IVec2, color: [u8; 3], coverage: u8) {
        let Some(place) = UVec2::try_from(place).ok().filter(|it| it.cmplt(self.size).all()) else {
            return;
        };
        for (level, over) in
            self.pixels[(place.y * self.size.x + place.x) as usize].iter_mut().zip(color)
        {
            let step = (i32::from(over) - i32::from(*level)) * i32::from(coverage) / 255;
            *level = (i32::from(*level) + step) as u8;
        }
    }

    /// Mixes a share of another image's light into this one, which has the same size.
    pub(crate) fn mix(&mut self, other: &Self, share: f32) {
        let light = |level: u8| f32::from(level).powi(2);
        for (level, &other) in self.pixels.as_flattened_mut().iter_mut().zip(other.rgba()) {
            *level = (light(*level) * (1.0 - share) + light(other) * share).sqrt().round() as u8;
        }
    }

    /// Draws a world in flat colors without an adapter. At a whole scale the result equals the GPU's.
    pub(crate) fn draw_on_cpu(world: &World, palette: Palette, camera: Camera) -> Self {
        let board = UVec2::new(world.size().width(), world.size().height());
        let size = camera.viewport().as_uvec2();
        let cells_along = |axis: usize| -> Vec<Option<usize>> {
            let cell = |pixel| camera.to_board(DVec2::splat(f64::from(pixel) + 0.5))[axis].floor();
            let on_board =
                |cell| (0.0..f64::from(board[axis])).contains(&cell).then_some(cell as usize);
            (0..size[axis]).map(cell).map(on_board).collect()
        };
        let (columns, colors) = (cells_along(0), visible_colors(world));
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for row in cells_along(1) {
            pixels.extend(columns.iter().map(|column| {
                let color =
                    column.zip(row).map_or(Color::Empty, |(x, y)| colors[y * board.x as usize + x]);
                let [red, green, blue] = palette.srgb(color);
                [red, green, blue, 255]
            }));
        }
        Self { size, pixels }
    }
}

//! Draws shapes and labels into an image, without a window or an adapter.

use egui::{Align, Color32, FontId, text::LayoutJob};
use glam::{DVec2, IVec2, UVec2};
use vello_cpu::{
    Pixmap, RenderContext, Resources,
    color::{OpaqueColor, Srgb},
    kurbo::{Affine, Point, Shape, Stroke},
};

use super::typesetting::typeset;
use crate::render::Image;

/// Curves are flattened to within this share of a unit.
const TOLERANCE: f64 = 0.02;

/// One line of text.
#[derive(Clone, Copy)]
pub struct Label {
    pub size: f64,
    pub color: [u8; 3],
    /// Which part of the line's top edge is at the place given.
    pub align: Align,
    /// A line that would be wider ends in an ellipsis.
    pub max_width: f64,
}

impl Label {
    pub const fn new(size: f64, color: [u8; 3]) -> Self {
        Self { size, color, align: Align::Min, max_width: f64::INFINITY }
    }

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub const fn within(self, max_width: f64) -> Self {
        Self { max_width, ..self }
    }
}

/// Text lies over all shapes. Positions and sizes are in units of `scale` pixels.
pub struct Canvas {
    shapes: RenderContext,
    scale: f64,
    /// Each pixel of the text, with its color and its coverage.
    ink: Vec<(IVec2, [u8; 3], u8)>,
}

impl Canvas {
    pub fn new(size: DVec2, scale: f64, background: [u8; 3]) -> Self {
        let pixels = (size * scale).round();
        let shapes = RenderContext::new(pixels.x as u16, pixels.y as u16);
        let mut canvas = Self { shapes, scale, ink: Vec::new() };
        canvas.fill(vello_cpu::kurbo::Rect::new(0.0, 0.0, pixels.x, pixels.y), background);
        canvas.shapes.set_transform(Affine::scale(scale));
        canvas
    }

    pub fn fill(&mut self, shape: impl Shape, color: [u8; 3]) {
        self.set_color(color);
        self.shapes.fill_path(&shape.into_path(TOLERANCE));
    }

    pub fn stroke(&mut self, shape: impl Shape, width: f64, color: [u8; 3]) {
        self.set_color(color);
        self.shapes.set_stroke(Stroke::new(width));
        self.shapes.stroke_path(&shape.into_path(TOLERANCE));
    }

    /// A character that the fonts lack becomes a question mark.
    pub fn write(&mut self, at: impl Into<Point>, text: &str, label: Label) {
        let font = FontId::proportional((label.size * self.scale) as f32);
        let mut job = LayoutJob::simple_singleline(text.into(), font.clone(), Color32::WHITE);
        job.halign = label.align;
        job.wrap =
            egui::text::TextWrapping::truncate_at_width((label.max_width * self.scale) as f32);
        match typeset(job) {
            Ok(glyphs) => {
                let Point { x, y } = at.into();
                let anchor = (DVec2::new(x, y) * self.scale).round().as_ivec2();
                let pixels = glyphs.into_iter().flat_map(|glyph| glyph.pixels);
                self.ink.extend(pixels.map(|(place, ink)| (anchor + place, label.color, ink)));
            }
            Err(missing) => self.write(at.into(), &text.replace(missing, "?"), label),
        }
    }

    pub fn finish(mut self) -> Image {
        let mut pixmap = Pixmap::new(self.shapes.width(), self.shapes.height());
        self.shapes.flush();
        self.shapes.render(&mut pixmap, &mut Resources::new());
        let size = UVec2::new(pixmap.width().into(), pixmap.height().into());
        let mut image =
            Image { size, pixels: bytemuck::cast_slice(pixmap.data_as_u8_slice()).into() };
        for (place, color, coverage) in self.ink {
            image.blend(place, color, coverage);
        }
        image
    }

    fn set_color(&mut self, [red, green, blue]: [u8; 3]) {
        self.shapes.set_paint(OpaqueColor::<Srgb>::from_rgb8(red, green, blue));
    }
}

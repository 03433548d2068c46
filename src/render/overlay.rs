//! The pointer and what its tool is about to do, in board coordinates.

use std::sync::Arc;

use egui::{Color32, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::DVec2;

use super::Camera;
use crate::world::{Color, Pattern, Point, Shape, Span};

/// A larger pattern is previewed by its outline alone.
const MAX_PREVIEW_CELLS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Line,
    Rectangle,
    Oval,
}

impl Figure {
    pub fn between(self, a: Point, b: Point) -> Shape {
        match self {
            Self::Line => Shape::Path(vec![a, b]),
            Self::Rectangle => Shape::Rectangle(a, b),
            Self::Oval => Shape::Oval(a, b),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Preview {
    #[default]
    None,
    /// The cell under the pointer, outlined in this color.
    Pen(Color),
    Eraser {
        diameter: u8,
        erasing: bool,
    },
    /// From this cell to the one under the pointer.
    Figure(Figure, Point),
    Selection(Point, Point),
    /// Centered on the pointer.
    Paste(Arc<Pattern>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub pointer: Option<DVec2>,
    pub preview: Preview,
}

pub fn cell_at(place: DVec2) -> Point {
    Point::new(place.x.floor() as i32, place.y.floor() as i32)
}

/// The place of a cell's top-left corner.
pub fn place_of(cell: Point) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into())
}

pub fn color32(color: Color) -> Color32 {
    let [red, green, blue] = color.srgb();
    Color32::from_rgb(red, green, blue)
}

impl Overlay {
    /// `corner` is the viewport's top-left, in points. A live window has the system's own arrow.
    pub fn paint(&self, painter: &egui::Painter, camera: Camera, corner: Pos2, with_arrow: bool) {
        let pixel = 1.0 / painter.pixels_per_point();
        let on_screen = |place: DVec2| {
            let at = camera.to_pixel(place).as_vec2() * pixel;
            corner + vec2(at.x, at.y)
        };
        let cells = |a: Point, b: Point| {
            let (low, high) = a.corners(b);
            let rect =
                Rect::from_min_max(on_screen(place_of(low)), on_screen(place_of(high) + 1.0));
            Rect::from_min_size(rect.min, rect.size().max(vec2(pixel, pixel)))
        };
        let fill = |spans: &mut dyn Iterator<Item = Span>, opacity: f32| {
            let mut mesh = egui::Mesh::default();
            for Span { y, start, end, color } in spans {
                let rect =
                    cells(Point::new(start as i32, y as i32), Point::new(end as i32 - 1, y as i32));
                mesh.add_colored_rect(rect, color32(color).gamma_multiply(opacity));
            }
            painter.add(mesh);
        };
        let outline = |rect, color| {
            painter.rect_stroke(rect, 0.0, Stroke::new(2.0, Color32::BLACK), StrokeKind::Outside);
            painter.rect_stroke(rect, 0.0, Stroke::new(1.0, color), StrokeKind::Outside);
        };

        match (&self.preview, self.pointer.map(cell_at)) {
            (&Preview::Selection(a, b), _) => {
                painter.rect_filled(
                    cells(a, b),
                    0.0,
                    Color32::from_rgba_unmultiplied(120, 170, 255, 50),
                );
                outline(cells(a, b), Color32::WHITE);
            }
            (&Preview::Pen(color), Some(cell)) if camera.board().index(cell).is_some() => {
                outline(cells(cell, cell), color32(color));
            }
            (&Preview::Eraser { diameter, erasing }, Some(cell)) => {
                let radius = f32::from(diameter) / 2.0 * camera.scale() as f32 * pixel;
                let inside = Color32::RED.gamma_multiply(if erasing { 0.4 } else { 0.0 });
                painter.circle(
                    cells(cell, cell).center(),
                    radius,
                    inside,
                    Stroke::new(1.5, Color32::RED),
                );
            }
            (&Preview::Figure(figure, start), Some(cell)) => {
                fill(
                    &mut figure.between(start, cell).spans(camera.board(), Color::Red).into_iter(),
                    1.0,
                );
            }
            (Preview::Paste(pattern), Some(cell)) => {
                let at = pattern.corner_around(cell);
                if pattern.area() <= MAX_PREVIEW_CELLS {
                    fill(&mut pattern.spans(at, camera.board()), 0.7);
                }
                let end = Point::new(
                    at.x + pattern.width() as i32 - 1,
                    at.y + pattern.height() as i32 - 1,
                );
                outline(cells(at, end), Color32::GRAY);
            }
            _ => {}
        }
        if let Some(tip) = self.pointer.filter(|_| with_arrow).map(on_screen) {
            let corners = vec![tip, tip + vec2(12.0, 12.0), tip + vec2(0.0, 17.0)];
            painter.add(egui::Shape::convex_polygon(
                corners,
                Color32::WHITE,
                Stroke::new(1.0, Color32::BLACK),
            ));
        }
    }
}

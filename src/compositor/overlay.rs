//! The pointer and what its tool is about to do, in board coordinates.

use std::sync::Arc;

use egui::{Color32, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use glam::{DVec2, IVec2};

use crate::{
    render::{Camera, place_of},
    world::{Color, Palette, Pattern, Point, Shape, Size, Span, Symmetry},
};

/// A larger pattern is previewed by its outline alone.
const MAX_PREVIEW_CELLS: usize = 1 << 17;
/// The distance in points between a figure's first cell and the frame that marks it.
const ANCHOR_MARGIN: f32 = 6.0;
const GUIDE_COLOR: Color32 = Color32::from_rgba_premultiplied(70, 78, 110, 110);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Line,
    Rectangle,
    Oval,
    Block,
    Disc,
}

impl Figure {
    pub fn between(self, a: Point, b: Point) -> Shape {
        match self {
            Self::Line => Shape::Path(vec![a, b]),
            Self::Rectangle => Shape::Rectangle(a, b),
            Self::Oval => Shape::Oval(a, b),
            Self::Block => Shape::Block(a, b),
            Self::Disc => Shape::Disc(a, b),
        }
    }

    pub fn filled(self) -> Self {
        match self {
            Self::Rectangle => Self::Block,
            Self::Oval => Self::Disc,
            _ => self,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Preview {
    #[default]
    None,
    /// The cell under the pointer, outlined in this color.
    Pen(Color),
    /// A ring of this diameter around the pointer.
    Brush(Color, u8),
    /// The spore gun, which aims from this cell at the pointer.
    Aim(Point, Color),
    Eraser {
        diameter: u8,
        erasing: bool,
    },
    /// A figure from this cell to the one under the pointer.
    Figure(Figure, Point, Color),
    Selection(Point, Point),
    /// A pattern, centered on the pointer.
    Paste(Arc<Pattern>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub pointer: Option<DVec2>,
    pub preview: Preview,
    /// The mirrors that the tool draws with.
    pub symmetry: Symmetry,
}

pub fn cell_at(place: DVec2) -> Point {
    Point::new(place.x.floor() as i32, place.y.floor() as i32)
}

pub fn color32(palette: Palette, color: Color) -> Color32 {
    let [red, green, blue] = palette.srgb(color);
    Color32::from_rgb(red, green, blue)
}

/// A circle with a rim of the background, so that it shows on cells of its own color too.
fn ring(painter: &egui::Painter, center: Pos2, radius: f32, palette: Palette, color: Color) {
    for (width, color) in [(3.5, Color::Empty), (1.5, color)] {
        painter.circle_stroke(center, radius, Stroke::new(width, color32(palette, color)));
    }
}

/// A dotted line from the gun to a sight on its target.
fn aim(painter: &egui::Painter, [from, to]: [Pos2; 2], palette: Palette, color: Color) {
    const SIGHT_RADIUS: f32 = 13.0;
    let (fill, rim) = (color32(palette, color), Stroke::new(1.0, color32(palette, Color::Empty)));
    let length = from.distance(to);
    // A recording may put the ends very far apart.
    let dots = ((length - SIGHT_RADIUS) / 13.0).clamp(0.0, 200.0) as u8;
    for share in (0..=dots).map(|dot| f32::from(dot) / f32::from(dots + 1)) {
        painter.circle(
            from.lerp(to, share),
            if share == 0.0 { 5.5 } else { 3.2 - share },
            fill,
            rim,
        );
    }
    ring(painter, to, SIGHT_RADIUS, palette, color);
    for way in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
        painter.line_segment(
            [0.6, 1.5].map(|reach| to + way * reach * SIGHT_RADIUS),
            Stroke::new(1.5, fill),
        );
    }
}

/// Returns each mirror axis as its two ends on the board's edges.
fn mirror_lines(symmetry: Symmetry, board: Size) -> impl Iterator<Item = [DVec2; 2]> {
    let (across, down) = symmetry.sums(board);
    let middle = DVec2::new(across.into(), down.into()) / 2.0 + 0.5;
    let diagonal = DVec2::splat(middle.min_element());
    let halves = [DVec2::Y * middle, DVec2::X * middle, diagonal, diagonal.perp()];
    halves.into_iter().take(symmetry as usize / 2).map(move |half| [middle - half, middle + half])
}

impl Overlay {
    /// Returns the overlay with `by` added to each of its positions.
    pub fn shifted(self, by: IVec2) -> Self {
        let preview = match self.preview {
            Preview::Figure(figure, start, color) => {
                Preview::Figure(figure, start.shifted(by), color)
            }
            Preview::Aim(start, color) => Preview::Aim(start.shifted(by), color),
            Preview::Selection(a, b) => Preview::Selection(a.shifted(by), b.shifted(by)),
            other => other,
        };
        Self { pointer: self.pointer.map(|place| place + by.as_dvec2()), preview, ..self }
    }

    /// `corner` is the viewport's top-left, in points. A live window has the system's own arrow.
    pub fn paint(
        &self,
        painter: &egui::Painter,
        camera: Camera,
        palette: Palette,
        corner: Pos2,
        with_arrow: bool,
    ) {
        let (board, symmetry) = (camera.board(), self.symmetry);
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
        let fill = |spans: Vec<Span>, opacity: f32| {
            let mut mesh = egui::Mesh::default();
            for Span { y, start, end, color } in symmetry.images(board, spans) {
                let rect =
                    cells(Point::new(start as i32, y as i32), Point::new(end as i32 - 1, y as i32));
                mesh.add_colored_rect(rect, color32(palette, color).gamma_multiply(opacity));
            }
            painter.add(mesh);
        };
        let outline = |rect, color| {
            painter.rect_stroke(rect, 0.0, Stroke::new(2.0, Color32::BLACK), StrokeKind::Outside);
            painter.rect_stroke(rect, 0.0, Stroke::new(1.0, color), StrokeKind::Outside);
        };

        // In a clip the guides come and go with the pointer.
        if self.pointer.is_some() || !with_arrow {
            for ends in mirror_lines(symmetry, board) {
                painter
                    .line_segment(ends.map(on_screen), Stroke::new(pixel.max(0.75), GUIDE_COLOR));
            }
        }
        let images = |cell: Point| {
            let own =
                Span::clipped(board, cell.y, cell.x, cell.x, Color::White).into_iter().collect();
            let spans = symmetry.images(board, own).into_iter();
            spans.flat_map(|it| (it.start..it.end).map(move |x| Point::new(x as i32, it.y as i32)))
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
            (&Preview::Pen(color), Some(cell)) => {
                images(cell).for_each(|cell| outline(cells(cell, cell), color32(palette, color)));
            }
            (&Preview::Brush(color, diameter), Some(cell)) => {
                let radius = f32::from(diameter) / 2.0 * camera.scale() as f32 * pixel;
                for cell in images(cell).filter(|&image| image != cell).chain([cell]) {
                    ring(painter, cells(cell, cell).center(), radius, palette, color);
                }
            }
            (&Preview::Aim(start, color), cell) => {
                for (from, to) in
                    symmetry.points(board, start).zip(symmetry.points(board, cell.unwrap_or(start)))
                {
                    aim(painter, [from, to].map(|end| cells(end, end).center()), palette, color);
                }
            }
            (&Preview::Eraser { diameter, erasing }, Some(cell)) => {
                let radius = f32::from(diameter) / 2.0 * camera.scale() as f32 * pixel;
                let inside = Color32::RED.gamma_multiply(if erasing { 0.4 } else { 0.0 });
                for cell in images(cell).filter(|&image| image != cell).chain([cell]) {
                    painter.circle(
                        cells(cell, cell).center(),
                        radius,
                        inside,
                        Stroke::new(1.5, Color32::RED),
                    );
                }
            }
            (&Preview::Figure(figure, start, color), cell) => {
                let end = cell.unwrap_or(start);
                fill(figure.between(start, end).spans(board, color), 1.0);
                // One cell may be a single pixel, and a finger that has lifted leaves no pointer.
                if end == start {
                    outline(cells(start, start).expand(ANCHOR_MARGIN), color32(palette, color));
                }
            }
            (Preview::Paste(pattern), Some(cell)) => {
                let at = pattern.corner_around(cell);
                if pattern.area() <= MAX_PREVIEW_CELLS {
                    fill(pattern.spans(at, board).collect(), 0.7);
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

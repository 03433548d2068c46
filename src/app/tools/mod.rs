//! The tools, as a state machine from pointer events in cells to requests.

mod stroke;
#[cfg(test)]
mod tests;
mod tool;

use std::sync::Arc;

use glam::{DVec2, IVec2};
use stroke::simplified;
pub use tool::{Tool, ToolOptions};

use crate::{
    compositor::{Figure, Overlay, Preview},
    controller::{CopyPurpose, Edit, Request, Transform},
    platform::random_seed,
    session::Gesture,
    world::{Color, Command, Pattern, Point, Region, Shape, Shot, Size, Soup, Symmetry},
};

const ERASER_DIAMETERS: [u8; 3] = [5, 25, 51];

#[derive(Default)]
enum Drag {
    #[default]
    None,
    /// The last point that was sent, followed by those that have not been.
    Stroke(Vec<Point>),
    /// A figure's start, which stays after a click until the next one.
    Anchor(Point),
    Aiming(Point),
    Selecting(Point),
    /// The selection is being dragged. Its cells arrive from the controller a moment after the drag begins.
    Carrying {
        grab: Point,
        cells: Option<Arc<Pattern>>,
    },
}

pub struct Tools {
    pub color: Color,
    /// Drawing, erasing and pasting are mirrored with this symmetry.
    pub symmetry: Symmetry,
    pub options: ToolOptions,
    tool: Tool,
    /// The tool to return to when the eraser, the zoom or a paste is turned off.
    previous_tool: Tool,
    drag: Drag,
    /// Each gesture has random numbers of its own.
    seed: u32,
    pub selection: Option<Region>,
    requests: Vec<Request>,
}

fn vector(point: Point) -> IVec2 {
    IVec2::new(point.x, point.y)
}

fn point(vector: IVec2) -> Point {
    Point::new(vector.x, vector.y)
}

fn extent((low, high): Region) -> IVec2 {
    vector(high) - vector(low) + 1
}

/// Moves a rectangle the least distance that puts it wholly on the board.
fn kept_on(board: Size, corner: IVec2, extent: IVec2) -> Region {
    let board = IVec2::new(board.width() as i32, board.height() as i32);
    let corner = corner.min(board - extent).max(IVec2::ZERO);
    (point(corner), point((corner + extent).min(board) - 1))
}

impl Tools {
    pub fn new() -> Self {
        Self {
            color: Color::White,
            symmetry: Symmetry::None,
            options: ToolOptions::default(),
            tool: Tool::default(),
            previous_tool: Tool::default(),
            seed: 0,
            drag: Drag::None,
            selection: None,
            requests: Vec::new(),
        }
    }

    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn choose(&mut self, tool: Tool) {
        self.end_drag();
        self.selection = self.selection.filter(|_| tool.only_points());
        if !matches!(tool, Tool::Eraser(_) | Tool::Paste(_) | Tool::ZoomIn | Tool::ZoomOut) {
            self.previous_tool = tool.clone();
        }
        self.tool = tool;
    }

    /// Also chooses the brush, if neither the present tool nor a selection has a use for the color.
    pub fn choose_color(&mut self, color: Color) {
        self.color = color;
        if !self.tool.has_color() && self.selection.is_none() {
            self.choose(Tool::Brush);
        }
    }

    pub fn cycle_eraser(&mut self) {
        let current = if let Tool::Eraser(diameter) = self.tool { diameter } else { 0 };
        let next = ERASER_DIAMETERS.into_iter().find(|&diameter| diameter > current);
        self.choose(next.map_or(self.previous_tool.clone(), Tool::Eraser));
    }

    pub fn mirror(&mut self, symmetry: Symmetry) {
        self.flush(0.0);
        self.symmetry = symmetry;
    }

    pub fn cycle_mirror(&mut self) {
        let more = Symmetry::ALL.into_iter().find(|&it| it as u8 > self.symmetry as u8);
        self.mirror(more.unwrap_or_default());
    }

    pub fn cycle_zoom(&mut self) {
        self.choose(match self.tool {
            Tool::ZoomIn => Tool::ZoomOut,
            Tool::ZoomOut => self.previous_tool.clone(),
            _ => Tool::ZoomIn,
        });
    }

    /// Cancels a drag or a figure if there is one, or else the selection, or else a temporary tool.
    pub fn cancel(&mut self) {
        if !matches!(self.drag, Drag::None) {
            self.end_drag();
        } else if self.selection.take().is_none() {
            self.choose(self.previous_tool.clone());
        }
    }

    /// Adapts to a board whose size has changed, with `shift` added to its cells' coordinates.
    pub fn follow_cells(&mut self, board: Size, shift: IVec2) {
        let points = match &mut self.drag {
            Drag::None => &mut [],
            Drag::Stroke(path) => &mut path[..],
            Drag::Anchor(at)
            | Drag::Aiming(at)
            | Drag::Selecting(at)
            | Drag::Carrying { grab: at, .. } => std::slice::from_mut(at),
        };
        points.iter_mut().for_each(|point| *point = point.shifted(shift));
        let moved = self.selection.map(|(low, high)| (low.shifted(shift), high.shifted(shift)));
        self.selection =
            moved.filter(|&(low, high)| board.index(low).and(board.index(high)).is_some());
    }

    pub fn end_drag(&mut self) {
        self.flush(0.0);
        self.drag = Drag::None;
    }

    fn draw(&mut self, command: Command, gesture: Gesture) {
        self.requests.push(Request::Edit(Edit::Command(command.mirrored(self.symmetry), gesture)));
    }

    fn stroke(&mut self, path: Vec<Point>, gesture: Gesture) {
        let (color, options) = (self.color, self.options);
        let shape = match self.tool {
            Tool::Toggle => {
                return self.requests.push(Request::Edit(Edit::Toggle(
                    path,
                    color,
                    self.symmetry,
                    gesture,
                )));
            }
            Tool::Eraser(diameter) => return self.draw(Command::Erase { path, diameter }, gesture),
            Tool::Brush => Shape::Brush(path, options.brush_diameter),
            Tool::Spray => Shape::Brush(path, options.spray_diameter)
                .scattered(options.spray_percent, self.seed),
            _ => Shape::Path(path),
        };
        self.draw(Command::Paint { shape, color }, gesture);
    }

    fn figure(&self, outline: Figure) -> Figure {
        if self.options.fills { outline.filled() } else { outline }
    }

    /// A shot from beside the board starts at its edge. The world plays on, because spores fly only then.
    fn shoot(&mut self, start: Point, end: Point, board: Size) {
        let from = board.nearest(start);
        let to = if end == start { from } else { end };
        let shot =
            Shot { from, to, color: self.color, count: self.options.spores, seed: self.seed };
        self.draw(Command::Shoot(shot), Gesture::Begins);
        self.requests.push(Request::Play(true));
    }

    pub fn press(&mut self, cell: Point) {
        let in_selection =
            |&(low, high): &Region| (low, high) == (low.corners(cell).0, high.corners(cell).1);
        self.seed = random_seed();
        match (self.tool.clone(), std::mem::take(&mut self.drag)) {
            (Tool::Bucket, _) => {
                self.draw(Command::Bucket { at: cell, color: self.color }, Gesture::Begins)
            }
            (Tool::Gun, _) => self.drag = Drag::Aiming(cell),
            (Tool::Brush | Tool::Spray | Tool::Pen | Tool::Toggle | Tool::Eraser(_), _) => {
                self.stroke(vec![cell], Gesture::Begins);
                self.drag = Drag::Stroke(vec![cell]);
            }
            (Tool::Figure(figure), Drag::Anchor(start)) => self.draw(
                Command::Paint {
                    shape: self.figure(figure).between(start, cell),
                    color: self.color,
                },
                Gesture::Begins,
            ),
            (Tool::Figure(_), _) => self.drag = Drag::Anchor(cell),
            (Tool::Select, _) => {
                self.selection = self.selection.filter(in_selection);
                self.requests
                    .extend(self.selection.map(|region| Request::Copy(region, CopyPurpose::Carry)));
                self.drag = if self.selection.is_some() {
                    Drag::Carrying { grab: cell, cells: None }
                } else {
                    Drag::Selecting(cell)
                };
            }
            (Tool::Paste(pattern), _) => self
                .draw(Command::Paste { at: pattern.corner_around(cell), pattern }, Gesture::Begins),
            (Tool::ZoomIn | Tool::ZoomOut | Tool::Pan, _) => {}
        }
    }

    /// The pointer has moved with its button down.
    pub fn drag_to(&mut self, cell: Point, board: Size) {
        match &mut self.drag {
            Drag::Stroke(path) if path.last() != Some(&cell) => path.push(cell),
            Drag::Selecting(start) if *start != cell || self.selection.is_some() => {
                let on_board = |cell| kept_on(board, vector(cell), IVec2::ONE).0;
                self.selection = Some(on_board(*start).corners(on_board(cell)));
            }
            _ => {}
        }
    }

    /// Sends the stroke so far, without the points that are within `tolerance` cells of the line
    /// between their neighbors. A fast mouse reports many that add nothing.
    pub fn flush(&mut self, tolerance: f64) {
        if let Drag::Stroke(path) = &mut self.drag
            && let [_, .., last] = path[..]
        {
            let path = simplified(&std::mem::replace(path, vec![last]), tolerance);
            self.stroke(path, Gesture::Continues);
        }
    }

    pub fn release(&mut self, cell: Point, board: Size) {
        self.drag_to(cell, board);
        match (&self.drag, self.selection) {
            (&Drag::Anchor(start), _) if start == cell => return,
            (Drag::Anchor(_), _) => self.press(cell),
            (&Drag::Aiming(start), _) => self.shoot(start, cell, board),
            (&Drag::Carrying { grab, .. }, Some(region)) => {
                let moved =
                    kept_on(board, vector(region.0) + vector(cell) - vector(grab), extent(region));
                if moved != region {
                    self.requests.push(Request::Edit(Edit::Move(region, Transform::None, moved.0)));
                    self.selection = Some(moved);
                }
            }
            _ => {}
        }
        self.end_drag();
    }

    pub fn carry(&mut self, pattern: Arc<Pattern>) {
        if let Drag::Carrying { cells, .. } = &mut self.drag {
            *cells = Some(pattern);
        }
    }

    pub fn can_transform(&self) -> bool {
        self.selection.is_some() || matches!(self.tool, Tool::Paste(_))
    }

    /// Turns what is being pasted, or else the selection about its center. Returns false, and does
    /// nothing, if the turned selection would not fit on the board.
    pub fn transform(&mut self, transform: Transform, board: Size) -> bool {
        if let Tool::Paste(pattern) = &mut self.tool {
            *pattern = transform.of(pattern).into();
        } else if let Some(region) = self.selection {
            let old = extent(region);
            let new =
                if transform == Transform::Clockwise { IVec2::new(old.y, old.x) } else { old };
            let turned = kept_on(board, vector(region.0) + old / 2 - new / 2, new);
            if extent(turned) != new {
                return false;
            }
            self.requests.push(Request::Edit(Edit::Move(region, transform, turned.0)));
            self.selection = Some(turned);
        }
        true
    }

    pub fn copy(&mut self, purpose: CopyPurpose) {
        self.requests.extend(self.selection.map(|region| Request::Copy(region, purpose)));
    }

    pub fn delete(&mut self) {
        if let Some((low, high)) = self.selection {
            let hole = Command::Paint { shape: Shape::Block(low, high), color: Color::Empty };
            self.requests.push(Request::Edit(Edit::Command(hole, Gesture::Begins)));
        }
    }

    /// Replaces the selected cells with a soup, as one edit.
    pub fn fill_selection(&mut self, soup: Soup) {
        self.delete();
        let Some((low, high)) = self.selection else { return };
        // With one seed a sparser scatter lies within a denser one, so each color covers a share of those before it.
        for step in 0..soup.colors {
            let percent =
                u32::from(soup.percent) * u32::from(soup.colors - step) / u32::from(soup.colors);
            let shape = Shape::Block(low, high).scattered(percent as u8, soup.seed);
            let paint = Command::Paint { shape, color: soup.first_color.after(step.into()) };
            self.requests.push(Request::Edit(Edit::Command(paint, Gesture::Continues)));
        }
    }

    /// Returns the overlay to draw with the pointer at this position on the board.
    pub fn overlay(&self, mut pointer: Option<DVec2>, board: Size) -> Overlay {
        let preview = match (&self.tool, &self.drag, self.selection) {
            (_, Drag::Carrying { grab, cells: Some(cells) }, Some(region)) => {
                let corner =
                    |place: DVec2| vector(region.0) + place.floor().as_ivec2() - vector(*grab);
                let landing = |place| vector(kept_on(board, corner(place), extent(region)).0);
                pointer =
                    pointer.map(|place| (landing(place) + extent(region) / 2).as_dvec2() + 0.5);
                Preview::Paste(cells.clone())
            }
            (_, _, Some((low, high))) => Preview::Selection(low, high),
            (&Tool::Figure(figure), &Drag::Anchor(start), _) => {
                Preview::Figure(self.figure(figure), start, self.color)
            }
            (_, &Drag::Aiming(start), _) => Preview::Aim(board.nearest(start), self.color),
            (Tool::Brush, ..) => Preview::Brush(self.color, self.options.brush_diameter),
            (Tool::Spray, ..) => Preview::Brush(self.color, self.options.spray_diameter),
            (Tool::Pen | Tool::Toggle | Tool::Figure(_) | Tool::Bucket | Tool::Gun, ..) => {
                Preview::Pen(self.color)
            }
            (&Tool::Eraser(diameter), drag, _) => {
                Preview::Eraser { diameter, erasing: matches!(drag, Drag::Stroke(_)) }
            }
            (Tool::Paste(pattern), ..) => Preview::Paste(pattern.clone()),
            _ => Preview::None,
        };
        let draws = !self.tool.only_points();
        Overlay { pointer, preview, symmetry: if draws { self.symmetry } else { Symmetry::None } }
    }
}

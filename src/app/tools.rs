//! The tools, as a state machine from pointer events in cells to requests.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::{
    compositor::{Figure, Overlay, Preview},
    controller::{CopyPurpose, Edit, Request, Transform},
    session::Gesture,
    world::{Color, Command, Pattern, Point, Region, Shape, Size, Symmetry},
};

const ERASER_DIAMETERS: [u8; 3] = [5, 25, 51];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Pen,
    Toggle,
    Eraser(u8),
    Figure(Figure),
    Select,
    Paste(Arc<Pattern>),
    ZoomIn,
    ZoomOut,
    Pan,
}

#[derive(Default)]
enum Drag {
    #[default]
    None,
    /// The last point that was sent, followed by those that have not been.
    Stroke(Vec<Point>),
    /// A figure's start, which stays after a click until the next one.
    Anchor(Point),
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
    tool: Tool,
    /// The tool to return to when the eraser, the zoom or a paste is turned off.
    previous_tool: Tool,
    drag: Drag,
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
            tool: Tool::Pen,
            previous_tool: Tool::Pen,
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
        self.selection = self
            .selection
            .filter(|_| matches!(tool, Tool::Select | Tool::ZoomIn | Tool::ZoomOut | Tool::Pan));
        if !matches!(tool, Tool::Eraser(_) | Tool::Paste(_) | Tool::ZoomIn | Tool::ZoomOut) {
            self.previous_tool = tool.clone();
        }
        self.tool = tool;
    }

    /// Also chooses the pen, if the present tool does not draw in a color.
    pub fn choose_color(&mut self, color: Color) {
        self.color = color;
        if !matches!(self.tool, Tool::Pen | Tool::Toggle | Tool::Figure(_)) {
            self.choose(Tool::Pen);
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
            Drag::Anchor(at) | Drag::Selecting(at) | Drag::Carrying { grab: at, .. } => {
                std::slice::from_mut(at)
            }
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
        let color = self.color;
        match self.tool {
            Tool::Toggle => {
                self.requests.push(Request::Edit(Edit::Toggle(path, color, self.symmetry, gesture)))
            }
            Tool::Eraser(diameter) => self.draw(Command::Erase { path, diameter }, gesture),
            _ => self.draw(Command::Paint { shape: Shape::Path(path), color }, gesture),
        }
    }

    pub fn press(&mut self, cell: Point) {
        let in_selection =
            |&(low, high): &Region| (low, high) == (low.corners(cell).0, high.corners(cell).1);
        match (self.tool.clone(), std::mem::take(&mut self.drag)) {
            (Tool::Pen | Tool::Toggle | Tool::Eraser(_), _) => {
                self.stroke(vec![cell], Gesture::Begins);
                self.drag = Drag::Stroke(vec![cell]);
            }
            (Tool::Figure(figure), Drag::Anchor(start)) => self.draw(
                Command::Paint { shape: figure.between(start, cell), color: self.color },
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
                Preview::Figure(figure, start, self.color)
            }
            (Tool::Pen | Tool::Toggle | Tool::Figure(_), ..) => Preview::Pen(self.color),
            (&Tool::Eraser(diameter), drag, _) => {
                Preview::Eraser { diameter, erasing: matches!(drag, Drag::Stroke(_)) }
            }
            (Tool::Paste(pattern), ..) => Preview::Paste(pattern.clone()),
            _ => Preview::None,
        };
        let draws = !matches!(self.tool, Tool::Select | Tool::ZoomIn | Tool::ZoomOut | Tool::Pan);
        Overlay { pointer, preview, symmetry: if draws { self.symmetry } else { Symmetry::None } }
    }
}

/// Simplifies a path with the Ramer-Douglas-Peucker algorithm.
fn simplified(path: &[Point], tolerance: f64) -> Vec<Point> {
    let [first, inner @ .., last] = path else { return path.into() };
    let (start, along) = (vector(*first).as_dvec2(), (vector(*last) - vector(*first)).as_dvec2());
    let distance = |&point: &Point| {
        let offset = vector(point).as_dvec2() - start;
        offset
            .distance(along * (offset.dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0))
    };
    match (1..).zip(inner.iter().map(distance)).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((i, furthest)) if furthest > tolerance => {
            [&simplified(&path[..=i], tolerance)[..], &simplified(&path[i..], tolerance)[1..]]
                .concat()
        }
        _ => vec![*first, *last],
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::testing::*;

    const BOARD: Size = Size::clamped(100, 70);

    fn with(tool: Tool) -> Tools {
        let mut tools = Tools::new();
        tools.choose(tool);
        tools
    }

    fn drag(tools: &mut Tools, from: Point, to: Point) -> Vec<Request> {
        tools.press(from);
        tools.release(to, BOARD);
        tools.take_requests()
    }

    fn painted(shape: Shape) -> Vec<Request> {
        vec![Request::Edit(Edit::Command(
            Command::Paint { shape, color: Color::White },
            Gesture::Begins,
        ))]
    }

    #[test]
    fn a_figure_takes_two_clicks_or_one_drag_and_escape_cancels_it() {
        let (mut tools, a, b) = (with(Tool::Figure(Figure::Oval)), at(1, 2), at(9, 7));
        assert_eq!(drag(&mut tools, a, a), []);
        assert_eq!(
            tools.overlay(None, BOARD).preview,
            Preview::Figure(Figure::Oval, a, Color::White)
        );
        assert_eq!(drag(&mut tools, b, b), painted(Shape::Oval(a, b)));
        assert_eq!(drag(&mut tools, b, a), painted(Shape::Oval(b, a)));
        tools.press(a);
        tools.cancel();
        tools.release(b, BOARD);
        assert_eq!(tools.take_requests(), []);
    }

    #[test]
    fn the_eraser_and_the_zoom_cycle_and_return_to_the_tool_before() {
        let mut tools = with(Tool::Toggle);
        for expected in [Tool::Eraser(5), Tool::Eraser(25), Tool::Eraser(51), Tool::Toggle] {
            tools.cycle_eraser();
            assert_eq!(tools.tool, expected);
        }
        for expected in [Tool::ZoomIn, Tool::ZoomOut, Tool::Toggle] {
            tools.cycle_zoom();
            assert_eq!(tools.tool, expected);
        }
    }

    #[test]
    fn a_selection_is_clipped_to_the_board_and_stays_on_it_when_moved() {
        let mut tools = with(Tool::Select);
        drag(&mut tools, at(4, 2), at(-5, -5));
        let moved = Request::Edit(Edit::Move((at(0, 0), at(4, 2)), Transform::None, at(95, 10)));
        assert_eq!(drag(&mut tools, at(1, 1), at(500, 11)).last(), Some(&moved));
        drag(&mut tools, at(3, 3), at(3, 3));
        assert_eq!(tools.selection, None);
    }

    #[test]
    fn four_quarter_turns_bring_a_selection_back() {
        let mut tools = with(Tool::Select);
        drag(&mut tools, at(20, 20), at(27, 22));
        assert!((0..4).all(|_| tools.transform(Transform::Clockwise, BOARD)));
        assert_eq!(tools.selection, Some((at(20, 20), at(27, 22))));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_stroke_is_one_unbroken_gesture_through_every_cell_that_was_reported(moves in vec((any_point(), any::<bool>()), 1..20)) {
            let mut tools = Tools::new();
            tools.press(moves[0].0);
            for &(cell, frame_ends) in &moves {
                tools.drag_to(cell, BOARD);
                if frame_ends {
                    tools.flush(0.0);
                }
            }
            tools.release(moves[moves.len() - 1].0, BOARD);

            let mut whole: Vec<Point> = Vec::new();
            for request in tools.take_requests() {
                let Request::Edit(Edit::Command(Command::Paint { shape: Shape::Path(path), .. }, gesture)) = request else { panic!() };
                prop_assert_eq!(gesture == Gesture::Begins, whole.is_empty());
                prop_assert!(whole.last().is_none_or(|&last| last == path[0]));
                whole.extend(path);
            }
            let mut world = soup("100x70", "B3/S23", 0, 1);
            world.write(Shape::Path(whole).spans(BOARD, Color::White));
            prop_assert!(moves.iter().filter_map(|&(cell, _)| world.cell(cell)).all(|cell| cell.color.is_alive()));
        }
    }
}

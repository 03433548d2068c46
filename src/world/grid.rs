//! The board's geometry: its size, its edges, and places on it.

use std::{fmt, str::FromStr};

use glam::IVec2;

use super::{Color, Heading, Rule, ValueError};
use crate::platform;

/// A board's width and height, each from [`Size::MIN_SIDE`] to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The shortest side of a board.
    pub const MIN_SIDE: u32 = 4;
    /// The longest side of a board.
    pub const MAX_SIDE: u32 = 16384;

    /// Checks both sides.
    pub fn new(width: u32, height: u32) -> Result<Self, ValueError> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Self { width, height }.check_host_limit()
        } else {
            Err(Self::range_error(format_args!("{width}x{height}")))
        }
    }

    /// Fails if the board is too large for this host. A browser tab has no room for the largest ones.
    pub(crate) fn check_host_limit(self) -> Result<Self, ValueError> {
        let side = platform::host_limits().largest_square;
        if self.cells() > (side as usize).pow(2) {
            let problem =
                format!("this browser has room for {side}x{side} cells, and not for {self}");
            return Err(ValueError(problem));
        }
        Ok(self)
    }

    /// Fails if the host has no memory now for such a board, with the copies that reading and saving it make.
    pub(crate) fn check_memory(self) -> Result<(), ValueError> {
        const BYTES_A_CELL: usize = 10;
        let bytes = self.check_host_limit()?.cells().saturating_mul(BYTES_A_CELL);
        platform::has_memory_for(bytes).then_some(()).ok_or_else(|| {
            let needed = bytes.div_ceil(1 << 20);
            ValueError(format!(
                "a {self} board needs {needed} MiB of memory, which is more than is free"
            ))
        })
    }

    /// The allowed size nearest to these sides.
    pub(crate) const fn clamped(width: u32, height: u32) -> Self {
        const fn clamp(side: u32) -> u32 {
            match side {
                ..Size::MIN_SIDE => Size::MIN_SIDE,
                Size::MAX_SIDE.. => Size::MAX_SIDE,
                _ => side,
            }
        }
        Self { width: clamp(width), height: clamp(height) }
    }

    fn range_error(given: impl fmt::Display) -> ValueError {
        let (min, max) = (Self::MIN_SIDE, Self::MAX_SIDE);
        ValueError(format!("a size is WIDTHxHEIGHT, each from {min} to {max}, not {given}"))
    }

    /// Cells in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Rows on the board.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Cells on the board.
    pub fn cells(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The most movers that a board of this size holds.
    pub fn mover_limit(self) -> usize {
        self.cells().clamp(1 << 16, 1 << 22)
    }

    /// The number of the cell at `point` (`y * width + x`), if it is on the board.
    pub fn index(self, point: Point) -> Option<usize> {
        let (x, y) = (point.x as u32, point.y as u32);
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }

    /// The place of the cell with this number.
    pub(crate) fn point(self, index: usize) -> Point {
        Point { x: (index as u32 % self.width) as i32, y: (index as u32 / self.width) as i32 }
    }

    /// The cell on the board that is nearest to `point`.
    pub(crate) fn nearest(self, point: Point) -> Point {
        let (right, bottom) = (self.width as i32 - 1, self.height as i32 - 1);
        Point { x: point.x.clamp(0, right), y: point.y.clamp(0, bottom) }
    }

    /// The cell one step from `from`, unless a wall is in the way.
    pub(crate) fn step(self, edges: Edges, from: Point, heading: Heading) -> Option<Point> {
        let (dx, dy) = heading.offset();
        let to = Point { x: from.x + dx, y: from.y + dy };
        match (self.index(to), edges) {
            (Some(_), _) => Some(to),
            (None, Edges::Wall | Edges::Grow) => None,
            (None, Edges::Wrap) => Some(Point {
                x: to.x.rem_euclid(self.width as i32),
                y: to.y.rem_euclid(self.height as i32),
            }),
        }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 500, height: 500 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (width, height) = text
            .split_once(['x', 'X', '×'])
            .and_then(|(w, h)| Some((w.trim().parse().ok()?, h.trim().parse().ok()?)))
            .ok_or_else(|| Self::range_error(format_args!("`{text}`")))?;
        Self::new(width, height)
    }
}

/// What lies beyond the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// There is nothing beyond the board, not even empty cells.
    #[default]
    Wall,
    /// The opposite side: the board is a torus.
    Wrap,
    /// A plane without end: the board is enlarged before any cell could feel a side. Under a rule with
    /// movers or with birth on 0, an engine makes these edges walls.
    Grow,
}

impl Edges {
    /// Fails if these edges cannot be chosen under this rule.
    pub(crate) fn check_for_rule(self, rule: Rule) -> Result<Self, ValueError> {
        let reason = match self {
            Self::Grow if rule.movers => "its spores would fly on for ever",
            Self::Grow if rule.flashes() => "its birth on 0 would fill the plane",
            _ => return Ok(self),
        };
        Err(ValueError(format!("the board cannot grow under {rule}, because {reason}")))
    }

    /// Returns what these edges become when the rule changes to this one.
    pub(crate) fn under(self, rule: Rule) -> Self {
        self.check_for_rule(rule).unwrap_or(Self::Wall)
    }

    /// Returns a message for the user, if changing to this rule changes the edges.
    pub(crate) fn change_message(self, rule: Rule) -> Option<String> {
        self.check_for_rule(rule).err().map(|why| format!("the edges are now walls: {why}"))
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wall => "wall",
            Self::Wrap => "wrap",
            Self::Grow => "grow",
        })
    }
}

impl FromStr for Edges {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        match text.to_ascii_lowercase().as_str() {
            "wall" => Ok(Self::Wall),
            "wrap" => Ok(Self::Wrap),
            "grow" => Ok(Self::Grow),
            _ => Err(ValueError(format!("edges are `wall`, `wrap` or `grow`, not `{text}`"))),
        }
    }
}

/// A cell's place, with y growing downward. It may lie off the board: edits are clipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Point {
    /// The furthest that a coordinate lies from 0, which bounds the work of any shape.
    pub const REACH: i32 = 32767;

    /// Coordinates beyond [`Point::REACH`] are clamped to it.
    pub fn new(x: i32, y: i32) -> Self {
        Self { x: x.clamp(-Self::REACH, Self::REACH), y: y.clamp(-Self::REACH, Self::REACH) }
    }

    /// The column.
    pub fn x(self) -> i32 {
        self.x
    }

    /// The row.
    pub fn y(self) -> i32 {
        self.y
    }

    pub(crate) fn shifted(self, by: IVec2) -> Self {
        Self::new(self.x.saturating_add(by.x), self.y.saturating_add(by.y))
    }

    /// The top-left and bottom-right cells of the rectangle with these two opposite corners.
    pub(crate) fn corners(self, other: Self) -> (Self, Self) {
        let low = Self { x: self.x.min(other.x), y: self.y.min(other.y) };
        (low, Self { x: self.x.max(other.x), y: self.y.max(other.y) })
    }
}

/// A rectangle of cells, by its top-left and bottom-right corners.
pub(crate) type Region = (Point, Point);

/// The smallest rectangle around some others, unless there are none.
pub(crate) fn bounds_of(regions: impl IntoIterator<Item = Region>) -> Option<Region> {
    regions.into_iter().reduce(|a, b| (a.0.corners(b.0).0, a.1.corners(b.1).1))
}

/// Cells `start..end` of row `y`, all on the board, and the color that an edit gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub y: u32,
    pub start: u32,
    pub end: u32,
    pub color: Color,
}

impl Span {
    /// What lies on the board of columns `first..=last` of row `y`.
    pub fn clipped(size: Size, y: i32, first: i32, last: i32, color: Color) -> Option<Self> {
        let (start, end) = (first.max(0), (last + 1).min(size.width as i32));
        let visible = (0..size.height as i32).contains(&y) && start < end;
        visible.then_some(Self { y: y as u32, start: start as u32, end: end as u32, color })
    }

    pub fn region(self) -> Region {
        let y = self.y as i32;
        (Point::new(self.start as i32, y), Point::new(self.end as i32 - 1, y))
    }

    /// Yields the column of each word of up to 64 cells that the span touches, with a mask of its cells there.
    pub fn words(self, word_cells: u32) -> impl Iterator<Item = (u32, u64)> {
        (self.start / word_cells..self.end.div_ceil(word_cells)).map(move |x| {
            let bits_below =
                |column: u32| (1u128 << column.saturating_sub(x * word_cells).min(word_cells)) - 1;
            (x, (bits_below(self.end) & !bits_below(self.start)) as u64)
        })
    }

    /// Whether a cell is in one of some sorted spans that do not overlap.
    pub fn any_covers(spans: &[Self], cell: Point) -> bool {
        let (x, y) = (cell.x as u32, cell.y as u32);
        let next = spans.get(spans.partition_point(|span| (span.y, span.end) <= (y, x)));
        next.is_some_and(|span| span.y == y && span.start <= x)
    }
}

//! Lines, rectangles, ovals and discs, in integers so that they are the same on every machine.
//! Only what can reach the board is computed.

use super::{
    Color, Point, Size, Span,
    random::{Rng, Stream},
    segment::Segment,
};

/// Cells to paint. Two points are opposite corners, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Points joined by lines; one point is one cell.
    Path(Vec<Point>),
    /// A rectangle's outline.
    Rectangle(Point, Point),
    /// The outline of the oval that touches a rectangle's four sides.
    Oval(Point, Point),
    /// A filled rectangle.
    Block(Point, Point),
    /// A filled oval.
    Disc(Point, Point),
    /// The cells under a disc of this diameter that is dragged along a path.
    Brush(Vec<Point>, u8),
    /// Some of another shape's cells, chosen at random.
    Scatter {
        /// The cells to choose from.
        within: Box<Shape>,
        /// Each cell's chance, from 0 to 100.
        percent: u8,
        /// With one seed, a cell is always chosen or never, whichever shape covers it.
        seed: u32,
    },
}

impl Shape {
    pub(crate) fn scattered(self, percent: u8, seed: u32) -> Self {
        Self::Scatter { within: self.into(), percent, seed }
    }

    /// The points of a stroke, if the shape is one.
    pub(crate) fn path_mut(&mut self) -> Option<&mut Vec<Point>> {
        match self {
            Self::Path(path) | Self::Brush(path, _) => Some(path),
            Self::Scatter { within, .. } => within.path_mut(),
            _ => None,
        }
    }

    pub(super) fn for_each_point(&mut self, change: impl FnMut(&mut Point)) {
        match self {
            Self::Path(path) | Self::Brush(path, _) => path.iter_mut().for_each(change),
            Self::Rectangle(a, b) | Self::Oval(a, b) | Self::Block(a, b) | Self::Disc(a, b) => {
                [a, b].into_iter().for_each(change)
            }
            Self::Scatter { within, .. } => within.for_each_point(change),
        }
    }

    /// The memory that it takes beside its own size.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Path(path) | Self::Brush(path, _) => size_of_val(&path[..]),
            Self::Scatter { within, .. } => size_of::<Self>() + within.bytes(),
            _ => 0,
        }
    }

    /// The shape's cells on a board of `size`, as sorted spans that do not overlap.
    pub(crate) fn spans(&self, size: Size, color: Color) -> Vec<Span> {
        let mut cover = Cover::new(size, color);
        match *self {
            Self::Path(ref path) => Segment::along(path)
                .into_iter()
                .flat_map(|line| line.rows_near(size, 0))
                .for_each(|(y, first, last)| cover.add(y, first, last)),
            Self::Rectangle(a, b) => outline(a, b, |_| 0, &mut cover),
            Self::Oval(a, b) => {
                let (width, height) = (a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1);
                outline(a, b, |row| oval_inset(width, height, row), &mut cover);
            }
            Self::Block(a, b) => {
                let (low, high) = a.corners(b);
                cover.rows(low, high).for_each(|y| cover.add(y, low.x, high.x));
            }
            Self::Disc(a, b) => {
                let (low, high) = a.corners(b);
                let (width, height) = (a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1);
                for y in cover.rows(low, high) {
                    let inset = oval_inset(width, height, y.abs_diff(low.y));
                    cover.add(y, low.x + inset, high.x - inset);
                }
            }
            Self::Brush(ref path, diameter) => return brush_spans(path, diameter, size, color),
            Self::Scatter { ref within, percent, seed } => {
                return scatter(&within.spans(size, color), percent, seed);
            }
        }
        cover.into_spans()
    }
}

/// Returns the runs of the spans' cells that the seed chooses.
fn scatter(spans: &[Span], percent: u8, seed: u32) -> Vec<Span> {
    let (rng, mut chosen) = (Rng { seed, generation: 0 }, Vec::<Span>::new());
    for &Span { y, start, end, color } in spans {
        let is_chosen = |x: &u32| rng.draw(Stream::Scatter, y << 16 | x) % 100 < percent.into();
        for x in (start..end).filter(is_chosen) {
            match chosen.last_mut().filter(|last| (last.y, last.end) == (y, x)) {
                Some(last) => last.end += 1,
                None => chosen.push(Span { y, start: x, end: x + 1, color }),
            }
        }
    }
    chosen
}

/// The cells within `diameter / 2` of any cell on `path`, as sorted spans that do not overlap.
pub(super) fn brush_spans(path: &[Point], diameter: u8, size: Size, color: Color) -> Vec<Span> {
    let (diameter, radius) = (i32::from(diameter), i32::from(diameter / 2));
    let half_widths: Vec<i32> =
        (-radius..=radius).map(|dy| (diameter * diameter - 4 * dy * dy).isqrt() / 2).collect();
    let mut cover = Cover::new(size, color);
    for line in Segment::along(path) {
        let centers = line.rows_near(size, radius);
        let Some(&(top, ..)) = centers.first() else { continue };
        // A disc swept along a line covers one stretch of each row.
        let mut rows = vec![(i32::MAX, i32::MIN); centers.len() + half_widths.len() - 1];
        for (i, &(_, first, last)) in centers.iter().enumerate() {
            for (row, half) in rows[i..].iter_mut().zip(&half_widths) {
                *row = (row.0.min(first - half), row.1.max(last + half));
            }
        }
        (top - radius..).zip(rows).for_each(|(y, (first, last))| cover.add(y, first, last));
    }
    cover.into_spans()
}

/// A set of cells of one color. Spans are merged as they are added, so covering a cell twice takes no more
/// memory.
struct Cover {
    size: Size,
    color: Color,
    spans: Vec<Span>,
    merged: usize,
}

impl Cover {
    fn new(size: Size, color: Color) -> Self {
        Self { size, color, spans: Vec::new(), merged: 0 }
    }

    /// The rows from one cell down to another that are on the board.
    fn rows(&self, low: Point, high: Point) -> std::ops::Range<i32> {
        low.y.max(0)..(high.y + 1).min(self.size.height() as i32)
    }

    fn add(&mut self, y: i32, first: i32, last: i32) {
        self.spans.extend(Span::clipped(self.size, y, first, last, self.color));
        if self.spans.len() > 2 * self.merged + self.size.height() as usize {
            self.merge();
        }
    }

    fn merge(&mut self) {
        self.spans.sort();
        self.spans.dedup_by(|next, kept| {
            let joins = next.y == kept.y && next.start <= kept.end;
            kept.end = if joins { kept.end.max(next.end) } else { kept.end };
            joins
        });
        self.merged = self.spans.len();
    }

    fn into_spans(mut self) -> Vec<Span> {
        self.merge();
        self.spans
    }
}

/// The rim of a figure that fills the box from `a` to `b` but for `inset(row)` cells at each end of
/// a row. The rim is its cells with a side open to the outside.
fn outline(a: Point, b: Point, inset: impl Fn(u32) -> i32, cover: &mut Cover) {
    let (low, high) = a.corners(b);
    for y in cover.rows(low, high) {
        let row = y.abs_diff(low.y);
        let outer = inset(row);
        if y == low.y || y == high.y {
            cover.add(y, low.x + outer, high.x - outer);
        } else {
            let inner = (inset(row - 1).max(inset(row + 1)) - 1).max(outer);
            cover.add(y, low.x + outer, low.x + inner);
            cover.add(y, high.x - inner, high.x - outer);
        }
    }
}

/// How many cells at each end of `row` have their center outside the ellipse in a box of this size.
/// The middle rows and columns always belong to it, so that a thin oval still reaches its box.
fn oval_inset(width: u32, height: u32, row: u32) -> i32 {
    // Distances from the center are doubled, which makes them whole.
    let dy = u128::from((2 * row + 1).abs_diff(height));
    if dy <= 1 {
        return 0;
    }
    let (w, h) = (u128::from(width), u128::from(height));
    let reach = (w * w * (h * h - dy * dy) / (h * h)).isqrt() as u32;
    ((width - reach) / 2).min((width - 1) / 2) as i32
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const BOARD: Size = Size::clamped(64, 64);

    fn cells(spans: Vec<Span>) -> BTreeSet<(i32, i32)> {
        let cells = |span: Span| (span.start..span.end).map(move |x| (x as i32, span.y as i32));
        spans.into_iter().flat_map(cells).collect()
    }

    fn painted(shape: Shape) -> BTreeSet<(i32, i32)> {
        cells(shape.spans(BOARD, Color::Red))
    }

    fn picture(cells: &BTreeSet<(i32, i32)>, width: i32, height: i32) -> Vec<String> {
        let row = |y| (0..width).map(|x| if cells.contains(&(x, y)) { '#' } else { '.' }).collect();
        (0..height).map(row).collect()
    }

    fn is_connected(cells: &BTreeSet<(i32, i32)>) -> bool {
        let mut left = cells.clone();
        let mut open: Vec<_> = left.pop_first().into_iter().collect();
        while let Some((x, y)) = open.pop() {
            open.extend((0..9).filter_map(|i| left.take(&(x + i % 3 - 1, y + i / 3 - 1))));
        }
        left.is_empty()
    }

    fn point() -> impl Strategy<Value = Point> {
        (0..64, 0..64).prop_map(|(x, y)| Point::new(x, y))
    }

    #[test]
    fn shapes_keep_their_exact_cells() {
        let (a, b) = (Point::new(0, 0), Point::new(6, 4));
        let draw = |shape| picture(&painted(shape), 7, 5);
        assert_eq!(
            draw(Shape::Oval(a, b)),
            [".#####.", "#.....#", "#.....#", "#.....#", ".#####."]
        );
        assert_eq!(
            draw(Shape::Rectangle(b, a)),
            ["#######", "#.....#", "#.....#", "#.....#", "#######"]
        );
        assert_eq!(
            draw(Shape::Path(vec![a, b])),
            ["#......", ".##....", "...#...", "....##.", "......#"]
        );
        let disc = painted(Shape::Brush(vec![Point::new(2, 2)], 5));
        assert_eq!(picture(&disc, 6, 5), [".###..", "#####.", "#####.", "#####.", ".###.."]);
    }

    #[test]
    fn the_largest_shapes_are_clipped() {
        let (a, b) = (Point::new(i32::MIN, i32::MIN), Point::new(i32::MAX, i32::MAX));
        assert_eq!(painted(Shape::Path(vec![a, b])).len(), 64);
        assert_eq!(painted(Shape::Block(a, b)).len(), 64 * 64);
        assert!(painted(Shape::Oval(a, b)).is_empty());
    }

    /// Computes every cell of a line, on the board or not. Stored recordings depend on exactly these cells.
    fn whole_line(from: Point, to: Point) -> impl Iterator<Item = (i32, i32)> {
        let (dx, dy) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
        let steps = dx.abs().max(dy.abs());
        let along = move |step: i64, delta: i64| {
            (2 * step * delta + steps).div_euclid(2 * steps.max(1)) as i32
        };
        (0..=steps).map(move |step| (from.x + along(step, dx), from.y + along(step, dy)))
    }

    /// Two ends, near or very far, of a line that passes near the board.
    fn crossing() -> impl Strategy<Value = (Point, Point)> {
        let reach = || prop_oneof![-3..3, -90..90, -32_000..32_000];
        (-30..90, -30..90, reach(), reach(), -9..9).prop_map(|(x, y, dx, dy, skew)| {
            (Point::new(x - dx, y - dy), Point::new(x + dx + skew, y + dy))
        })
    }

    #[test]
    fn a_long_scribble_costs_what_it_covers() {
        let far = |i: i32| Point::new(i % 2 * 65_534 - 32_767, i % 2 * (65_534 - i) - 32_767);
        let path: Vec<_> = (0..2000).map(far).collect();
        let near = Segment::along(&path).into_iter().map(|line| line.rows_near(BOARD, 127).len());
        assert!(near.max() <= Some(64 + 2 * 127));
        assert_eq!(brush_spans(&path, 255, BOARD, Color::Red).len(), 64);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn clipping_changes_no_cell((a, b) in crossing(), diameter in prop_oneof![0..60u8, Just(255)]) {
            let line: Vec<_> = whole_line(a, b).filter(|&(x, y)| x.abs().max(y.abs()) < 200).collect();
            let within = |diameter: u8| -> BTreeSet<_> {
                let near = |&(x, y): &(i32, i32)| {
                    line.iter().any(|(cx, cy)| 4 * ((x - cx).pow(2) + (y - cy).pow(2)) <= i32::from(diameter).pow(2))
                };
                (0..64 * 64).map(|i| (i % 64, i / 64)).filter(near).collect()
            };
            prop_assert_eq!(painted(Shape::Path(vec![a, b])), within(0));
            prop_assert_eq!(painted(Shape::Brush(vec![a, b], diameter)), within(diameter));
        }

        #[test]
        fn a_line_has_no_gaps_and_no_direction(a in point(), b in point()) {
            let line = painted(Shape::Path(vec![a, b]));
            prop_assert!(line.contains(&(a.x, a.y)) && line.contains(&(b.x, b.y)) && is_connected(&line));
            prop_assert_eq!(line.len() as u32, a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) + 1);
            prop_assert_eq!(line, painted(Shape::Path(vec![b, a])));
        }

        #[test]
        fn an_oval_is_connected_symmetric_and_touches_its_box(a in point(), b in point()) {
            let oval = painted(Shape::Oval(a, b));
            let (low, high) = a.corners(b);
            prop_assert!(is_connected(&oval));
            prop_assert_eq!(oval.iter().map(|cell| cell.0).min(), Some(low.x));
            prop_assert_eq!(oval.iter().map(|cell| cell.1).min(), Some(low.y));
            for &(x, y) in &oval {
                prop_assert!(oval.contains(&(low.x + high.x - x, y)) && oval.contains(&(x, low.y + high.y - y)));
            }
        }

        #[test]
        fn a_disc_is_an_oval_with_its_rows_filled(a in point(), b in point()) {
            let oval = painted(Shape::Oval(a, b));
            let row = |y| oval.iter().filter(move |cell| cell.1 == y).map(|cell| cell.0);
            let filled = |y| (row(y).min().unwrap_or(1)..=row(y).max().unwrap_or(0)).map(move |x| (x, y));
            prop_assert_eq!(painted(Shape::Disc(a, b)), (0..64).flat_map(filled).collect::<BTreeSet<_>>());
        }

        #[test]
        fn a_scatter_has_its_density_however_a_stroke_is_cut_up(a in point(), b in point(), percent in 0..=100u8, seed: u32) {
            let all = painted(Shape::Block(Point::new(0, 0), Point::new(63, 63)).scattered(percent, seed));
            prop_assert!((all.len() as f64 / 40.96 - f64::from(percent)).abs() < 4.0);
            let stroke = Shape::Brush(vec![a, b], 9);
            prop_assert_eq!(painted(stroke.clone().scattered(percent, seed)), &all & &painted(stroke));
        }

        #[test]
        fn the_brush_covers_a_disc_around_every_cell_of_its_path(a in point(), b in point(), diameter in 1..=51u8) {
            let line = painted(Shape::Path(vec![a, b]));
            let near = |&(x, y): &(i32, i32)| {
                line.iter().any(|(cx, cy)| 4 * ((x - cx).pow(2) + (y - cy).pow(2)) <= i32::from(diameter).pow(2))
            };
            let expected: BTreeSet<_> = (0..64 * 64).map(|i| (i % 64, i / 64)).filter(near).collect();
            prop_assert_eq!(painted(Shape::Brush(vec![a, b], diameter)), expected);
        }
    }
}

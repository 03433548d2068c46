//! Lines, rectangles, ovals and discs, in integers so that they are the same on every machine.

use super::{Color, Point, Size, Span};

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
}

impl Shape {
    /// The shape's cells on a board of `size`. Spans may overlap.
    pub(crate) fn spans(&self, size: Size, color: Color) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut add = |y, first, last| spans.extend(Span::clipped(size, y, first, last, color));
        match *self {
            Self::Path(ref path) => segments(path).flat_map(line).for_each(|p| add(p.y, p.x, p.x)),
            Self::Rectangle(a, b) => outline(a, b, |_| 0, add),
            Self::Oval(a, b) => {
                let (width, height) = (a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1);
                outline(a, b, |row| oval_inset(width, height, row), add);
            }
            Self::Block(a, b) => {
                let (low, high) = a.corners(b);
                (low.y..=high.y).for_each(|y| add(y, low.x, high.x));
            }
        }
        spans
    }
}

/// The cells within `diameter / 2` of any cell on `path`. Spans may overlap.
pub(crate) fn eraser_spans(path: &[Point], diameter: u8, size: Size) -> Vec<Span> {
    let (diameter, radius) = (i32::from(diameter), i32::from(diameter / 2));
    let half_widths: Vec<i32> =
        (-radius..=radius).map(|dy| (diameter * diameter - 4 * dy * dy).isqrt() / 2).collect();
    let mut spans = Vec::new();
    for (from, to) in segments(path) {
        // A disc swept along a line covers one stretch of each row.
        let mut rows =
            vec![(i32::MAX, i32::MIN); (from.y.abs_diff(to.y) as usize) + half_widths.len()];
        let top = from.y.min(to.y);
        for center in line((from, to)) {
            for (row, half) in rows[(center.y - top) as usize..].iter_mut().zip(&half_widths) {
                *row = (row.0.min(center.x - half), row.1.max(center.x + half));
            }
        }
        let clip = |(y, (first, last))| Span::clipped(size, y, first, last, Color::Empty);
        spans.extend((top - radius..).zip(rows).filter_map(clip));
    }
    spans
}

fn segments(path: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let dot = if let [only] = *path { Some((only, only)) } else { None };
    path.windows(2).map(|pair| (pair[0], pair[1])).chain(dot)
}

/// One cell for each step along the longer axis: the nearest to the true line, with halves rounded
/// up, so that the direction of drawing makes no difference.
fn line((from, to): (Point, Point)) -> impl Iterator<Item = Point> {
    let (dx, dy) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
    let steps = dx.abs().max(dy.abs());
    let along =
        move |step: i64, delta: i64| (2 * step * delta + steps).div_euclid(2 * steps.max(1)) as i32;
    (0..=steps).map(move |step| Point::new(from.x + along(step, dx), from.y + along(step, dy)))
}

/// Calls `add(y, first, last)` for the rim of a figure that fills the box from `a` to `b` but for
/// `inset(row)` cells at each end of a row. The rim is its cells with a side open to the outside.
fn outline(a: Point, b: Point, inset: impl Fn(u32) -> i32, mut add: impl FnMut(i32, i32, i32)) {
    let (low, high) = a.corners(b);
    for (row, y) in (0..).zip(low.y..=high.y) {
        let outer = inset(row);
        if y == low.y || y == high.y {
            add(y, low.x + outer, high.x - outer);
        } else {
            let inner = (inset(row - 1).max(inset(row + 1)) - 1).max(outer);
            add(y, low.x + outer, low.x + inner);
            add(y, high.x - inner, high.x - outer);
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
        let disc = cells(eraser_spans(&[Point::new(2, 2)], 5, BOARD));
        assert_eq!(picture(&disc, 6, 5), [".###..", "#####.", "#####.", "#####.", ".###.."]);
    }

    #[test]
    fn the_largest_shapes_are_clipped() {
        let (a, b) = (Point::new(i32::MIN, i32::MIN), Point::new(i32::MAX, i32::MAX));
        assert_eq!(painted(Shape::Path(vec![a, b])).len(), 64);
        assert_eq!(painted(Shape::Block(a, b)).len(), 64 * 64);
        assert!(painted(Shape::Oval(a, b)).is_empty());
    }

    proptest! {
        #![proptest_config(seeded(256))]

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
        fn the_eraser_covers_a_disc_around_every_cell_of_its_path(a in point(), b in point(), diameter in 1..=51u8) {
            let line = painted(Shape::Path(vec![a, b]));
            let near = |&(x, y): &(i32, i32)| {
                line.iter().any(|(cx, cy)| 4 * ((x - cx).pow(2) + (y - cy).pow(2)) <= i32::from(diameter).pow(2))
            };
            let expected: BTreeSet<_> = (0..64 * 64).map(|i| (i % 64, i / 64)).filter(near).collect();
            prop_assert_eq!(cells(eraser_spans(&[a, b], diameter, BOARD)), expected);
        }
    }
}

//! Straight lines of cells, visited only where they come near a board.

use std::ops::{Range, RangeInclusive};

use super::{Point, Size};

/// One cell for each step along the longer axis: the nearest to the true line, with halves rounded
/// up, so that the direction of drawing makes no difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment {
    /// Row and column of the upper end, then of the lower.
    top: (i32, i32),
    bottom: (i32, i32),
}

impl Segment {
    /// The different lines between a path's points. One point is a line of one cell.
    pub fn along(path: &[Point]) -> Vec<Self> {
        let between = |a: Point, b: Point| {
            let (a, b) = ((a.y, a.x), (b.y, b.x));
            Self { top: a.min(b), bottom: a.max(b) }
        };
        let mut lines: Vec<_> = match *path {
            [only] => vec![between(only, only)],
            _ => path.windows(2).map(|pair| between(pair[0], pair[1])).collect(),
        };
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn steps(self) -> i32 {
        (self.bottom.0 - self.top.0).max((self.bottom.1 - self.top.1).abs())
    }

    fn cell(self, step: i32) -> Point {
        let steps = i64::from(self.steps());
        let along = |from: i32, to: i32| {
            let twice = 2 * i64::from(step) * i64::from(to - from);
            from + (twice + steps).div_euclid(2 * steps.max(1)) as i32
        };
        Point { x: along(self.top.1, self.bottom.1), y: along(self.top.0, self.bottom.0) }
    }

    /// The steps at which a coordinate that never falls lies within `bounds`.
    fn steps_within(self, bounds: RangeInclusive<i32>, of: impl Fn(Point) -> i32) -> Range<i32> {
        let first_at_least = |bound| {
            let (mut low, mut high) = (0, self.steps() + 1);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) =
                    if of(self.cell(middle)) < bound { (middle + 1, high) } else { (low, middle) };
            }
            low
        };
        first_at_least(*bounds.start())..first_at_least(bounds.end() + 1)
    }

    /// From the top down, each row's first and last cell within `margin` of a board.
    pub fn rows_near(self, size: Size, margin: i32) -> Vec<(i32, i32, i32)> {
        let (right, bottom) = (size.width() as i32 - 1 + margin, size.height() as i32 - 1 + margin);
        let down = self.steps_within(-margin..=bottom, |cell| cell.y);
        let across = match self.top.1 <= self.bottom.1 {
            true => self.steps_within(-margin..=right, |cell| cell.x),
            false => self.steps_within(-right..=margin, |cell| -cell.x),
        };
        let mut rows: Vec<(i32, i32, i32)> = Vec::new();
        for step in down.start.max(across.start)..down.end.min(across.end) {
            let Point { x, y } = self.cell(step);
            match rows.last_mut().filter(|row| row.0 == y) {
                Some((_, first, last)) => (*first, *last) = (x.min(*first), x.max(*last)),
                None => rows.push((y, x, x)),
            }
        }
        rows
    }
}

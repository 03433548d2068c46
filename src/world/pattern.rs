use super::{Color, Point, Size, Span};

/// A rectangle of colors without timers or movers: what is copied, pasted and kept in the library.
/// It takes memory by its living cells, and not by its area.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    width: u32,
    height: u32,
    /// The runs are sorted, and each is as long as it can be.
    runs: Vec<Run>,
}

/// A [`Span`] of living cells, in half the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Run {
    y: u16,
    start: u16,
    end: u16,
    color: Color,
}

impl Pattern {
    /// A pattern whose cell (x, y) is `color(x, y)`. Sides are cut to [`Size::MAX_SIDE`].
    pub fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Self {
        let (width, height) = (width.min(Size::MAX_SIDE), height.min(Size::MAX_SIDE));
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let span = |(x, y)| Span { y, start: x, end: x + 1, color: color(x, y) };
        Self::from_spans(width, height, cells.map(span))
    }

    /// Makes a pattern from sorted spans within its sides. Spans that overlap must have the same color.
    pub(crate) fn from_spans(
        width: u32,
        height: u32,
        spans: impl IntoIterator<Item = Span>,
    ) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        spans.into_iter().filter(|span| span.color.is_alive()).for_each(|span| {
            let (y, start, end, color) =
                (span.y as u16, span.start as u16, span.end as u16, span.color);
            match runs.last_mut() {
                Some(last) if (last.y, last.color) == (y, color) && start <= last.end => {
                    last.end = last.end.max(end)
                }
                _ => runs.push(Run { y, start, end, color }),
            }
        });
        runs.shrink_to_fit();
        Self { width, height, runs }
    }

    /// Cells in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows in the pattern.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every cell's color, row by row.
    pub fn colors(&self) -> Vec<Color> {
        let mut colors = vec![Color::Empty; self.area()];
        for Span { y, start, end, color } in self.own_spans() {
            colors[(y * self.width) as usize..][start as usize..end as usize].fill(color);
        }
        colors
    }

    pub(crate) fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Returns the number of cells of each living color.
    pub(crate) fn population(&self) -> [u64; 9] {
        let mut population = [0; 9];
        self.runs
            .iter()
            .for_each(|run| population[run.color as usize - 1] += u64::from(run.end - run.start));
        population
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.runs[..])
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.runs.is_empty()
    }

    /// Returns the pattern turned a quarter clockwise.
    pub(crate) fn rotated(&self) -> Self {
        // Columns become rows. Going up from the last row fills each from its left.
        let mut rows: Vec<Vec<Span>> = vec![Vec::new(); self.width as usize];
        for Span { y, start, end, color } in self.own_spans().rev() {
            let x = self.height - 1 - y;
            for (y, row) in (start..).zip(&mut rows[start as usize..end as usize]) {
                match row.last_mut().filter(|last| (last.end, last.color) == (x, color)) {
                    Some(last) => last.end += 1,
                    None => row.push(Span { y, start: x, end: x + 1, color }),
                }
            }
        }
        Self::from_spans(self.height, self.width, rows.into_iter().flatten())
    }

    /// Returns the pattern with left and right swapped.
    pub(crate) fn mirrored(&self) -> Self {
        let spans = self.rows().flat_map(|row| row.iter().rev()).map(Run::span);
        let mirror = |span: Span| Span {
            start: self.width - span.end,
            end: self.width - span.start,
            ..span
        };
        Self::from_spans(self.width, self.height, spans.map(mirror))
    }

    /// Returns the pattern with top and bottom swapped.
    pub(crate) fn flipped(&self) -> Self {
        let spans = self.rows().rev().flatten().map(Run::span);
        let flip = |span: Span| Span { y: self.height - 1 - span.y, ..span };
        Self::from_spans(self.width, self.height, spans.map(flip))
    }

    fn rows(&self) -> impl DoubleEndedIterator<Item = &[Run]> {
        self.runs.chunk_by(|a, b| a.y == b.y)
    }

    /// The top-left corner that centers the pattern on `center`.
    pub(crate) fn corner_around(&self, center: Point) -> Point {
        Point::new(center.x - self.width as i32 / 2, center.y - self.height as i32 / 2)
    }

    /// The living cells, counted from the pattern's own corner.
    pub(crate) fn own_spans(&self) -> impl DoubleEndedIterator<Item = Span> + Clone {
        self.runs.iter().map(Run::span)
    }

    /// The living cells that land on a board of `size` with the top-left corner `at`.
    pub(crate) fn spans(&self, at: Point, size: Size) -> impl Iterator<Item = Span> {
        self.own_spans().filter_map(move |Span { y, start, end, color }| {
            Span::clipped(size, at.y + y as i32, at.x + start as i32, at.x + end as i32 - 1, color)
        })
    }
}

impl Run {
    fn span(&self) -> Span {
        Span { y: self.y.into(), start: self.start.into(), end: self.end.into(), color: self.color }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_pattern, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn turning_the_runs_equals_turning_each_cell(pattern in any_pattern()) {
            let (width, height) = (pattern.width, pattern.height);
            let color = |x, y| pattern.colors()[(y * width + x) as usize];
            prop_assert_eq!(&Pattern::from_fn(width, height, color), &pattern);
            prop_assert_eq!(pattern.rotated(), Pattern::from_fn(height, width, |x, y| color(y, height - 1 - x)));
            prop_assert_eq!(pattern.mirrored(), Pattern::from_fn(width, height, |x, y| color(width - 1 - x, y)));
            prop_assert_eq!(pattern.flipped(), Pattern::from_fn(width, height, |x, y| color(x, height - 1 - y)));
        }
    }
}

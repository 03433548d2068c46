//! Mirrors through the middle of the board, for drawings and soups.

use std::{fmt, str::FromStr};

use super::{Color, Point, Size, Span, ValueError};

/// How many images of itself a drawing or a soup has, about the middle of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// No mirror.
    #[default]
    None = 1,
    /// Left and right mirror each other.
    Twofold = 2,
    /// Left and right mirror each other, and so do top and bottom.
    Fourfold = 4,
    /// Those two mirrors, and both diagonals.
    Eightfold = 8,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 4] = [Self::None, Self::Twofold, Self::Fourfold, Self::Eightfold];

    /// A column and its mirror image add up to the first, and a row and its image to the second.
    /// Diagonals only take cells to cells if both sums are even or both odd, so for them the vertical
    /// axis may be half a cell left of the middle.
    pub(crate) fn sums(self, size: Size) -> (i32, i32) {
        let (across, down) = (size.width() as i32 - 1, size.height() as i32 - 1);
        (across - i32::from(self == Self::Eightfold && (across + down) % 2 == 1), down)
    }

    /// Returns the one of a cell's mirror images that represents them all. It is on the board.
    pub(crate) fn original(self, size: Size, Point { x, y }: Point) -> Point {
        let ((across, down), is_wide) = (self.sums(size), size.width() > size.height());
        // These are the distances from the middle, doubled so that they are whole.
        let (dx, dy) = (2 * x - across, 2 * y - down);
        let (dx, dy) = match self {
            Self::None => (dx, dy),
            Self::Twofold => (dx.abs(), dy),
            Self::Fourfold => (dx.abs(), dy.abs()),
            Self::Eightfold if (dx.abs() > dy.abs()) == is_wide => (dx.abs(), dy.abs()),
            Self::Eightfold => (dy.abs(), dx.abs()),
        };
        Point { x: (across + dx) / 2, y: (down + dy) / 2 }
    }

    /// Yields a point and its images, which may be off the board. Their order is the same for every point.
    pub(crate) fn points(self, size: Size, Point { x, y }: Point) -> impl Iterator<Item = Point> {
        let (across, down) = self.sums(size);
        let shift = (across - down) / 2;
        (0..self as u8).map(move |image| {
            let (x, y) = if image & 4 == 0 { (x, y) } else { (y + shift, x - shift) };
            let x = if image & 1 == 0 { x } else { across - x };
            Point::new(x, if image & 2 == 0 { y } else { down - y })
        })
    }

    /// Sorted spans that do not overlap, with their images. Where two meet, the higher color wins.
    pub(crate) fn images(self, size: Size, mut spans: Vec<Span>) -> Vec<Span> {
        if self == Self::None {
            return spans;
        }
        let (across, down) = self.sums(size);
        // The runs are not clipped yet, because an image that is off the board can have one that is on it.
        let mut runs: Vec<Run> = spans.drain(..).map(Run::from).collect();
        if self == Self::Eightfold {
            runs.extend(transposed(&runs, (across - down) / 2));
        }
        let mirror = |run: &Run| Run { first: across - run.last, last: across - run.first, ..*run };
        runs.extend(runs.iter().map(mirror).collect::<Vec<_>>());
        if self != Self::Twofold {
            runs.extend(runs.iter().map(|run| Run { y: down - run.y, ..*run }).collect::<Vec<_>>());
        }
        let on_board = |run: &Run| Span::clipped(size, run.y, run.first, run.last, run.color);
        spans.extend(runs.iter().filter_map(on_board));
        spans.sort_unstable();
        spans.chunk_by(|a, b| a.y == b.y).flat_map(highest).collect()
    }
}

/// A [`Span`] that may lie anywhere.
#[derive(Clone, Copy)]
struct Run {
    y: i32,
    first: i32,
    last: i32,
    color: Color,
}

impl From<Span> for Run {
    fn from(Span { y, start, end, color }: Span) -> Self {
        Self { y: y as i32, first: start as i32, last: end as i32 - 1, color }
    }
}

/// Sorted runs on the board, mirrored in the diagonal on which x is y + `shift`.
fn transposed(runs: &[Run], shift: i32) -> Vec<Run> {
    let columns = runs.iter().map(|run| run.last as usize + 1).max().unwrap_or_default();
    let (mut growing, mut finished) = (vec![None::<Run>; columns], Vec::new());
    for &Run { y, first, last, color } in runs {
        for (x, column) in (first..).zip(&mut growing[first as usize..=last as usize]) {
            let place = y + shift;
            match column.as_mut().filter(|run| (run.last + 1, run.color) == (place, color)) {
                Some(run) => run.last = place,
                None => finished.extend(column.replace(Run {
                    y: x - shift,
                    first: place,
                    last: place,
                    color,
                })),
            }
        }
    }
    finished.into_iter().chain(growing.into_iter().flatten()).collect()
}

/// The sorted spans of one row, without their overlaps.
fn highest(row: &[Span]) -> Vec<Span> {
    let edges = row.iter().flat_map(|it| [(it.start, it.color, 1), (it.end, it.color, -1)]);
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable();
    let (mut open, mut spans) = ([0i32; 10], Vec::new());
    for (&(start, color, change), &(end, ..)) in edges.iter().zip(&edges[1..]) {
        open[color as usize] += change;
        let top = Color::all().filter(|&color| start < end && open[color as usize] > 0).max();
        spans.extend(top.map(|color| Span { y: row[0].y, start, end, color }));
    }
    spans
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

impl FromStr for Symmetry {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let range_error =
            || ValueError(format!("a symmetry is 2, 4 or 8, or 1 for none, not `{text}`"));
        Self::ALL.into_iter().find(|symmetry| symmetry.to_string() == text).ok_or_else(range_error)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::{testing::*, world::*};

    fn colors_by_original(world: &World, symmetry: Symmetry) -> Vec<(usize, Color)> {
        let size = world.size();
        let original = |i| size.index(symmetry.original(size, size.point(i))).unwrap();
        (0..size.cells()).map(|i| (original(i), world.colors()[i])).collect()
    }

    #[test]
    fn a_cell_has_as_many_images_as_the_symmetry_says() {
        let images = |symmetry: Symmetry, size| {
            let mut world = soup(size, "B3/S23", 0, 1);
            let cell = Span::clipped(world.size(), 0, 1, 1, Color::Red);
            world.write(symmetry.images(world.size(), cell.into_iter().collect()));
            picture(&world).join(" ")
        };
        assert_eq!(images(Symmetry::None, "5x5"), ".2... ..... ..... ..... .....");
        assert_eq!(images(Symmetry::Twofold, "5x5"), ".2.2. ..... ..... ..... .....");
        assert_eq!(images(Symmetry::Fourfold, "6x4"), ".2..2. ...... ...... .2..2.");
        assert_eq!(images(Symmetry::Eightfold, "5x5"), ".2.2. 2...2 ..... 2...2 .2.2.");
        assert_eq!(images(Symmetry::Eightfold, "5x4"), ".22.. 2..2. 2..2. .22..");
    }

    #[test]
    fn a_cells_original_is_on_the_board_whatever_its_shape() {
        let sizes = (4..12).flat_map(|width| (4..12).map(move |it| Size::clamped(width, it)));
        for (size, symmetry) in sizes.flat_map(|size| Symmetry::ALL.map(|it| (size, it))) {
            let mut originals = (0..size.cells()).map(|i| symmetry.original(size, size.point(i)));
            assert!(originals.all(|cell| size.index(cell).is_some()), "{symmetry} on {size}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn each_cell_gets_the_highest_color_that_was_drawn_on_any_of_its_images(
            size in any_size(), symmetry in any_symmetry(), pattern in any_pattern(), at in any_point(),
        ) {
            let [mut plain, mut mirrored] = [(); 2].map(|()| World::empty(size, Rule::default(), Edges::Wall));
            let drawn: Vec<_> = pattern.spans(at, size).collect();
            plain.write(drawn.clone());
            let spans = symmetry.images(size, drawn);
            prop_assert!(spans.is_sorted_by(|a, b| (a.y, a.end) <= (b.y, b.start)));
            mirrored.write(spans);

            let mut expected = HashMap::<usize, Color>::new();
            for (original, color) in colors_by_original(&plain, symmetry) {
                expected.entry(original).and_modify(|top| *top = color.max(*top)).or_insert(color);
            }
            for (original, color) in colors_by_original(&mirrored, symmetry) {
                prop_assert_eq!(color, expected[&original]);
            }
        }

        #[test]
        fn a_point_has_the_images_that_a_drawn_cell_has(size in any_size(), symmetry in any_symmetry(), at in any_point()) {
            let at = size.nearest(at);
            let [mut by_spans, mut by_points] = [(); 2].map(|()| World::empty(size, Rule::default(), Edges::Wall));
            by_spans.write(symmetry.images(size, Shape::Path(vec![at]).spans(size, Color::Red)));
            symmetry.points(size, at).for_each(|image| by_points.set_cell(image, Cell::fresh(Color::Red)));
            prop_assert_eq!(by_points, by_spans);
        }

        #[test]
        fn a_symmetric_soup_is_its_own_image(size in any_size(), soup in any_soup()) {
            let world = World::soup(size, Rule::default(), Edges::Wall, soup);
            let (cells, mut again) = (world.region(at(0, 0), at(9999, 9999)), world.clone());
            again.write(soup.symmetry.images(size, cells.own_spans().collect()));
            prop_assert_eq!(again, world);
        }
    }
}

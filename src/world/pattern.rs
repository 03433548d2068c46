use super::{Color, Point, Size, Span};

/// A rectangle of colors without timers or movers: what is copied, pasted and kept in the library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    width: u32,
    height: u32,
    colors: Vec<Color>,
}

impl Pattern {
    /// A pattern whose cell (x, y) is `color(x, y)`. Sides are cut to [`Size::MAX_SIDE`].
    pub fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Self {
        let (width, height) = (width.min(Size::MAX_SIDE), height.min(Size::MAX_SIDE));
        let mut colors = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            colors.extend((0..width).map(|x| color(x, y)));
        }
        Self { width, height, colors }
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
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Color]> + Clone {
        self.colors.chunks(self.width.max(1) as usize)
    }

    pub(crate) fn row_mut(&mut self, y: u32) -> &mut [Color] {
        &mut self.colors[(y * self.width) as usize..][..self.width as usize]
    }

    pub(crate) fn color(&self, x: u32, y: u32) -> Color {
        self.colors[(y * self.width + x) as usize]
    }

    pub(crate) fn is_blank(&self) -> bool {
        !self.colors.iter().any(|color| color.is_alive())
    }

    /// Turned a quarter clockwise.
    pub(crate) fn rotated(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.color(y, self.height - 1 - x))
    }

    /// With left and right swapped.
    pub(crate) fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.color(self.width - 1 - x, y))
    }

    /// With top and bottom swapped.
    pub(crate) fn flipped(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.color(x, self.height - 1 - y))
    }

    /// The top-left corner that centers the pattern on `center`.
    pub(crate) fn corner_around(&self, center: Point) -> Point {
        Point::new(center.x - self.width as i32 / 2, center.y - self.height as i32 / 2)
    }

    /// The living cells that land on a board of `size` with the top-left corner `at`.
    pub(crate) fn spans(&self, at: Point, size: Size) -> impl Iterator<Item = Span> + Clone {
        (at.y..).zip(self.rows()).flat_map(move |(y, row)| {
            let mut x = at.x;
            row.chunk_by(|a, b| a == b).filter_map(move |run| {
                let first = x;
                x += run.len() as i32;
                Span::clipped(size, y, first, x - 1, run[0]).filter(|span| span.color.is_alive())
            })
        })
    }
}

//! The whole state of a simulation.

use super::{
    Color, Edges, Mover, Pattern, Point, Region, Rule, Size, Span, Symmetry, ValueError, bounds_of,
    random::{Rng, Stream},
};

/// One place on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// Its color.
    pub color: Color,
    /// Generations survived unchanged, up to [`Cell::MAX_TIMER`]; 0 when empty.
    pub timer: u16,
}

impl Cell {
    /// Where timers stop.
    pub const MAX_TIMER: u16 = 300;

    /// A cell of this color with its timer at 0.
    pub fn fresh(color: Color) -> Self {
        Self { color, timer: 0 }
    }
}

/// A recipe for a random board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    pub(crate) percent: u8,
    pub(crate) colors: u8,
    pub(crate) first_color: Color,
    pub(crate) seed: u32,
    pub(crate) symmetry: Symmetry,
}

impl Soup {
    /// `percent` (0 to 100) of the cells alive, in the first `colors` (1 to 9) colors.
    pub fn new(percent: u8, colors: u8, seed: u32) -> Result<Self, ValueError> {
        if percent > 100 {
            return Err(ValueError(format!("a soup is 0 to 100 percent alive, not {percent}")));
        }
        if !(1..=9).contains(&colors) {
            return Err(ValueError(format!("a soup has 1 to 9 colors, not {colors}")));
        }
        Ok(Self::of(percent, colors, seed))
    }

    /// Makes a soup from values that are known to be in range.
    pub(crate) const fn of(percent: u8, colors: u8, seed: u32) -> Self {
        Self { percent, colors, first_color: Color::White, seed, symmetry: Symmetry::None }
    }

    /// This soup, with one part of it mirrored over the rest of the board.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// This soup, with its colors counted from this one and on round the rainbow. Empty stands for white.
    pub fn with_first_color(self, color: Color) -> Self {
        Self { first_color: color.max(Color::White), ..self }
    }

    /// Whether it is sure to have no color above white.
    pub(crate) fn is_white(self) -> bool {
        (self.colors, self.first_color) == (1, Color::White) || self.percent == 0
    }
}

/// Everything that decides the future: cells, timers, movers, rule, edges, seed and generation.
#[derive(Clone, PartialEq, Eq)]
pub struct World {
    /// How its cells live.
    pub rule: Rule,
    /// What lies beyond its board.
    pub edges: Edges,
    /// Decides every random number.
    pub seed: u32,
    /// Generations since it was cleared or filled.
    pub generation: u64,
    size: Size,
    colors: Vec<Color>,
    timers: Vec<u16>,
    /// The movers are kept in the digest's order, so that equal worlds compare equal.
    movers: Vec<Mover>,
}

impl World {
    /// An empty board at generation 0, with seed 0.
    pub fn empty(size: Size, rule: Rule, edges: Edges) -> Self {
        let (colors, timers) = (vec![Color::Empty; size.cells()], vec![0; size.cells()]);
        Self { rule, edges, seed: 0, generation: 0, size, colors, timers, movers: Vec::new() }
    }

    /// A random board at generation 0, with the soup's seed.
    pub fn soup(size: Size, rule: Rule, edges: Edges, soup: Soup) -> Self {
        let mut world = Self { seed: soup.seed, ..Self::empty(size, rule, edges) };
        if soup.percent == 0 {
            return world;
        }
        let rng = world.rng();
        for (mut i, color) in (0..).zip(&mut world.colors) {
            if soup.symmetry != Symmetry::None {
                let Point { x, y } = soup.symmetry.original(size, size.point(i as usize));
                i = y as u32 * size.width() + x as u32;
            }
            if rng.draw(Stream::SoupAlive, i) % 100 < u32::from(soup.percent) {
                let pick = rng.draw(Stream::SoupColor, i) % u32::from(soup.colors);
                *color = soup.first_color.after(pick);
            }
        }
        world
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell's color, row by row.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// Every cell's timer, row by row.
    pub fn timers(&self) -> &[u16] {
        &self.timers
    }

    /// The movers, sorted by cell, heading, color, age and id.
    pub fn movers(&self) -> &[Mover] {
        &self.movers
    }

    /// The cell at `point`, if that is on the board.
    pub fn cell(&self, point: Point) -> Option<Cell> {
        self.size.index(point).map(|i| Cell { color: self.colors[i], timer: self.timers[i] })
    }

    /// How many cells there are of each living color, white first.
    pub fn population(&self) -> [u64; 9] {
        let mut counts = [0; 10];
        self.colors.iter().for_each(|&color| counts[color as usize] += 1);
        std::array::from_fn(|i| counts[i + 1])
    }

    /// Sets a cell of a world that is being built. A point off the board is ignored, and the timer
    /// is clamped to what the color allows.
    pub fn set_cell(&mut self, point: Point, cell: Cell) {
        if let Some(i) = self.size.index(point) {
            self.colors[i] = cell.color;
            self.timers[i] =
                if cell.color.is_alive() { cell.timer.min(Cell::MAX_TIMER) } else { 0 };
        }
    }

    /// Sets the movers of a world that is being built. Those off the board or without a living
    /// color go, ages are clamped, and beyond the mover limit only the first in sorted order stay.
    pub fn set_movers(&mut self, mut movers: Vec<Mover>) {
        movers.retain(|mover| mover.color.is_alive() && self.size.index(mover.at).is_some());
        movers.iter_mut().for_each(|mover| mover.age = mover.age.min(Mover::ARMED_AGE));
        movers.sort_unstable_by_key(Mover::order);
        movers.truncate(self.size.mover_limit());
        self.movers = movers;
    }

    /// Colors and timers, for engines and decoders that write whole boards of valid cells.
    pub(crate) fn board_mut(&mut self) -> (&mut [Color], &mut [u16]) {
        (&mut self.colors, &mut self.timers)
    }

    pub(crate) fn rng(&self) -> Rng {
        Rng { seed: self.seed, generation: self.generation }
    }

    /// Whether no cell or mover has a color above white.
    pub(crate) fn is_all_white(&self) -> bool {
        let movers = self.movers.iter().map(|mover| mover.color);
        self.colors.iter().copied().chain(movers).max() <= Some(Color::White)
    }

    pub(crate) fn has_running_timers(&self) -> bool {
        self.timers.iter().any(|&timer| timer != 0)
    }

    /// Gives the spans' cells their color and timer 0.
    pub(crate) fn write(&mut self, spans: impl IntoIterator<Item = Span>) {
        for span in spans {
            let row = (span.y * self.size.width()) as usize;
            let cells = row + span.start as usize..row + span.end as usize;
            self.colors[cells.clone()].fill(span.color);
            self.timers[cells].fill(0);
        }
    }

    /// This world on a board of another size, keeping the top-left corner.
    pub(crate) fn resized(&self, size: Size) -> Self {
        let empty = Self::empty(size, self.rule, self.edges);
        let mut world = Self { seed: self.seed, generation: self.generation, ..empty };
        let kept = self.size.width().min(size.width()) as usize;
        for y in 0..self.size.height().min(size.height()) {
            let (from, to) = ((y * self.size.width()) as usize, (y * size.width()) as usize);
            world.colors[to..][..kept].copy_from_slice(&self.colors[from..][..kept]);
            world.timers[to..][..kept].copy_from_slice(&self.timers[from..][..kept]);
        }
        world.set_movers(self.movers.clone());
        world
    }

    /// The colors in the rectangle with these opposite corners, each moved onto the board.
    pub(crate) fn region(&self, a: Point, b: Point) -> Pattern {
        let (low, high) = self.size.nearest(a).corners(self.size.nearest(b));
        let width = self.size.width() as i32;
        Pattern::from_fn((high.x - low.x + 1) as u32, (high.y - low.y + 1) as u32, |x, y| {
            self.colors[((low.y + y as i32) * width + low.x + x as i32) as usize]
        })
    }

    /// The smallest rectangle around the living cells.
    pub(crate) fn living_bounds(&self) -> Option<Region> {
        let rows = (0..).zip(self.colors.chunks(self.size.width() as usize));
        bounds_of(rows.filter_map(|(y, row)| {
            let first = row.iter().position(|color| color.is_alive())?;
            let last = row.iter().rposition(|color| color.is_alive())?;
            Some((Point::new(first as i32, y), Point::new(last as i32, y)))
        }))
    }
}

/// Prints only a summary, because a board can have millions of cells.
impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { size, rule, edges, seed, generation, .. } = self;
        write!(f, "World({size} {rule} {edges}, seed {seed}, generation {generation}, ")?;
        write!(f, "{:?}, {} movers, {})", self.population(), self.movers.len(), self.digest())
    }
}

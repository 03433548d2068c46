//! Measures where on a board the cells are changing.

use glam::{DVec2, IVec2, UVec2};

use crate::world::{Color, Size, World};

/// Changes are counted in squares, of which a board has at most this many each way.
const SQUARES: u32 = 96;
/// The share of the activity that is carried over from one sample to the next.
const MEMORY: f64 = 0.6;
/// A cell that takes another color counts this much more than one that is born or dies.
const CONVERSION_WEIGHT: f64 = 3.0;
/// The share of the activity on each side that may be left out of view.
const STRAYS: f64 = 0.01;

pub struct Activity {
    pub size: Size,
    pub offset: IVec2,
    colors: Vec<Color>,
    /// Cells along a square's side, and squares along the board's.
    side: u32,
    squares: UVec2,
    action: Vec<f64>,
}

impl Activity {
    pub fn blank(size: Size, offset: IVec2) -> Self {
        let side = size.width().max(size.height()).div_ceil(SQUARES);
        let squares = UVec2::new(size.width(), size.height()).map(|cells| cells.div_ceil(side));
        let action = vec![0.0; squares.element_product() as usize];
        Self { size, offset, colors: vec![Color::Empty; size.cells()], side, squares, action }
    }

    pub fn compare(&mut self, world: &World) {
        self.action.iter_mut().for_each(|action| *action *= MEMORY);
        let changes = self.colors.iter_mut().zip(world.colors()).enumerate();
        for (i, (old, &new)) in changes.filter(|(_, (old, new))| *old != *new) {
            let cell = self.size.point(i);
            let square = UVec2::new(cell.x as u32, cell.y as u32) / self.side;
            self.action[(square.y * self.squares.x + square.x) as usize] +=
                if old.is_alive() && new.is_alive() { CONVERSION_WEIGHT } else { 1.0 };
            *old = new;
        }
    }

    pub fn forget(&mut self) {
        self.action.fill(0.0);
    }

    /// Returns the corners of the activity, in cells, unless there is almost none.
    pub fn bounds(&self) -> Option<(DVec2, DVec2)> {
        let total = Some(self.action.iter().sum::<f64>()).filter(|&total| total >= 1.0)?;
        let (mut columns, mut rows) = (vec![0.0; self.squares.x as usize], Vec::new());
        for row in self.action.chunks(columns.len()) {
            columns.iter_mut().zip(row).for_each(|(sum, action)| *sum += action);
            rows.push(row.iter().sum());
        }
        let place_of = |share: f64| {
            let lines_below = |lines: &[f64]| {
                let sums = lines
                    .iter()
                    .scan(0.0, |sum, line| Some(*sum + line).inspect(|new| *sum = *new));
                sums.take_while(|&sum| sum < total * share).count() as f64
            };
            DVec2::new(lines_below(&columns), lines_below(&rows))
        };
        let side = f64::from(self.side);
        Some((place_of(STRAYS) * side, (place_of(1.0 - STRAYS) + 1.0) * side))
    }

    /// Returns the center of the view with the most activity. Views near `current` are favored, so that the
    /// camera does not swing between two.
    pub fn liveliest(&self, extent: DVec2, current: DVec2) -> DVec2 {
        let side = f64::from(self.side);
        let window = (extent / side).as_uvec2().clamp(UVec2::ONE, self.squares);
        let places = self.squares - window + 1;
        let view = |corner: UVec2| {
            let row = |y| {
                &self.action[((corner.y + y) * self.squares.x + corner.x) as usize..]
                    [..window.x as usize]
            };
            let center = (corner.as_dvec2() + window.as_dvec2() / 2.0) * side;
            let action: f64 = (0..window.y).flat_map(row).sum();
            (action / (1.0 + ((center - current) / extent).length() * 0.5), center)
        };
        let views =
            (0..places.element_product()).map(|i| view(UVec2::new(i % places.x, i / places.x)));
        views.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(current, |(_, center)| center)
    }
}

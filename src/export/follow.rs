//! A camera that follows the activity on the board. It samples the world at fixed times, so it takes the same
//! path at any frame rate.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};

use crate::{
    render::Framing,
    world::{Color, Edges, Size, World},
};

/// The time from one sample to the next, in milliseconds.
const INTERVAL: f64 = 250.0;
/// Changes are counted in squares, of which a board has at most this many each way.
const SQUARES: u32 = 96;
/// The share of the activity that is carried over from one sample to the next.
const MEMORY: f64 = 0.6;
/// A cell that takes another color counts this much more than one that is born or dies.
const CONVERSION_WEIGHT: f64 = 3.0;
/// The share of the activity on each side that may be left out of view.
const STRAYS: f64 = 0.01;
/// If the activity spans this share of the board, the camera picks a part of it.
const EVERYWHERE: f64 = 0.8;
const CLOSE_UP: f64 = 0.3;
/// The fewest cells across the view's shorter side.
const MIN_CELLS: f64 = 48.0;
/// The natural frequency of the spring that pulls the camera, in radians a millisecond.
const STIFFNESS: f64 = 0.0022;

/// A view's center on the plane, and the logarithm of the cells across its shorter side.
type Aim = DVec3;

pub struct FollowCamera {
    /// The frame's sides, divided by its shorter one.
    shape: DVec2,
    pub next_sample: f64,
    seen: Option<Seen>,
    /// Where the camera was at the last sample.
    place: Aim,
    velocity: Aim,
    goal: Aim,
}

struct Seen {
    size: Size,
    offset: IVec2,
    colors: Vec<Color>,
    /// Cells along a square's side, and squares along the board's.
    side: u32,
    squares: UVec2,
    action: Vec<f64>,
}

impl FollowCamera {
    pub fn new(frame: DVec2) -> Self {
        let shape = frame / frame.min_element();
        Self {
            shape,
            next_sample: 0.0,
            seen: None,
            place: Aim::ZERO,
            velocity: Aim::ZERO,
            goal: Aim::ZERO,
        }
    }

    /// Samples the world, which must be as it is at [`next_sample`](Self::next_sample). `offset` is its board's.
    pub fn sample_world(&mut self, world: &World, offset: IVec2) {
        (self.place, self.velocity) = self.after(INTERVAL);
        self.next_sample += INTERVAL;
        let old = self.seen.take_if(|seen| (seen.size, seen.offset) != (world.size(), offset));
        let has_grown = old.is_some() && world.edges == Edges::Grow;
        let is_first = self.seen.is_none() && !has_grown;
        let seen = self.seen.get_or_insert_with(|| Seen::blank(world.size(), offset));
        seen.compare(world);
        if has_grown {
            // Against a blank board every living cell looks new, so the camera keeps its goal for now.
            return seen.action.fill(0.0);
        }

        let board = DVec2::new(world.size().width().into(), world.size().height().into());
        let offset = offset.as_dvec2();
        let aim = |center: DVec2, extent: DVec2| {
            (center + offset)
                .extend((extent.min(board) / self.shape).max_element().max(MIN_CELLS).ln())
        };
        if is_first {
            self.goal = aim(board / 2.0, board);
            (self.place, self.velocity) = (self.goal, Aim::ZERO);
        }
        match seen.bounds() {
            None => {}
            Some((low, high)) if ((high - low) / board).max_element() < EVERYWHERE => {
                // The camera lags behind what moves, so the view is widened to keep that in it.
                let center = low.midpoint(high);
                let lag = if is_first {
                    0.0
                } else {
                    (center + offset - self.place.xy()).abs().max_element()
                };
                self.goal = aim(center, (high - low) * 1.5 + 4.0 * lag);
                self.place = if is_first { self.goal } else { self.place };
            }
            Some(_) => {
                let extent = self.shape * (board.min_element() * CLOSE_UP).max(MIN_CELLS);
                self.goal = aim(seen.liveliest(extent.min(board), self.goal.xy() - offset), extent);
            }
        }
    }

    /// Returns the camera's position and velocity under a critically damped spring, `time` after the last
    /// sample.
    fn after(&self, time: f64) -> (Aim, Aim) {
        let (offset, decay) = (self.place - self.goal, (-STIFFNESS * time).exp());
        let drift = self.velocity + offset * STIFFNESS;
        (
            self.goal + (offset + drift * time) * decay,
            (self.velocity - drift * STIFFNESS * time) * decay,
        )
    }

    /// Returns the view on the plane, for a time between the last sample and the next.
    pub fn framing(&self, time: f64) -> Framing {
        let (aim, _) = self.after(time - (self.next_sample - INTERVAL));
        Framing::Part { center: aim.xy(), extent: self.shape * aim.z.exp() }
    }
}

impl Seen {
    fn blank(size: Size, offset: IVec2) -> Self {
        let side = size.width().max(size.height()).div_ceil(SQUARES);
        let squares = UVec2::new(size.width(), size.height()).map(|cells| cells.div_ceil(side));
        let action = vec![0.0; squares.element_product() as usize];
        Self { size, offset, colors: vec![Color::Empty; size.cells()], side, squares, action }
    }

    fn compare(&mut self, world: &World) {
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

    /// Returns the corners of the activity, in cells, unless there is almost none.
    fn bounds(&self) -> Option<(DVec2, DVec2)> {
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
    fn liveliest(&self, extent: DVec2, current: DVec2) -> DVec2 {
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

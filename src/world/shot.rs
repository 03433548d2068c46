//! The spore gun. docs/rules.md defines it.
//!
//! A mover turns at random, so it would forget its heading within a dozen cells. But its turns follow from its id. So the
//! gun tries many ids, and fires those whose turns happen to lead to the target.

use glam::IVec2;

use super::{
    Color, Heading, Mover, Point, Size, Symmetry,
    random::{Rng, Stream},
};

const CANDIDATES: u32 = 1 << 15;
/// No choice among so many ids keeps a mover on course for longer.
const MAX_AIMED_STEPS: i32 = 96;

/// Spores that are fired together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// The cell that they start from.
    pub from: Point,
    /// The cell that they make for. If it is `from`, they set out in all directions.
    pub to: Point,
    /// A living color.
    pub color: Color,
    /// How many spores there are.
    pub count: u8,
    /// Decides their ids.
    pub seed: u32,
}

impl Shot {
    /// An estimate of the steps that [`movers`](Self::movers) takes.
    pub(crate) const WORK: usize = CANDIDATES as usize * MAX_AIMED_STEPS as usize;

    /// Returns the movers of the shot and of its distinct mirror images, for a world with these random numbers.
    pub(crate) fn movers(self, size: Size, symmetry: Symmetry, rng: Rng) -> Vec<Mover> {
        let ends = symmetry.points(size, self.from).zip(symmetry.points(size, self.to));
        let (mut fired, mut movers) = (Vec::new(), Vec::new());
        for (image, (from, to)) in (0..).zip(ends) {
            if self.color.is_alive() && size.index(from).is_some() && !fired.contains(&(from, to)) {
                fired.push((from, to));
                movers.extend(Self { from, to, ..self }.fire(image, rng));
            }
        }
        movers
    }

    fn fire(self, image: u64, rng: Rng) -> Vec<Mover> {
        let target = IVec2::new(self.to.x - self.from.x, self.to.y - self.from.y);
        let mover = |number: u32, heading| Mover {
            at: self.from,
            heading,
            color: self.color,
            age: Mover::ARMED_AGE,
            id: Rng { seed: self.seed, generation: image }.draw(Stream::ShotId, number),
        };
        if target == IVec2::ZERO {
            let headings = Heading::ALL.into_iter().cycle();
            return (0..self.count.into()).zip(headings).map(|(n, it)| mover(n, it)).collect();
        }
        let heading = heading_toward(target);
        let mut flights: Vec<_> = (0..CANDIDATES)
            .map(|number| Flight {
                id: mover(number, heading).id,
                number,
                heading,
                left: target,
                cost: 0,
            })
            .collect();
        for step in 0..target.abs().max_element().min(MAX_AIMED_STEPS) {
            let rng = Rng { generation: rng.generation.wrapping_add(step as u64), ..rng };
            flights.iter_mut().for_each(|flight| flight.step(rng));
        }
        flights.sort_unstable_by_key(|flight| (flight.cost, flight.number));
        flights.iter().take(self.count.into()).map(|it| mover(it.number, heading)).collect()
    }
}

/// A mover's flight over an empty plane.
struct Flight {
    number: u32,
    id: u32,
    heading: Heading,
    /// The way from the mover to the target.
    left: IVec2,
    /// The sum of its squared distances from the target, after each step.
    cost: i64,
}

impl Flight {
    fn step(&mut self, rng: Rng) {
        self.heading = self.heading.turned(rng.turn(self.id));
        self.left -= IVec2::from(self.heading.offset());
        self.cost += self.left.as_i64vec2().length_squared();
    }
}

/// Returns the nearest of the eight headings. Two fifths is close to the tangent of half the angle between two.
fn heading_toward(target: IVec2) -> Heading {
    let along =
        |own: i32, other: i32| if 5 * own.abs() > 2 * other.abs() { own.signum() } else { 0 };
    Heading::from_offset(along(target.x, target.y), along(target.y, target.x)).unwrap_or(Heading::N)
}

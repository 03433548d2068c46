use super::{Color, Point};

/// A compass direction, clockwise from north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Heading {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Heading {
    /// Headings 0 to 7.
    pub const ALL: [Self; 8] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];

    /// The order in which a mover looks for a cell to strike.
    pub(crate) const READING_ORDER: [Self; 8] =
        [Self::NW, Self::N, Self::NE, Self::W, Self::E, Self::SW, Self::S, Self::SE];

    /// One step along this heading, in columns and rows.
    pub const fn offset(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }

    /// The heading whose step this is.
    pub(crate) fn from_offset(dx: i32, dy: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|heading| heading.offset() == (dx, dy))
    }

    /// This heading after `steps` eighths of a turn clockwise.
    pub(crate) fn turned(self, steps: i32) -> Self {
        Self::ALL[(self as i32 + steps).rem_euclid(8) as usize]
    }
}

/// A spore in flight above the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    /// The cell that it is over.
    pub at: Point,
    /// Where it is going.
    pub heading: Heading,
    /// A living color.
    pub color: Color,
    /// Generations flown, up to [`Mover::ARMED_AGE`].
    pub age: u8,
    /// The id seeds the mover's random turns.
    pub id: u32,
}

impl Mover {
    /// The age from which a mover strikes foreign groups and settles beside its own color.
    pub const ARMED_AGE: u8 = 4;

    /// Sorts movers as the digest does.
    pub(crate) fn order(&self) -> impl Ord + use<> {
        (self.at.y, self.at.x, self.heading, self.color, self.age, self.id)
    }
}

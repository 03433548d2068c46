//! Sets of neighbor counts.

use std::{fmt, ops::RangeInclusive};

/// A set of neighbor counts, from 0 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub(super) u16);

impl Counts {
    /// Whether `count` is in the set.
    pub fn contains(self, count: u8) -> bool {
        count <= 8 && self.0 >> count & 1 == 1
    }

    /// Whether the set has no counts.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The counts, ascending.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u8> {
        (0..=8).filter(move |&count| self.contains(count))
    }

    /// Returns the set with `count` added if it was absent, and else without it.
    pub(crate) fn toggled(self, count: u8) -> Self {
        (0..=8).filter(|&other| self.contains(other) != (other == count)).collect()
    }

    /// Returns the range from the lowest count to the highest.
    pub(crate) fn bounds(self) -> Option<RangeInclusive<u8>> {
        Some(self.iter().next()?..=self.iter().next_back()?)
    }
}

/// Counts above 8 cannot occur, and are left out.
impl FromIterator<u8> for Counts {
    fn from_iter<I: IntoIterator<Item = u8>>(counts: I) -> Self {
        Self(counts.into_iter().filter(|&count| count <= 8).fold(0, |set, count| set | 1 << count))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|count| write!(f, "{count}"))
    }
}

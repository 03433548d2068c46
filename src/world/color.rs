use std::str::FromStr;

use super::ValueError;

/// What a cell holds. Living colors evolve in this order, and higher ones win fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Color {
    #[default]
    Empty,
    White,
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Blue,
    Purple,
    Magenta,
}

impl Color {
    /// The nine living colors, lowest first.
    pub const LIVING: [Self; 9] = [
        Self::White,
        Self::Red,
        Self::Orange,
        Self::Yellow,
        Self::Green,
        Self::Cyan,
        Self::Blue,
        Self::Purple,
        Self::Magenta,
    ];

    /// The color with this number, from 0 (empty) to 9 (magenta).
    pub fn from_number(number: u8) -> Option<Self> {
        match number {
            0 => Some(Self::Empty),
            _ => Self::LIVING.get(usize::from(number) - 1).copied(),
        }
    }

    /// Empty, then the living colors.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        std::iter::once(Self::Empty).chain(Self::LIVING)
    }

    /// Whether this is any color but empty.
    pub fn is_alive(self) -> bool {
        self != Self::Empty
    }

    /// The next color of the rainbow; after magenta comes white.
    pub(crate) fn evolved(self) -> Self {
        Self::LIVING[self as usize % Self::LIVING.len()]
    }

    /// The living color that is this many steps further on in the rainbow.
    pub(crate) fn after(self, steps: u32) -> Self {
        Self::LIVING[(self as usize + 8 + steps as usize % 9) % 9]
    }

    /// The color's name, in lower case.
    pub fn name(self) -> &'static str {
        ["empty", "white", "red", "orange", "yellow", "green", "cyan", "blue", "purple", "magenta"]
            [self as usize]
    }
}

/// Reads a living color's name, in any case, or its number from 1 to 9.
impl FromStr for Color {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let is_meant = |color: &Self| {
            color.name().eq_ignore_ascii_case(text) || text.parse() == Ok(*color as u8)
        };
        Self::LIVING.into_iter().find(is_meant).ok_or_else(|| {
            ValueError(format!(
                "the colors are {}, or 1 to 9",
                Self::LIVING.map(Self::name).join(", ")
            ))
        })
    }
}

//! A table together with a number of states.

use std::{fmt, ops::RangeInclusive};

use super::{
    notation::Notation,
    table::{BLOCKS, Neighborhood, Table, Totalistic},
};
use crate::world::RuleError;

/// The table says which empty cells become white, and which white ones stay so. Every other cell that is not
/// empty takes the next color, or becomes empty after the last state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GenerationsRule {
    table: Table,
    states: u8,
}

impl GenerationsRule {
    pub const STATES: RangeInclusive<u8> = 2..=10;

    pub fn new(table: Table, states: u8) -> Result<Self, RuleError> {
        match states {
            0 | 1 => Err(RuleError::BadStates),
            11.. => Err(RuleError::Foreign("a Generations rule with more than 10 states")),
            3.. if table.makes_white(0) => {
                Err(RuleError::Foreign("a Generations rule with birth on 0"))
            }
            _ => Ok(Self { table, states }),
        }
    }

    pub fn table(self) -> Table {
        self.table
    }

    pub fn states(self) -> u8 {
        self.states
    }

    pub fn has_birth_on_0(self) -> bool {
        self.table.makes_white(0)
    }

    /// Whether the background changes with every generation.
    pub fn alternates(self) -> bool {
        self.has_birth_on_0() && !self.table.makes_white(BLOCKS - 1)
    }

    /// Whether the background is white in a generation. The board shows where the cells differ from it.
    pub fn has_white_background(self, generation: u64) -> bool {
        self.has_birth_on_0() && (!self.alternates() || generation % 2 == 1)
    }

    /// Returns the spelling that Golly reads as this rule.
    pub fn golly_text(self) -> String {
        let states = self.states;
        let (birth, survival, suffix) = match Notation::of(&self.table) {
            Notation::Map(map) if states == 2 => return map,
            Notation::Map(map) => return format!("{map}/{states}"),
            Notation::Isotropic { birth, survival } => (birth, survival, ""),
            Notation::Totalistic(Totalistic { neighborhood, birth, survival }) => {
                (birth.to_string(), survival.to_string(), neighborhood.suffix())
            }
        };
        // Golly's Generations algorithm has no birth on 0, and without that plain `B` and `S` are a nine-color rule.
        match states == 2 && (self.has_birth_on_0() || !self.is_outer_totalistic()) {
            true => format!("B{birth}/S{survival}{suffix}"),
            false => format!("{survival}/{birth}/{states}{suffix}"),
        }
    }

    /// Whether the rule only counts all eight neighbors, as a nine-color rule does.
    fn is_outer_totalistic(self) -> bool {
        Totalistic::of(&self.table).is_some_and(|it| it.neighborhood == Neighborhood::Moore)
    }
}

/// Two states are written out only where nothing else tells the rule from a nine-color one.
impl fmt::Display for GenerationsRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_written = self.states > 2 || self.is_outer_totalistic();
        let states = if is_written { format!("/C{}", self.states) } else { String::new() };
        match Notation::of(&self.table) {
            Notation::Totalistic(Totalistic { neighborhood, birth, survival }) => {
                write!(f, "B{birth}/S{survival}{states}{}", neighborhood.suffix())
            }
            Notation::Isotropic { birth, survival } => write!(f, "B{birth}/S{survival}{states}"),
            Notation::Map(map) => write!(f, "{map}{states}"),
        }
    }
}

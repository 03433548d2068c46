//! Finding rules that are worth watching: making them up, measuring them, and keeping a varied best.

mod assess;
mod contact_sheet;
mod diversity;
mod finder;
mod generate;
mod measures;
mod ranking;
#[cfg(test)]
mod tests;

pub use contact_sheet::contact_sheet;
pub use finder::{Finder, FoundRule, SearchGoal, TILE_SIZE};
pub use ranking::{CONFIRMATION, Finalist, Search};

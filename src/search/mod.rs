//! Finds rules that are worth watching: it generates them, measures them, and keeps a varied set of the best.

mod assess;
mod contact_sheet;
mod diversity;
mod finder;
mod generate;
mod measures;
mod neighbors;
mod ranking;
#[cfg(test)]
mod tests;

pub use contact_sheet::contact_sheet;
pub use finder::{Finder, FoundRule, SearchGoal, TILE_SIZE};
pub use ranking::{CONFIRMATION, Finalist, Search};

//! Finding rules that are worth watching: making them up, measuring them, and keeping a varied best.

mod assess;
mod finder;
mod invent;
mod measures;
mod search;
mod sheet;
#[cfg(test)]
mod tests;
mod variety;

pub use finder::{Find, Finder, Quest, TILE_SIZE};
pub use search::{CONFIRMATION, Finalist, Search};
pub use sheet::contact_sheet;

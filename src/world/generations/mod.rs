//! Golly's two-state and Generations rules, the second family of rules. docs/rules.md defines them.

mod letters;
mod notation;
mod parse;
mod rule;
mod table;
#[cfg(test)]
mod tests;

pub use letters::{Arrangement, arrangements};
pub use notation::Notation;
pub use rule::GenerationsRule;
pub use table::{BLOCKS, Block, CENTER, N, Neighborhood, SE, Table, Totalistic};

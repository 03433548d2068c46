//! Worlds and the commands that change them, as plain data: no GPU and no I/O.

mod color;
mod command;
mod digest;
mod grid;
mod mover;
pub(crate) mod packed;
mod pattern;
mod preset;
pub(crate) mod random;
mod rule;
mod segment;
mod shape;
mod state;

pub use color::Color;
pub use command::Command;
pub use digest::Digest;
pub(crate) use grid::Span;
pub use grid::{Edges, Point, Size};
pub use mover::{Heading, Mover};
pub(crate) use packed::PackedWorld;
pub use pattern::Pattern;
pub(crate) use preset::Preset;
pub use rule::{Counts, Rule, RuleError};
pub use shape::Shape;
pub use state::{Cell, Soup, World};

/// A value outside what the rules allow. The message names the allowed range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValueError(pub(crate) String);

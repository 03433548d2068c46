//! Worlds and the commands that change them, as plain data: no GPU and no I/O.

pub(crate) mod bits;
pub(crate) mod bucket;
mod color;
mod command;
mod counts;
mod digest;
pub(crate) mod draw_data;
pub(crate) mod generations;
mod grid;
pub(crate) mod growth;
mod lesson;
mod mover;
mod options;
pub(crate) mod packed;
pub(crate) mod palette;
mod pattern;
mod preset;
pub(crate) mod random;
mod recipe;
mod rule;
mod rule_error;
mod sample;
mod segment;
mod shape;
mod shot;
mod state;
mod symmetry;
pub(crate) mod traces;

pub use color::Color;
pub use command::Command;
pub use counts::Counts;
pub use digest::Digest;
pub(crate) use generations::GenerationsRule;
pub use grid::{Edges, Point, Size};
pub(crate) use grid::{Region, Span, bounds_of};
pub(crate) use lesson::Lesson;
pub use mover::{Heading, Mover};
pub(crate) use options::{Origin, PresetChoice, WorldOptions};
pub(crate) use packed::PackedWorld;
pub use palette::Palette;
pub use pattern::Pattern;
pub use preset::Preset;
pub(crate) use recipe::{Drawing, Recipe};
pub use rule::Rule;
pub use rule_error::RuleError;
pub(crate) use sample::Sample;
pub use shape::Shape;
pub use shot::Shot;
pub use state::{Cell, Soup, World};
pub use symmetry::Symmetry;

/// A value outside what the rules allow. The message names the allowed range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValueError(pub(crate) String);

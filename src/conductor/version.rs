//! Telling one world on screen from another.

use crate::session::Position;

/// Differs whenever the world on screen does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// How often a replay has been opened or closed, or the pictures' detail has changed.
    pub switches: u64,
    pub position: Position,
}

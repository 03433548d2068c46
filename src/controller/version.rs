//! Telling one world on screen from another.

use crate::session::Position;

/// Differs whenever the world on screen does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// How often a replay has been opened or closed, or the pictures' detail has changed.
    pub switches: u64,
    pub position: Position,
}

/// Stays the same through generations and edits, and changes with a clear, a fill, a preset or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldId {
    pub is_replay: bool,
    /// Of its line of the history.
    pub start: Position,
}

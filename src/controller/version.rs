//! Identifiers that tell one world on screen from another.

use crate::session::Position;

/// This changes whenever the world on screen does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// Counts how often a replay has been opened or closed, or the detail needed for drawing has changed.
    pub switches: u64,
    pub position: Position,
}

/// This stays the same through generations and edits, and changes with a clear, a fill, a preset or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldId {
    pub is_replay: bool,
    /// The position at which the world's lineage starts.
    pub start: Position,
}

//! The data that the renderer needs from an engine.

use std::ops::Range;

use super::packed::{PackedMover, Planes, WordRange};

/// Changes are tracked in bands of this many rows.
pub const BAND_ROWS: u32 = 64;

/// What the board textures must hold beside the cells' colors and the movers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawDetail {
    #[default]
    None,
    Timers,
    Traces,
}

/// Some columns of words in a band of rows.
#[derive(Clone)]
pub struct DrawBand {
    /// Those that may have changed since the engine's last [`DrawData`].
    pub changed: Range<u32>,
    /// Those that may have something to show.
    pub filled: Range<u32>,
}

/// The contents of a rectangle of words, row by row.
pub struct DrawWords {
    pub cells: Vec<Planes>,
    /// The planes of each word's timers or traces.
    pub details: Vec<u32>,
}

/// A world in the host's memory. Only the words that a texture lacks are read.
pub struct DrawData<'a> {
    pub detail: DrawDetail,
    /// See [`PackedWorld::clock`](super::PackedWorld::clock).
    pub clock: u32,
    pub movers: Vec<PackedMover>,
    pub bands: Vec<DrawBand>,
    pub read: &'a dyn Fn(&WordRange) -> DrawWords,
}

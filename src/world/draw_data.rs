//! The data that the renderer needs from an engine.

use std::ops::Range;

use super::{
    packed::{PackedMover, Planes, WordRange},
    traces::TRACE_PLANES,
};

/// Changes are tracked in stripes of this many rows.
pub const STRIPE_ROWS: u32 = 64;

/// A picture says which words have something to show, in masks of this many rows. The GPU engine tracks its changes in
/// blocks of the same height.
pub const BLOCK_ROWS: u32 = u32::BITS;

/// What the board textures must hold beside the cells' colors and the movers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawDetail {
    #[default]
    None,
    Timers,
    Traces,
}

/// Some columns of words in a stripe of rows.
#[derive(Clone)]
pub struct DrawStripe {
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

impl DrawWords {
    /// Returns a mask for each [`BLOCK_ROWS`] words of a column, with the bits of those that have something to show. The
    /// rectangle is `across` words wide. Traces show where no cell lives, and timers do not.
    pub fn occupancy(&self, across: usize, has_traces: bool) -> Vec<u32> {
        let block_rows = BLOCK_ROWS as usize;
        let mut masks = vec![0; across * (self.cells.len() / across).div_ceil(block_rows)];
        let mut traces = if has_traces { &self.details[..] } else { &[] }.chunks(TRACE_PLANES);
        for (y, words) in self.cells.chunks(across).enumerate() {
            for (mask, cells) in masks[y / block_rows * across..].iter_mut().zip(words) {
                let planes = cells.iter().chain(traces.next().unwrap_or_default());
                *mask |=
                    u32::from(planes.fold(0, |any, plane| any | plane) != 0) << (y % block_rows);
            }
        }
        masks
    }
}

/// A world in the host's memory. Only the words that a texture lacks are read.
pub struct DrawData<'a> {
    pub detail: DrawDetail,
    /// See [`PackedWorld::clock`](super::PackedWorld::clock).
    pub clock: u32,
    pub movers: Vec<PackedMover>,
    pub stripes: Vec<DrawStripe>,
    pub read: &'a dyn Fn(&WordRange) -> DrawWords,
}

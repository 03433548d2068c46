//! The data that the renderer needs from an engine.

use super::{
    packed::{PackedMover, Planes, TimerPlanes},
    traces::TraceWord,
};

/// What the board textures must hold beside the cells' colors and the movers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawDetail {
    #[default]
    None,
    Timers,
    Traces,
}

/// The data of a [`DrawDetail`], as words on the host or as a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DetailPlanes<Timers, Traces> {
    /// No detail was requested, or there is nothing to show.
    None,
    Timers {
        /// See [`PackedWorld::clock`](super::PackedWorld::clock).
        clock: u32,
        planes: Timers,
    },
    Traces(Traces),
}

pub struct DrawData<'a> {
    pub cells: Vec<Planes>,
    pub movers: Vec<PackedMover>,
    pub details: DetailPlanes<Vec<TimerPlanes>, &'a [TraceWord]>,
}

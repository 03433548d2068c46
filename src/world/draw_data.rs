//! What it takes to draw a world.

use super::{
    packed::{PackedMover, Planes, TimerPlanes},
    traces::TraceWord,
};

/// What a picture is to hold beside the cells' colors and the movers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawDetail {
    #[default]
    None,
    Timers,
    Traces,
}

/// A [`DrawDetail`] itself, as words on the host or as a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DetailPlanes<Timers, Traces> {
    /// None was asked for, or there is nothing to show.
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

//! The few primitives that [`Engine`](super::Engine) builds every command from.

use super::{EngineError, gpu::BoardHandle};
use crate::world::{Cell, Edges, Point, Rule, Size, Span, World};

/// The parts of a world that only commands change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Setup {
    pub size: Size,
    pub rule: Rule,
    pub edges: Edges,
    pub seed: u32,
}

impl Setup {
    pub(crate) fn of(world: &World) -> Self {
        Self { size: world.size(), rule: world.rule, edges: world.edges, seed: world.seed }
    }
}

/// How far an engine has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The last completed generation.
    pub generation: u64,
    /// The generation that it is advancing to.
    pub target: u64,
    /// Movers in flight.
    pub movers: usize,
    /// Generations in which this engine dropped all spawns at the mover limit.
    pub spawn_limited_generations: u64,
}

impl Status {
    /// Whether the target is still ahead.
    pub fn is_busy(&self) -> bool {
        self.generation != self.target
    }
}

/// The result of [`Engine::census`](super::Engine::census).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Cells of each living color, white first.
    pub population: [u64; 9],
    /// The probed cell, if it is on the board.
    pub probed: Option<Cell>,
}

/// All that follow `work` are called only when the target has been reached.
pub(super) trait Backend: Send {
    fn setup(&self) -> Setup;
    fn status(&self) -> Status;
    fn board(&self) -> Option<BoardHandle>;
    fn check_room(&self, size: Size) -> Result<(), EngineError>;
    /// The lowest target that the work already begun allows.
    fn soonest_stop(&self) -> u64;
    fn set_target(&mut self, generation: u64) -> Result<(), EngineError>;
    fn work(&mut self, may_wait: bool) -> Result<(), EngineError>;

    fn load(&mut self, world: &World) -> Result<(), EngineError>;
    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError>;
    /// The spans are sorted. Those that overlap have the same color.
    fn write(&mut self, spans: &[Span], removes_movers: bool) -> Result<(), EngineError>;
    fn snapshot(&mut self) -> Result<World, EngineError>;
    /// The probe is on the board.
    fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError>;
}

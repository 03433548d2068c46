//! The few primitives that a [`Simulation`](super::Simulation) builds every command from.

use std::sync::Arc;

use async_trait::async_trait;

use super::{EngineError, Gpu, gpu::BoardHandle};
use crate::{
    platform::offload,
    world::{
        Cell, Edges, PackedWorld, Pattern, Point, Rule, Sample, Size, Soup, Span, World,
        picture::Detail,
    },
};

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

    pub(crate) fn of_packed(&PackedWorld { size, rule, edges, seed, .. }: &PackedWorld) -> Self {
        Self { size, rule, edges, seed }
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

/// A method changes the world only after its last wait, so that it can be dropped at any. The
/// defaults suit an engine that computes packed worlds, on the host, while it is asked to work.
#[async_trait(?Send)]
pub(super) trait Backend: Send {
    fn setup(&self) -> Setup;
    fn status(&self) -> Status;
    fn set_target(&mut self, generation: u64) -> Result<(), EngineError>;
    async fn work(&mut self, may_wait: bool) -> Result<(), EngineError>;

    fn check_room(&self, _: Size) -> Result<(), EngineError> {
        Ok(())
    }

    /// Whether the target is reached, and the status takes every edit into account.
    fn is_at_rest(&self) -> bool {
        !self.status().is_busy()
    }

    /// The lowest target that the work already begun allows.
    fn soonest_stop(&self) -> u64 {
        self.status().generation
    }

    // Changes, made only when the target is reached.
    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError>;
    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError>;
    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError>;
    /// While it is there, each generation adds its sample.
    fn log(&mut self) -> &mut Option<Vec<Sample>>;
    /// The spans are sorted, and do not overlap.
    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError>;

    async fn load(&mut self, world: Arc<World>) -> Result<(), EngineError> {
        self.check_room(world.size())?;
        self.load_packed(pack(world).await).await
    }

    async fn fill(&mut self, soup: Soup) -> Result<(), EngineError> {
        let Setup { size, rule, edges, .. } = self.setup();
        self.load(offload(size.cells(), move || World::soup(size, rule, edges, soup)).await.into())
            .await
    }

    // Reads, made only at rest. Their points are on the board.
    async fn packed(&mut self) -> Result<PackedWorld, EngineError>;
    /// On `display`, which for the GPU engine is its own device.
    async fn board(&mut self, display: &Gpu, detail: Detail) -> Result<BoardHandle, EngineError>;
    async fn population(&mut self) -> Result<[u64; 9], EngineError>;
    async fn cell(&mut self, point: Point) -> Result<Cell, EngineError>;
    async fn region(&mut self, low: Point, high: Point) -> Result<Pattern, EngineError>;

    async fn snapshot(&mut self) -> Result<World, EngineError> {
        let world = self.packed().await?;
        Ok(offload(world.size.cells(), move || world.unpacked()).await)
    }
}

pub async fn pack(world: Arc<World>) -> Arc<PackedWorld> {
    offload(world.size().cells(), move || PackedWorld::of(&world).into()).await
}

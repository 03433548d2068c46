//! The few primitives that a [`Simulation`](super::Simulation) builds every command from.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use glam::IVec2;

use super::{
    EngineError, Gpu, ReadFuture,
    gpu::{
        board_texture_pool::BoardTexturePool, board_textures::BoardTextures, completion::Completion,
    },
    sample_log::SampleLog,
};
use crate::{
    platform::offload,
    world::{
        Cell, Edges, Mover, PackedWorld, Pattern, Point, Region, Rule, Sample, Size, Soup, Span,
        World, draw_data::DrawDetail,
    },
};

/// A world's size, rule, edges and seed. Generations never change these, except that growing edges change the
/// size and the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Setup {
    pub size: Size,
    pub rule: Rule,
    pub edges: Edges,
    pub seed: u32,
    pub(crate) offset: IVec2,
}

impl Setup {
    /// Where the board's top-left cell lies on the plane. It begins at 0, and only [`Edges::Grow`] changes
    /// it: a cell's coordinates plus the offset stay the same as the board grows.
    pub fn offset(&self) -> [i32; 2] {
        self.offset.into()
    }

    pub(crate) fn new(size: Size, rule: Rule, edges: Edges, seed: u32) -> Self {
        Self { size, rule, edges, seed, offset: IVec2::ZERO }
    }

    pub(crate) fn of(world: &World) -> Self {
        Self::new(world.size(), world.rule, world.edges, world.seed)
    }

    pub(crate) fn of_packed(world: &PackedWorld) -> Self {
        let &PackedWorld { size, rule, edges, seed, offset, .. } = world;
        Self { size, rule, edges, seed, offset }
    }
}

/// How far an engine has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The last completed generation.
    pub generation: u64,
    /// The generation that the engine is advancing to.
    pub target: u64,
    /// The number of movers in flight.
    pub movers: usize,
    /// The number of generations in which this engine dropped all spawns at the mover limit.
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
    /// The number of cells of each living color, white first.
    pub population: [u64; 9],
    /// The probed cell, if it is on the board.
    pub probed: Option<Cell>,
}

/// How many more generations an engine should be given, and when, for it to stay busy and still be
/// quick to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// The number of generations if the last ones record traces, and if none does. Both are 0 while the engine
    /// is full.
    pub traced: u64,
    pub untraced: u64,
    pub rest: Duration,
}

/// One engine's implementation. A method changes the world only after its last await, so its future can be
/// dropped at any point. The defaults suit an engine that computes packed worlds on the CPU, inside `work`.
#[async_trait(?Send)]
pub(super) trait Backend: Send {
    fn setup(&self) -> Setup;
    fn status(&self) -> Status;
    /// The traces need only be complete at `traces_needed_at`, which is the target or later.
    fn set_target(&mut self, generation: u64, traces_needed_at: u64) -> Result<(), EngineError>;
    async fn work(&mut self, may_wait: bool) -> Result<(), EngineError>;

    /// Takes the results of finished submissions, and submits more work in their place.
    fn process_completions(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    fn next_completion(&self) -> Option<Completion> {
        None
    }

    /// This is `None` if the caller can find the capacity by timing its calls.
    fn capacity(&self) -> Option<Capacity> {
        None
    }

    /// Returns the time that the device has spent on generations since the last call.
    fn take_device_time(&mut self) -> Duration {
        Duration::ZERO
    }

    fn check_room(&self, size: Size) -> Result<(), EngineError> {
        Ok(size.check_memory()?)
    }

    /// Whether the target is reached, and the status takes every edit into account.
    fn is_at_rest(&self) -> bool {
        !self.status().is_busy()
    }

    /// Returns the lowest generation at which the engine can stop, given the work already begun.
    fn earliest_stop(&self) -> u64 {
        self.status().generation
    }

    // The methods from here on change the world, and are called only when the target is reached.
    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError>;
    fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges);
    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError>;
    fn log(&mut self) -> &mut Option<SampleLog>;
    /// The spans are sorted, and do not overlap.
    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError>;
    /// The engine must be at rest, and have room for the movers.
    fn add_movers(&mut self, movers: &[Mover]);

    /// Loads a world, and keeps the board's offset.
    async fn load(&mut self, world: Arc<World>) -> Result<(), EngineError> {
        self.check_room(world.size())?;
        self.load_packed(pack(world, self.setup().offset).await).await
    }

    /// Puts the cells on another board, as [`PackedWorld::moved`] does. The engine must be at rest.
    async fn relocate(&mut self, size: Size, shift: IVec2) -> Result<(), EngineError> {
        let world = at_rest(self.packed().await).await?;
        self.load_packed(offload(size.cells() / 8, move || world.moved(size, shift)).await.into())
            .await
    }

    async fn fill(&mut self, soup: Soup) -> Result<(), EngineError> {
        let Setup { size, rule, edges, .. } = self.setup();
        self.load(offload(size.cells(), move || World::soup(size, rule, edges, soup)).await.into())
            .await
    }

    // The methods from here on read the world, and are called only when all the generations up to the target
    // have been submitted. An unfinished flood fill can leave what they see some generations short of it. Their
    // points are on the board. At rest they give `Some`. Otherwise `None` means that there was no complete
    // world to read, and that the caller should try again.
    async fn packed(&mut self) -> ReadFuture<Option<PackedWorld>>;
    /// Makes textures of the world on `display`, which for the GPU engine is its own device.
    async fn board(
        &mut self,
        display: &Gpu,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
    ) -> ReadFuture<Option<BoardTextures>>;
    async fn sample(&mut self) -> ReadFuture<Sample>;
    /// Unlike the other reads, this may be called at any time. It is of the [earliest
    /// stop](Self::earliest_stop).
    async fn living_bounds(&mut self) -> ReadFuture<Option<Region>>;
    async fn cell(&mut self, point: Point) -> ReadFuture<Cell>;
    async fn region(&mut self, low: Point, high: Point) -> ReadFuture<Pattern>;

    async fn snapshot(&mut self) -> Result<World, EngineError> {
        let world = at_rest(self.packed().await).await?;
        Ok(offload(world.size.cells(), move || world.unpacked()).await)
    }
}

/// Waits for a read that was made at rest.
pub(super) async fn at_rest<T>(answer: ReadFuture<Option<T>>) -> Result<T, EngineError> {
    answer.await?.ok_or_else(|| EngineError::DeviceLost("it gained spores while at rest".into()))
}

pub async fn pack(world: Arc<World>, offset: IVec2) -> Arc<PackedWorld> {
    offload(world.size().cells(), move || PackedWorld { offset, ..PackedWorld::of(&world) }.into())
        .await
}

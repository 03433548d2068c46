//! The reference engine: docs/rules.md, one cell and one mover at a time.

mod generation;

use std::sync::Arc;

use async_trait::async_trait;
use futures_lite::future::yield_now;

use super::{
    EngineError,
    backend::{Backend, Setup, Status},
};
use crate::{
    platform::offload,
    world::{Cell, Edges, PackedWorld, Pattern, Point, Rule, Span, World},
};

pub(super) struct ReferenceBackend {
    world: Arc<World>,
    target: u64,
    spawn_limited_generations: u64,
}

impl ReferenceBackend {
    pub fn new(world: Arc<World>) -> Self {
        Self { target: world.generation, world, spawn_limited_generations: 0 }
    }

    /// On a large board, in the background.
    async fn consult<T: Send + 'static>(
        &self,
        work: impl FnOnce(&World) -> T + Send + 'static,
    ) -> T {
        let world = self.world.clone();
        offload(world.size().cells() / 8, move || work(&world)).await
    }
}

#[async_trait(?Send)]
impl Backend for ReferenceBackend {
    fn setup(&self) -> Setup {
        Setup::of(&self.world)
    }

    fn status(&self) -> Status {
        Status {
            generation: self.world.generation,
            target: self.target,
            movers: self.world.movers().len(),
            spawn_limited_generations: self.spawn_limited_generations,
        }
    }

    fn set_target(&mut self, generation: u64) -> Result<(), EngineError> {
        self.target = generation;
        Ok(())
    }

    async fn work(&mut self, _may_wait: bool) -> Result<(), EngineError> {
        if self.status().is_busy() {
            yield_now().await;
            let step = self.consult(generation::step).await;
            self.world = step.world.into();
            self.spawn_limited_generations += u64::from(step.spawns_dropped);
        }
        Ok(())
    }

    async fn load(&mut self, world: Arc<World>) -> Result<(), EngineError> {
        (self.target, self.world) = (world.generation, world);
        Ok(())
    }

    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        self.load(offload(world.size.cells(), move || world.unpacked()).await.into()).await
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError> {
        let world = Arc::make_mut(&mut self.world);
        (world.rule, world.edges) = (rule, edges);
        Ok(())
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        let world = Arc::make_mut(&mut self.world);
        world.write(spans.iter().copied());
        if removes_movers {
            let covered = |at: Point| {
                let (x, y) = (at.x as u32, at.y as u32);
                let row = spans[spans.partition_point(|span| span.y < y)..].iter();
                row.take_while(|span| span.y == y).any(|span| (span.start..span.end).contains(&x))
            };
            let movers = world.movers().iter().filter(|mover| !covered(mover.at));
            world.set_movers(movers.copied().collect());
        }
        Ok(())
    }

    async fn snapshot(&mut self) -> Result<World, EngineError> {
        Ok(self.consult(World::clone).await)
    }

    async fn packed(&mut self) -> Result<PackedWorld, EngineError> {
        Ok(self.consult(PackedWorld::of).await)
    }

    async fn population(&mut self) -> Result<[u64; 9], EngineError> {
        Ok(self.consult(World::population).await)
    }

    async fn cell(&mut self, point: Point) -> Result<Cell, EngineError> {
        Ok(self.world.cell(point).unwrap_or_default())
    }

    async fn region(&mut self, low: Point, high: Point) -> Result<Pattern, EngineError> {
        Ok(self.consult(move |world| world.region(low, high)).await)
    }
}

//! The reference engine: docs/rules.md, one cell and one mover at a time.

mod generation;

use super::{
    EngineError,
    backend::{Backend, Census, Setup, Status},
    gpu::BoardHandle,
};
use crate::world::{Edges, Point, Rule, Size, Span, World};

pub(super) struct CpuBackend {
    world: World,
    target: u64,
    spawn_limited_generations: u64,
}

impl CpuBackend {
    pub fn new(world: World) -> Self {
        Self { target: world.generation, world, spawn_limited_generations: 0 }
    }
}

impl Backend for CpuBackend {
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

    fn board(&self) -> Option<BoardHandle> {
        None
    }

    fn check_room(&self, _: Size) -> Result<(), EngineError> {
        Ok(())
    }

    fn soonest_stop(&self) -> u64 {
        self.world.generation
    }

    fn set_target(&mut self, generation: u64) -> Result<(), EngineError> {
        self.target = generation;
        Ok(())
    }

    fn work(&mut self, _may_wait: bool) -> Result<(), EngineError> {
        if self.status().is_busy() {
            let step = generation::step(&self.world);
            self.world = step.world;
            self.spawn_limited_generations += u64::from(step.spawns_dropped);
        }
        Ok(())
    }

    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.world = world.clone();
        self.target = world.generation;
        Ok(())
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError> {
        (self.world.rule, self.world.edges) = (rule, edges);
        Ok(())
    }

    fn write(&mut self, spans: &[Span], removes_movers: bool) -> Result<(), EngineError> {
        self.world.write(spans.iter().copied());
        if removes_movers {
            let covered = |at: Point| {
                let (x, y) = (at.x as u32, at.y as u32);
                let row = spans[spans.partition_point(|span| span.y < y)..].iter();
                row.take_while(|span| span.y == y).any(|span| (span.start..span.end).contains(&x))
            };
            let movers = self.world.movers().iter().filter(|mover| !covered(mover.at));
            self.world.set_movers(movers.copied().collect());
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        Ok(self.world.clone())
    }

    fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError> {
        let probed = probe.and_then(|point| self.world.cell(point));
        Ok(Census { population: self.world.population(), probed })
    }
}

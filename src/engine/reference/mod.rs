//! The reference engine: docs/rules.md, one cell and one mover at a time.

mod generation;
mod generations_rule;
mod traces;

use std::sync::Arc;

use async_trait::async_trait;
use futures_lite::future::yield_now;
use glam::IVec2;

use self::{generation::Step, traces::Traces};
use super::{
    EngineError, Gpu, ReadFuture,
    backend::{Backend, Setup, Status},
    gpu::{BoardTexturePool, BoardTextures},
    read_future::ready_read,
    sample_log::SampleLog,
};
use crate::{
    platform::offload,
    world::{
        Cell, Edges, Mover, PackedWorld, Pattern, Point, Region, Rule, Sample, Span, World,
        draw_data::{DrawData, DrawDetail, DrawStripe, DrawWords, STRIPE_ROWS},
        packed::{WordRange, row_words},
        traces::begin_at,
    },
};

pub(super) struct ReferenceBackend {
    world: Arc<World>,
    offset: IVec2,
    keeps_traces: bool,
    traces: Traces,
    log: Option<SampleLog>,
    target: u64,
    /// The generation at which the traces must be complete.
    traces_needed_at: u64,
    spawn_limited_generations: u64,
}

impl ReferenceBackend {
    pub fn new(world: Arc<World>, offset: IVec2) -> Self {
        Self {
            target: world.generation,
            traces_needed_at: world.generation,
            world,
            offset,
            keeps_traces: false,
            traces: Traces::default(),
            log: None,
            spawn_limited_generations: 0,
        }
    }

    /// Runs a read, which on a large board is done in the background.
    async fn read_offloaded<T: Send + 'static>(
        &self,
        work: impl FnOnce(&World) -> T + Send + 'static,
    ) -> T {
        let world = self.world.clone();
        offload(world.size().cells() / 8, move || work(&world)).await
    }
}

fn step(old: &World) -> Step {
    let Some(rule) = old.rule.generations else { return generation::step(old) };
    Step {
        world: generations_rule::step(old, rule),
        spawns_dropped: false,
        struck: vec![],
        fought: vec![],
    }
}

fn sample_of(world: &World) -> Sample {
    let (generation, movers) = (world.generation, world.movers().len() as u64);
    Sample { generation, population: world.population(), movers }
}

#[async_trait(?Send)]
impl Backend for ReferenceBackend {
    fn setup(&self) -> Setup {
        Setup { offset: self.offset, ..Setup::of(&self.world) }
    }

    fn status(&self) -> Status {
        Status {
            generation: self.world.generation,
            target: self.target,
            movers: self.world.movers().len(),
            spawn_limited_generations: self.spawn_limited_generations,
        }
    }

    fn set_target(&mut self, generation: u64, traces_needed_at: u64) -> Result<(), EngineError> {
        (self.target, self.traces_needed_at) = (generation, traces_needed_at);
        Ok(())
    }

    async fn work(&mut self, _may_wait: bool) -> Result<(), EngineError> {
        if self.status().is_busy() {
            yield_now().await;
            let step = self.read_offloaded(step).await;
            match self.world.generation < begin_at(self.keeps_traces, self.traces_needed_at) {
                true => self.traces = Traces::default(),
                false => self.traces.note(&self.world, &step),
            }
            self.world = step.world.into();
            self.spawn_limited_generations += u64::from(step.spawns_dropped);
            if let Some(log) = self.log.as_mut().filter(|log| log.is_due(self.world.generation)) {
                log.samples.push(sample_of(&self.world));
            }
        }
        Ok(())
    }

    async fn load(&mut self, world: Arc<World>) -> Result<(), EngineError> {
        (self.target, self.world) = (world.generation, world);
        self.traces = Traces::default();
        Ok(())
    }

    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        let offset = world.offset;
        self.load(offload(world.size.cells(), move || world.unpacked()).await.into()).await?;
        self.offset = offset;
        Ok(())
    }

    fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) {
        let world = Arc::make_mut(&mut self.world);
        (world.rule, world.edges) = (rule, edges);
    }

    fn log(&mut self) -> &mut Option<SampleLog> {
        &mut self.log
    }

    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.keeps_traces = keeps;
        if !keeps {
            self.traces = Traces::default();
        }
        Ok(())
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        let world = Arc::make_mut(&mut self.world);
        world.write(spans.iter().copied());
        self.traces.wipe(world.size(), &spans);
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

    fn add_movers(&mut self, movers: &[Mover]) {
        let world = Arc::make_mut(&mut self.world);
        world.set_movers([world.movers(), movers].concat());
    }

    async fn snapshot(&mut self) -> Result<World, EngineError> {
        Ok(self.read_offloaded(World::clone).await)
    }

    async fn packed(&mut self) -> ReadFuture<Option<PackedWorld>> {
        ready_read(Some(PackedWorld {
            offset: self.offset,
            ..self.read_offloaded(PackedWorld::of).await
        }))
    }

    async fn board(
        &mut self,
        display: &Gpu,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
    ) -> ReadFuture<Option<BoardTextures>> {
        let PackedWorld { cells, movers, clock, timers, .. } =
            self.read_offloaded(PackedWorld::of).await;
        let (size, across) = (self.world.size(), row_words(self.world.size()));
        let detail = if detail == DrawDetail::Traces && self.traces.0.is_empty() {
            DrawDetail::None
        } else {
            detail
        };
        // Every stripe is given whole, so only whole rows are read.
        let stripes = vec![
            DrawStripe { changed: 0..across, filled: 0..across };
            size.height().div_ceil(STRIPE_ROWS) as usize
        ];
        let read = |[_, rows]: &WordRange| {
            let words = (rows.start * across) as usize..(rows.end * across) as usize;
            let details = match detail {
                DrawDetail::None => &[],
                DrawDetail::Timers => timers[words.clone()].as_flattened(),
                DrawDetail::Traces => self.traces.0[words.clone()].as_flattened(),
            };
            DrawWords { cells: cells[words].into(), details: details.into() }
        };
        let picture = DrawData { detail, clock, movers, stripes, read: &read };
        texture_pool.upload(display, self.setup(), self.status().generation, &picture)
    }

    async fn sample(&mut self) -> ReadFuture<Sample> {
        ready_read(self.read_offloaded(sample_of).await)
    }

    async fn living_bounds(&mut self) -> ReadFuture<Option<Region>> {
        ready_read(self.read_offloaded(World::living_bounds).await)
    }

    async fn cell(&mut self, point: Point) -> ReadFuture<Cell> {
        ready_read(self.world.cell(point).unwrap_or_default())
    }

    async fn region(&mut self, low: Point, high: Point) -> ReadFuture<Pattern> {
        ready_read(self.read_offloaded(move |world| world.region(low, high)).await)
    }
}

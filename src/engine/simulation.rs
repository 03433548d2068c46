//! Commands and reads, built from a backend's primitives. Nothing here blocks.

use std::{sync::Arc, time::Duration};

use super::{
    Capacity, EngineError, Gpu, Processor, ReadFuture, Setup, Status,
    backend::{Backend, at_rest, pack},
    cpu::{self, CpuBackend},
    gpu::{BoardTexturePool, BoardTextures, Completion, GpuBackend},
    growth::Growth,
    read_future::ready_read,
    reference::ReferenceBackend,
    sample_log::SampleLog,
};
use crate::{
    platform::offload,
    world::{
        Cell, Command, Edges, PackedWorld, Pattern, Point, Region, Rule, Sample, Shot, Soup,
        Symmetry, World, bucket, draw_data::DrawDetail, random::Rng,
    },
};

/// A running world, with the commands and reads that [`Engine`](super::Engine) describes.
///
/// Any of its futures may be dropped. The command has then not happened at all, though an earlier advance may
/// have got further.
///
/// A plain read waits until the world is at rest, and then for the device. A read whose name begins with
/// `queue` waits for neither: it is queued behind the generations so far, and more work can follow it at once.
pub struct Simulation {
    backend: Box<dyn Backend>,
    texture_pool: BoardTexturePool,
    /// The generation to advance to. With growing edges, the backend's own target can be short of this.
    target: u64,
    /// The generation at which the traces must be complete.
    traces_needed_at: u64,
    growth: Growth,
}

impl Simulation {
    fn on(backend: impl Backend + 'static) -> Self {
        let (backend, texture_pool, growth) =
            (Box::new(backend), BoardTexturePool::default(), Growth::default());
        let mut simulation = Self { backend, texture_pool, target: 0, traces_needed_at: 0, growth };
        simulation.note_new_world();
        simulation
    }

    fn note_new_world(&mut self) {
        (self.target, self.growth) = (self.backend.status().generation, Growth::default());
        let Setup { rule, edges, .. } = self.setup();
        if edges.under(rule) != edges {
            self.backend.set_rule_and_edges(rule, edges.under(rule));
        }
    }

    pub fn on_reference(world: Arc<World>) -> Self {
        Self::on(ReferenceBackend::new(world, Default::default()))
    }

    pub fn on_cpu(world: &PackedWorld, tuning: cpu::Tuning) -> Self {
        Self::on(CpuBackend::new(world, tuning))
    }

    /// Uses the CPU engine on the caller's core alone, for when each core has a world of its own.
    pub fn single_threaded(world: &World) -> Self {
        Self::on_cpu(&PackedWorld::of(world), cpu::Tuning::single_threaded())
    }

    /// Makes a simulation of a packed world, and waits until any upload has finished.
    pub async fn of_packed(
        processor: &Processor,
        world: Arc<PackedWorld>,
    ) -> Result<Self, EngineError> {
        let cells = world.size.cells();
        let mut simulation = match processor.clone() {
            Processor::Gpu(gpu) => Self::on(GpuBackend::new(&gpu, &world).await?),
            Processor::Cpu(tuning) => {
                offload(cells / 32, move || Self::on_cpu(&world, tuning)).await
            }
            Processor::Reference => {
                let reference =
                    move || ReferenceBackend::new(world.unpacked().into(), world.offset);
                Self::on(offload(cells, reference).await)
            }
        };
        simulation.finish().await.map(|_| simulation)
    }

    pub async fn new(processor: &Processor, world: Arc<World>) -> Result<Self, EngineError> {
        processor.check_room(world.size())?;
        match processor {
            Processor::Reference => Ok(Self::on_reference(world)),
            _ => Self::of_packed(processor, pack(world, Default::default()).await).await,
        }
    }

    /// Makes a simulation of a soup, which a GPU generates itself. The soup's seed replaces `setup`'s.
    pub async fn of_soup(
        processor: &Processor,
        setup: Setup,
        soup: Soup,
    ) -> Result<Self, EngineError> {
        processor.check_room(setup.size)?;
        let Some(gpu) = processor.gpu() else {
            let Setup { size, rule, edges, .. } = setup;
            let world = offload(size.cells(), move || World::soup(size, rule, edges, soup)).await;
            return Self::new(processor, world.into()).await;
        };
        let mut simulation = Self::on(GpuBackend::of_soup(gpu, setup, soup).await?);
        simulation.finish().await.map(|_| simulation)
    }

    /// Carries out a command, and returns whether it did anything, since an edit may lie wholly off the board.
    /// The device may still be working on it, and whatever comes next is queued behind it.
    pub async fn apply(&mut self, command: &Command) -> Result<bool, EngineError> {
        if !matches!(command, Command::Advance(_)) {
            self.reach_target().await?;
        }
        let Setup { rule, edges, seed, .. } = self.setup();
        match *command {
            Command::Advance(generations) => self.advance_target(generations, 0)?,
            Command::Paint { .. }
            | Command::Erase { .. }
            | Command::Paste { .. }
            | Command::Bucket { .. }
            | Command::Shoot(_)
            | Command::Mirrored { .. } => return self.draw(command).await,
            Command::SetRule(rule) => self.set_rule_and_edges(rule, edges.under(rule)).await?,
            Command::SetEdges(edges) => {
                self.set_rule_and_edges(rule, edges.check_for_rule(rule)?).await?
            }
            Command::Resize(size) => {
                self.backend.check_room(size)?;
                let world = self.snapshot().await?;
                let cells = size.cells().max(world.size().cells());
                self.load(offload(cells, move || world.resized(size)).await.into()).await?
            }
            Command::Fill(soup) => self.fill(soup).await?,
            Command::Clear => self.fill(Soup::of(0, 1, seed)).await?,
            Command::Load(ref world) => self.load(world.clone()).await?,
        }
        Ok(true)
    }

    /// Returns whether the edit had anything to do on the board.
    async fn draw(&mut self, command: &Command) -> Result<bool, EngineError> {
        let Setup { size, edges, .. } = self.setup();
        let spans = match command.unmirrored() {
            (&Command::Shoot(shot), symmetry) => return self.shoot(shot, symmetry).await,
            (&Command::Bucket { at, color }, symmetry) => {
                let board = self.region(Point::default(), size.point(size.cells() - 1)).await?;
                let points: Vec<_> = symmetry.points(size, at).collect();
                let fill = move || bucket::fill(&board, edges == Edges::Wrap, &points, color);
                offload(size.cells(), fill).await
            }
            _ => {
                let edit = command.clone();
                offload(edit.work(size), move || edit.spans(size)).await
            }
        };
        let touches = !spans.is_empty();
        if touches {
            self.growth.note_edit(size, self.target, &spans);
            self.backend.write(spans, command.removes_movers()).await?;
        }
        Ok(touches)
    }

    async fn shoot(&mut self, shot: Shot, symmetry: Symmetry) -> Result<bool, EngineError> {
        let Setup { size, rule, edges, seed, .. } = self.setup();
        let rng = Rng { seed, generation: self.target };
        let mut movers = offload(Shot::WORK, move || shot.movers(size, symmetry, rng)).await;
        movers.truncate(size.mover_limit() - self.finish().await?.movers);
        // Under a two-state or Generations rule the next generation would remove them.
        if movers.is_empty() || rule.generations.is_some() {
            return Ok(false);
        }
        if edges == Edges::Grow {
            self.growth = Growth::default();
            self.backend.set_rule_and_edges(rule, Edges::Wall);
        }
        self.backend.add_movers(&movers);
        Ok(true)
    }

    async fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError> {
        if edges == Edges::Grow && self.status().movers > 0 {
            let world = PackedWorld { movers: Vec::new(), ..self.packed().await? };
            self.backend.load_packed(world.into()).await?;
        }
        if edges != self.setup().edges {
            self.growth = Growth::default();
        }
        self.backend.set_rule_and_edges(rule, edges);
        Ok(())
    }

    async fn fill(&mut self, soup: Soup) -> Result<(), EngineError> {
        self.backend.fill(soup).await.map(|()| self.note_new_world())
    }

    async fn load(&mut self, world: Arc<World>) -> Result<(), EngineError> {
        self.backend.load(world).await.map(|()| self.note_new_world())
    }

    /// Does a [`Command::Advance`] that `unseen` more generations will follow before the traces are drawn.
    /// Fewer generations then need to record traces.
    pub fn advance_target(&mut self, generations: u64, unseen: u64) -> Result<(), EngineError> {
        let target = self.target.checked_add(generations).ok_or(EngineError::EndOfTime)?;
        self.set_target(target, target.saturating_add(unseen))
    }

    fn set_target(&mut self, target: u64, traces_needed_at: u64) -> Result<(), EngineError> {
        let limit = match self.setup().edges {
            Edges::Grow => self.growth.limit.max(self.backend.earliest_stop()),
            _ => target,
        };
        self.backend.set_target(target.min(limit), traces_needed_at)?;
        (self.target, self.traces_needed_at) = (target, traces_needed_at);
        Ok(())
    }

    /// Calls [`Growth::update`]. If the board cannot grow, the rest of the advance is dropped.
    async fn grow(&mut self, may_wait: bool) -> Result<bool, EngineError> {
        if self.setup().edges != Edges::Grow {
            return Ok(false);
        }
        let is_freed = self.growth.update(&mut *self.backend, self.target, may_wait).await;
        if let Err(EngineError::Outgrown { generation, .. }) = is_freed {
            self.target = generation;
        }
        self.set_target(self.target, self.traces_needed_at).and(is_freed)
    }

    async fn work(&mut self, may_wait: bool) -> Result<Status, EngineError> {
        let is_freed = self.grow(may_wait).await?;
        self.backend.work(may_wait && !is_freed).await.map(|()| self.status())
    }

    /// Does a [`Command::Load`] of a world that is already packed.
    pub async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        self.reach_target().await?;
        self.backend.load_packed(world).await.map(|()| self.note_new_world())
    }

    pub fn setup(&self) -> Setup {
        self.backend.setup()
    }

    /// Returns the status as of the last wait. Movers that were erased since then are still counted.
    pub fn status(&self) -> Status {
        Status { target: self.target, ..self.backend.status() }
    }

    /// Sets whether the last generations of each advance record [traces](crate::world::traces).
    pub async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.reach_target().await?;
        self.backend.keep_traces(keeps).await
    }

    /// Finishes the advance. Later advances take a sample each `every` generations without stopping.
    pub async fn set_sample_log(&mut self, every: Option<u64>) -> Result<(), EngineError> {
        let first = self.finish().await?.generation;
        *self.backend.log() = every.map(|every| SampleLog::new(first, every));
        Ok(())
    }

    /// Returns the samples since the last call, up to the [status](Self::status)'s generation.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.backend.log().as_mut().map(SampleLog::take).unwrap_or_default()
    }

    /// Updates the status from the submissions that a GPU has finished.
    pub fn process_completions(&mut self) -> Result<(), EngineError> {
        self.backend.process_completions()
    }

    /// What [`process_completions`](Self::process_completions) is waiting for, if anything.
    pub fn next_completion(&self) -> Option<Completion> {
        self.backend.next_completion()
    }

    /// This is `None` for an engine that computes during the calls to it, which the caller can time.
    pub fn capacity(&self) -> Option<Capacity> {
        self.backend.capacity()
    }

    /// Returns the time that a GPU has spent on generations since the last call.
    pub fn take_device_time(&mut self) -> Duration {
        self.backend.take_device_time()
    }

    pub async fn poll(&mut self) -> Result<Status, EngineError> {
        self.work(false).await
    }

    /// Waits for one short batch of generations.
    pub async fn wait(&mut self) -> Result<Status, EngineError> {
        self.work(true).await
    }

    /// Computes more generations, and waits for them.
    pub async fn advance(&mut self, generations: u64) -> Result<Status, EngineError> {
        self.apply(&Command::Advance(generations)).await?;
        self.finish().await
    }

    /// Whether every generation up to the target has been computed, or been given to a GPU.
    pub fn has_begun_all(&self) -> bool {
        self.backend.earliest_stop() >= self.status().target
    }

    /// Waits until [`has_begun_all`](Self::has_begun_all). It waits for a GPU only while that has enough work
    /// queued.
    pub async fn begin_all(&mut self) -> Result<(), EngineError> {
        while !self.has_begun_all() {
            self.wait().await?;
        }
        self.grow(false).await.map(drop)
    }

    pub async fn reach_target(&mut self) -> Result<(), EngineError> {
        while self.status().is_busy() {
            self.wait().await?;
        }
        Ok(())
    }

    /// Waits until the target is reached and the device has finished.
    pub async fn finish(&mut self) -> Result<Status, EngineError> {
        while self.status().is_busy() || !self.backend.is_at_rest() {
            self.wait().await?;
        }
        Ok(self.status())
    }

    /// Gives up the generations after `floor` that have not begun, and returns the target that is left.
    pub fn lower_target(&mut self, floor: u64) -> Result<u64, EngineError> {
        let target = self.backend.earliest_stop().max(self.growth.committed).max(floor);
        if target < self.target {
            self.set_target(target, target)?;
        }
        Ok(self.target)
    }

    /// Gives up the target, and waits only for the generations that have begun.
    pub async fn halt(&mut self) -> Result<Status, EngineError> {
        self.lower_target(0)?;
        self.finish().await
    }

    pub async fn snapshot(&mut self) -> Result<World, EngineError> {
        self.finish().await?;
        self.backend.snapshot().await
    }

    /// Reads the whole world. From the fast engines this is a plain copy, and far quicker than a snapshot.
    pub async fn packed(&mut self) -> Result<PackedWorld, EngineError> {
        self.finish().await?;
        at_rest(self.backend.packed().await).await
    }

    /// Queues a read of the whole world. An unfinished flood fill can leave its generation short of the target.
    /// On `None` the caller should try again, which happens for instance when there are far more movers than
    /// were last reported.
    pub async fn queue_packed(&mut self) -> Result<ReadFuture<Option<PackedWorld>>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.packed().await)
    }

    /// Makes textures of the present world for `display` to draw. If a GPU computes, `display` must be that
    /// one.
    pub async fn board(
        &mut self,
        display: &Gpu,
        detail: DrawDetail,
    ) -> Result<BoardTextures, EngineError> {
        self.finish().await?;
        at_rest(self.queue_board(display, detail).await?).await
    }

    /// Queues the same, with the limits of [`queue_packed`](Self::queue_packed). It may still show movers that
    /// were just erased.
    pub async fn queue_board(
        &mut self,
        display: &Gpu,
        detail: DrawDetail,
    ) -> Result<ReadFuture<Option<BoardTextures>>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.board(display, &mut self.texture_pool, detail).await)
    }

    /// Counts the cells of each living color, without reading the board back.
    pub async fn population(&mut self) -> Result<[u64; 9], EngineError> {
        Ok(self.sample().await?.population)
    }

    pub async fn sample(&mut self) -> Result<Sample, EngineError> {
        self.finish().await?;
        self.queue_sample().await?.await
    }

    /// Queues a sample. An unfinished flood fill can leave its generation short of the target.
    pub async fn queue_sample(&mut self) -> Result<ReadFuture<Sample>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.sample().await)
    }

    pub async fn living_bounds(&mut self) -> Result<Option<Region>, EngineError> {
        self.begin_all().await?;
        self.backend.living_bounds().await.await
    }

    /// Reads one word of the board.
    pub async fn cell(&mut self, point: Point) -> Result<Option<Cell>, EngineError> {
        self.finish().await?;
        self.queue_cell(point).await?.await
    }

    pub async fn queue_cell(
        &mut self,
        point: Point,
    ) -> Result<ReadFuture<Option<Cell>>, EngineError> {
        if self.setup().size.index(point).is_none() {
            return Ok(ready_read(None));
        }
        self.begin_all().await?;
        let cell = self.backend.cell(point).await;
        Ok(Box::pin(async { cell.await.map(Some) }))
    }

    /// Reads only the rectangle with these opposite corners, each moved onto the board.
    pub async fn region(&mut self, a: Point, b: Point) -> Result<Pattern, EngineError> {
        self.finish().await?;
        self.queue_region(a, b).await?.await
    }

    pub async fn queue_region(
        &mut self,
        a: Point,
        b: Point,
    ) -> Result<ReadFuture<Pattern>, EngineError> {
        self.begin_all().await?;
        let size = self.setup().size;
        let (low, high) = size.nearest(a).corners(size.nearest(b));
        Ok(self.backend.region(low, high).await)
    }
}

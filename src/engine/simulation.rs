//! Commands and reads, built from a backend's primitives. Nothing here blocks.

use std::{sync::Arc, time::Duration};

use super::{
    Answer, EngineError, Gpu, Intake, Processor, Setup, Status,
    answer::answered,
    backend::{Backend, at_rest, pack},
    cpu::{self, CpuBackend},
    gpu::{BoardHandle, GpuBackend, Pictures, Reply},
    log::Log,
    reference::ReferenceBackend,
};
use crate::{
    platform::offload,
    world::{
        Cell, Command, PackedWorld, Pattern, Point, Sample, Soup, World, picture::Detail,
        traces::TraceWord,
    },
};

/// A world in motion, as [`Engine`](super::Engine) describes it.
///
/// Any of its futures may be dropped. A command has then not happened at all, though an advance from
/// before it may have got further.
///
/// A plain read waits until the world is at rest, and then for the device. One whose name begins with
/// `ask` waits for neither: it is queued behind the generations so far, and more can follow it at once.
pub struct Simulation {
    backend: Box<dyn Backend>,
    pictures: Pictures,
}

impl Simulation {
    fn on(backend: impl Backend + 'static) -> Self {
        Self { backend: Box::new(backend), pictures: Pictures::default() }
    }

    pub fn on_reference(world: Arc<World>) -> Self {
        Self::on(ReferenceBackend::new(world))
    }

    pub fn on_cpu(world: &PackedWorld, tuning: cpu::Tuning) -> Self {
        Self::on(CpuBackend::new(world, tuning))
    }

    /// On the CPU engine and the caller's own core, for when each core has a world.
    pub fn alone(world: &World) -> Self {
        Self::on_cpu(&PackedWorld::of(world), cpu::Tuning::alone())
    }

    /// Ready, with any upload finished.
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
                offload(cells, move || Self::on_reference(world.unpacked().into())).await
            }
        };
        simulation.finish().await.map(|_| simulation)
    }

    pub async fn new(processor: &Processor, world: Arc<World>) -> Result<Self, EngineError> {
        processor.check_room(world.size())?;
        match processor {
            Processor::Reference => Ok(Self::on_reference(world)),
            _ => Self::of_packed(processor, pack(world).await).await,
        }
    }

    /// A GPU makes the soup itself. `setup`'s seed gives way to the soup's.
    pub async fn of_soup(
        processor: &Processor,
        setup: Setup,
        soup: Soup,
    ) -> Result<Self, EngineError> {
        let Some(gpu) = processor.gpu() else {
            let Setup { size, rule, edges, .. } = setup;
            let world = offload(size.cells(), move || World::soup(size, rule, edges, soup)).await;
            return Self::new(processor, world.into()).await;
        };
        let mut simulation = Self::on(GpuBackend::of_soup(gpu, setup, soup).await?);
        simulation.finish().await.map(|_| simulation)
    }

    /// Returns whether it did anything: an edit may fall wholly beside the board. The device may
    /// still be at work on it, which whatever comes next queues behind.
    pub async fn apply(&mut self, command: &Command) -> Result<bool, EngineError> {
        if !matches!(command, Command::Advance(_)) {
            self.reach_target().await?;
        }
        let Setup { size, rule, edges, seed } = self.setup();
        let world = match *command {
            Command::Advance(generations) => return self.aim(generations, 0).map(|()| true),
            Command::Paint { .. }
            | Command::Erase { .. }
            | Command::Paste { .. }
            | Command::Mirrored { .. } => {
                // Each point of a path may cost as much as a board's height of rows.
                let (weight, edit) = (command.bytes() * size.height() as usize, command.clone());
                let spans = offload(weight, move || edit.spans(size)).await;
                let touches = !spans.is_empty();
                if touches {
                    self.backend.write(spans, command.removes_movers()).await?;
                }
                return Ok(touches);
            }
            Command::SetRule(rule) => return self.backend.set_laws(rule, edges).map(|()| true),
            Command::SetEdges(edges) => return self.backend.set_laws(rule, edges).map(|()| true),
            Command::Resize(size) => {
                self.backend.check_room(size)?;
                let world = self.snapshot().await?;
                let cells = size.cells().max(world.size().cells());
                offload(cells, move || world.resized(size)).await.into()
            }
            Command::Fill(soup) => return self.backend.fill(soup).await.map(|()| true),
            Command::Clear => {
                return self.backend.fill(Soup::of(0, 1, seed)).await.map(|()| true);
            }
            Command::Load(ref world) => world.clone(),
        };
        self.backend.load(world).await.map(|()| true)
    }

    /// [`Command::Advance`], for when `unseen` more generations will follow before anyone looks at the
    /// traces. Then fewer generations need leave any.
    pub fn aim(&mut self, generations: u64, unseen: u64) -> Result<(), EngineError> {
        let target = self.status().target.checked_add(generations).ok_or(EngineError::EndOfTime)?;
        self.backend.set_target(target, target.saturating_add(unseen))
    }

    /// [`Command::Load`], for a world that is packed already.
    pub async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        self.reach_target().await?;
        self.backend.load_packed(world).await
    }

    pub fn setup(&self) -> Setup {
        self.backend.setup()
    }

    /// As of the last wait. Until the next, an eraser's movers are still counted.
    pub fn status(&self) -> Status {
        self.backend.status()
    }

    /// Whether the last generations of each advance leave [traces](crate::world::traces) from now on.
    pub async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.reach_target().await?;
        self.backend.keep_traces(keeps).await
    }

    /// Has a sample taken after `every` so many generations from here on, which needs no stop.
    pub async fn keep_log(&mut self, every: Option<u64>) -> Result<(), EngineError> {
        let first = self.finish().await?.generation;
        *self.backend.log() = every.map(|every| Log::new(first, every));
        Ok(())
    }

    /// The samples since the last call, up to the [status](Self::status)'s generation.
    pub fn take_log(&mut self) -> Vec<Sample> {
        self.backend.log().as_mut().map(Log::take).unwrap_or_default()
    }

    /// Brings the status up to date with what a GPU has answered so far.
    pub fn take_replies(&mut self) -> Result<(), EngineError> {
        self.backend.take_replies()
    }

    /// What [`take_replies`](Self::take_replies) is waiting for, if anything.
    pub fn next_reply(&self) -> Option<Reply> {
        self.backend.next_reply()
    }

    /// Absent for an engine that computes during the calls to it, which the caller can time.
    pub fn intake(&self) -> Option<Intake> {
        self.backend.intake()
    }

    /// What a GPU has spent on generations since the last call.
    pub fn take_device_time(&mut self) -> Duration {
        self.backend.take_device_time()
    }

    pub async fn poll(&mut self) -> Result<Status, EngineError> {
        self.backend.work(false).await.map(|()| self.status())
    }

    /// Waits for one short batch of generations.
    pub async fn wait(&mut self) -> Result<Status, EngineError> {
        self.backend.work(true).await.map(|()| self.status())
    }

    /// Computes more generations, and waits for them.
    pub async fn advance(&mut self, generations: u64) -> Result<Status, EngineError> {
        self.apply(&Command::Advance(generations)).await?;
        self.finish().await
    }

    /// Whether every generation up to the target has been computed, or been given to a GPU.
    pub fn has_begun_all(&self) -> bool {
        self.backend.soonest_stop() >= self.status().target
    }

    /// Until [that is so](Self::has_begun_all). A GPU is only waited for if it has enough to do.
    pub async fn begin_all(&mut self) -> Result<(), EngineError> {
        while !self.has_begun_all() {
            self.wait().await?;
        }
        Ok(())
    }

    pub async fn reach_target(&mut self) -> Result<(), EngineError> {
        while self.status().is_busy() {
            self.wait().await?;
        }
        Ok(())
    }

    /// Waits until the target is reached and the device has finished.
    pub async fn finish(&mut self) -> Result<Status, EngineError> {
        while !self.backend.is_at_rest() {
            self.wait().await?;
        }
        Ok(self.status())
    }

    /// Gives up the generations after `floor` that have not begun, and returns the target that is left.
    pub fn cut_short(&mut self, floor: u64) -> Result<u64, EngineError> {
        let target = self.backend.soonest_stop().max(floor);
        if target < self.status().target {
            self.backend.set_target(target, target)?;
        }
        Ok(self.status().target)
    }

    /// Gives up the target, and waits only for the generations that have begun.
    pub async fn halt(&mut self) -> Result<Status, EngineError> {
        self.cut_short(0)?;
        self.finish().await
    }

    pub async fn snapshot(&mut self) -> Result<World, EngineError> {
        self.finish().await?;
        self.backend.snapshot().await
    }

    /// The whole world. From the fast engines this is a plain copy, and far quicker than a snapshot.
    pub async fn packed(&mut self) -> Result<PackedWorld, EngineError> {
        self.finish().await?;
        at_rest(self.backend.packed().await).await
    }

    /// A flood can leave its generation short of the target. With `None` the caller should ask again:
    /// that happens, for one, when the movers have become far more than were last reported.
    pub async fn ask_packed(&mut self) -> Result<Answer<Option<PackedWorld>>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.packed().await)
    }

    /// The world as it is now, for `display` to draw. If a GPU computes, it must be that one.
    pub async fn board(
        &mut self,
        display: &Gpu,
        detail: Detail,
    ) -> Result<BoardHandle, EngineError> {
        self.finish().await?;
        at_rest(self.ask_board(display, detail).await?).await
    }

    /// With the same reservations as [`ask_packed`](Self::ask_packed). Like the status, it may still
    /// have an eraser's movers.
    pub async fn ask_board(
        &mut self,
        display: &Gpu,
        detail: Detail,
    ) -> Result<Answer<Option<BoardHandle>>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.board(display, &mut self.pictures, detail).await)
    }

    /// As `display` gets them to draw.
    pub(super) async fn traces(&mut self, display: &Gpu) -> Result<Vec<TraceWord>, EngineError> {
        self.board(display, Detail::Traces).await?.read_traces(display).await
    }

    /// Cells of each living color, counted where they are.
    pub async fn population(&mut self) -> Result<[u64; 9], EngineError> {
        Ok(self.sample().await?.population)
    }

    pub async fn sample(&mut self) -> Result<Sample, EngineError> {
        self.finish().await?;
        self.ask_sample().await?.await
    }

    /// A flood can leave its generation short of the target.
    pub async fn ask_sample(&mut self) -> Result<Answer<Sample>, EngineError> {
        self.begin_all().await?;
        Ok(self.backend.sample().await)
    }

    /// Reads one word of the board.
    pub async fn cell(&mut self, point: Point) -> Result<Option<Cell>, EngineError> {
        self.finish().await?;
        self.ask_cell(point).await?.await
    }

    pub async fn ask_cell(&mut self, point: Point) -> Result<Answer<Option<Cell>>, EngineError> {
        if self.setup().size.index(point).is_none() {
            return Ok(answered(None));
        }
        self.begin_all().await?;
        let cell = self.backend.cell(point).await;
        Ok(Box::pin(async { cell.await.map(Some) }))
    }

    /// Reads only the rectangle with these opposite corners, each moved onto the board.
    pub async fn region(&mut self, a: Point, b: Point) -> Result<Pattern, EngineError> {
        self.finish().await?;
        self.ask_region(a, b).await?.await
    }

    pub async fn ask_region(&mut self, a: Point, b: Point) -> Result<Answer<Pattern>, EngineError> {
        self.begin_all().await?;
        let size = self.setup().size;
        let (low, high) = size.nearest(a).corners(size.nearest(b));
        Ok(self.backend.region(low, high).await)
    }
}

//! Commands and reads, built from a backend's primitives. Nothing here blocks.

use std::sync::Arc;

use super::{
    EngineError, Gpu, Processor, Setup, Status,
    backend::{Backend, pack},
    cpu::{self, CpuBackend},
    gpu::{BoardHandle, GpuBackend},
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
pub struct Simulation {
    backend: Box<dyn Backend>,
}

impl Simulation {
    pub fn on_reference(world: Arc<World>) -> Self {
        Self { backend: Box::new(ReferenceBackend::new(world)) }
    }

    pub fn on_cpu(world: &PackedWorld, tuning: cpu::Tuning) -> Self {
        Self { backend: Box::new(CpuBackend::new(world, tuning)) }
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
            Processor::Gpu(gpu) => Self { backend: Box::new(GpuBackend::new(&gpu, &world).await?) },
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
        let mut simulation =
            Self { backend: Box::new(GpuBackend::of_soup(gpu, setup, soup).await?) };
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
            Command::Advance(generations) => {
                let target = self.status().target.checked_add(generations);
                self.backend.set_target(target.ok_or(EngineError::EndOfTime)?)?;
                return Ok(true);
            }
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

    /// Has every generation from here on counted as it is computed, which needs no stop.
    pub async fn keep_log(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.finish().await?;
        *self.backend.log() = keeps.then(Vec::new);
        Ok(())
    }

    /// The samples since the last call, up to the [status](Self::status)'s generation.
    pub fn take_log(&mut self) -> Vec<Sample> {
        self.backend.log().as_mut().map(std::mem::take).unwrap_or_default()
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

    async fn reach_target(&mut self) -> Result<(), EngineError> {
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

    /// Gives up the target, and waits only for the generations that have begun.
    pub async fn halt(&mut self) -> Result<Status, EngineError> {
        self.backend.set_target(self.backend.soonest_stop().min(self.status().target))?;
        self.finish().await
    }

    pub async fn snapshot(&mut self) -> Result<World, EngineError> {
        self.finish().await?;
        self.backend.snapshot().await
    }

    /// The whole world. From the fast engines this is a plain copy, and far quicker than a snapshot.
    pub async fn packed(&mut self) -> Result<PackedWorld, EngineError> {
        self.finish().await?;
        self.backend.packed().await
    }

    /// The world as it is now, for `display` to draw. If a GPU computes, it must be that one.
    pub async fn board(
        &mut self,
        display: &Gpu,
        detail: Detail,
    ) -> Result<BoardHandle, EngineError> {
        self.finish().await?;
        self.backend.board(display, detail).await
    }

    /// As `display` gets them to draw.
    pub(super) async fn traces(&mut self, display: &Gpu) -> Result<Vec<TraceWord>, EngineError> {
        self.board(display, Detail::Traces).await?.read_traces(display).await
    }

    /// Cells of each living color, counted where they are.
    pub async fn population(&mut self) -> Result<[u64; 9], EngineError> {
        self.finish().await?;
        self.backend.population().await
    }

    pub async fn sample(&mut self) -> Result<Sample, EngineError> {
        let population = self.population().await?;
        let Status { generation, movers, .. } = self.status();
        Ok(Sample { generation, population, movers: movers as u64 })
    }

    /// Reads one word of the board.
    pub async fn cell(&mut self, point: Point) -> Result<Option<Cell>, EngineError> {
        if self.setup().size.index(point).is_none() {
            return Ok(None);
        }
        self.finish().await?;
        self.backend.cell(point).await.map(Some)
    }

    /// Reads only the rectangle with these opposite corners, each moved onto the board.
    pub async fn region(&mut self, a: Point, b: Point) -> Result<Pattern, EngineError> {
        self.finish().await?;
        let size = self.setup().size;
        let (low, high) = size.nearest(a).corners(size.nearest(b));
        self.backend.region(low, high).await
    }
}

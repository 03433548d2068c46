//! Engines hold a world and carry out [`Command`]s on it, on a GPU or on the CPU, with the same
//! result bit for bit.

mod backend;
mod check;
mod cpu;
mod error;
pub(crate) mod gpu;
mod lineup;
#[cfg(test)]
mod tests;

use backend::Backend;
pub use backend::{Census, Setup, Status};
pub(crate) use check::Check;
pub use error::EngineError;
pub use gpu::{AdapterSummary, Gpu};
pub(crate) use lineup::Lineup;

use crate::world::{Command, Point, Span, World, eraser_spans};

/// A world in motion.
///
/// Advancing is submit-and-poll: [`Command::Advance`] only sets a target, and [`poll`](Self::poll),
/// [`wait`](Self::wait) or [`finish`](Self::finish) work toward it. Every other command, and every
/// read, first finishes the advance in progress, so none ever sees half a generation.
///
/// ```
/// use sporelife::{engine::Engine, world::*};
///
/// let soup = Soup::new(15, 1, 7)?;
/// let mut engine = Engine::on_cpu(World::soup("64x48".parse()?, Rule::default(), Edges::Wall, soup));
/// engine.apply(&Command::Advance(100))?;
/// assert_eq!(engine.snapshot()?.generation, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    backend: Box<dyn Backend>,
}

impl Engine {
    /// The plain reference implementation.
    pub fn on_cpu(world: World) -> Self {
        Self { backend: Box::new(cpu::CpuBackend::new(world)) }
    }

    /// The fast implementation. A board that the adapter cannot hold is refused before allocation.
    pub fn on_gpu(gpu: &Gpu, world: &World) -> Result<Self, EngineError> {
        Ok(Self { backend: Box::new(gpu::GpuBackend::new(gpu, world)?) })
    }

    pub(crate) fn on_gpu_or_cpu(gpu: Option<&Gpu>, world: World) -> Result<Self, EngineError> {
        match gpu {
            Some(gpu) => Self::on_gpu(gpu, &world),
            None => Ok(Self::on_cpu(world)),
        }
    }

    /// Carries out a command: the only way in which the world changes. A refused command leaves
    /// the world as it was.
    pub fn apply(&mut self, command: &Command) -> Result<(), EngineError> {
        if !matches!(command, Command::Advance(_)) {
            self.finish()?;
        }
        let Setup { size, rule, edges, seed } = self.setup();
        match command {
            Command::Advance(generations) => {
                let target = self.status().target.checked_add(*generations);
                self.backend.set_target(target.ok_or(EngineError::EndOfTime)?)
            }
            Command::Paint { shape, color } => self.write(shape.spans(size, *color), false),
            Command::Erase { path, diameter } => {
                self.write(eraser_spans(path, *diameter, size), true)
            }
            Command::Paste { pattern, at } => self.write(pattern.spans(*at, size).collect(), false),
            Command::SetRule(rule) => self.backend.set_laws(*rule, edges),
            Command::SetEdges(edges) => self.backend.set_laws(rule, *edges),
            Command::Resize(size) => {
                self.backend.check_room(*size)?;
                let resized = self.backend.snapshot()?.resized(*size);
                self.backend.load(&resized)
            }
            Command::Fill(soup) => self.backend.load(&World::soup(size, rule, edges, *soup)),
            Command::Clear => {
                let mut world = World::empty(size, rule, edges);
                world.seed = seed;
                self.backend.load(&world)
            }
            Command::Load(world) => self.backend.load(world),
        }
    }

    fn write(&mut self, mut spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        spans.sort_unstable();
        self.backend.write(&spans, removes_movers)
    }

    /// The world's size, rule, edges and seed.
    pub fn setup(&self) -> Setup {
        self.backend.setup()
    }

    /// How far the world was at the last poll.
    pub fn status(&self) -> Status {
        self.backend.status()
    }

    /// Keeps the advance going without waiting for a GPU. The CPU engine computes one generation.
    pub fn poll(&mut self) -> Result<Status, EngineError> {
        self.backend.work(false)?;
        Ok(self.status())
    }

    /// Like [`poll`](Self::poll), but first waits for one short batch of generations.
    pub fn wait(&mut self) -> Result<Status, EngineError> {
        self.backend.work(true)?;
        Ok(self.status())
    }

    /// Waits until the target is reached and the device has finished.
    pub fn finish(&mut self) -> Result<Status, EngineError> {
        while self.status().is_busy() {
            self.backend.work(true)?;
        }
        Ok(self.status())
    }

    /// Gives up the target, and waits only for the generations that have begun.
    pub fn halt(&mut self) -> Result<Status, EngineError> {
        let target = self.backend.soonest_stop().min(self.status().target);
        self.backend.set_target(target)?;
        self.finish()
    }

    /// A copy of the whole world.
    pub fn snapshot(&mut self) -> Result<World, EngineError> {
        self.finish()?;
        self.backend.snapshot()
    }

    /// Counts the cells where they are, and looks up the one at `probe`.
    pub fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError> {
        self.finish()?;
        let size = self.setup().size;
        self.backend.census(probe.filter(|&point| size.index(point).is_some()))
    }

    /// What a renderer draws from, if the world is on a GPU.
    pub(crate) fn board(&self) -> Option<gpu::BoardHandle> {
        self.backend.board()
    }
}

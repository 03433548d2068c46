//! The public engine: each call waits for the [`Simulation`]'s.

use std::sync::Arc;

use super::gpu::{Adapter, AdapterSummary};
use super::{
    AdapterQueue, Census, EngineError, Gpu, Processor, SelfCheck, Setup, Simulation, Status, cpu,
};
use crate::{
    platform::block_on,
    world::{Command, PackedWorld, Point, World},
};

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
pub struct Engine(Simulation);

impl Engine {
    /// The plain reference implementation, which goes one cell at a time.
    pub fn on_cpu(world: World) -> Self {
        Self(Simulation::on_reference(Arc::new(world)))
    }

    /// The CPU engine, which uses the processor's vector instructions and all its cores.
    pub fn on_fast_cpu(world: &World) -> Self {
        Self(Simulation::on_cpu(&PackedWorld::of(world), cpu::Tuning::default()))
    }

    /// The GPU engine. A board that the adapter cannot hold is refused before allocation.
    pub fn on_gpu(gpu: &Gpu, world: &World) -> Result<Self, EngineError> {
        Self::on(&Processor::Gpu(gpu.clone()), world)
    }

    pub(crate) fn on(processor: &Processor, world: &World) -> Result<Self, EngineError> {
        processor.check_room(world.size())?;
        block_on(Simulation::of_packed(processor, PackedWorld::of(world).into())).map(Self)
    }

    /// Carries out a command: the only way in which the world changes. A refused command leaves
    /// the world as it was.
    pub fn apply(&mut self, command: &Command) -> Result<(), EngineError> {
        block_on(self.0.apply(command))?;
        if !matches!(command, Command::Advance(_)) {
            self.finish()?;
        }
        Ok(())
    }

    /// The world's size, rule, edges and seed.
    pub fn setup(&self) -> Setup {
        self.0.setup()
    }

    /// How far the world was at the last poll.
    pub fn status(&self) -> Status {
        self.0.status()
    }

    /// Keeps the advance going without waiting for a GPU. The CPU engine computes a few milliseconds'
    /// worth of generations, and the reference one.
    pub fn poll(&mut self) -> Result<Status, EngineError> {
        block_on(self.0.poll())
    }

    /// Like [`poll`](Self::poll), but first waits for one short batch of generations.
    pub fn wait(&mut self) -> Result<Status, EngineError> {
        block_on(self.0.wait())
    }

    /// Waits until the target is reached and the device has finished.
    pub fn finish(&mut self) -> Result<Status, EngineError> {
        block_on(self.0.finish())
    }

    /// Gives up the target, and waits only for the generations that have begun.
    pub fn halt(&mut self) -> Result<Status, EngineError> {
        block_on(self.0.halt())
    }

    /// A copy of the whole world.
    pub fn snapshot(&mut self) -> Result<World, EngineError> {
        block_on(self.0.snapshot())
    }

    /// Counts the cells where they are, and looks up the one at `probe`.
    pub fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError> {
        let population = block_on(self.0.population())?;
        let probed = probe.map(|point| block_on(self.0.cell(point))).transpose()?;
        Ok(Census { population, probed: probed.flatten() })
    }
}

impl Gpu {
    /// The machine's adapters, best first. An adapter's index is its place in this list.
    pub fn adapters() -> Vec<AdapterSummary> {
        block_on(Adapter::all(None)).iter().map(Adapter::summary).collect()
    }

    /// Opens the adapter with this index, or with this text in its name, or else the best one that
    /// works. It must first compute some small built-in worlds exactly.
    pub fn open(wanted: Option<&str>) -> Result<Self, EngineError> {
        block_on(async {
            let mut adapters = AdapterQueue::new(wanted, None).await?;
            let found = adapters.find(async |gpu| gpu.self_check(&SelfCheck::ALL).await).await?;
            found.map(|(gpu, ())| gpu).ok_or_else(|| adapters.into_error())
        })
    }
}

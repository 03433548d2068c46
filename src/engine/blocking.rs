//! The public engine, whose calls block until the [`Simulation`] has finished them.

use std::sync::Arc;

use super::gpu::{Adapter, AdapterSummary};
use super::{
    AdapterQueue, Census, EngineChoice, EngineError, Gpu, Processor, SelfCheck, Setup, Simulation,
    Status, cpu,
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
pub struct Engine {
    pub(crate) simulation: Simulation,
    pub(crate) processor: Processor,
}

impl Engine {
    /// Picks the best engine for this world, as `--engine auto` does: a real GPU that passes the self-check and
    /// has room for the board, or else the CPU engine. It opens a new device each time.
    pub fn best(world: World) -> Self {
        let trial = async |gpu: &Gpu| gpu.self_check(&SelfCheck::ALL).await;
        let search = async {
            AdapterQueue::new(None, None).await?.best_gpu(EngineChoice::Auto, trial).await
        };
        let on_gpu =
            block_on(search).and_then(|gpu| gpu.map(|gpu| Self::on_gpu(&gpu, &world)).transpose());
        let on_gpu = on_gpu
            .inspect_err(|error| log::info!("falling back to the CPU engine, because {error}"));
        on_gpu.ok().flatten().unwrap_or_else(|| Self::on_cpu(world))
    }

    /// The CPU engine, which uses the processor's vector instructions and all its cores.
    pub fn on_cpu(world: World) -> Self {
        let simulation = Simulation::on_cpu(&PackedWorld::of(&world), cpu::Tuning::default());
        Self { simulation, processor: Processor::cpu() }
    }

    /// The reference engine, which computes one cell at a time. It is slow, and serves to check the others.
    pub fn on_reference(world: World) -> Self {
        Self {
            simulation: Simulation::on_reference(Arc::new(world)),
            processor: Processor::Reference,
        }
    }

    /// The GPU engine. A board that the adapter cannot hold is refused before allocation.
    pub fn on_gpu(gpu: &Gpu, world: &World) -> Result<Self, EngineError> {
        Self::on(&Processor::Gpu(gpu.clone()), world)
    }

    pub(crate) fn on(processor: &Processor, world: &World) -> Result<Self, EngineError> {
        processor.check_room(world.size())?;
        let simulation = block_on(Simulation::of_packed(processor, PackedWorld::of(world).into()))?;
        Ok(Self { simulation, processor: processor.clone() })
    }

    /// Which engine this is: `gpu`, `cpu` or `reference`.
    pub fn name(&self) -> &'static str {
        self.processor.name()
    }

    /// Carries out a command: the only way in which the world changes. A refused command leaves
    /// the world as it was.
    pub fn apply(&mut self, command: &Command) -> Result<(), EngineError> {
        block_on(self.simulation.apply(command))?;
        if !matches!(command, Command::Advance(_)) {
            self.finish()?;
        }
        Ok(())
    }

    /// The world's size, rule, edges and seed.
    pub fn setup(&self) -> Setup {
        self.simulation.setup()
    }

    /// How far the world had advanced at the last poll.
    pub fn status(&self) -> Status {
        self.simulation.status()
    }

    /// Keeps the advance going without waiting for a GPU. The CPU engine computes a few milliseconds'
    /// worth of generations, and the reference one.
    pub fn poll(&mut self) -> Result<Status, EngineError> {
        block_on(self.simulation.poll())
    }

    /// Like [`poll`](Self::poll), but first waits for one short batch of generations.
    pub fn wait(&mut self) -> Result<Status, EngineError> {
        block_on(self.simulation.wait())
    }

    /// Waits until the target is reached and the device has finished.
    pub fn finish(&mut self) -> Result<Status, EngineError> {
        block_on(self.simulation.finish())
    }

    /// Gives up the target, and waits only for the generations that have begun.
    pub fn halt(&mut self) -> Result<Status, EngineError> {
        block_on(self.simulation.halt())
    }

    /// A copy of the whole world.
    pub fn snapshot(&mut self) -> Result<World, EngineError> {
        block_on(self.simulation.snapshot())
    }

    /// Counts the cells where they are, and looks up the one at `probe`.
    pub fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError> {
        let population = block_on(self.simulation.population())?;
        let probed = probe.map(|point| block_on(self.simulation.cell(point))).transpose()?;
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
        let trial = async |gpu: &Gpu| gpu.self_check(&SelfCheck::ALL).await;
        let search = async {
            AdapterQueue::new(wanted, None).await?.best_gpu(EngineChoice::Gpu, trial).await
        };
        block_on(search)?.ok_or(EngineError::NoAdapter)
    }

    /// Uses a device that you have opened, after the same self-check. wgpu's default limits are enough.
    ///
    /// The device stays yours. Its error and loss callbacks are left as they are, and the engine only
    /// polls it, so that your own frames are never held up.
    pub fn from_device(
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Self, EngineError> {
        let adapter = Adapter::given(instance, adapter);
        let gpu = Self::with_device(adapter, device.clone(), queue.clone());
        gpu.will_show_frames();
        block_on(async {
            gpu.self_check(&SelfCheck::ALL).await?;
            gpu.calibrated().await
        })
    }
}

//! Advancing a simulation while it is sampled.

use crate::{
    engine::{EngineError, PendingReads, Simulation},
    world::{Command, Sample},
};

/// Advances a simulation and samples it. Its futures may be dropped, and [`finish`](Self::finish) then still
/// delivers every sample up to the generation reached.
pub struct SamplingRunner<'a> {
    pub simulation: &'a mut Simulation,
    first: u64,
    sampling: Option<Sampling<'a>>,
    /// This is called with the number of generations so far.
    progress: &'a dyn Fn(u64),
}

struct Sampling<'a> {
    keep: &'a mut dyn FnMut(Sample),
    /// The first sample is pending here until it arrives, so that the generations need not wait for it.
    first: PendingReads<(), Sample>,
    /// The generation of the last sample.
    last: u64,
}

impl<'a> SamplingRunner<'a> {
    pub fn new(simulation: &'a mut Simulation, progress: &'a dyn Fn(u64)) -> Self {
        Self { first: simulation.status().generation, simulation, sampling: None, progress }
    }

    /// Passes `keep` a sample of the present world, then one each `every` generations, and one at the end.
    pub async fn sample(
        &mut self,
        every: u64,
        keep: &'a mut dyn FnMut(Sample),
    ) -> Result<(), EngineError> {
        self.simulation.set_sample_log(Some(every)).await?;
        let mut first = PendingReads::default();
        first.push((), self.simulation.queue_sample().await?);
        self.sampling = Some(Sampling { keep, first, last: self.first });
        Ok(())
    }

    /// Returns the number of generations so far.
    pub fn done(&self) -> u64 {
        self.simulation.status().generation - self.first
    }

    pub async fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        self.simulation.apply(&Command::Advance(generations)).await?;
        while self.simulation.status().is_busy() {
            self.simulation.wait().await?;
            self.pass_on_log().await?;
            (self.progress)(self.done());
        }
        Ok(())
    }

    /// Gives up what is left of an advance, and returns the generations that were computed.
    pub async fn finish(mut self) -> Result<u64, EngineError> {
        self.simulation.halt().await?;
        self.pass_on_log().await?;
        self.sample_now().await?;
        self.simulation.set_sample_log(None).await.map(|()| self.done())
    }

    async fn pass_on_log(&mut self) -> Result<(), EngineError> {
        let Some(Sampling { keep, first, last }) = &mut self.sampling else { return Ok(()) };
        first.arrival().await;
        let first = first.take_arrived()?.map(|((), sample)| sample);
        for sample in first.into_iter().chain(self.simulation.take_samples()) {
            *last = sample.generation;
            keep(sample);
        }
        Ok(())
    }

    async fn sample_now(&mut self) -> Result<(), EngineError> {
        let generation = self.simulation.status().generation;
        if let Some(sampling) = self.sampling.as_mut().filter(|it| it.last < generation) {
            (sampling.keep)(self.simulation.sample().await?);
            sampling.last = generation;
        }
        Ok(())
    }
}

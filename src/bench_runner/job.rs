//! A whole benchmark, from finding its hardware to its report.

use std::cell::Cell;

use super::{error::BenchError, plan::Plan, report::BenchReport, runner::BenchRunner};
use crate::{
    engine::{EngineChoice, EngineError, Gpu, Processor},
    job::Progress,
    platform::Instant,
    render::{DisplayNeed, Hardware, HardwareRequest},
};

/// Which engines a benchmark measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    /// Only the engine of the hardware request is measured.
    Requested,
    /// That engine is measured, and then the CPU engine.
    AlsoCpu,
    /// Both are measured, or the CPU engine alone if no adapter can compute.
    Available,
}

pub struct BenchJob {
    pub plan: Plan,
    /// The number of timed runs of each workload. Without one, the plan decides.
    pub runs: Option<u32>,
    /// Whether the reference engine computes each result too.
    pub verify: bool,
    pub hardware: HardwareRequest,
    pub engines: Engines,
}

impl BenchJob {
    /// The progress names each workload as it begins, and estimates the time left. To cancel the benchmark, drop the future.
    pub async fn run(mut self, progress: &Progress) -> Result<BenchReport, BenchError> {
        // A device that fails in the middle of the workloads is an error, and not a reason to leave it out.
        let has_begun = || progress.state().steps.is_some();
        match self.measure(progress).await {
            Err(BenchError::Engine(
                error @ (EngineError::NoAdapter | EngineError::Unsuitable { .. }),
            )) if self.engines == Engines::Available && !has_begun() => {
                (self.hardware.engine, self.engines) = (EngineChoice::Cpu, Engines::Requested);
                let mut report = self.measure(progress).await?;
                let note = format!("Only the CPU engine was measured, because {error}.");
                report.notes.extend((error != EngineError::NoAdapter).then_some(note));
                Ok(report)
            }
            result => result,
        }
    }

    async fn measure(&self, progress: &Progress) -> Result<BenchReport, BenchError> {
        let trial = async |gpu: &Gpu| Ok(self.plan.self_check(gpu).await?);
        let work = async |hardware: &Hardware| {
            let mut processors = vec![hardware.processor.clone()];
            processors.extend((self.engines != Engines::Requested).then(Processor::cpu));
            let (begun, costs, started) = (Cell::new(0), self.plan.costs(), Instant::now());
            let announce = &|name: &str| {
                let (done, total) =
                    (costs[..begun.replace(begun.get() + 1)].iter().sum(), costs.iter().sum());
                progress.set_label(format!("Measuring {name}"));
                progress.set_steps(done, total);
                progress.estimate_end(started);
            };
            let (runs, verify) = (self.plan.runs(self.runs), self.verify);
            BenchRunner { processors: &processors, runs, verify, announce }
                .run(self.plan.clone())
                .await
        };
        self.hardware.run(DisplayNeed::None, &|text| progress.note(text), trial, work).await
    }
}

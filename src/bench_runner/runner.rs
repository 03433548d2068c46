//! Times workloads, and accepts a time only with the right result.

use std::sync::Arc;

use glam::UVec2;

use super::{
    error::BenchError,
    history,
    plan::{Plan, Runs},
    report::{BenchReport, PassTime, Score},
};
use crate::{
    bench::Workload,
    engine::{EngineError, Gpu, Processor, Simulation, gpu::GpuBackend, pack},
    platform::{HEAVY, Instant, offload},
    render::{self, Camera, Look, Offscreen, Scene},
    world::{Command, PackedWorld, draw_data::DrawDetail},
};

const FRAME: UVec2 = UVec2::new(1280, 800);
/// The spread on an idle machine stays well below this.
const NOISY_SPREAD: f64 = 0.2;

struct Case {
    name: String,
    world: Arc<PackedWorld>,
    generations: u64,
    stored_digest: Option<String>,
}

impl Case {
    async fn of(&workload: &Workload) -> Result<Self, EngineError> {
        let start = offload(HEAVY, move || workload.world()).await.into();
        let mut simulation = Simulation::new(&Processor::cpu(), start).await?;
        advance(&mut simulation, workload.lead_in).await?;
        Ok(Self {
            name: workload.name().into(),
            world: simulation.packed().await?.into(),
            generations: workload.generations(),
            stored_digest: Some(workload.digest().into()),
        })
    }
}

/// What every run of a case must end with.
struct Expected {
    digest: Option<String>,
    verified: Option<&'static str>,
}

impl Expected {
    async fn check(
        &mut self,
        case: &Case,
        simulation: &mut Simulation,
        processor: &Processor,
    ) -> Result<(), BenchError> {
        let world = simulation.snapshot().await?;
        let actual = offload(world.size().cells(), move || world.digest()).await.to_string();
        match self.digest.get_or_insert_with(|| actual.clone()).clone() {
            expected if expected == actual => Ok(()),
            expected => Err(BenchError::Wrong {
                name: case.name.clone(),
                engine: processor.title(),
                actual,
                expected,
            }),
        }
    }
}

/// Dropping the future of a run cancels it.
pub struct BenchRunner<'a> {
    /// A GPU, the CPU, or both in that order.
    pub processors: &'a [Processor],
    pub runs: Runs,
    /// Whether the reference engine computes each result too.
    pub verify: bool,
    /// This is called with the name of each workload as it begins.
    pub announce: &'a dyn Fn(&str),
}

impl BenchRunner<'_> {
    pub async fn run(&self, plan: Plan) -> Result<BenchReport, BenchError> {
        let mut report = BenchReport::of(self.processors);
        match plan {
            Plan::Quick => {
                for workload in Workload::NAMED {
                    self.on_each_engine(&self.case(workload).await?, &mut report).await?;
                }
                self.sweep(&plan.sweeps(), &mut report).await?;
            }
            Plan::Everything => {
                for workload in Workload::NAMED {
                    self.in_detail(&self.case(workload).await?, &mut report).await?;
                }
                self.sweep(&plan.sweeps(), &mut report).await?;
                self.frames(&mut report).await?;
            }
            Plan::Named(workloads) => {
                for workload in &workloads {
                    self.in_detail(&self.case(workload).await?, &mut report).await?;
                }
            }
            Plan::Custom { world, generations } => {
                let (name, world) = ("custom".to_owned(), pack(world, Default::default()).await);
                (self.announce)(&name);
                self.in_detail(
                    &Case { name, world, generations, stored_digest: None },
                    &mut report,
                )
                .await?;
            }
            Plan::History => {
                for size in history::SIZES {
                    (self.announce)(&format!("the history at {size}"));
                    report.history.push(history::time(&self.processors[0], size).await?);
                }
            }
        }
        report.gpu_engine.compute_score();
        report.cpu_engine.compute_score();
        Ok(report)
    }

    async fn case(&self, workload: &Workload) -> Result<Case, EngineError> {
        (self.announce)(workload.name());
        Case::of(workload).await
    }

    async fn on_each_engine(
        &self,
        case: &Case,
        report: &mut BenchReport,
    ) -> Result<(), BenchError> {
        let mut expected = self.expect(case).await?;
        for processor in self.processors {
            let score = self.score(case, processor, &mut expected, advance).await?;
            report.results_of(processor).workloads.push(score);
        }
        Ok(())
    }

    /// Also times the GPU's passes.
    async fn in_detail(&self, case: &Case, report: &mut BenchReport) -> Result<(), BenchError> {
        self.on_each_engine(case, report).await?;
        match self.processors[0].gpu() {
            Some(gpu) => time_passes(gpu, case, report).await,
            None => Ok(()),
        }
    }

    async fn sweep(
        &self,
        workloads: &[Workload],
        report: &mut BenchReport,
    ) -> Result<(), BenchError> {
        for workload in workloads {
            (self.announce)(workload.name());
            if let Err(error) = workload.size().check_host_limit() {
                report.notes.push(format!("Left out of the sweep: {error}."));
                continue;
            }
            let case = Case::of(workload).await?;
            let mut expected = self.expect(&case).await?;
            for processor in self.processors {
                match self.score(&case, processor, &mut expected, advance).await {
                    Err(BenchError::Engine(
                        error @ (EngineError::TooLarge { .. } | EngineError::OutOfMemory { .. }),
                    )) => report.notes.push(format!("Left out of the sweep: {error}.")),
                    score if workload.lead_in == 0 => {
                        report.results_of(processor).sweep.push(score?)
                    }
                    score => report.results_of(processor).steady.push(score?),
                }
            }
        }
        Ok(())
    }

    async fn frames(&self, report: &mut BenchReport) -> Result<(), BenchError> {
        if let processor @ Processor::Gpu(gpu) = &self.processors[0] {
            // This must come after the passes are timed. Once lavapipe has drawn, its timestamps leave out the
            // work.
            render::self_check(gpu, processor).await?;
            let case = self.case(&Workload::FRAMES).await?;
            let mut expected = self.expect(&case).await?;
            for (look, row) in
                [(Look::Flat, &mut report.frames), (Look::Glow, &mut report.glow_frames)]
            {
                let mut offscreen = Offscreen::new(gpu, FRAME);
                let animate = async |simulation: &mut Simulation, frames| {
                    animate(simulation, (gpu, &mut offscreen), look, frames).await
                };
                *row = Some(self.score(&case, processor, &mut expected, animate).await?);
            }
        }
        Ok(())
    }

    async fn expect(&self, case: &Case) -> Result<Expected, BenchError> {
        let digest = case.stored_digest.clone();
        let mut expected = Expected { verified: digest.as_ref().map(|_| "stored"), digest };
        if self.verify {
            let mut reference =
                Simulation::of_packed(&Processor::Reference, case.world.clone()).await?;
            advance(&mut reference, case.generations).await?;
            expected.check(case, &mut reference, &Processor::Reference).await?;
            expected.verified = Some("cpu");
        }
        Ok(expected)
    }

    async fn score(
        &self,
        case: &Case,
        processor: &Processor,
        expected: &mut Expected,
        mut work: impl AsyncFnMut(&mut Simulation, u64) -> Result<(), EngineError>,
    ) -> Result<Score, BenchError> {
        let mut simulation = Simulation::of_packed(processor, case.world.clone()).await?;
        work(&mut simulation, case.generations.div_ceil(8)).await?;
        let mut seconds = Vec::new();
        let Runs { most, time_limit } = self.runs;
        while seconds.len() < most as usize
            && seconds.iter().sum::<f64>() < time_limit.as_secs_f64()
        {
            simulation.load_packed(case.world.clone()).await?;
            simulation.finish().await?;
            let started = Instant::now();
            work(&mut simulation, case.generations).await?;
            seconds.push(started.elapsed().as_secs_f64());
            expected.check(case, &mut simulation, processor).await?;
        }

        let (median, spread) = median_and_spread(&seconds);
        let (size, rate) = (case.world.size, case.generations as f64 / median);
        Ok(Score {
            name: case.name.clone(),
            rule: case.world.rule.to_string(),
            width: size.width(),
            height: size.height(),
            generations: case.generations,
            seconds,
            generations_per_second: rate,
            spread,
            cell_updates_per_second: rate * size.cells() as f64,
            digest: expected.digest.clone().unwrap_or_default(),
            verified: expected.verified,
            noisy: spread.is_some_and(|spread| spread > NOISY_SPREAD),
            ratio: None,
        })
    }
}

/// Times the passes in a run of their own, because timing each pass slows the whole.
async fn time_passes(gpu: &Gpu, case: &Case, report: &mut BenchReport) -> Result<(), BenchError> {
    let generations = case.generations.min(1000);
    let Some(times) = GpuBackend::time_stages(gpu, &case.world, generations).await? else {
        report.notes =
            vec!["This adapter has no timestamp queries, so there is no time by pass.".into()];
        return Ok(());
    };
    report.passes.extend(times.into_iter().map(|(pass, time)| PassTime {
        workload: case.name.clone(),
        pass,
        microseconds_per_generation: time.as_secs_f64() * 1e6 / generations as f64,
    }));
    Ok(())
}

/// Advances, and waits until the device has finished.
async fn advance(simulation: &mut Simulation, generations: u64) -> Result<(), EngineError> {
    simulation.apply(&Command::Advance(generations)).await?;
    simulation.finish().await.map(drop)
}

async fn animate(
    simulation: &mut Simulation,
    (gpu, offscreen): (&Gpu, &mut Offscreen),
    look: Look,
    frames: u64,
) -> Result<(), EngineError> {
    simulation.keep_traces(look.detail() == DrawDetail::Traces).await?;
    for _ in 0..frames {
        advance(simulation, 1).await?;
        let board = simulation.board(gpu, look.detail()).await?;
        let camera = Camera::fitting(board.setup.size, FRAME.as_dvec2());
        gpu.submit(offscreen.encode(Scene::plain(board, camera, look, look.palette()))?);
        gpu.drain().await?;
    }
    Ok(())
}

fn median_and_spread(seconds: &[f64]) -> (f64, Option<f64>) {
    let mut sorted = seconds.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len() - 1;
    let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
    (median, (last > 0).then(|| (sorted[last] - sorted[0]) / median))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{testing::*, world::Digest};

    #[test]
    fn every_workload_has_a_world_and_a_well_formed_digest() {
        for workload in Workload::NAMED.iter().chain(Workload::SWEEP).chain([&Workload::FRAMES]) {
            assert!(
                workload.world().population()[0] > 0 && workload.digest().parse::<Digest>().is_ok()
            );
        }
    }

    #[test]
    fn a_wrong_result_is_a_failure_and_not_a_score() {
        for processor in [Processor::Gpu(gpu().clone()), Processor::cpu()] {
            let (title, processors) = (processor.title(), &[processor]);
            let runner = BenchRunner {
                processors,
                runs: Plan::Quick.runs(Some(1)),
                verify: false,
                announce: &|_| {},
            };
            let one_too_few =
                Case { generations: 119, ..block_on(Case::of(&Workload::FRAMES)).unwrap() };
            let outcome =
                block_on(runner.in_detail(&one_too_few, &mut BenchReport::of(processors)));
            assert!(matches!(outcome, Err(BenchError::Wrong { engine, .. }) if engine == title));
        }
    }

    #[test]
    fn runs_stop_at_their_time_limit_but_there_is_always_one() {
        let (processors, case) =
            (&[Processor::cpu()], block_on(Case::of(&Workload::FRAMES)).unwrap());
        for (time_limit, count) in [(Duration::from_nanos(1), 1), (Duration::MAX, 4)] {
            let runs = Runs { most: 4, time_limit };
            let runner = BenchRunner { processors, runs, verify: false, announce: &|_| {} };
            let mut report = BenchReport::of(processors);
            block_on(runner.on_each_engine(&case, &mut report)).unwrap();
            assert_eq!(report.cpu_engine.workloads[0].seconds.len(), count);
        }
    }

    #[test]
    fn the_median_and_spread_hold_for_odd_and_even_counts() {
        assert_eq!(median_and_spread(&[3.0, 1.0, 2.0]), (2.0, Some(1.0)));
        assert_eq!(median_and_spread(&[5.0, 1.0, 3.0, 9.0]), (4.0, Some(2.0)));
        assert_eq!(median_and_spread(&[5.0]), (5.0, None));
    }
}

//! Times workloads, and accepts a time only with the right result.

use std::sync::Arc;

use glam::UVec2;

use super::{
    Workload,
    error::BenchError,
    history,
    report::{PassTime, Report, Score},
};
use crate::{
    engine::{Check, EngineError, Gpu, Simulation, gpu::GpuBackend},
    platform::{HEAVY, Instant, offload},
    render::{self, Camera, Offscreen, Scene},
    world::{Command, PackedWorld, World},
};

const FRAME: UVec2 = UVec2::new(1280, 800);

#[derive(Clone)]
pub enum Plan {
    /// The named workloads, the size sweep, and frames a second.
    Everything,
    Named(Vec<Workload>),
    Custom {
        world: Arc<World>,
        generations: u64,
    },
    /// Undo and stepping back, on large boards.
    History,
}

impl Plan {
    /// The self-checks of a device that is to be measured.
    pub async fn try_out(&self, gpu: &Gpu) -> Result<(), EngineError> {
        match self {
            Self::Custom { world, .. } => gpu.prove(&Check::for_world(world)).await?,
            _ => gpu.prove(&Check::ALL).await?,
        }
        if matches!(self, Self::Everything) { render::check(gpu).await } else { Ok(()) }
    }
}

struct Case {
    name: String,
    world: Arc<World>,
    generations: u64,
    stored_digest: Option<String>,
}

impl Case {
    async fn of(&workload: &Workload) -> Self {
        Self {
            name: workload.name().into(),
            world: offload(HEAVY, move || workload.world()).await.into(),
            generations: workload.generations(),
            stored_digest: Some(workload.digest().into()),
        }
    }
}

/// To cancel a run, drop it.
pub struct Runner<'a> {
    pub gpu: &'a Gpu,
    pub runs: u32,
    /// Whether the CPU engine computes each result too.
    pub verify: bool,
    /// Is told the name of each workload as it begins.
    pub announce: &'a dyn Fn(&str),
}

impl Runner<'_> {
    pub const DEFAULT_RUNS: u32 = 3;

    pub async fn run(&self, plan: Plan) -> Result<Report, BenchError> {
        let (mut report, mut cases) = (Report::of(self.gpu.summary()), Vec::new());
        let everything = matches!(plan, Plan::Everything);
        let workloads = match plan {
            Plan::Everything => Workload::NAMED.into(),
            Plan::Named(workloads) => workloads,
            Plan::Custom { world, generations } => {
                cases.push(Case { name: "custom".into(), world, generations, stored_digest: None });
                Vec::new()
            }
            Plan::History => {
                for size in history::SIZES {
                    (self.announce)(&format!("the history at {size}"));
                    report.history.push(history::time(self.gpu, size).await?);
                }
                Vec::new()
            }
        };
        for workload in &workloads {
            cases.push(Case::of(workload).await);
        }
        for case in &cases {
            report.workloads.push(self.score(case, advance).await?);
        }
        for case in cases.iter().take(if everything { 1 } else { cases.len() }) {
            self.time_passes(case, &mut report).await?;
        }
        if everything {
            for workload in Workload::SWEEP {
                match self.score(&Case::of(workload).await, advance).await {
                    Err(BenchError::Engine(
                        error @ (EngineError::TooLarge { .. } | EngineError::OutOfMemory { .. }),
                    )) => {
                        report.notes.push(format!("Left out of the sweep: {error}."));
                    }
                    score => report.sweep.push(score?),
                }
            }
            let mut offscreen = Offscreen::new(self.gpu, FRAME);
            let animate = async |simulation: &mut Simulation, frames| {
                animate(simulation, &mut offscreen, frames).await
            };
            report.frames = Some(self.score(&Case::of(&Workload::FRAMES).await, animate).await?);
        }
        Ok(report)
    }

    async fn score(
        &self,
        case: &Case,
        mut work: impl AsyncFnMut(&mut Simulation, u64) -> Result<(), EngineError>,
    ) -> Result<Score, BenchError> {
        (self.announce)(&case.name);
        let mut expected = case.stored_digest.clone();
        let mut check = async |simulation: &mut Simulation, engine| {
            let world = simulation.snapshot().await?;
            let actual = offload(world.size().cells(), move || world.digest()).await.to_string();
            match expected.get_or_insert_with(|| actual.clone()).clone() {
                expected if expected == actual => Ok(()),
                expected => {
                    Err(BenchError::Wrong { name: case.name.clone(), engine, actual, expected })
                }
            }
        };
        if self.verify {
            let mut reference = Simulation::on_cpu(case.world.clone());
            advance(&mut reference, case.generations).await?;
            check(&mut reference, "CPU").await?;
        }

        let mut simulation = Simulation::on_gpu_or_cpu(Some(self.gpu), case.world.clone()).await?;
        work(&mut simulation, case.generations.div_ceil(8)).await?;
        let mut seconds = Vec::new();
        for _ in 0..self.runs {
            simulation.apply(&Command::Load(case.world.clone())).await?;
            simulation.finish().await?;
            let started = Instant::now();
            work(&mut simulation, case.generations).await?;
            seconds.push(started.elapsed().as_secs_f64());
            check(&mut simulation, "GPU").await?;
        }

        let (median, spread) = median_and_spread(&seconds);
        let (size, rate) = (case.world.size(), case.generations as f64 / median);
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
            digest: expected.unwrap_or_default(),
            verified: if self.verify {
                Some("cpu")
            } else {
                case.stored_digest.as_ref().map(|_| "stored")
            },
        })
    }

    /// In a run of its own, because timing each pass slows the whole.
    async fn time_passes(&self, case: &Case, report: &mut Report) -> Result<(), BenchError> {
        let generations = case.generations.min(1000);
        let Some(times) =
            GpuBackend::time_stages(self.gpu, &PackedWorld::of(&case.world), generations).await?
        else {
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
}

/// Ends when the device has finished.
async fn advance(simulation: &mut Simulation, generations: u64) -> Result<(), EngineError> {
    simulation.apply(&Command::Advance(generations)).await?;
    simulation.finish().await.map(drop)
}

async fn animate(
    simulation: &mut Simulation,
    offscreen: &mut Offscreen,
    frames: u64,
) -> Result<(), EngineError> {
    for _ in 0..frames {
        advance(simulation, 1).await?;
        if let Some(board) = &simulation.board() {
            let camera = Camera::fitting(board.size, FRAME.as_dvec2());
            offscreen
                .draw(&Scene { board, camera, corner: UVec2::ZERO, grid: false, diamonds: true })
                .await?;
        }
    }
    Ok(())
}

fn median_and_spread(seconds: &[f64]) -> (f64, f64) {
    let mut sorted = seconds.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len() - 1;
    let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
    (median, (sorted[last] - sorted[0]) / median)
}

#[cfg(test)]
mod tests {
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
        let runner = Runner { gpu: gpu(), runs: 1, verify: false, announce: &|_| {} };
        let one_too_few = Case { generations: 119, ..block_on(Case::of(&Workload::FRAMES)) };
        let outcome = block_on(runner.score(&one_too_few, advance));
        assert!(matches!(outcome, Err(BenchError::Wrong { engine: "GPU", .. })));
    }

    #[test]
    fn the_median_and_spread_hold_for_odd_and_even_counts() {
        assert_eq!(median_and_spread(&[3.0, 1.0, 2.0]), (2.0, 1.0));
        assert_eq!(median_and_spread(&[5.0, 1.0, 3.0, 9.0]), (4.0, 2.0));
    }
}

//! Times workloads, and accepts a time only with the right result.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use glam::UVec2;

use super::{
    Workload,
    report::{PassTime, Report, Score},
};
use crate::{
    engine::{Check, Engine, EngineError, Gpu, gpu::GpuBackend},
    render::{self, Camera, Offscreen, Scene},
    world::{Command, World},
};

const FRAME: UVec2 = UVec2::new(1280, 800);

#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(
        "`{name}` ended with the digest {actual} on the {engine}, and should have \
             {expected}; a wrong result has no score"
    )]
    Wrong { name: String, engine: &'static str, actual: String, expected: String },
    #[error("the benchmark was cancelled")]
    Cancelled,
    #[error(transparent)]
    Engine(#[from] EngineError),
}

#[derive(Clone)]
pub enum Plan {
    /// The named workloads, the size sweep, and frames a second.
    Everything,
    Named(Vec<Workload>),
    Custom {
        world: World,
        generations: u64,
    },
}

impl Plan {
    /// The self-checks of a device that is to be measured.
    pub fn try_out(&self, gpu: &Gpu) -> Result<(), EngineError> {
        match self {
            Self::Everything => gpu.prove(&Check::ALL).and_then(|()| render::check(gpu)),
            Self::Named(_) => gpu.prove(&Check::ALL),
            Self::Custom { world, .. } => gpu.prove(&Check::for_world(world)),
        }
    }
}

struct Case {
    name: String,
    world: Arc<World>,
    generations: u64,
    stored_digest: Option<String>,
}

impl From<&Workload> for Case {
    fn from(workload: &Workload) -> Self {
        let stored_digest = Some(workload.digest().into());
        Self {
            name: workload.name().into(),
            world: workload.world().into(),
            generations: workload.generations(),
            stored_digest,
        }
    }
}

pub struct Runner<'a> {
    pub gpu: &'a Gpu,
    pub runs: u32,
    /// Whether the CPU engine computes each result too.
    pub verify: bool,
    pub cancel: &'a AtomicBool,
    /// Is told the name of each workload as it begins.
    pub announce: &'a dyn Fn(&str),
}

impl Runner<'_> {
    pub const DEFAULT_RUNS: u32 = 3;

    pub fn run(&self, plan: Plan) -> Result<Report, BenchError> {
        let mut report = Report {
            adapter: self.gpu.summary(),
            workloads: vec![],
            sweep: vec![],
            passes: vec![],
            frames: None,
            notes: vec![],
        };
        let everything = matches!(plan, Plan::Everything);
        let cases: Vec<Case> = match plan {
            Plan::Everything => Workload::NAMED.iter().map(Case::from).collect(),
            Plan::Named(workloads) => workloads.iter().map(Case::from).collect(),
            Plan::Custom { world, generations } => {
                vec![Case {
                    name: "custom".into(),
                    world: world.into(),
                    generations,
                    stored_digest: None,
                }]
            }
        };
        for case in &cases {
            report
                .workloads
                .push(self.score(case, |engine, generations| self.advance(engine, generations))?);
        }
        for case in cases.iter().take(if everything { 1 } else { cases.len() }) {
            self.time_passes(case, &mut report)?;
        }
        if everything {
            for workload in Workload::SWEEP {
                match self.score(&workload.into(), |engine, generations| {
                    self.advance(engine, generations)
                }) {
                    Err(BenchError::Engine(
                        error @ (EngineError::TooLarge { .. } | EngineError::OutOfMemory { .. }),
                    )) => {
                        report.notes.push(format!("Left out of the sweep: {error}."));
                    }
                    score => report.sweep.push(score?),
                }
            }
            let mut offscreen = Offscreen::new(self.gpu, FRAME);
            let animate =
                |engine: &mut Engine, frames| self.animate(engine, &mut offscreen, frames);
            report.frames = Some(self.score(&(&Workload::FRAMES).into(), animate)?);
        }
        Ok(report)
    }

    /// Returns when the device has finished.
    fn advance(&self, engine: &mut Engine, generations: u64) -> Result<(), BenchError> {
        engine.apply(&Command::Advance(generations))?;
        while !self.cancel.load(Ordering::Relaxed) {
            if !engine.wait()?.is_busy() {
                return Ok(());
            }
        }
        Err(BenchError::Cancelled)
    }

    fn animate(
        &self,
        engine: &mut Engine,
        offscreen: &mut Offscreen,
        frames: u64,
    ) -> Result<(), BenchError> {
        for _ in 0..frames {
            self.advance(engine, 1)?;
            if let Some(board) = &engine.board() {
                let camera = Camera::fitting(board.size, FRAME.as_dvec2());
                offscreen.draw(&Scene {
                    board,
                    camera,
                    corner: UVec2::ZERO,
                    grid: false,
                    diamonds: true,
                })?;
            }
        }
        Ok(())
    }

    fn score(
        &self,
        case: &Case,
        mut work: impl FnMut(&mut Engine, u64) -> Result<(), BenchError>,
    ) -> Result<Score, BenchError> {
        (self.announce)(&case.name);
        let mut expected = case.stored_digest.clone();
        let mut check = |engine: &mut Engine, kind| {
            let actual = engine.snapshot()?.digest().to_string();
            match expected.get_or_insert_with(|| actual.clone()) {
                expected if *expected == actual => Ok(()),
                expected => Err(BenchError::Wrong {
                    name: case.name.clone(),
                    engine: kind,
                    actual,
                    expected: expected.clone(),
                }),
            }
        };
        if self.verify {
            let mut reference = Engine::on_cpu(World::clone(&case.world));
            self.advance(&mut reference, case.generations)?;
            check(&mut reference, "CPU")?;
        }

        let mut engine = Engine::on_gpu(self.gpu, &case.world)?;
        work(&mut engine, case.generations.div_ceil(8))?;
        let mut seconds = Vec::new();
        for _ in 0..self.runs {
            engine.apply(&Command::Load(case.world.clone()))?;
            let started = Instant::now();
            work(&mut engine, case.generations)?;
            seconds.push(started.elapsed().as_secs_f64());
            check(&mut engine, "GPU")?;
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
    fn time_passes(&self, case: &Case, report: &mut Report) -> Result<(), BenchError> {
        let generations = case.generations.min(1000);
        let Some(times) = GpuBackend::time_stages(self.gpu, &case.world, generations)? else {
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
        let runner = Runner {
            gpu: gpu(),
            runs: 1,
            verify: false,
            cancel: &AtomicBool::new(false),
            announce: &|_| {},
        };
        let one_too_few = Case { generations: 119, ..(&Workload::FRAMES).into() };
        let outcome =
            runner.score(&one_too_few, |engine, generations| runner.advance(engine, generations));
        assert!(matches!(outcome, Err(BenchError::Wrong { engine: "GPU", .. })));
    }

    #[test]
    fn the_median_and_spread_hold_for_odd_and_even_counts() {
        assert_eq!(median_and_spread(&[3.0, 1.0, 2.0]), (2.0, 1.0));
        assert_eq!(median_and_spread(&[5.0, 1.0, 3.0, 9.0]), (4.0, 2.0));
    }
}

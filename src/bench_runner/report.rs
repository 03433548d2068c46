//! A benchmark's results. As JSON they are a stored format, which docs/performance.md describes.

use std::fmt;

use serde::Serialize;

use crate::{
    bench::Workload,
    engine::{AdapterSummary, Processor},
    platform,
};

pub const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct BenchReport {
    pub sporelife_bench: u64,
    pub date: String,
    pub version: &'static str,
    pub os: String,
    pub cpu: String,
    pub adapter: Option<AdapterSummary>,
    #[serde(flatten)]
    pub gpu_engine: Results,
    /// This is empty if the adapter has no timestamps.
    pub passes: Vec<PassTime>,
    /// The frame rates in the flat look and in `glow`.
    pub frames: Option<Score>,
    pub glow_frames: Option<Score>,
    /// Describes the CPU engine's vector instructions and threads.
    pub cpu_setup: Option<String>,
    pub cpu_engine: Results,
    pub history: Vec<HistoryTime>,
    /// Describes the saved report that the ratios are relative to.
    pub compared_with: Option<String>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl BenchReport {
    pub fn of(processors: &[Processor]) -> Self {
        let cpu_setup = |processor: &Processor| match processor {
            Processor::Cpu(tuning) => Some(tuning.describe()),
            _ => None,
        };
        Self {
            sporelife_bench: FORMAT_VERSION,
            date: date_and_time(),
            version: env!("CARGO_PKG_VERSION"),
            os: platform::describe_os(),
            cpu: platform::describe_cpu(),
            adapter: processors.iter().find_map(Processor::gpu).map(|gpu| gpu.summary()),
            gpu_engine: Results::default(),
            passes: vec![],
            frames: None,
            glow_frames: None,
            cpu_setup: processors.iter().find_map(cpu_setup),
            cpu_engine: Results::default(),
            history: vec![],
            compared_with: None,
            notes: vec![],
        }
    }

    pub fn results_of(&mut self, processor: &Processor) -> &mut Results {
        if processor.gpu().is_some() { &mut self.gpu_engine } else { &mut self.cpu_engine }
    }

    pub fn scores(&self) -> impl Iterator<Item = &Score> {
        let parts =
            [&self.gpu_engine, &self.cpu_engine].map(|it| [&it.workloads, &it.sweep, &it.steady]);
        parts.into_iter().flatten().flatten().chain(&self.frames).chain(&self.glow_frames)
    }

    /// Returns one part of the results, from the engine that has the most rows of it. An adapter may have had
    /// no room for the last ones.
    pub(super) fn longest(&self, part: fn(&Results) -> &[Score]) -> &[Score] {
        std::cmp::max_by_key(part(&self.gpu_engine), part(&self.cpu_engine), |rows| rows.len())
    }

    /// Returns the engines that were measured.
    pub(super) fn engines(&self) -> Vec<(EngineKind, &Results)> {
        let both = [(EngineKind::Gpu, &self.gpu_engine), (EngineKind::Cpu, &self.cpu_engine)];
        both.into_iter().filter(|(_, results)| !results.workloads.is_empty()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    Gpu,
    Cpu,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Gpu { "GPU" } else { "CPU" })
    }
}

/// The results of one engine.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Results {
    /// The geometric mean of the named workloads' generations a second, if they all ran.
    pub score: Option<f64>,
    pub score_ratio: Option<f64>,
    /// The names of the workloads that the score covers.
    pub score_workloads: Vec<&'static str>,
    pub workloads: Vec<Score>,
    pub sweep: Vec<Score>,
    pub steady: Vec<Score>,
}

impl Results {
    pub fn workload(&self, name: &str) -> Option<&Score> {
        self.workloads.iter().find(|score| score.name == name)
    }

    pub fn compute_score(&mut self) {
        self.score = overall(|name| Some(self.workload(name)?.generations_per_second));
        let covered = Workload::NAMED.iter().filter(|_| self.score.is_some());
        self.score_workloads = covered.map(Workload::name).collect();
    }
}

/// Computes the score from each workload's generations a second.
pub fn overall(rate_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let logarithms = Workload::NAMED.iter().map(|workload| rate_of(workload.name()).map(f64::ln));
    Some((logarithms.sum::<Option<f64>>()? / Workload::NAMED.len() as f64).exp())
}

#[derive(Clone, Debug, Serialize)]
pub struct HistoryTime {
    pub width: u32,
    pub height: u32,
    pub undo_seconds: f64,
    /// The time of the slowest step back after the undo.
    pub step_back_seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Score {
    pub name: String,
    pub rule: String,
    pub width: u32,
    pub height: u32,
    pub generations: u64,
    /// The time of each run.
    pub seconds: Vec<f64>,
    /// The rate of the median run.
    pub generations_per_second: f64,
    /// The slowest run's time less the fastest's, as a share of the median. One run has none.
    pub spread: Option<f64>,
    pub cell_updates_per_second: f64,
    pub digest: String,
    /// What the digest was compared with: `stored`, `cpu` (the reference engine), or nothing but the other runs.
    pub verified: Option<&'static str>,
    /// Whether the spread is so wide that something else must have been at work.
    pub noisy: bool,
    /// The rate divided by that in the saved report.
    pub ratio: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PassTime {
    pub workload: String,
    pub pass: String,
    pub microseconds_per_generation: f64,
}

/// Returns the time in UTC, to the second, as RFC 3339 writes it.
fn date_and_time() -> String {
    let now = web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).unwrap_or_default();
    jiff::Timestamp::from_second(now.as_secs() as i64).unwrap_or_default().to_string()
}

//! A benchmark's results, for people and for scripts.

use std::fmt;

use serde::Serialize;

use crate::engine::AdapterSummary;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub adapter: AdapterSummary,
    pub workloads: Vec<Score>,
    pub sweep: Vec<Score>,
    /// Empty if the adapter has no timestamps.
    pub passes: Vec<PassTime>,
    pub frames: Option<Score>,
    pub history: Vec<HistoryTime>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl Report {
    pub fn of(adapter: AdapterSummary) -> Self {
        Self {
            adapter,
            workloads: vec![],
            sweep: vec![],
            passes: vec![],
            frames: None,
            history: vec![],
            notes: vec![],
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct HistoryTime {
    pub width: u32,
    pub height: u32,
    pub undo_seconds: f64,
    /// The slowest of those that follow the undo.
    pub step_back_seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Score {
    pub name: String,
    pub rule: String,
    pub width: u32,
    pub height: u32,
    pub generations: u64,
    /// Each run's.
    pub seconds: Vec<f64>,
    /// The median.
    pub generations_per_second: f64,
    /// The slowest run's time less the fastest's, as a share of the median.
    pub spread: f64,
    pub cell_updates_per_second: f64,
    pub digest: String,
    /// What the digest was compared with: `stored`, `cpu`, or nothing but the other runs.
    pub verified: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PassTime {
    pub workload: String,
    pub pass: String,
    pub microseconds_per_generation: f64,
}

fn table(f: &mut fmt::Formatter<'_>, title: &str, scores: &[Score]) -> fmt::Result {
    if !scores.is_empty() {
        writeln!(
            f,
            "\n{title:<14}{:>12}{:>13}{:>15}{:>8}{:>16}  digest",
            "size", "generations", "generations/s", "spread", "cell updates/s"
        )?;
    }
    scores.iter().try_for_each(|score| {
        let Score {
            name,
            generations,
            generations_per_second: rate,
            cell_updates_per_second: updates,
            ..
        } = score;
        let (size, spread) = (format!("{}x{}", score.width, score.height), score.spread * 100.0);
        let verdict = match score.verified {
            Some("cpu") => "equals the CPU's",
            Some(_) => "verified",
            None => "unchecked (use --verify)",
        };
        writeln!(
            f,
            "{name:<14}{size:>12}{generations:>13}{rate:>15.1}{spread:>7.0}%{updates:>16.2e} \
             {verdict}"
        )
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AdapterSummary { name, backend, driver, software, .. } = &self.adapter;
        writeln!(f, "Adapter: {name}\nBack end: {backend}\nDriver: {driver}")?;
        if *software {
            writeln!(f, "This is a software driver: the figures measure the CPU, not a GPU.")?;
        }
        table(f, "workload", &self.workloads)?;
        table(f, "size sweep", &self.sweep)?;
        for passes in self.passes.chunk_by(|a, b| a.workload == b.workload) {
            writeln!(f, "\nTime by pass in `{}`, microseconds a generation", passes[0].workload)?;
            passes.iter().try_for_each(|p| {
                writeln!(f, "{:<14}{:>12.1}", p.pass, p.microseconds_per_generation)
            })?;
        }
        if let Some(Score { width, height, generations_per_second: rate, spread, .. }) =
            &self.frames
        {
            let spread = spread * 100.0;
            writeln!(
                f,
                "\nOne generation of {width}x{height} and a 1280x800 frame: {rate:.1} frames a second (spread {spread:.0}%)"
            )?;
        }
        for HistoryTime { width, height, undo_seconds: undo, step_back_seconds: step } in
            &self.history
        {
            writeln!(
                f,
                "\nAt {width}x{height} an undo takes {undo:.2} s, and a step back up to {step:.2} s"
            )?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "\n{note}"))
    }
}

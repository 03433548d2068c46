//! Ratios to an earlier report.

use std::path::Path;

use serde::Deserialize;

use super::report::{BenchReport, FORMAT_VERSION, Results, Score, overall};
use crate::{
    formats::{FormatError, text},
    platform::Disk,
    storage::{self, StorageError},
};

/// The parts of a report that ratios need. A report from before the format had a version can be read too.
#[derive(Clone, Deserialize)]
pub struct SavedReport {
    date: Option<String>,
    cpu: Option<String>,
    adapter: Option<Named>,
    #[serde(flatten)]
    gpu_engine: Rates,
    #[serde(default)]
    cpu_engine: Rates,
    frames: Option<Rate>,
    glow_frames: Option<Rate>,
}

#[derive(Clone, Deserialize)]
struct Named {
    name: String,
}

#[derive(Clone, Default, Deserialize)]
struct Rates {
    workloads: Vec<Rate>,
    sweep: Vec<Rate>,
    #[serde(default)]
    steady: Vec<Rate>,
}

#[derive(Clone, Deserialize)]
struct Rate {
    name: String,
    generations: u64,
    digest: String,
    generations_per_second: f64,
}

impl SavedReport {
    pub fn read(disk: &dyn Disk, path: &Path) -> Result<Self, StorageError> {
        Self::parse(&storage::read(disk, path)?).map_err(StorageError::opening(path))
    }

    fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let damaged = |error| {
            FormatError::Damaged(format!(
                "it is not a report from `sporelife bench --out` ({error})"
            ))
        };
        let json: serde_json::Value =
            serde_json::from_str(&text::decoded(bytes)).map_err(damaged)?;
        match json["sporelife_bench"].as_u64() {
            Some(found) if found > FORMAT_VERSION => {
                Err(FormatError::Newer { kind: "report", found, known: FORMAT_VERSION })
            }
            _ => serde_json::from_value(json).map_err(damaged),
        }
    }
}

impl Rate {
    /// All custom worlds have the same name, so a ratio is given only if the digests show the same work.
    fn ratio_of(&self, score: &Score) -> Option<f64> {
        let is_same = (&self.name, self.generations, &self.digest)
            == (&score.name, score.generations, &score.digest);
        (is_same && self.generations_per_second > 0.0)
            .then(|| score.generations_per_second / self.generations_per_second)
    }
}

impl Results {
    fn compare_with(&mut self, earlier: &Rates) {
        let rates = || earlier.workloads.iter().chain(&earlier.sweep).chain(&earlier.steady);
        for score in self.workloads.iter_mut().chain(&mut self.sweep).chain(&mut self.steady) {
            score.ratio = rates().find_map(|rate| rate.ratio_of(score));
        }
        self.score_ratio = overall(|name| self.workloads.iter().find(|it| it.name == name)?.ratio);
    }
}

impl BenchReport {
    pub fn compare_with(&mut self, earlier: &SavedReport) {
        self.gpu_engine.compare_with(&earlier.gpu_engine);
        self.cpu_engine.compare_with(&earlier.cpu_engine);
        for (ours, theirs) in
            [(&mut self.frames, &earlier.frames), (&mut self.glow_frames, &earlier.glow_frames)]
        {
            if let Some(frames) = ours {
                frames.ratio = theirs.as_ref().and_then(|rate| rate.ratio_of(frames));
            }
        }
        const NOTHING_ALIKE: &str =
            "The other report has none of these workloads, so there are no ratios.";
        self.notes.retain(|note| note != NOTHING_ALIKE);
        if self.scores().all(|score| score.ratio.is_none()) {
            self.notes.push(NOTHING_ALIKE.into());
        }
        let adapter = earlier.adapter.as_ref().map(|adapter| adapter.name.clone());
        let facts = [earlier.date.clone(), earlier.cpu.clone(), adapter];
        self.compared_with = Some(facts.into_iter().flatten().collect::<Vec<_>>().join("; "));
    }
}

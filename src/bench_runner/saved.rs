//! Reads a report that was saved earlier.

use std::path::Path;

use serde::Deserialize;

use super::report::{FORMAT_VERSION, Results, Score, overall};
use crate::{
    formats::{FormatError, text},
    platform::Disk,
    storage::{self, StorageError},
};

/// The parts of a report that comparisons need. A report from before the format had a version can be read too.
#[derive(Clone, Deserialize)]
pub struct SavedReport {
    pub(super) date: Option<String>,
    pub(super) cpu: Option<String>,
    pub(super) adapter: Option<SavedAdapter>,
    #[serde(flatten)]
    pub(super) gpu_engine: Rates,
    #[serde(default)]
    pub(super) cpu_engine: Rates,
    pub(super) frames: Option<Rate>,
    pub(super) glow_frames: Option<Rate>,
}

#[derive(Clone, Deserialize)]
pub(super) struct SavedAdapter {
    pub name: String,
    #[serde(default)]
    pub software: bool,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Rates {
    pub workloads: Vec<Rate>,
    pub sweep: Vec<Rate>,
    #[serde(default)]
    pub steady: Vec<Rate>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Rate {
    name: String,
    generations: u64,
    digest: String,
    generations_per_second: f64,
}

impl SavedReport {
    pub fn read(disk: &dyn Disk, path: &Path) -> Result<Self, StorageError> {
        Self::parse(&storage::read(disk, path)?).map_err(StorageError::opening(path))
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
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
    pub fn ratio_of(&self, score: &Score) -> Option<f64> {
        let is_same = (&self.name, self.generations, &self.digest)
            == (&score.name, score.generations, &score.digest);
        (is_same && self.generations_per_second > 0.0)
            .then(|| score.generations_per_second / self.generations_per_second)
    }
}

impl Rates {
    /// Divides the score of `results` by this one. There is no ratio unless both cover the same work.
    pub fn ratio_of(&self, results: &Results) -> Option<f64> {
        overall(|name| {
            self.workloads.iter().find_map(|rate| rate.ratio_of(results.workload(name)?))
        })
    }
}

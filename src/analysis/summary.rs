//! What `sporelife run` prints, and what a page gives to a script.

use std::fmt;

use super::settling::Outcome;
use crate::{
    engine::Processor,
    world::{Color, Size, World},
};

#[derive(serde::Serialize)]
pub struct RunSummary {
    pub generation: u64,
    pub width: u32,
    pub height: u32,
    pub rule: String,
    pub edges: String,
    pub seed: u32,
    pub population: [u64; 9],
    pub movers: usize,
    pub spawn_limited_generations: u64,
    pub digest: String,
    pub engine: &'static str,
    pub adapter: Option<String>,
    pub seconds: f64,
    pub generations_per_second: f64,
    pub interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digests_checked: Option<usize>,
    #[serde(flatten)]
    pub ending: Option<Ending>,
}

impl RunSummary {
    /// Summarizes a run that ended with `world` after `advanced` generations. It reads every cell.
    pub fn new(
        world: &World,
        processor: &Processor,
        (advanced, seconds): (u64, f64),
        spawn_limited_generations: u64,
    ) -> Self {
        Self {
            generation: world.generation,
            width: world.size().width(),
            height: world.size().height(),
            rule: world.rule.to_string(),
            edges: world.edges.to_string(),
            seed: world.seed,
            population: world.population(),
            movers: world.movers().len(),
            spawn_limited_generations,
            digest: world.digest().to_string(),
            engine: processor.name(),
            adapter: processor.gpu().map(|gpu| gpu.summary().name),
            seconds,
            generations_per_second: advanced as f64 / seconds.max(1e-9),
            interrupted: false,
            digests_checked: None,
            ending: None,
        }
    }
}

/// Returns a warning if any generations reached the mover limit.
pub fn mover_limit_warning(generations: u64, board: Size) -> Option<String> {
    let limit = board.mover_limit();
    (generations > 0).then(|| {
        format!("in {generations} generations all new spores were dropped at the limit of {limit}")
    })
}

/// What `--until-settled` adds.
#[derive(serde::Serialize)]
pub struct Ending {
    #[serde(skip)]
    found: Outcome,
    outcome: &'static str,
    period: Option<u64>,
    settled_at: Option<u64>,
}

impl Ending {
    pub fn new(found: Outcome, settled_at: Option<u64>) -> Self {
        Self { found, outcome: found.name(), period: found.period(), settled_at }
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generation, width, height, rule, edges, seed, movers, digest, seconds, .. } =
            self;
        let present = Color::LIVING.iter().zip(self.population).filter(|&(_, count)| count > 0);
        let colors: Vec<String> =
            present.map(|(color, count)| format!("{count} {}", color.name())).collect();
        let colors =
            if colors.is_empty() { String::new() } else { format!(" ({})", colors.join(", ")) };
        writeln!(f, "generation  {generation}")?;
        writeln!(f, "world       {width}x{height}, {rule}, {edges}, seed {seed}")?;
        writeln!(f, "cells       {}{colors}", self.population.iter().sum::<u64>())?;
        writeln!(f, "spores      {movers}\ndigest      {digest}")?;
        if let Some(count) = self.digests_checked {
            writeln!(f, "checked     {count} of the recording's digests")?;
        }
        if let Some(Ending { found, settled_at, .. }) = self.ending {
            let since = settled_at.map(|it| format!(", from generation {it}")).unwrap_or_default();
            writeln!(f, "outcome     {found}{since}")?;
        }
        let on_host = if self.engine == "cpu" { "the CPU engine" } else { "the reference engine" };
        let engine = self.adapter.as_deref().unwrap_or(on_host);
        write!(
            f,
            "time        {seconds:.3} s, {:.0} generations a second, on {engine}",
            self.generations_per_second
        )
    }
}

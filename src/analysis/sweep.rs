//! Many runs: each of some rules with each of some seeds.

use std::{collections::HashSet, ops::RangeInclusive, str::FromStr};

use super::{
    SamplingRunner,
    settling::{self, Outcome},
};
use crate::{
    engine::{EngineError, Simulation},
    formats::{rule_names, rule_syntax},
    world::{Color, Rule, Sample, World},
};

pub const MAX_RUNS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SweepError {
    #[error("braces come in pairs, with none inside them, as in B3/S23/R{{5,20,100}}")]
    Braces,
    #[error("in {text}: {cause}")]
    Rule { text: String, cause: String },
    #[error("seeds are numbers and rising ranges from 0 to 4294967295, as in 1-10 or 3,5,20-29")]
    Seeds,
    #[error("that is more than a million runs")]
    TooMany,
}

/// A rule's text with choices in braces: words or ranges of numbers, as in `S{23,234}/R{5,10-12}{/M,}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub all: Vec<Rule>,
    /// One of the rules was named as a History or Super rule.
    pub keeps_history: bool,
}

impl FromStr for Rules {
    type Err = SweepError;

    fn from_str(text: &str) -> Result<Self, SweepError> {
        let mut groups = Vec::new();
        for (i, piece) in text.split('{').enumerate() {
            let (choices, rest) = if i == 0 {
                ("", piece)
            } else {
                piece.split_once('}').ok_or(SweepError::Braces)?
            };
            if rest.contains('}') {
                return Err(SweepError::Braces);
            }
            groups.push((choices.split(',').map(Alternative::of).collect::<Vec<_>>(), rest));
        }
        let counts = groups.iter().map(|(choices, _)| choices.iter().map(Alternative::count).sum());
        if counts.fold(1, u64::saturating_mul) > MAX_RUNS {
            return Err(SweepError::TooMany);
        }

        let mut texts = vec![String::new()];
        for (choices, rest) in groups {
            let words: Vec<_> = choices.into_iter().flat_map(Alternative::words).collect();
            let extended = |start| words.iter().map(move |word| format!("{start}{word}{rest}"));
            texts = texts.into_iter().flat_map(extended).collect();
        }
        let read = |text: String| {
            rule_syntax::rule(&text)
                .map_err(|cause| SweepError::Rule { cause: cause.to_string(), text })
        };
        let keeps_history = texts.iter().any(|text| rule_names::keeps_history(text));
        Ok(Self { all: texts.into_iter().map(read).collect::<Result<_, _>>()?, keeps_history })
    }
}

enum Alternative<'a> {
    Word(&'a str),
    Numbers(RangeInclusive<u32>),
}

impl<'a> Alternative<'a> {
    fn of(text: &'a str) -> Self {
        range(text).map_or(Self::Word(text.trim()), Self::Numbers)
    }

    fn count(&self) -> u64 {
        if let Self::Numbers(numbers) = self { length(numbers) } else { 1 }
    }

    fn words(self) -> Vec<String> {
        match self {
            Self::Word(word) => vec![word.into()],
            Self::Numbers(numbers) => numbers.map(|number| number.to_string()).collect(),
        }
    }
}

/// Reads `3-7`, or the shell's form `3..7`.
fn range(text: &str) -> Option<RangeInclusive<u32>> {
    let (low, high) = text.split_once('-').or(text.split_once(".."))?;
    Some(low.trim().parse().ok()?..=high.trim().parse().ok()?).filter(|range| !range.is_empty())
}

fn length(range: &RangeInclusive<u32>) -> u64 {
    u64::from(range.end() - range.start()) + 1
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seeds(pub Vec<u32>);

impl FromStr for Seeds {
    type Err = SweepError;

    fn from_str(text: &str) -> Result<Self, SweepError> {
        let read = |part: &str| part.trim().parse().ok().map(|seed| seed..=seed).or(range(part));
        let ranges: Vec<_> =
            text.split(',').map(read).collect::<Option<_>>().ok_or(SweepError::Seeds)?;
        let is_few = ranges.iter().map(length).sum::<u64>() <= MAX_RUNS;
        // A seed that is named twice must not count twice.
        let mut seen = HashSet::new();
        let seeds = ranges.into_iter().flatten().filter(|&seed| seen.insert(seed));
        is_few.then(|| Self(seeds.collect())).ok_or(SweepError::TooMany)
    }
}

pub struct Run {
    /// The last sample is of the last generation.
    pub samples: Vec<Sample>,
    pub outcome: Outcome,
    pub spawn_limited_generations: u64,
}

impl Run {
    /// Runs a world on one core. One that settles still runs to the end, so that all runs have the same rows.
    pub async fn of(world: &World, generations: u64, every: u64) -> Result<Self, EngineError> {
        let (mut simulation, mut samples) = (Simulation::single_threaded(world), Vec::new());
        let mut keep = |sample| samples.push(sample);
        let mut runner = SamplingRunner::new(&mut simulation, &|_| {});
        runner.sample(every, &mut keep).await?;
        let observation = settling::watch(&mut runner, generations).await?;
        runner.advance(generations - runner.done()).await?;
        runner.finish().await?;
        let spawn_limited_generations = simulation.status().spawn_limited_generations;
        let outcome = observation.confirm(&mut simulation).await?;
        Ok(Self { samples, outcome, spawn_limited_generations })
    }
}

/// How the runs of one rule ended.
#[derive(Default)]
pub struct RuleTotals {
    pub runs: u64,
    pub extinct: u64,
    pub cycle: u64,
    pub running: u64,
    /// The sum of the last samples of all the runs.
    total: Sample,
}

impl RuleTotals {
    pub fn add(&mut self, run: &Run) {
        self.runs += 1;
        match run.outcome {
            Outcome::Extinct => self.extinct += 1,
            Outcome::Cycle(_) => self.cycle += 1,
            Outcome::Running => self.running += 1,
        }
        let last = run.samples.last().copied().unwrap_or_default().population;
        self.total.population.iter_mut().zip(last).for_each(|(total, count)| *total += count);
    }

    pub fn mean_cells(&self) -> f64 {
        self.total.cells() as f64 / self.runs as f64
    }

    /// The color with the most cells over all the runs, and its share of them.
    pub fn leader(&self) -> Option<(Color, f64)> {
        let most = self.total.population.into_iter().max()? as f64;
        Some((self.total.leader()?, most / self.total.cells() as f64))
    }
}

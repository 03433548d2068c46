//! `sporelife sweep`.

use std::{path::PathBuf, process::ExitCode};

use super::{
    console::{
        ProgressLine, exit_code, on_interrupt, print, say, usage, warn_of_mover_limit, within,
    },
    outputs::check_outputs,
    tables::SampleFiles,
    world_arguments::{OneRule, RuleText, Start, WorldArguments},
};
use crate::{
    analysis::{
        CSV_COLUMNS, Chart, CsvRow, MAX_CHARTS, SampleFormat, Series,
        sweep::{MAX_RUNS, RuleTotals, Rules, Run, Seeds, SweepError},
    },
    engine::EngineError,
    formats::Document,
    platform::{Cores, block_on},
    world::{Edges, Rule, Size, World, WorldOptions},
};

/// A run's rows wait in memory until those before them are written.
const MAX_ROWS: u64 = 1_000_000;
/// Each thread does this many runs between two reports of progress.
const BATCH: u64 = 4;

/// Long runs come in smaller batches, so that no thread holds more than [`MAX_ROWS`].
fn runs_per_thread(rows: u64) -> usize {
    (MAX_ROWS / rows.max(1)).clamp(1, BATCH) as usize
}

impl RuleText for Rules {
    const HELP: &str = "The rules, with choices in braces, as in 'B3/S{23,234}/R{5,10-12}/M'";

    fn read(text: &str) -> anyhow::Result<Self> {
        Ok(text.parse()?)
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Numbers and ranges, as in 1-10 or 3,5,20-29 [default: --seed]
    #[arg(long, value_name = "LIST", conflicts_with = "seed", allow_hyphen_values = true)]
    seeds: Option<Seeds>,
    /// How many generations each run advances
    #[arg(long, value_name = "N", value_parser = within(0..=u64::MAX), allow_negative_numbers = true)]
    generations: u64,
    /// Generations from one sample to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = within(1..=u64::MAX), allow_negative_numbers = true)]
    every: u64,
    /// Write every run's samples as .csv, or plot each rule's as .svg; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    world: WorldArguments<Rules>,
}

impl Arguments {
    /// Returns the rules that `--rule` names.
    fn rules(&self) -> &[Rule] {
        self.world.rule.as_ref().map_or(&[], |rules| &rules.all)
    }

    fn validate(&self) -> anyhow::Result<()> {
        if let Some(path) = self.out.iter().find(|path| SampleFormat::for_path(path).is_none()) {
            return Err(usage(format!("--out {} must end in .csv or .svg", path.display())));
        }
        let rules = self.rules().len().max(1);
        if rules as u64 * self.seeds.as_ref().map_or(1, |seeds| seeds.0.len() as u64) > MAX_RUNS {
            return Err(usage(SweepError::TooMany));
        }
        for (edges, &rule) in self.world.edges.iter().cycle().zip(self.rules()) {
            edges.check_for_rule(rule).map_err(usage)?;
        }
        if !self.out.is_empty() && self.generations / self.every > MAX_ROWS {
            return Err(usage("that is more than a million rows for each run: raise --every"));
        }
        Ok(())
    }
}

pub fn sweep(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    arguments.validate()?;
    let (generations, given) = (arguments.generations, arguments.world.rule.clone());
    // A pattern is read once, so it must be under a rule that lets it grow, if any does.
    let first_rule = |Rules { all, keeps_history }: &Rules| {
        let growing = all.iter().find(|&&rule| Edges::Grow.check_for_rule(rule).is_ok());
        OneRule { rule: *growing.unwrap_or(&all[0]), keeps_history: *keeps_history }
    };
    let options = arguments.world.clone().under(given.as_ref().map(first_rule));
    let document = options.document()?;
    // Each seed makes a soup of its own, where a saved world's seed only steers its spores.
    let soup = match document {
        None => Some(options.choices()),
        Some(Document::Soup(linked)) => Some(linked),
        Some(_) => None,
    };
    let Start::World(first) = options.start_from(document)? else {
        return Err(usage("`sweep` starts from a world, and not from a recording"));
    };
    first.generation.checked_add(generations).ok_or_else(|| usage(EngineError::EndOfTime))?;
    let rules = given.map_or(vec![first.rule], |rules| rules.all);
    if let Some(change) = rules.iter().find_map(|&rule| first.edges.change_message(rule)) {
        say("warning", format_args!("for some of the rules {change}"));
    }
    let Seeds(seeds) = arguments.seeds.clone().unwrap_or(Seeds(vec![first.seed]));
    let start = |rule: Rule, seed: u32| {
        let mut world: World = match soup {
            Some(soup) => {
                WorldOptions { seed: Some(seed), ..soup }.origin(Size::default(), seed).world()
            }
            None => (*first).clone(),
        };
        (world.rule, world.seed) = (rule, seed);
        world
    };

    check_outputs(&arguments.out, arguments.world.file.as_deref())?;
    let mut sample_files =
        SampleFiles::create(&arguments.out, &format!("rule,seed,{CSV_COLUMNS}"))?;
    let every = if sample_files.is_empty() { u64::MAX } else { arguments.every };
    let (interrupt, cores, progress) =
        (on_interrupt(|| ()), Cores::all(), ProgressLine::new("runs"));
    let (mut all_totals, mut charts) = (Vec::<RuleTotals>::new(), Vec::new());
    let (total, mut done, mut limited) = (rules.len() * seeds.len(), 0, 0);
    let batch_size = runs_per_thread(generations / every) * cores.threads();
    while done < total && !interrupt.is_requested() {
        let case = |run: usize| (rules[run / seeds.len()], seeds[run % seeds.len()]);
        let batch = (done..total).take(batch_size).map(case).collect();
        let runs = cores.map(batch, |(rule, seed)| {
            block_on(
                interrupt.unless(async { Run::of(&start(rule, seed), generations, every).await }),
            )
        });
        for run in runs.into_iter().map_while(|run| run) {
            let (run, (rule, seed), place) = (run?, case(done), done / seeds.len());
            if place == all_totals.len() {
                all_totals.push(RuleTotals::default());
                charts.extend((place < MAX_CHARTS).then(|| Chart::new(rule.to_string())));
            }
            all_totals[place].add(&run);
            limited += run.spawn_limited_generations;
            run.samples
                .iter()
                .for_each(|it| sample_files.add_row(format_args!("{rule},{seed},{}", CsvRow(it))));
            if let Some(chart) = charts.get_mut(place) {
                chart.add(&Series::from_iter(run.samples).into_samples());
            }
            done += 1;
        }
        progress.show(done as u64, total as u64);
    }
    drop(progress);

    warn_of_mover_limit(limited, first.size());
    if done < total {
        say("note", format_args!("interrupted after {done} of {total} runs"));
    }
    let mut heading = match seeds[..] {
        [seed] => format!("{}, {}, seed {seed}.", first.size(), first.edges),
        _ => format!(
            "{}, {}: means of {} seeds, with one standard deviation.",
            first.size(),
            first.edges,
            seeds.len()
        ),
    };
    if charts.len() < all_totals.len() {
        heading += &format!(" The first {MAX_CHARTS} of {} rules.", all_totals.len());
    }
    let all_written = sample_files.finish(&heading, &charts);
    print_table(&rules, &all_totals)?;
    Ok(exit_code(all_written, done < total))
}

fn print_table(rules: &[Rule], all_totals: &[RuleTotals]) -> anyhow::Result<()> {
    let width = rules.iter().map(|rule| rule.to_string().len()).max().unwrap_or_default();
    print(format_args!("{:width$}  mean cells  leading color  extinct    cycle  running", "rule"))?;
    rules.iter().zip(all_totals).try_for_each(
        |(rule, totals @ RuleTotals { extinct, cycle, running, .. })| {
            let leader = totals
                .leader()
                .map(|(color, share)| format!("{} {:.0}%", color.name(), share * 100.0));
            let (rule, cells, leader) =
                (rule.to_string(), totals.mean_cells(), leader.unwrap_or("none".into()));
            print(format_args!(
                "{rule:width$}  {cells:>10.0}  {leader:<13}  {extinct:>7}  {cycle:>7}  {running:>7}"
            ))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_come_in_smaller_batches() {
        assert_eq!([0, 1000, 400_000, MAX_ROWS].map(runs_per_thread), [4, 4, 2, 1]);
    }
}

//! `sporelife search`.

use std::{fmt, path::PathBuf, process::ExitCode, time::Instant};

use super::{
    console::{ProgressLine, exit_code, on_interrupt, print, say, usage, within},
    outputs::check_outputs,
};
use crate::{
    formats::{Output, rule_syntax},
    platform::{AtomicFile, Cores},
    search::{CONFIRMATION, Finalist, Search, contact_sheet},
    storage::StorageError,
    world::{Edges, Rule, Size},
};

const USUAL_SIZE: &str = "128x128";

fn bounded_edges(text: &str) -> Result<Edges, &'static str> {
    let edges = text.parse().ok().filter(|&edges| edges != Edges::Grow);
    edges.ok_or("a search's edges are `wall` or `wrap`, because a board cannot grow under spores")
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// How many rules to score
    #[arg(long, value_name = "N", default_value = "2000", value_parser = within(1..=u32::MAX))]
    count: u32,
    /// How many to keep
    #[arg(long, value_name = "K", default_value = "12", value_parser = within(1..=500usize))]
    top: usize,
    /// Decides the rules and their soups
    #[arg(long, value_name = "N", default_value = "0", value_parser = within(0..=u32::MAX))]
    seed: u32,
    /// Try only rules that are one to three changes from this one
    #[arg(long, value_name = "RULE", value_parser = rule_syntax::rule)]
    around: Option<Rule>,
    /// The board that they are tried on
    #[arg(long, value_name = "WxH", default_value = USUAL_SIZE, allow_hyphen_values = true)]
    size: Size,
    /// What lies beyond it
    #[arg(long, value_name = "wall|wrap", default_value = "wall", value_parser = bounded_edges)]
    edges: Edges,
    /// How long each runs; the best then run three times as long
    #[arg(long, value_name = "N", default_value = "500", value_parser = within(1..=1_000_000_000u64))]
    generations: u64,
    /// Write a labelled sheet of the results, as .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct SearchReport {
    scored: u32,
    seconds: f64,
    rules_per_second: f64,
    interrupted: bool,
    results: Vec<Row>,
}

#[derive(serde::Serialize)]
struct Row {
    rule: String,
    soup: u8,
    colors: u8,
    seed: u32,
    size: String,
    edges: String,
    generations: u64,
    score: f64,
    digest: String,
    /// The generation at which it was still found lively, unless Ctrl-C came first.
    confirmed_at: Option<u64>,
}

impl Row {
    fn of(Finalist { recipe, score, world, is_confirmed }: &Finalist) -> Self {
        Self {
            rule: recipe.rule.to_string(),
            soup: recipe.soup.percent,
            colors: recipe.soup.colors,
            seed: recipe.soup.seed,
            size: world.size().to_string(),
            edges: world.edges.to_string(),
            generations: world.generation,
            score: *score,
            digest: world.digest().to_string(),
            confirmed_at: is_confirmed.then_some(world.generation * CONFIRMATION),
        }
    }

    fn soup_options(&self) -> String {
        format!("--soup {} --colors {} --seed {}", self.soup, self.colors, self.seed)
    }
}

impl fmt::Display for SearchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, row @ Row { rule, score, size, edges, .. }) in (1..).zip(&self.results) {
            let edges = if *edges == Edges::Wall.to_string() { "" } else { " --edges wrap" };
            // A rule that was tried at the default trial size is meant for the window's default board.
            let size = if size == USUAL_SIZE { String::new() } else { format!(" --size {size}") };
            writeln!(
                f,
                "{place:>3}  {score:.3}  sporelife --rule {rule} {}{size}{edges}",
                row.soup_options()
            )?;
        }
        let Self { scored, seconds, rules_per_second, .. } = self;
        write!(f, "{scored} rules in {seconds:.1} s, {rules_per_second:.0} a second")
    }
}

pub fn search(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let &Arguments { count, top, seed, around, size, edges, generations, ref out, json } =
        arguments;
    if let Some(path) =
        out.as_ref().filter(|it| !matches!(Output::for_path(it), Some(Output::Png { .. })))
    {
        return Err(usage(format!("--out {} must end in .png", path.display())));
    }
    check_outputs(out.as_slice(), None)?;

    let (interrupt, progress, started) =
        (on_interrupt(|| ()), ProgressLine::new("rules"), Instant::now());
    let search = Search { count, top, seed, around, size, edges, generations };
    let (scored, finalists) = search
        .run(&Cores::all(), &interrupt, |scored| progress.show(scored.into(), count.into()))?;
    let (seconds, interrupted) = (started.elapsed().as_secs_f64(), interrupt.is_requested());
    drop(progress);
    if interrupted {
        say("note", "interrupted: these are the best so far");
    } else if finalists.len() < top {
        say(
            "note",
            format_args!(
                "only {} stayed lively; a higher --count, or a larger or longer trial, may find more",
                finalists.len()
            ),
        );
    }

    let results: Vec<_> = finalists.iter().map(Row::of).collect();
    let written = out.iter().try_for_each(|path| {
        let label = |place, row: &Row| format!("{place}. {}\n{}", row.rule, row.soup_options());
        let labelled = (1..).zip(finalists.iter().zip(&results));
        let worlds: Vec<_> =
            labelled.map(|(place, (it, row))| (&it.world, label(place, row))).collect();
        AtomicFile::write(path, |out| contact_sheet(&worlds).write_png(None, out))
            .map_err(StorageError::writing(path))
    });
    let rules_per_second = f64::from(scored) / seconds.max(1e-9);
    let report = SearchReport { scored, seconds, rules_per_second, interrupted, results };
    print(if json { serde_json::to_string(&report)? } else { report.to_string() })?;
    written?;
    Ok(exit_code(true, interrupted))
}

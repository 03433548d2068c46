//! `sporelife run`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use super::{
    console::{
        ProgressLine, exit_code, offload_with_spinner, on_interrupt, print, say, usage,
        warn_of_mover_limit, with_spinner, within,
    },
    engine::EngineOption,
    outputs::check_outputs,
    palette::PaletteOption,
    standard_output::{self, Spool},
    tables::SampleFiles,
    world_arguments::{Start, WorldArguments},
};
use crate::{
    analysis::{
        CSV_COLUMNS, Chart, CsvRow, Ending, RunSummary, SampleFormat, SamplingRunner, Series,
        settling::{self, Observation, Outcome},
    },
    engine::{EngineError, Gpu, Processor, SelfCheck, Setup, Simulation},
    formats::Output,
    platform::{CancelToken, Platform},
    record::Replay,
    render::{DisplayNeed, Hardware},
    session::SessionError,
    storage,
    world::{PackedWorld, Palette, Sample, Size, Soup, World},
};

/// The longest side of a picture, in pixels. Viewers give up beyond it.
const MAX_PICTURE_SIDE: u32 = 65_535;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many generations to advance; optional after a recording
    #[arg(long, value_name = "N", value_parser = within(0..=u64::MAX), allow_negative_numbers = true)]
    generations: Option<u64>,
    #[command(flatten)]
    engine: EngineOption,
    /// Stop once the world is empty, or is certain to repeat
    #[arg(long)]
    until_settled: bool,
    /// Write the result as .spore, .rle, .cells or .png, or the counts on the way as .csv or .svg; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// What `--out -` writes to standard output
    #[arg(long, value_name = "FORMAT", value_parser = ["spore", "rle", "cells", "png", "csv", "svg"])]
    format: Option<String>,
    /// Generations from one sample to the next, in a .csv or .svg
    #[arg(long, value_name = "N", default_value = "1", value_parser = within(1..=u64::MAX), allow_negative_numbers = true)]
    every: u64,
    /// Pixels along a cell's side in a .png
    #[arg(long, value_name = "N", default_value = "1", value_parser = within(1..=256u32), allow_negative_numbers = true)]
    scale: u32,
    #[command(flatten)]
    palette: PaletteOption,
    /// Print one JSON object instead of a summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    /// Replaces `--out -` with a temporary file, and returns that.
    fn spool_standard_output(&mut self) -> anyhow::Result<Option<Spool>> {
        let mut piped = self.out.iter_mut().filter(|path| standard_output::is_meant_by(path));
        let (path, format) = match (piped.next(), &self.format) {
            (None, None) => return Ok(None),
            (None, Some(_)) => {
                return Err(usage("--format is for --out -; a file's name gives its own"));
            }
            (Some(_), None) => {
                return Err(usage("--out - needs --format: spore, rle, cells, png, csv or svg"));
            }
            _ if self.json || piped.next().is_some() => {
                return Err(usage("standard output takes only one --out -, and then no --json"));
            }
            (Some(path), Some(format)) => (path, format),
        };
        if matches!(format.as_str(), "spore" | "png") {
            standard_output::check_takes_binary()?;
        }
        let spool = Spool::new(format)?;
        path.clone_from(&spool.path);
        Ok(Some(spool))
    }
}

pub async fn run(mut arguments: Arguments, adapter: Option<&str>) -> anyhow::Result<ExitCode> {
    let (spool, arguments) = (arguments.spool_standard_output()?, &arguments);
    let outputs: Vec<_> =
        (arguments.out.iter().filter(|path| SampleFormat::for_path(path).is_none()))
            .map(|path| Ok((path.clone(), output_for(path, arguments.scale)?)))
            .collect::<anyhow::Result<_>>()?;
    let palette =
        arguments.palette.or_linked(arguments.world.file.as_deref()).unwrap_or(Palette::CLASSIC);
    let interrupt = on_interrupt(|| ());
    // A file is checked before any driver is loaded, and a soup can be refused before it is made.
    let plan = match arguments.world.plain_soup() {
        Some((setup, soup)) => Plan::Soup(setup, soup),
        None => {
            let options = arguments.world.clone();
            Plan::Given(
                offload_with_spinner("reading", &interrupt, move || options.start()).await??,
            )
        }
    };
    plan.validate(arguments)?;
    check_outputs(&arguments.out, arguments.world.file.as_deref())?;

    let trial = async |gpu: &Gpu| {
        let room = gpu.check_room(plan.size());
        room.map_err(|error| anyhow::anyhow!("{error}; --engine cpu runs any size"))?;
        // The self-check of edits also covers the census, which sampling needs.
        let counts = arguments.until_settled || outputs.len() < arguments.out.len();
        Ok(gpu
            .self_check(
                &[plan.checks(), counts.then_some(SelfCheck::Edits).into_iter().collect()].concat(),
            )
            .await?)
    };
    let work = async |hardware: &Hardware| {
        simulate(&plan, arguments, &hardware.processor, &interrupt).await
    };
    let RunResult { world, summary, failure, sample_files, series } = arguments
        .engine
        .request(adapter)
        .run(DisplayNeed::None, &|note| say("note", note), trial, work)
        .await?;
    warn_of_mover_limit(summary.spawn_limited_generations, world.size());
    if summary.interrupted {
        say("note", format_args!("interrupted at generation {}", world.generation));
    }
    let mut chart = Chart::new(world.rule.to_string());
    chart.add(&series.into_samples());
    let heading = format!("{}, {}, seed {}.", world.size(), world.edges, world.seed);
    let spooled = spool.as_ref().map(|spool| spool.path.clone());
    let write = move || {
        write_all(&world, &outputs, spooled.as_deref(), palette)
            & sample_files.finish(&heading, &[chart])
    };
    let all_written = offload_with_spinner("writing", &CancelToken::default(), write).await?;
    match spool {
        Some(spool) => spool.send()?,
        None if arguments.json => print(serde_json::to_string(&summary)?)?,
        None => print(&summary)?,
    }
    failure.map_or(Ok(()), Err)?;
    Ok(exit_code(all_written, summary.interrupted))
}

struct RunResult {
    world: Arc<World>,
    summary: RunSummary,
    /// This failure is reported after the world has been written.
    failure: Option<anyhow::Error>,
    sample_files: SampleFiles,
    series: Series,
}

/// What is known of the start before an adapter is chosen.
enum Plan {
    Soup(Setup, Soup),
    Given(Start),
}

impl Plan {
    fn size(&self) -> Size {
        match self {
            Self::Soup(setup, _) => setup.size,
            Self::Given(Start::World(world)) => world.size(),
            Self::Given(Start::Recording(_)) => Size::default(),
        }
    }

    fn checks(&self) -> Vec<SelfCheck> {
        match self {
            Self::Soup(setup, _) => SelfCheck::for_advancing(setup, false),
            Self::Given(start) => start.checks(),
        }
    }

    /// Refuses the arguments that cannot go with this start.
    fn validate(&self, arguments: &Arguments) -> anyhow::Result<()> {
        match (self, arguments.generations) {
            (Self::Given(Start::Recording(_)), _) | (Self::Soup(..), Some(_)) => {}
            (_, None) => return Err(usage("`run` needs --generations N, how many to advance")),
            (Self::Given(Start::World(world)), Some(generations)) => {
                let last = world.generation.checked_add(generations);
                last.ok_or_else(|| usage(EngineError::EndOfTime))?;
            }
        }
        let size = self.size();
        let most_scale = MAX_PICTURE_SIDE / size.width().max(size.height());
        if arguments.scale > most_scale {
            return Err(usage(format!("--scale is from 1 to {most_scale} for a {size} board")));
        }
        Ok(())
    }
}

async fn simulate(
    plan: &Plan,
    arguments: &Arguments,
    processor: &Processor,
    interrupt: &CancelToken,
) -> anyhow::Result<RunResult> {
    let (mut advanced, mut digests_checked, mut mismatch) = (0, None, None);
    let (started, mut simulation) = match plan {
        &Plan::Soup(setup, soup) => {
            let filling = Simulation::of_soup(processor, setup, soup);
            let simulation = with_spinner("filling the board", interrupt, filling).await??;
            (Instant::now(), simulation)
        }
        Plan::Given(Start::World(world)) => {
            let simulation =
                with_spinner("loading", interrupt, Simulation::new(processor, world.clone()))
                    .await??;
            (Instant::now(), simulation)
        }
        Plan::Given(Start::Recording(recording)) => {
            let mut replay =
                Replay::new(*recording.clone(), processor, Platform::system().clock).await?;
            let started = Instant::now();
            log::info!("replaying the recording");
            interrupt.unless(replay_all(&mut replay)).await.transpose()?;
            (advanced, mismatch) =
                (replay.session.generations_computed(), replay.mismatch().cloned());
            digests_checked = Some(replay.digests_checked());
            (started, replay.session.into_simulation().await?)
        }
    };
    let start = if arguments.until_settled { Some(simulation.packed().await?) } else { None };
    let (mut sample_files, mut series) =
        (SampleFiles::create(&arguments.out, CSV_COLUMNS)?, Series::default());
    let is_sampled = !sample_files.is_empty();
    let keep: &mut dyn FnMut(Sample) = &mut |sample| {
        sample_files.add_row(CsvRow(&sample));
        series.add(sample);
    };
    log::info!("advancing on the {}", processor.title());
    let (more, observation, outgrown) =
        advance(&mut simulation, arguments, is_sampled.then_some(keep), interrupt).await?;
    advanced += more;
    let seconds = started.elapsed().as_secs_f64();

    let (limited, never) = (simulation.status().spawn_limited_generations, CancelToken::default());
    let world = Arc::new(with_spinner("reading the board", &never, simulation.snapshot()).await??);
    let ending = match start {
        Some(start) => Some(ending(&mut simulation, start.into(), observation, interrupt).await?),
        None => None,
    };
    drop(simulation);
    let (end, processor) = (world.clone(), processor.clone());
    let count = move || RunSummary::new(&end, &processor, (advanced, seconds), limited);
    let counted = offload_with_spinner("counting", &never, count).await?;
    let summary =
        RunSummary { interrupted: interrupt.is_requested(), digests_checked, ending, ..counted };
    let failure = mismatch.map(Into::into).or(outgrown.map(Into::into));
    Ok(RunResult { world, summary, failure, sample_files, series })
}

fn output_for(path: &Path, scale: u32) -> anyhow::Result<Output> {
    match Output::for_path(path) {
        Some(Output::Png { .. }) => Ok(Output::Png { scale }),
        Some(output) => Ok(output),
        None => Err(usage(format!(
            "--out {} must end in .spore, .rle, .cells, .png, .csv or .svg; `sporelife export` makes \
                 GIFs and videos",
            storage::shown(path)
        ))),
    }
}

async fn replay_all(replay: &mut Replay) -> Result<(), SessionError> {
    let (progress, duration) = (ProgressLine::new("seconds"), replay.duration());
    for time in (0..duration).step_by((duration / 100).max(1000) as usize).chain([duration]) {
        replay.seek(time, |_| progress.show(time / 1000, duration / 1000)).await?;
        progress.show(time / 1000, duration / 1000);
        futures_lite::future::yield_now().await;
    }
    Ok(())
}

/// Returns how many generations were computed, what was seen of their settling, and why the board could
/// not grow if that ended them.
async fn advance(
    simulation: &mut Simulation,
    arguments: &Arguments,
    keep: Option<&mut dyn FnMut(Sample)>,
    interrupt: &CancelToken,
) -> Result<(u64, Observation, Option<EngineError>), EngineError> {
    let (generations, bar) =
        (arguments.generations.unwrap_or_default(), ProgressLine::new("generations"));
    let progress = |done| bar.show(done, generations);
    let mut runner = SamplingRunner::new(simulation, &progress);
    if let Some(keep) = keep {
        runner.sample(arguments.every, keep).await?;
    }
    let work = async {
        match arguments.until_settled {
            true => settling::watch(&mut runner, generations).await,
            false => runner.advance(generations).await.map(|()| Observation::NOTHING),
        }
    };
    let (observation, outgrown) = match interrupt.unless(work).await.transpose() {
        Err(error @ EngineError::Outgrown { .. }) => (None, Some(error)),
        observation => (observation?, None),
    };
    Ok((runner.finish().await?, observation.unwrap_or(Observation::NOTHING), outgrown))
}

/// Finds how the world ended and when it settled. It leaves the simulation at an unspecified generation.
async fn ending(
    simulation: &mut Simulation,
    start: Arc<PackedWorld>,
    observation: Observation,
    interrupt: &CancelToken,
) -> Result<Ending, EngineError> {
    let outcome = with_spinner("looking ahead", interrupt, observation.confirm(simulation)).await;
    let outcome = outcome.unwrap_or(Ok(Outcome::Running))?;
    let first = settling::settled_at(simulation, start, outcome);
    let first = with_spinner("finding where it settled", interrupt, first).await;
    Ok(Ending::new(outcome, first.unwrap_or(Ok(None))?))
}

/// One failure does not stop the others: any of them may be all that is left of a long run.
fn write_all(
    world: &World,
    outputs: &[(PathBuf, Output)],
    spooled: Option<&Path>,
    palette: Palette,
) -> bool {
    let mut all_written = true;
    for (path, output) in outputs {
        if let Err(error) = storage::save(
            &*Platform::system().disk,
            world,
            *output,
            palette,
            path,
            &CancelToken::default(),
        ) {
            say("error", error);
            all_written = false;
        } else if let Some(losses) = output.losses(world) {
            let name = if spooled == Some(path) { Path::new(standard_output::NAME) } else { path };
            say("note", format_args!("{}: {losses}", storage::shown(name)));
        }
    }
    all_written
}

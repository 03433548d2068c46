//! `sporelife run`.

use std::{
    fmt,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::atomic::Ordering,
    time::Instant,
};

use super::{
    console::{INTERRUPTED, Progress, on_interrupt, print, say, usage, within},
    fallback::Fallback,
    world_options::{Start, WorldOptions},
};
use crate::{
    engine::{Check, Engine, EngineError, Gpu, Setup},
    formats::Output,
    record::{Mismatch, Recording, Replay},
    session::Session,
    store::{self, AtomicFile},
    world::{Color, Command, Size, World},
};

/// The longest side of a picture, in pixels. Viewers give up beyond it.
const MAX_PICTURE_SIDE: u32 = 65_535;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many generations to advance; optional after a recording
    #[arg(long, value_name = "N", value_parser = within(0..=u64::MAX), allow_negative_numbers = true)]
    generations: Option<u64>,
    /// `auto` is the GPU, or the CPU on a machine without an adapter that works
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineChoice,
    /// Write the result as .spore, .rle, .cells or .png; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Pixels along a cell's side in a .png
    #[arg(long, value_name = "N", default_value = "1", value_parser = within(1..=256u32), allow_negative_numbers = true)]
    scale: u32,
    /// Print one JSON object instead of a summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineChoice {
    Auto,
    Gpu,
    Cpu,
}

#[derive(serde::Serialize)]
struct Summary {
    generation: u64,
    width: u32,
    height: u32,
    rule: String,
    edges: String,
    seed: u32,
    population: [u64; 9],
    movers: usize,
    spawn_limited_generations: u64,
    digest: String,
    engine: &'static str,
    adapter: Option<String>,
    seconds: f64,
    generations_per_second: f64,
    interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    digests_checked: Option<usize>,
}

impl fmt::Display for Summary {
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
        writeln!(f, "movers      {movers}\ndigest      {digest}")?;
        if let Some(count) = self.digests_checked {
            writeln!(f, "checked     {count} of the recording's digests")?;
        }
        let engine = self.adapter.as_deref().unwrap_or("the CPU engine");
        write!(
            f,
            "time        {seconds:.3} s, {:.0} generations a second, on {engine}",
            self.generations_per_second
        )
    }
}

pub fn run(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<ExitCode> {
    let outputs: Vec<Output> = arguments
        .out
        .iter()
        .map(|path| output_for(path, arguments.scale))
        .collect::<Result<_, _>>()?;
    let interrupt = on_interrupt(|| ());
    let interrupted = || interrupt.load(Ordering::Relaxed);
    // A file is judged before any driver is loaded, and a soup can be refused before it is made.
    let plan = match arguments.world.soup_setup() {
        Some(setup) => Plan::Soup(setup),
        None => Plan::File(arguments.world.start()?),
    };
    plan.judge(arguments)?;
    arguments.out.iter().try_for_each(|path| AtomicFile::create(path).map(drop))?;

    let trial = |gpu: &Gpu| {
        let room = gpu.check_room(plan.size());
        room.map_err(|error| anyhow::anyhow!("{error}; --engine cpu runs any size"))?;
        Ok(gpu.prove(&plan.checks())?)
    };
    let work = |gpu: Option<&Gpu>| simulate(&plan, arguments, gpu, &interrupted);
    let (world, summary, mismatch) = match arguments.engine {
        EngineChoice::Auto => Fallback { adapter, cpu: Some("the CPU engine") }.run(trial, work),
        EngineChoice::Gpu => Fallback { adapter, cpu: None }.run(trial, work),
        EngineChoice::Cpu => work(None),
    }?;
    let limited = summary.spawn_limited_generations;
    if limited > 0 {
        let limit = world.size().mover_limit();
        say(
            "warning",
            format_args!(
                "in {limited} generations all spawns were dropped at the limit of {limit} movers"
            ),
        );
    }
    if summary.interrupted {
        say("note", format_args!("interrupted at generation {}", world.generation));
    }
    let all_written = write_all(&world, &arguments.out, &outputs);
    print(if arguments.json { serde_json::to_string(&summary)? } else { summary.to_string() })?;
    mismatch.map_or(Ok(()), Err)?;
    Ok(ExitCode::from(if !all_written {
        1
    } else if summary.interrupted {
        INTERRUPTED
    } else {
        0
    }))
}

/// What is known of the start before an adapter is chosen.
enum Plan {
    Soup(Setup),
    File(Start),
}

impl Plan {
    fn size(&self) -> Size {
        match self {
            Self::Soup(setup) => setup.size,
            Self::File(Start::World(world)) => world.size(),
            Self::File(Start::Recording(_)) => Size::default(),
        }
    }

    fn checks(&self) -> Vec<Check> {
        match self {
            Self::Soup(setup) => Check::for_advancing(setup, false),
            Self::File(start) => start.checks(),
        }
    }

    /// Refuses the arguments that cannot go with this start.
    fn judge(&self, arguments: &Arguments) -> anyhow::Result<()> {
        match (self, arguments.generations) {
            (Self::File(Start::Recording(_)), _) | (Self::Soup(_), Some(_)) => {}
            (_, None) => return Err(usage("`run` needs --generations N, how many to advance")),
            (Self::File(Start::World(world)), Some(generations)) => {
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

fn simulate(
    plan: &Plan,
    arguments: &Arguments,
    gpu: Option<&Gpu>,
    interrupted: &dyn Fn() -> bool,
) -> anyhow::Result<(World, Summary, Option<Mismatch>)> {
    let (world, recording) = match plan {
        Plan::Soup(_) => (arguments.world.generated(Size::default(), 0), None),
        Plan::File(Start::World(world)) => (world.clone(), None),
        Plan::File(Start::Recording(recording)) => {
            (Recording::blank_world(), Some(recording.clone()))
        }
    };
    let mut engine = Engine::on_gpu_or_cpu(gpu, world)?;

    let started = Instant::now();
    let (mut advanced, mut digests_checked, mut mismatch) = (0, None, None);
    if let Some(recording) = recording {
        let (mut session, mut replay) =
            (Session::replaying(engine, recording.history), Replay::new(recording.timeline));
        replay_all(&mut session, &mut replay, interrupted)?;
        (advanced, mismatch) = (session.generations_computed(), replay.mismatch().cloned());
        digests_checked = Some(replay.digests_checked());
        engine = session.into_engine();
    }
    advanced += advance(&mut engine, arguments.generations.unwrap_or_default(), interrupted)?;
    let seconds = started.elapsed().as_secs_f64();

    let (world, limited) = (engine.snapshot()?, engine.status().spawn_limited_generations);
    drop(engine);
    let summary = Summary {
        generation: world.generation,
        width: world.size().width(),
        height: world.size().height(),
        rule: world.rule.to_string(),
        edges: world.edges.to_string(),
        seed: world.seed,
        population: world.population(),
        movers: world.movers().len(),
        spawn_limited_generations: limited,
        digest: world.digest().to_string(),
        engine: if gpu.is_some() { "gpu" } else { "cpu" },
        adapter: gpu.map(|gpu| gpu.summary().name),
        seconds,
        generations_per_second: advanced as f64 / seconds.max(1e-9),
        interrupted: interrupted(),
        digests_checked,
    };
    Ok((world, summary, mismatch))
}

fn output_for(path: &Path, scale: u32) -> anyhow::Result<Output> {
    match Output::for_path(path) {
        Some(Output::Png { .. }) => Ok(Output::Png { scale }),
        Some(output) => Ok(output),
        None => Err(usage(format!(
            "--out {} must end in .spore, .rle, .cells or .png; `sporelife export` makes \
                 GIFs and videos",
            path.display()
        ))),
    }
}

fn replay_all(
    session: &mut Session,
    replay: &mut Replay,
    interrupted: &dyn Fn() -> bool,
) -> anyhow::Result<()> {
    let (progress, duration) = (Progress::new("seconds"), replay.duration());
    for time in (0..duration).step_by((duration / 100).max(1000) as usize).chain([duration]) {
        if !replay.seek(session, time, interrupted)? || interrupted() {
            break;
        }
        progress.show(time / 1000, duration / 1000);
    }
    Ok(())
}

/// Returns how many generations were computed.
fn advance(
    engine: &mut Engine,
    generations: u64,
    interrupted: &dyn Fn() -> bool,
) -> Result<u64, EngineError> {
    let (first, progress) = (engine.status().generation, Progress::new("generations"));
    engine.apply(&Command::Advance(generations))?;
    while !interrupted() && engine.wait()?.is_busy() {
        progress.show(engine.status().generation - first, generations);
    }
    Ok(engine.halt()?.generation - first)
}

/// One failure does not stop the others: any of them may be all that is left of a long run.
fn write_all(world: &World, paths: &[PathBuf], outputs: &[Output]) -> bool {
    let mut all_written = true;
    for (path, output) in paths.iter().zip(outputs) {
        if let Err(error) = store::save(world, *output, path) {
            say("error", error);
            all_written = false;
        } else if let Some(losses) = output.losses(world) {
            say("note", format_args!("{}: {losses}", path.display()));
        }
    }
    all_written
}

//! `sporelife run`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use super::{
    console::{INTERRUPTED, Progress, aside, on_interrupt, patiently, print, say, usage, within},
    engine::EngineOption,
    summary::Summary,
    world_options::{Start, WorldOptions},
};
use crate::{
    engine::{Check, EngineError, Gpu, Processor, Setup, Simulation},
    formats::Output,
    platform::{AtomicFile, Platform, Stop},
    record::{Mismatch, Replay},
    render::Hardware,
    session::SessionError,
    store::{self, StoreError},
    world::{Command, Size, Soup, World},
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

pub async fn run(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<ExitCode> {
    let outputs: Vec<Output> = arguments
        .out
        .iter()
        .map(|path| output_for(path, arguments.scale))
        .collect::<Result<_, _>>()?;
    let interrupt = on_interrupt(|| ());
    // A file is judged before any driver is loaded, and a soup can be refused before it is made.
    let plan = match arguments.world.plain_soup() {
        Some((setup, soup)) => Plan::Soup(setup, soup),
        None => {
            let options = arguments.world.clone();
            Plan::Given(aside("reading", &interrupt, move || options.start()).await??)
        }
    };
    plan.judge(arguments)?;
    arguments.out.iter().try_for_each(|path| {
        AtomicFile::create(path).map(drop).map_err(StoreError::writing(path))
    })?;

    let trial = async |gpu: &Gpu| {
        let room = gpu.check_room(plan.size());
        room.map_err(|error| anyhow::anyhow!("{error}; --engine cpu runs any size"))?;
        Ok(gpu.prove(&plan.checks()).await?)
    };
    let work = async |hardware: &Hardware| {
        simulate(&plan, arguments, &hardware.processor, &interrupt).await
    };
    let (world, summary, mismatch) = arguments.engine.run(adapter, false, trial, work).await?;
    let limited = summary.spawn_limited_generations;
    if limited > 0 {
        let limit = world.size().mover_limit();
        say(
            "warning",
            format_args!(
                "in {limited} generations all new spores were dropped at the limit of {limit}"
            ),
        );
    }
    if summary.interrupted {
        say("note", format_args!("interrupted at generation {}", world.generation));
    }
    let paths = arguments.out.clone();
    let all_written =
        aside("writing", &Stop::default(), move || write_all(&world, &paths, &outputs)).await?;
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

    fn checks(&self) -> Vec<Check> {
        match self {
            Self::Soup(setup, _) => Check::for_advancing(setup, false),
            Self::Given(start) => start.checks(),
        }
    }

    /// Refuses the arguments that cannot go with this start.
    fn judge(&self, arguments: &Arguments) -> anyhow::Result<()> {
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
    interrupt: &Stop,
) -> anyhow::Result<(Arc<World>, Summary, Option<Mismatch>)> {
    let (mut advanced, mut digests_checked, mut mismatch) = (0, None, None);
    let (started, mut simulation) = match plan {
        &Plan::Soup(setup, soup) => {
            let filling = Simulation::of_soup(processor, setup, soup);
            let simulation = patiently("filling the board", interrupt, filling).await??;
            (Instant::now(), simulation)
        }
        Plan::Given(Start::World(world)) => {
            let simulation =
                patiently("loading", interrupt, Simulation::new(processor, world.clone()))
                    .await??;
            (Instant::now(), simulation)
        }
        Plan::Given(Start::Recording(recording)) => {
            let mut replay =
                Replay::new(*recording.clone(), processor, Platform::system().clock).await?;
            let started = Instant::now();
            interrupt.unless(replay_all(&mut replay)).await.transpose()?;
            (advanced, mismatch) =
                (replay.session.generations_computed(), replay.mismatch().cloned());
            digests_checked = Some(replay.digests_checked());
            (started, replay.session.into_simulation().await?)
        }
    };
    advanced +=
        advance(&mut simulation, arguments.generations.unwrap_or_default(), interrupt).await?;
    let seconds = started.elapsed().as_secs_f64();

    let (limited, never) = (simulation.status().spawn_limited_generations, Stop::default());
    let world = Arc::new(patiently("reading the board", &never, simulation.snapshot()).await??);
    drop(simulation);
    let end = world.clone();
    let (population, digest) =
        aside("counting", &never, move || (end.population(), end.digest())).await?;
    let summary = Summary {
        generation: world.generation,
        width: world.size().width(),
        height: world.size().height(),
        rule: world.rule.to_string(),
        edges: world.edges.to_string(),
        seed: world.seed,
        population,
        movers: world.movers().len(),
        spawn_limited_generations: limited,
        digest: digest.to_string(),
        engine: processor.name(),
        adapter: processor.gpu().map(|gpu| gpu.summary().name),
        seconds,
        generations_per_second: advanced as f64 / seconds.max(1e-9),
        interrupted: interrupt.is_raised(),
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

async fn replay_all(replay: &mut Replay) -> Result<(), SessionError> {
    let (progress, duration) = (Progress::new("seconds"), replay.duration());
    for time in (0..duration).step_by((duration / 100).max(1000) as usize).chain([duration]) {
        replay.seek(time, |_| progress.show(time / 1000, duration / 1000)).await?;
        progress.show(time / 1000, duration / 1000);
        futures_lite::future::yield_now().await;
    }
    Ok(())
}

/// Returns how many generations were computed.
async fn advance(
    simulation: &mut Simulation,
    generations: u64,
    interrupt: &Stop,
) -> Result<u64, EngineError> {
    let (first, progress) = (simulation.status().generation, Progress::new("generations"));
    simulation.apply(&Command::Advance(generations)).await?;
    while interrupt
        .unless(simulation.wait())
        .await
        .transpose()?
        .is_some_and(|status| status.is_busy())
    {
        progress.show(simulation.status().generation - first, generations);
    }
    Ok(simulation.halt().await?.generation - first)
}

/// One failure does not stop the others: any of them may be all that is left of a long run.
fn write_all(world: &World, paths: &[PathBuf], outputs: &[Output]) -> bool {
    let mut all_written = true;
    for (path, output) in paths.iter().zip(outputs) {
        if let Err(error) =
            store::save(&*Platform::system().disk, world, *output, path, &Stop::default())
        {
            say("error", error);
            all_written = false;
        } else if let Some(losses) = output.losses(world) {
            say("note", format_args!("{}: {losses}", path.display()));
        }
    }
    all_written
}

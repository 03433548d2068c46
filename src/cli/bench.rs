//! `sporelife bench`.

use std::{path::PathBuf, process::ExitCode};

use clap::builder::PossibleValuesParser;

use super::{
    console::{ProgressLine, exit_code, print, run_job, say, usage, within},
    outputs::check_outputs,
    world_arguments::{Start, WorldArguments},
};
use crate::{
    bench::Workload,
    bench_runner::{BenchError, BenchJob, Engines, Plan, ReportFormat, SavedReport},
    engine::{EngineChoice, EngineError},
    platform::Platform,
    render::HardwareRequest,
    storage::StorageError,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Measure only the score and a short size sweep, which takes under a minute
    #[arg(long, conflicts_with_all = ["workload", "generations", "history", "WorldArguments"])]
    quick: bool,
    /// Run only this named workload; may be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Workload::NAMED.iter().map(Workload::name)))]
    workload: Vec<String>,
    /// Generations in a run of your own world [default: 1000]
    #[arg(long, value_name = "N", value_parser = within(1..=u64::MAX), allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Timed runs of each workload, after a warm-up [default: 3, or with --quick up to 3]
    #[arg(long, value_name = "N", value_parser = within(1..=1000u32), allow_negative_numbers = true)]
    runs: Option<u32>,
    /// Also compute each result on the reference engine, which is slow, and compare
    #[arg(long)]
    verify: bool,
    /// Time undoing and stepping back on large boards, instead
    #[arg(long, conflicts_with_all = ["workload", "generations", "runs", "verify", "WorldArguments"])]
    history: bool,
    /// Measure only this engine [default: both]
    #[arg(long, value_name = "ENGINE", value_parser = ["gpu", "cpu"])]
    engine: Option<String>,
    /// Also save a .json report, a .png card or a .md table; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Give each rate's ratio to that in a saved report
    #[arg(long, value_name = "FILE", conflicts_with = "history")]
    compare: Option<PathBuf>,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

pub async fn bench(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<ExitCode> {
    let is_custom = arguments.world != WorldArguments::default() || arguments.generations.is_some();
    let is_chosen =
        |workload: &&Workload| arguments.workload.iter().any(|name| name == workload.name());
    let plan = match (is_custom, arguments.workload.is_empty()) {
        _ if arguments.history => Plan::History,
        _ if arguments.quick => Plan::Quick,
        (false, true) => Plan::Everything,
        (false, false) => Plan::Named(Workload::NAMED.iter().filter(is_chosen).copied().collect()),
        (true, false) => {
            return Err(usage(
                "a named workload is fixed, so world options and --generations cannot go with it",
            ));
        }
        (true, true) => match arguments.world.start()? {
            Start::World(world) => {
                Plan::Custom { world, generations: arguments.generations.unwrap_or(1000) }
            }
            Start::Recording(_) => {
                return Err(usage(
                    "`bench` needs a world; `sporelife run FILE --out end.spore` makes \
                         one from a recording",
                ));
            }
        },
    };
    if arguments.history
        && arguments.out.iter().any(|it| ReportFormat::for_path(it) != ReportFormat::Json)
    {
        return Err(usage("--history has no card and no table; save it as .json"));
    }
    let disk = Platform::system().disk;
    let earlier =
        arguments.compare.as_ref().map(|path| SavedReport::read(&*disk, path)).transpose()?;
    for input in [&arguments.world.file, &arguments.compare] {
        check_outputs(&arguments.out, input.as_deref())?;
    }

    let only = arguments.engine.as_deref();
    let job = BenchJob {
        plan,
        runs: arguments.runs,
        verify: arguments.verify,
        hardware: HardwareRequest::new(
            if only == Some("cpu") { EngineChoice::Cpu } else { EngineChoice::Gpu },
            adapter,
        ),
        engines: match (only, adapter) {
            (None, None) if arguments.quick => Engines::Available,
            (None, _) if !arguments.history => Engines::AlsoCpu,
            _ => Engines::Requested,
        },
    };
    let measuring =
        run_job(ProgressLine::spinner("Starting"), Default::default(), async |progress| {
            job.run(progress).await
        });
    let mut report = measuring.await?.map_err(|error| match error {
        BenchError::Engine(EngineError::NoAdapter) => {
            anyhow::anyhow!("{error}; `--engine cpu` needs none")
        }
        BenchError::Engine(error) => error.into(),
        error => error.into(),
    })?;
    if let Some(earlier) = &earlier {
        report.compare_with(earlier);
    }
    // One file that cannot be written must not cost the others.
    let mut all_written = true;
    for path in &arguments.out {
        if let Err(error) =
            disk.replace(path, &mut |out| ReportFormat::for_path(path).write(&report, out))
        {
            say("error", StorageError::writing(path)(error));
            all_written = false;
        }
    }
    print(if arguments.json {
        serde_json::to_string(&report)?
    } else {
        report.to_string().trim_end().into()
    })?;
    Ok(exit_code(all_written, false))
}

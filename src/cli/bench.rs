//! `sporelife bench`.

use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressFinish};

use super::{
    console::{print, usage, within},
    fallback::Fallback,
    world_options::{Start, WorldOptions},
};
use crate::{
    bench::{Plan, Runner, Workload},
    engine::{EngineError, Gpu},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this named workload; may be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Workload::NAMED.iter().map(Workload::name)))]
    workload: Vec<String>,
    /// Generations in a run of your own world [default: 1000]
    #[arg(long, value_name = "N", value_parser = within(1..=u64::MAX), allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Timed runs of each workload, after a warm-up
    #[arg(long, value_name = "N", default_value_t = Runner::DEFAULT_RUNS, value_parser = within(1..=1000u32), allow_negative_numbers = true)]
    runs: u32,
    /// Also compute each result on the CPU engine, which is slow, and compare
    #[arg(long)]
    verify: bool,
    /// Time undoing and stepping back on large boards, instead
    #[arg(long, conflicts_with_all = ["workload", "generations", "runs", "verify", "WorldOptions"])]
    history: bool,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
}

pub async fn bench(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let is_custom = arguments.world != WorldOptions::default() || arguments.generations.is_some();
    let is_chosen =
        |workload: &&Workload| arguments.workload.iter().any(|name| name == workload.name());
    let plan = match (is_custom, arguments.workload.is_empty()) {
        _ if arguments.history => Plan::History,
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
    let Arguments { runs, verify, .. } = *arguments;
    let measure = async |gpu: Option<&Gpu>| {
        let gpu = gpu.ok_or(EngineError::NoAdapter)?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let announce = &|name: &str| spinner.set_message(format!("measuring {name}"));
        Ok(Runner { gpu, runs, verify, announce }.run(plan.clone()).await?)
    };
    let report = Fallback { adapter, cpu: None }
        .run(async |gpu| Ok(plan.try_out(gpu).await?), measure)
        .await?;
    print(if arguments.json {
        serde_json::to_string(&report)?
    } else {
        report.to_string().trim_end().into()
    })
}

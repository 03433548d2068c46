//! `sporelife identify`.

use std::path::PathBuf;

use anyhow::Context;

use super::{
    console::{ProgressLine, print, run_job, say, usage, within},
    world_arguments::{OneRule, RuleText, Start, WorldArguments},
};
use crate::{
    analysis::Specimen,
    engine::EngineError,
    platform::{self, Platform},
    storage::Library,
    world::Edges,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A pattern, a save or an apgcode; `-` is standard input
    file: PathBuf,
    /// The rule, or a name such as HighLife [default: the file's]
    #[arg(long, value_name = "TEXT", value_parser = OneRule::read)]
    rule: Option<OneRule>,
    /// How many generations to look for
    #[arg(long, value_name = "N", default_value_t = Specimen::USUAL_GENERATIONS, value_parser = within(1..=1_000_000u64), allow_negative_numbers = true)]
    generations: u64,
    /// Add what it becomes to your pattern library, under this name
    #[arg(long, value_name = "NAME", value_parser = name)]
    add: Option<String>,
    /// Print one JSON object instead of sentences
    #[arg(long)]
    json: bool,
}

fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim()).filter(|it| !it.is_empty()).map(Into::into).ok_or("a name cannot be blank")
}

pub async fn identify(
    Arguments { file, rule, generations, add, json }: Arguments,
) -> anyhow::Result<()> {
    let Start::World(world) = WorldArguments::of_file(file, rule).start()? else {
        return Err(usage(
            "`identify` needs a world; `sporelife run FILE --out end.spore` makes one from a recording",
        ));
    };
    let (low, high) = world.living_bounds().context("there are no living cells to identify")?;
    let far = world.size().point(world.size().cells() - 1);
    if world.edges != Edges::Grow && (low.x.min(low.y) == 0 || high.x == far.x || high.y == far.y) {
        say(
            "warning",
            "the cells touch the board's edge, and run here without that edge, so they may act otherwise",
        );
    }
    let specimen =
        Specimen { cells: world.region(low, high), rule: world.rule, generation: world.generation };
    let work = async move |progress: &_| specimen.identify(generations, progress).await;
    let identity = run_job(ProgressLine::new("generations"), Default::default(), work).await?;
    let identity = identity.map_err(|error| match error {
        EngineError::Refused(reason) => usage(reason),
        error => error.into(),
    })?;
    print(if json { serde_json::to_string(&identity.report())? } else { identity.to_string() })?;

    if identity.kind() == "unsettled" && !json {
        say("note", "--generations looks for longer");
    }
    if let Some(name) = add {
        let pattern =
            identity.named(name).context("only a pattern that repeats is added to the library")?;
        let folder =
            platform::data_folder().context("there is no data folder; set SPORELIFE_DATA")?;
        let added = Library::new(Platform::system().disk, &folder).add(vec![pattern])?;
        say("note", if added > 0 { "added to the library" } else { "the library has it already" });
    }
    Ok(())
}

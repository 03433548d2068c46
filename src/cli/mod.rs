//! The `sporelife` command.

mod bench;
mod console;
mod doctor;
mod engine;
mod export;
mod identify;
mod outputs;
mod palette;
mod preset;
mod run;
mod search;
mod show;
mod standard_output;
mod sweep;
mod tables;
mod window;
mod world_arguments;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use console::{INTERRUPTED, Interrupted, UsageError, print, print_verbatim, usage};
use engine::EngineOption;
use window::LookOption;
use world_arguments::WorldArguments;

pub use crate::platform::{Allocator, process::assume_runtime_folder};
use crate::{
    engine::{EngineError, Gpu, gpu::fault_injection::InjectedFaults},
    platform::{self, block_on},
};

/// A nine-color Game of Life on the GPU. Without a command, it opens the window.
#[derive(Parser)]
#[command(name = "sporelife", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// The graphics adapter to use, from `sporelife adapters`
    #[arg(long, global = true, value_name = "NAME-OR-INDEX")]
    adapter: Option<String>,
    #[command(flatten)]
    engine: EngineOption,
    #[command(flatten)]
    look: LookOption,
    #[command(flatten)]
    world: WorldArguments,
}

#[derive(Subcommand)]
enum Action {
    /// Advance a world, or replay a recording, without a window
    Run(run::Arguments),
    /// Open the window, already recording
    Record {
        /// The recording to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        engine: EngineOption,
        #[command(flatten)]
        look: LookOption,
        #[command(flatten)]
        world: WorldArguments,
    },
    /// Fill the screen with one world after another, for as long as it is left on
    Show(show::Arguments),
    /// Make a GIF, a video or a poster of a world or a recording
    Export(export::Arguments),
    /// Score thousands of rules, and keep a varied best
    Search(search::Arguments),
    /// Run several rules with several seeds, for a table and a plot
    Sweep(sweep::Arguments),
    /// Tell whether a pattern is a still life, an oscillator or a spaceship
    Identify(identify::Arguments),
    /// Measure generations a second, and check the results
    Bench(bench::Arguments),
    /// List the graphics adapters, best first
    Adapters,
    /// Check every adapter, and describe this machine for a bug report
    Doctor(doctor::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SPORELIFE_LOG", "off")).init();
    platform::log_caught_panics();
    Arguments::try_parse().map_err(usage_error).and_then(dispatch).unwrap_or_else(|error| {
        if error.is::<Interrupted>() {
            console::say("note", error);
            return INTERRUPTED.into();
        }
        console::say("error", &error);
        let is_usage = error.is::<UsageError>()
            || matches!(
                error.downcast_ref(),
                Some(EngineError::UnknownAdapter { .. } | EngineError::UnknownFault(_))
            );
        ExitCode::from(if is_usage { 2 } else { 1 })
    })
}

/// clap's errors quote the arguments, so they must be printed as any other error is. Help ends the program.
fn usage_error(error: clap::Error) -> anyhow::Error {
    if !error.use_stderr() {
        error.exit();
    }
    // Without styles, the only escape sequences in the text are those of the arguments.
    let plain = Arguments::command().styles(clap::builder::Styles::plain()).try_get_matches();
    let text = plain.err().unwrap_or(error).render().ansi().to_string();
    usage(text.strip_prefix("error: ").unwrap_or(&text).trim_end())
}

fn dispatch(
    Arguments { action, adapter, engine, look, world }: Arguments,
) -> anyhow::Result<ExitCode> {
    InjectedFaults::from_environment()?;
    let adapter = adapter.as_deref();
    match action {
        None => window::open(&world, look, engine.choice, adapter, None)?,
        Some(_) if world != WorldArguments::default() => {
            return Err(usage(
                "world options go after the command, as in `sporelife run --size 100x100`",
            ));
        }
        Some(_) if engine != EngineOption::default() => {
            return Err(usage(
                "--engine goes after the command, as in `sporelife run --engine cpu`",
            ));
        }
        Some(_) if look != LookOption::default() => {
            return Err(usage(
                "--look and --palette go after the command, as in `sporelife export --look glow`",
            ));
        }
        Some(Action::Run(arguments)) => return block_on(run::run(arguments, adapter)),
        Some(Action::Record { out, engine, look, world }) => {
            window::open(&world, look, engine.choice, adapter, Some(out))?
        }
        Some(Action::Show(arguments)) => show::show(arguments, adapter)?,
        Some(Action::Export(arguments)) => block_on(export::export(&arguments, adapter))?,
        Some(Action::Search(arguments)) => return search::search(&arguments),
        Some(Action::Sweep(arguments)) => return sweep::sweep(&arguments),
        Some(Action::Identify(arguments)) => block_on(identify::identify(arguments))?,
        Some(Action::Bench(arguments)) => return block_on(bench::bench(&arguments, adapter)),
        Some(Action::Adapters) => list_adapters()?,
        Some(Action::Doctor(arguments)) => return block_on(doctor::doctor(&arguments, adapter)),
        Some(Action::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sporelife", &mut script);
            print_verbatim(String::from_utf8_lossy(&script).trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list_adapters() -> anyhow::Result<()> {
    let adapters = Gpu::adapters();
    anyhow::ensure!(!adapters.is_empty(), EngineError::NoAdapter);
    adapters
        .iter()
        .enumerate()
        .try_for_each(|(index, adapter)| print(format_args!("{index}: {adapter}")))
}

//! `--engine`, and running a command on what it allows.

use super::console::{one_of, say};
use crate::{
    engine::{AdapterQueue, EngineChoice, Gpu},
    render::{Fallback, Hardware},
};

const CHOICES: [(&str, EngineChoice, &str); 4] = [
    ("auto", EngineChoice::Auto, "A real GPU that works, and else the CPU"),
    ("gpu", EngineChoice::Gpu, "Compute shaders, even on a software driver"),
    ("cpu", EngineChoice::Cpu, "Vector instructions, on every core"),
    ("reference", EngineChoice::Reference, "One cell at a time, to check the others by"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::Args)]
pub struct EngineOption {
    /// What computes the world
    #[arg(long = "engine", value_name = "ENGINE", default_value = "auto", value_parser = one_of(CHOICES))]
    pub choice: EngineChoice,
}

impl EngineOption {
    /// As [`Fallback::run`] does.
    pub async fn run<T>(
        self,
        adapter: Option<&str>,
        draws: bool,
        trial: impl AsyncFn(&Gpu) -> anyhow::Result<()>,
        work: impl AsyncFnMut(&Hardware) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        Fallback { choice: self.choice, adapter, draws, note: &|note| say("note", note) }
            .run(AdapterQueue::new(adapter, None), trial, work)
            .await
    }
}

//! The `--engine` option.

use super::console::one_of;
use crate::{engine::EngineChoice, render::HardwareRequest};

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
    pub fn request(self, adapter: Option<&str>) -> HardwareRequest {
        HardwareRequest::new(self.choice, adapter)
    }
}

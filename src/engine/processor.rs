//! The three engines, as something to choose.

use super::{EngineError, Gpu, cpu};
use crate::world::Size;

/// What computes a world.
#[derive(Clone)]
pub enum Processor {
    Gpu(Gpu),
    Cpu(cpu::Tuning),
    Reference,
}

impl Default for Processor {
    fn default() -> Self {
        Self::cpu()
    }
}

impl Processor {
    pub fn cpu() -> Self {
        Self::Cpu(cpu::Tuning::default())
    }

    /// As `--engine` and the JSON have it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(_) => "gpu",
            Self::Cpu(_) => "cpu",
            Self::Reference => "reference",
        }
    }

    /// As a sentence has it.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Gpu(_) => "GPU engine",
            Self::Cpu(_) => "CPU engine",
            Self::Reference => "reference engine",
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        if let Self::Gpu(gpu) = self { Some(gpu) } else { None }
    }

    /// What to tell a person at a terminal.
    pub fn advice(&self) -> Option<&'static str> {
        let is_emulated = self.gpu().is_some_and(|gpu| gpu.summary().software);
        is_emulated.then_some("this adapter is a software driver, so `--engine cpu` is faster")
    }

    pub fn check_room(&self, size: Size) -> Result<(), EngineError> {
        self.gpu().map_or(Ok(()), |gpu| gpu.check_room(size))
    }
}

/// What the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// The GPU, or the CPU if no adapter works.
    #[default]
    Auto,
    Gpu,
    Cpu,
    Reference,
}

impl Choice {
    pub fn tries_gpu(self) -> bool {
        matches!(self, Self::Auto | Self::Gpu)
    }

    /// What computes if no GPU does. Whoever names an adapter for it to compute on gets nothing else.
    pub fn on_host(self, adapter: Option<&str>) -> Option<Processor> {
        match self {
            Self::Auto => adapter.is_none().then(Processor::cpu),
            Self::Gpu => None,
            Self::Cpu => Some(Processor::cpu()),
            Self::Reference => Some(Processor::Reference),
        }
    }
}

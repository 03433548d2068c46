//! The choice among the three engines.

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

    /// The name in `--engine` and in JSON reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(_) => "gpu",
            Self::Cpu(_) => "cpu",
            Self::Reference => "reference",
        }
    }

    /// The name for use in a sentence.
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

    pub fn choice(&self) -> EngineChoice {
        match self {
            Self::Gpu(_) => EngineChoice::Gpu,
            Self::Cpu(_) => EngineChoice::Cpu,
            Self::Reference => EngineChoice::Reference,
        }
    }

    pub fn check_room(&self, size: Size) -> Result<(), EngineError> {
        self.gpu().map_or(Ok(()), |gpu| gpu.check_room(size))?;
        Ok(size.check_memory()?)
    }
}

/// The engine that the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// A real GPU if one works, and else the CPU, which is faster than any software adapter.
    #[default]
    Auto,
    Gpu,
    Cpu,
    Reference,
}

impl EngineChoice {
    pub fn tries_gpu(self) -> bool {
        matches!(self, Self::Auto | Self::Gpu)
    }

    /// A user who names an adapter and no engine wants that adapter to compute.
    pub fn with_adapter(self, adapter: Option<&str>) -> Self {
        if self == Self::Auto && adapter.is_some() { Self::Gpu } else { self }
    }

    /// Returns the engine that computes if no GPU does.
    pub fn on_host(self) -> Option<Processor> {
        match self {
            Self::Auto | Self::Cpu => Some(Processor::cpu()),
            Self::Gpu => None,
            Self::Reference => Some(Processor::Reference),
        }
    }
}

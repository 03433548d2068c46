//! Engines hold a world and carry out [`Command`](crate::world::Command)s on it, on a GPU, in the
//! CPU's vectors or one cell at a time, with the same result bit for bit.

mod adapter_selection;
mod backend;
mod blocking;
pub(crate) mod cpu;
mod error;
pub(crate) mod gpu;
mod growth;
mod polynomial;
mod processor;
mod read_future;
mod reference;
mod sample_log;
mod self_check;
mod simulation;
#[cfg(test)]
mod tests;

pub(crate) use adapter_selection::Lineup;
pub use backend::{Census, Setup, Status};
pub(crate) use backend::{Intake, pack};
pub use blocking::Engine;
pub use error::EngineError;
pub use gpu::{AdapterSummary, Gpu};
pub(crate) use processor::{Choice, Processor};
pub(crate) use read_future::{Answer, Pending};
pub(crate) use self_check::Check;
pub(crate) use simulation::Simulation;

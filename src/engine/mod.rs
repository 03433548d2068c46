//! Engines hold a world and carry out [`Command`](crate::world::Command)s on it, on a GPU, in the
//! CPU's vectors or one cell at a time, with the same result bit for bit.

mod adapter_selection;
mod backend;
mod blocking;
mod circuit;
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

pub(crate) use adapter_selection::{AdapterQueue, no_driver_note};
pub(crate) use backend::{Capacity, pack};
pub use backend::{Census, Setup, Status};
pub use blocking::Engine;
pub use error::EngineError;
pub use gpu::{AdapterSummary, Gpu};
pub(crate) use processor::{EngineChoice, Processor};
pub(crate) use read_future::{PendingReads, ReadFuture};
pub(crate) use self_check::SelfCheck;
pub(crate) use simulation::Simulation;

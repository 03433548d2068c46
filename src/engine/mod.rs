//! Engines hold a world and carry out [`Command`](crate::world::Command)s on it, on a GPU, in the
//! CPU's vectors or one cell at a time, with the same result bit for bit.

mod answer;
mod backend;
mod blocking;
mod check;
pub(crate) mod cpu;
mod error;
pub(crate) mod gpu;
mod growth;
mod lineup;
mod log;
mod polynomial;
mod processor;
mod reference;
mod simulation;
#[cfg(test)]
mod tests;

pub(crate) use answer::{Answer, Pending};
pub use backend::{Census, Setup, Status};
pub(crate) use backend::{Intake, pack};
pub use blocking::Engine;
pub(crate) use check::Check;
pub use error::EngineError;
pub use gpu::{AdapterSummary, Gpu};
pub(crate) use lineup::Lineup;
pub(crate) use processor::{Choice, Processor};
pub(crate) use simulation::Simulation;

//! The CPU engine: the rules on bit planes, in vectors, on every core. docs/architecture.md explains it.

mod backend;
mod board;
mod census;
mod flood;
mod fly;
mod generation;
mod grid;
mod life;
mod live;
mod planes;
mod stagnate;
#[cfg(test)]
mod tests;
mod tuning;
mod vectors;

pub(super) use backend::CpuBackend;
pub(crate) use tuning::Tuning;

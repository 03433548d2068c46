//! The benchmark's workloads. docs/performance.md gives the method and the figures.

mod error;
mod history;
mod report;
mod runner;
mod workload;

pub(crate) use error::BenchError;
pub(crate) use runner::{Plan, Runner};
pub use workload::Workload;

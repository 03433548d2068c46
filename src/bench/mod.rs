//! The benchmark's workloads. docs/performance.md gives the method and the figures.

mod report;
mod runner;
mod workload;

pub(crate) use report::Report;
pub(crate) use runner::{BenchError, Plan, Runner};
pub use workload::Workload;

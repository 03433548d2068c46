//! The benchmark's workloads. docs/performance.md gives the method and the figures.

mod comparison;
mod error;
mod history;
mod report;
mod runner;
mod text;
mod workload;

pub(crate) use comparison::SavedReport;
pub(crate) use error::BenchError;
pub(crate) use report::BenchReport;
pub(crate) use runner::{BenchRunner, Plan};
pub use workload::Workload;

//! The benchmark's workloads. docs/performance.md gives the method and the figures.

mod comparison;
mod error;
mod history;
mod report;
mod runner;
mod text;
mod workload;

pub(crate) use comparison::Earlier;
pub(crate) use error::BenchError;
pub(crate) use report::Report;
pub(crate) use runner::{Plan, Runner};
pub use workload::Workload;

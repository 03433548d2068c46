//! Times the benchmark's workloads, and reports the results. docs/performance.md gives the method.

mod comparison;
mod error;
mod history;
mod job;
mod plan;
mod report;
mod runner;
mod text;

pub use comparison::SavedReport;
pub use error::BenchError;
pub use job::{BenchJob, Engines};
pub use plan::Plan;
pub use report::BenchReport;

//! Times the benchmark's workloads, and reports the results. docs/performance.md gives the method.

mod card;
mod comparison;
mod error;
mod history;
mod job;
mod markdown;
mod numbers;
mod output;
mod plan;
mod ranking;
mod report;
mod runner;
mod saved;
mod summary;
#[cfg(test)]
mod tests;
mod text;

pub use error::BenchError;
pub use job::{BenchJob, Engines};
pub use output::ReportFormat;
pub use plan::Plan;
pub use report::BenchReport;
pub use saved::SavedReport;

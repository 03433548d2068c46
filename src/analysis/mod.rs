//! Figures about a world over time: samples of it, whether it settles, what a pattern is, and tables and plots of many runs.

mod identify;
mod identity;
mod plot;
mod runner;
mod series;
pub mod settling;
mod summary;
pub mod sweep;
#[cfg(test)]
mod tests;

pub use identify::Specimen;
pub use identity::Identity;
pub use plot::{Chart, MAX_CHARTS, ceiling, write_svg};
pub use runner::SamplingRunner;
pub use series::{CSV_COLUMNS, CsvRow, SampleFormat, Series};
pub use summary::{Ending, RunSummary, mover_limit_warning};

//! Figures about a world over time: samples of it, whether it settles, and tables and plots of many runs.

mod plot;
mod runner;
mod series;
pub mod settling;
mod summary;
pub mod sweep;
#[cfg(test)]
mod tests;

pub use plot::{Chart, MOST_CHARTS, ceiling, write_svg};
pub use runner::Runner;
pub use series::{CSV_COLUMNS, CsvRow, Series, Sheet};
pub use summary::{Ending, Summary, mover_limit_warning};

//! Samples as a table's rows, and as a series that is short enough to plot.

use std::{fmt, path::Path};

use crate::world::Sample;

pub const CSV_COLUMNS: &str =
    "generation,white,red,orange,yellow,green,cyan,blue,purple,magenta,movers";

/// This is about two samples for each pixel of a plot's width.
const MAX_SAMPLES: usize = 1600;

/// A kind of file for samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleFormat {
    Csv,
    Svg,
}

impl SampleFormat {
    pub fn for_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

pub struct CsvRow<'a>(pub &'a Sample);

impl fmt::Display for CsvRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sample { generation, population, movers } = self.0;
        write!(f, "{generation}")?;
        population.iter().chain([movers]).try_for_each(|count| write!(f, ",{count}"))
    }
}

/// Keeps evenly spaced samples out of any number, with the first and the last.
#[derive(Default)]
pub struct Series {
    kept: Vec<Sample>,
    seen: u64,
    /// The number of times that every second sample has been dropped.
    halvings: u32,
    last: Option<Sample>,
}

impl Series {
    pub fn add(&mut self, sample: Sample) {
        if self.kept.len() == MAX_SAMPLES {
            self.kept = self.kept.iter().step_by(2).copied().collect();
            self.halvings += 1;
        }
        let is_kept = self.seen.is_multiple_of(1 << self.halvings);
        self.kept.extend(is_kept.then_some(sample));
        (self.seen, self.last) = (self.seen + 1, (!is_kept).then_some(sample));
    }

    pub fn into_samples(mut self) -> Vec<Sample> {
        self.kept.extend(self.last);
        self.kept
    }
}

impl FromIterator<Sample> for Series {
    fn from_iter<I: IntoIterator<Item = Sample>>(samples: I) -> Self {
        let mut series = Self::default();
        samples.into_iter().for_each(|sample| series.add(sample));
        series
    }
}

//! The recent censuses, for the plot.

use std::collections::VecDeque;

const KEPT: usize = 150;

#[derive(Default)]
pub struct PopulationLog(VecDeque<(u64, [u64; 9])>);

impl PopulationLog {
    /// Going back in generations drops what is now the future.
    pub fn add(&mut self, generation: u64, population: [u64; 9]) {
        self.0.truncate(self.0.partition_point(|&(earlier, _)| earlier < generation));
        self.0.push_back((generation, population));
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    /// Generations and counts for one living color, if it has had any cells lately.
    pub fn series(&self, color_index: usize) -> Option<Vec<[f64; 2]>> {
        let points = self
            .0
            .iter()
            .map(|(generation, counts)| [*generation as f64, counts[color_index] as f64]);
        self.0.iter().any(|(_, counts)| counts[color_index] > 0).then(|| points.collect())
    }
}

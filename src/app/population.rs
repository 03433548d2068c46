//! The recent censuses, for the plot.

use std::collections::VecDeque;

/// Few points, because a software driver spends more on the plot's thin triangles than on the board.
const KEPT: usize = 40;
const CENSUSES_A_POINT: usize = 4;

#[derive(Default)]
pub struct PopulationLog {
    points: VecDeque<(u64, [u64; 9])>,
    censuses: usize,
}

impl PopulationLog {
    /// The last point is always the latest census. Going back in generations drops what is now the future.
    pub fn add(&mut self, generation: u64, population: [u64; 9]) {
        if self.points.len() > 1 && self.points.back().is_some_and(|&(last, _)| last < generation) {
            self.censuses += 1;
            if !self.censuses.is_multiple_of(CENSUSES_A_POINT) {
                self.points.pop_back();
            }
        }
        self.points.truncate(self.points.partition_point(|&(earlier, _)| earlier < generation));
        self.points.push_back((generation, population));
        self.points.drain(..self.points.len().saturating_sub(KEPT));
    }

    /// Generations and counts for one living color, if it has had any cells lately.
    pub fn series(&self, color_index: usize) -> Option<Vec<[f64; 2]>> {
        let points = self
            .points
            .iter()
            .map(|(generation, counts)| [*generation as f64, counts[color_index] as f64]);
        self.points.iter().any(|(_, counts)| counts[color_index] > 0).then(|| points.collect())
    }
}

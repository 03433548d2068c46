//! A world's counts at one generation.

use super::Color;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub generation: u64,
    /// Cells of each living color, white first.
    pub population: [u64; 9],
    pub movers: u64,
}

impl Sample {
    pub fn cells(&self) -> u64 {
        self.population.iter().sum()
    }

    /// Returns the color with the most cells, if any has one. In a tie the higher color wins.
    pub fn leader(&self) -> Option<Color> {
        let counts = self.population.into_iter().zip(Color::LIVING);
        counts.filter(|&(count, _)| count > 0).max().map(|(_, color)| color)
    }
}

//! Judges a world from its measurements.

use super::measures::{Measures, WINDOW};
use crate::engine::{EngineError, Simulation};

/// Most bad rules show their flaw by these generations, and are dropped there.
const EARLY_CHECKS: [u64; 2] = [40, 160];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Dead,
    Strobing,
    Noisy,
    Frozen,
}

impl Measures {
    pub fn flaw(&self) -> Option<Flaw> {
        // The waves of a Generations rule are finer than a block, so there blocks that are all alike are no sign of noise.
        let is_even = !self.has_dying_cells && self.structure < 0.05 * self.entropy;
        let flaws = [
            (Flaw::Strobing, self.swings > 4.0),
            (Flaw::Dead, self.living < 0.01),
            (Flaw::Noisy, self.churn > 0.5 || is_even && self.churn > 0.1),
            (Flaw::Frozen, self.drift < 0.02),
            (Flaw::Noisy, is_even),
        ];
        flaws.into_iter().find_map(|(flaw, has_it)| has_it.then_some(flaw))
    }

    /// A world of one color gets a small score for variety, so that such worlds can be ranked too.
    pub fn score(&self) -> f64 {
        let calm = (0.25 / self.churn).min(1.0).powi(2) / (1.0 + self.swings);
        self.structure * self.variety.clamp(0.05, 2.2) * self.drift.min(0.5) * calm
    }
}

/// Advances to a generation and measures the stretch before it, unless a flaw shows on the way.
pub async fn assess(
    simulation: &mut Simulation,
    generation: u64,
) -> Result<Result<Measures, Flaw>, EngineError> {
    let (rate, now) = (simulation.setup().rule.rate, simulation.status().generation);
    let early =
        EARLY_CHECKS.into_iter().filter(|&early| now < early && early + WINDOW <= generation);
    let mut measures = Measures::default();
    for end in early.chain([generation]) {
        measures = Measures::take(simulation, end - simulation.status().generation).await?;
        // A young soup's counts may swing, and its cells may not have had time to become stagnant.
        let is_young = end < generation && end < WINDOW + rate.map_or(0, u64::from);
        match measures.flaw() {
            Some(Flaw::Frozen) if is_young => {}
            Some(Flaw::Strobing) if is_young && measures.swings < 10.0 => {}
            Some(Flaw::Dead) if is_young && measures.living > 0.0 => {}
            Some(Flaw::Noisy) if is_young && measures.churn < 0.3 => {}
            Some(flaw) => return Ok(Err(flaw)),
            None => {}
        }
    }
    Ok(Ok(measures))
}

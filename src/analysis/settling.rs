//! Detects whether a world has begun to repeat itself.
//!
//! Only movers and an alternating background depend on the generation's number. So a world is certain to repeat if its colors and timers come
//! back on the same background, with no mover in any generation between. Whole worlds are compared, and never hashes.

use std::{fmt, sync::Arc};

use super::SamplingRunner;
use crate::{
    engine::{EngineError, Simulation},
    platform::offload,
    world::{PackedWorld, Sample},
};

/// While movers fly no cycle has begun, so it is enough to look this often.
const CHECK_INTERVAL: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No cell lives or ever will. Movers may fly on, because they settle only beside cells.
    Extinct,
    /// The world repeats with this period.
    Cycle(u64),
    Running,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Extinct => "extinct",
            Self::Cycle(_) => "cycle",
            Self::Running => "running",
        }
    }

    pub fn period(self) -> Option<u64> {
        match self {
            Self::Extinct => Some(1),
            Self::Cycle(period) => Some(period),
            Self::Running => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cycle(1) => f.write_str("still"),
            Self::Cycle(period) => write!(f, "period {}", indicatif::HumanCount(period)),
            other => f.write_str(other.name()),
        }
    }
}

/// A world with no movers, to compare later ones with.
struct Checkpoint {
    sample: Sample,
    world: Arc<PackedWorld>,
}

impl Checkpoint {
    async fn new(simulation: &mut Simulation, sample: Sample) -> Result<Self, EngineError> {
        Ok(Self { sample, world: simulation.packed().await?.into() })
    }

    /// Returns the cycle, if the simulation's world equals this checkpoint. `sample` is of that world.
    async fn cycle_with(
        &self,
        simulation: &mut Simulation,
        sample: Sample,
    ) -> Result<Option<Outcome>, EngineError> {
        let has_same_background = !simulation.setup().rule.alternates()
            || (sample.generation - self.sample.generation).is_multiple_of(2);
        let has_returned = has_same_background
            && sample.population == self.sample.population
            && are_same(self.world.clone(), simulation.packed().await?).await;
        Ok(has_returned.then_some(Outcome::Cycle(sample.generation - self.sample.generation)))
    }
}

async fn are_same(first: Arc<PackedWorld>, second: PackedWorld) -> bool {
    offload(first.size.cells() / 32, move || first.has_same_cells(&second)).await
}

fn is_extinct(simulation: &Simulation, sample: Sample) -> bool {
    sample.cells() == 0 && !simulation.setup().rule.flashes()
}

/// What [`watch`] saw.
#[derive(Clone, Copy)]
pub struct Observation {
    pub outcome: Outcome,
    /// No cycle that the run has been through can be longer.
    longest_period: u64,
}

impl Observation {
    pub const NOTHING: Self = Self { outcome: Outcome::Running, longest_period: 0 };

    /// [`watch`] is slow to notice a long cycle, so this looks ahead from where it ended.
    pub async fn confirm(self, simulation: &mut Simulation) -> Result<Outcome, EngineError> {
        match self.outcome {
            Outcome::Running => look_ahead(simulation, self.longest_period).await,
            known => Ok(known),
        }
    }
}

/// Advances up to `generations`, and stops once it has seen the world repeat. This is Brent's method:
/// one world is kept, and is replaced after twice as long each time.
pub async fn watch(
    runner: &mut SamplingRunner<'_>,
    generations: u64,
) -> Result<Observation, EngineError> {
    let (mut checkpoint, mut checkpoint_interval, mut movers_seen_at) =
        (None::<Checkpoint>, 1u64, 0);
    loop {
        let (done, simulation) = (runner.done(), &mut *runner.simulation);
        let (mut outcome, mut step) = (None, 1);
        let sample = simulation.sample().await?;
        if is_extinct(simulation, sample) {
            outcome = Some(Outcome::Extinct);
        } else if sample.movers > 0 {
            (checkpoint, checkpoint_interval, movers_seen_at, step) =
                (None, 1, done, CHECK_INTERVAL);
        } else {
            if let Some(checkpoint) = &checkpoint {
                outcome = checkpoint.cycle_with(simulation, sample).await?;
            }
            if checkpoint
                .as_ref()
                .is_none_or(|it| sample.generation - it.sample.generation >= checkpoint_interval)
            {
                checkpoint = Some(Checkpoint::new(simulation, sample).await?);
                checkpoint_interval = checkpoint_interval.saturating_mul(2);
            }
        }
        if outcome.is_some() || done == generations {
            let outcome = outcome.unwrap_or(Outcome::Running);
            return Ok(Observation { outcome, longest_period: done - movers_seen_at });
        }
        runner.advance(step.min(generations - done)).await?;
    }
}

/// Finds whether the present world comes back within `most` generations. It leaves the simulation at an
/// unspecified generation.
pub async fn look_ahead(simulation: &mut Simulation, most: u64) -> Result<Outcome, EngineError> {
    let sample = simulation.sample().await?;
    if is_extinct(simulation, sample) {
        return Ok(Outcome::Extinct);
    } else if sample.movers > 0 {
        return Ok(Outcome::Running);
    }
    let checkpoint = Checkpoint::new(simulation, sample).await?;
    for _ in 0..most.min(u64::MAX - sample.generation) {
        match simulation.advance(1).await {
            Ok(status) if status.movers == 0 => {}
            Ok(_) | Err(EngineError::Outgrown { .. }) => break,
            Err(error) => return Err(error),
        }
        let sample = simulation.sample().await?;
        if let Some(outcome) = checkpoint.cycle_with(simulation, sample).await? {
            return Ok(outcome);
        }
    }
    Ok(Outcome::Running)
}

/// Finds by bisection from `start` the first generation of the outcome that the simulation has reached. It
/// leaves the simulation at an unspecified generation.
pub async fn settled_at(
    simulation: &mut Simulation,
    mut start: Arc<PackedWorld>,
    outcome: Outcome,
) -> Result<Option<u64>, EngineError> {
    let Some(period) = outcome.period() else { return Ok(None) };
    let end = simulation.packed().await?;
    let (mut low, mut high, last) = (start.generation, end.generation, end.generation);
    // A cycle has no movers, so it goes the same way from any generation that has the same background.
    let cycle = Arc::new(PackedWorld { generation: last % 2, ..end });
    while low < high {
        let middle = low.midpoint(high);
        simulation.load_packed(start.clone()).await?;
        simulation.advance(middle - start.generation).await?;
        let (sample, world) = (simulation.sample().await?, Arc::new(simulation.packed().await?));

        let mut has_settled = is_extinct(simulation, sample);
        if outcome != Outcome::Extinct && sample.movers == 0 {
            simulation.load_packed(cycle.clone()).await?;
            simulation.advance((period - (last - middle) % period) % period).await?;
            has_settled = are_same(world.clone(), simulation.packed().await?).await;
        }
        match has_settled {
            true => high = middle,
            false => (low, start) = (middle + 1, world),
        }
    }
    Ok(Some(low))
}

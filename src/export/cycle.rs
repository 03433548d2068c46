//! Finds the cycle that a world settles into.

use std::sync::Arc;

use crate::{
    analysis::settling::{self, Outcome},
    engine::{EngineError, Processor, Simulation},
    world::{Size, World},
};

/// A board of the default size is searched for this many generations, and a larger one for fewer.
const USUAL_SEARCH: u64 = 10_000;
/// Periods up to this are looked for, however short the search is.
const SHORTEST_LOOK_AHEAD: u64 = 1000;

pub struct Cycle {
    /// The world at the first generation that it ever returns to.
    pub start: Arc<World>,
    pub period: u64,
}

/// Returns how many generations a world of this size gets to settle in, unless the user names a number.
pub fn usual_cycle_search(board: Size) -> u64 {
    (USUAL_SEARCH * Size::default().cells() as u64 / board.cells() as u64).min(USUAL_SEARCH)
}

/// Returns `None` if the world dies, or is not in a cycle after `generations`.
///
/// The search waits for each generation's result, so the CPU does it whichever engine the export uses.
pub async fn find(world: Arc<World>, generations: u64) -> Result<Option<Cycle>, EngineError> {
    let mut simulation = Simulation::new(&Processor::cpu(), world).await?;
    let first = Arc::new(simulation.packed().await?);
    match simulation.advance(generations).await {
        Err(EngineError::Outgrown { .. }) => return Ok(None),
        advanced => advanced?,
    };
    let longest = generations.max(SHORTEST_LOOK_AHEAD);
    let outcome = settling::look_ahead(&mut simulation, longest).await?;
    let Outcome::Cycle(period) = outcome else { return Ok(None) };
    let Some(settled) = settling::settled_at(&mut simulation, first.clone(), outcome).await? else {
        return Ok(None);
    };
    let distance = settled - first.generation;
    simulation.load_packed(first).await?;
    simulation.advance(distance).await?;
    Ok(Some(Cycle { start: simulation.snapshot().await?.into(), period }))
}

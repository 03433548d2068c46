//! Growing edges, for all three engines. A backend treats them as walls, and may advance only while no cell can
//! reach one. Reading the living cells' bounds moves that limit on, or leads to a larger board.

use super::{EngineError, PendingReads, Setup, backend::Backend};
use crate::world::{
    Region, Size, Span, bounds_of,
    growth::{self, Enlargement, PERIOD},
};

/// The default value knows nothing of the board, so it reads the bounds before the next generation.
#[derive(Default)]
pub struct Growth {
    /// The backend may compute up to this generation.
    pub limit: u64,
    /// The board has been enlarged for the step to this generation, so that step must be computed.
    pub committed: u64,
    /// The bounds are next read at this generation. Unless the limit is near, that is halfway there, so that a
    /// GPU need not wait.
    next_bounds_read: u64,
    /// The pending read of the bounds, tagged with its generation.
    bounds_read: PendingReads<u64, Option<Region>>,
}

impl Growth {
    /// Lowers the limit for an edit of a world that is at rest.
    pub fn note_edit(&mut self, size: Size, generation: u64, spans: &[Span]) {
        let living = spans.iter().filter(|span| span.color.is_alive()).map(|span| span.region());
        self.limit = self.limit.min(growth::earliest(size, generation, bounds_of(living)));
        self.next_bounds_read = self.next_bounds_read.min(self.limit);
        self.bounds_read.clear();
    }

    /// Reads the bounds if that is due, and acts on a read that has arrived. It waits only if `may_wait`, and
    /// only if the backend is at the limit with `target` still ahead. Returns whether the backend can now go
    /// on.
    pub async fn update(
        &mut self,
        backend: &mut dyn Backend,
        target: u64,
        may_wait: bool,
    ) -> Result<bool, EngineError> {
        let begun = backend.earliest_stop();
        let is_held = begun >= self.limit && begun < target;
        if self.bounds_read.is_empty()
            && (is_held || (self.next_bounds_read..self.limit).contains(&begun))
        {
            self.bounds_read.push(begun, backend.living_bounds().await);
        }
        if is_held && may_wait {
            self.bounds_read.arrival().await;
        }
        let Some((generation, living)) = self.bounds_read.take_arrived()? else { return Ok(false) };
        let earliest = growth::earliest(backend.setup().size, generation, living);
        // Only a world that was loaded with movers has any.
        let is_ready = earliest > generation && backend.status().movers == 0;
        if is_ready {
            self.allow(generation, earliest);
        } else if is_held && generation == begun {
            let living = enlarge(backend, generation, living).await?;
            self.committed = generation + 1;
            let earliest = growth::earliest(backend.setup().size, generation, living);
            self.allow(generation, earliest.max(self.committed));
        } else {
            self.next_bounds_read = self.limit;
        }
        Ok(is_held && begun < self.limit)
    }

    /// Sets the limit, after a read of the bounds at `generation`.
    fn allow(&mut self, generation: u64, limit: u64) {
        self.limit = self.limit.max(limit);
        let is_far = self.limit - generation >= PERIOD;
        self.next_bounds_read = if is_far { generation.midpoint(self.limit) } else { self.limit };
    }
}

/// Readies the board for the step from `generation`, and returns where the living cells are then.
async fn enlarge(
    backend: &mut dyn Backend,
    generation: u64,
    living: Option<Region>,
) -> Result<Option<Region>, EngineError> {
    let Setup { size: old, .. } = backend.setup();
    let outgrown = |reason: String| EngineError::Outgrown { generation, reason };
    let same = Enlargement { size: old, shift: Default::default() };
    let grown = living.map_or(Some(same), |living| growth::enlargement(old, generation, living));
    let grown @ Enlargement { size, shift } =
        grown.ok_or_else(|| outgrown(format!("a side has at most {} cells", Size::MAX_SIDE)))?;
    if grown != same || backend.status().movers > 0 {
        let blame = |error| match error {
            EngineError::TooLarge { .. }
            | EngineError::OutOfMemory { .. }
            | EngineError::Refused(_) => outgrown(error.to_string()),
            _ => error,
        };
        backend.check_room(size).map_err(blame)?;
        while !backend.is_at_rest() {
            backend.work(true).await?;
        }
        backend.relocate(size, shift).await.map_err(blame)?;
    }
    Ok(living.map(|(low, high)| (low.shifted(shift), high.shifted(shift))))
}

//! When a pattern that was made for a plane without end first touches a wall.
//!
//! Life spreads by at most a cell a generation, so there is no need to look again before as many
//! generations as there are cells between it and the walls.

use crate::{
    engine::{EngineError, Setup, Simulation},
    world::{Edges, Point, Size},
};

/// How many cells along each wall are read. Each look is twice as deep as the last gap, within these
/// bounds: a shallow one is cheap, and a deep one allows many generations before the next.
const DEPTHS: [u32; 2] = [16, 1024];

#[derive(Clone, Copy, Default)]
pub struct WallWatch {
    /// No cell can touch a wall before this generation.
    clear_until: u64,
    last_gap: u32,
    pub touched_at: Option<u64>,
}

impl WallWatch {
    /// For a world that is at no wall yet.
    pub async fn if_clear(simulation: &mut Simulation) -> Result<Option<Self>, EngineError> {
        Ok((gap_to_walls(simulation, 1).await? > 0).then(Self::default))
    }

    /// For a world that has been changed by anything but generations.
    pub fn forget(&mut self) {
        self.clear_until = 0;
    }

    /// Returns how many generations may pass before the next call.
    pub async fn look(&mut self, simulation: &mut Simulation) -> Result<u64, EngineError> {
        let (Setup { rule, edges, .. }, generation) =
            (simulation.setup(), simulation.status().target);
        // Spores and birth on 0 reach the walls of any board.
        if self.touched_at.is_some() || edges == Edges::Wrap || rule.movers || rule.flashes() {
            return Ok(u64::MAX);
        }
        if generation >= self.clear_until {
            let gap =
                gap_to_walls(simulation, (2 * self.last_gap).clamp(DEPTHS[0], DEPTHS[1])).await?;
            if gap == 0 {
                self.touched_at = Some(generation);
                return Ok(u64::MAX);
            }
            (self.clear_until, self.last_gap) = (generation.saturating_add(gap.into()), gap);
        }
        Ok((self.clear_until - generation).max(1))
    }
}

/// The empty cells between the walls and the nearest living one at the target, up to `depth`.
async fn gap_to_walls(simulation: &mut Simulation, depth: u32) -> Result<u32, EngineError> {
    if simulation.setup().rule.movers || simulation.status().movers > 0 {
        simulation.reach_target().await?;
    }
    let size = simulation.setup().size;
    let (width, height, mut gap) = (size.width(), size.height(), depth);
    let (inner_x, inner_y) = (width.saturating_sub(depth), height.saturating_sub(depth));
    let mut bands = Vec::new();
    for [left, top, right, bottom] in [
        [0, 0, width, depth],
        [0, inner_y, width, height],
        [0, 0, depth, height],
        [inner_x, 0, width, height],
    ] {
        let (low, high) =
            (Point::new(left as i32, top as i32), Point::new(right as i32 - 1, bottom as i32 - 1));
        bands.push((left, top, simulation.ask_region(low, high).await?));
    }
    for (left, top, band) in bands {
        for span in band.await?.own_spans() {
            let (start, end, y) = (left + span.start, left + span.end, top + span.y);
            gap = gap.min(start).min(width - end).min(y).min(height - 1 - y);
        }
    }
    Ok(gap)
}

/// A board on which steady growth takes `times` as long to reach the walls, or as near to that as there can be.
pub fn roomier(board: Size, times: f64) -> Option<Size> {
    let side = |cells: u32| ((f64::from(cells) * times / 100.0).ceil() * 100.0 + 100.0) as u32;
    Size::clamped(side(board.width()), side(board.height()))
        .affordable()
        .ok()
        .filter(|&size| size != board)
}

//! When a pattern that was made for a plane without end first touches a wall.
//!
//! Life spreads by at most a cell a generation, so there is no need to look again before as many
//! generations as there are cells between it and the walls.

use crate::{
    engine::{EngineError, Setup, Simulation},
    world::{Edges, Point, Size},
};

/// Only this many cells along each wall are read.
const DEPTH: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct WallWatch {
    /// No cell can touch a wall before this generation.
    clear_until: u64,
    pub touched_at: Option<u64>,
}

impl WallWatch {
    /// For a world that is at no wall yet.
    pub async fn if_clear(simulation: &mut Simulation) -> Result<Option<Self>, EngineError> {
        Ok((gap_to_walls(simulation).await? > 0).then(Self::default))
    }

    /// For a world that has been changed by anything but generations.
    pub fn forget(&mut self) {
        self.clear_until = 0;
    }

    /// Returns how many generations may pass before the next call.
    pub async fn look(&mut self, simulation: &mut Simulation) -> Result<u64, EngineError> {
        let (Setup { rule, edges, .. }, generation) =
            (simulation.setup(), simulation.status().generation);
        // Spores and birth on 0 reach the walls of any board.
        if self.touched_at.is_some() || edges == Edges::Wrap || rule.movers || rule.flashes() {
            return Ok(u64::MAX);
        }
        if generation >= self.clear_until {
            let gap = gap_to_walls(simulation).await?;
            if gap == 0 {
                self.touched_at = Some(generation);
                return Ok(u64::MAX);
            }
            self.clear_until = generation.saturating_add(gap.into());
        }
        Ok((self.clear_until - generation).max(1))
    }
}

/// The empty cells between the walls and the nearest living one, up to [`DEPTH`].
async fn gap_to_walls(simulation: &mut Simulation) -> Result<u32, EngineError> {
    let size = simulation.setup().size;
    let (width, height, mut gap) = (size.width(), size.height(), DEPTH);
    let (inner_x, inner_y) = (width.saturating_sub(DEPTH), height.saturating_sub(DEPTH));
    for [left, top, right, bottom] in [
        [0, 0, width, DEPTH],
        [0, inner_y, width, height],
        [0, 0, DEPTH, height],
        [inner_x, 0, width, height],
    ] {
        let (low, high) =
            (Point::new(left as i32, top as i32), Point::new(right as i32 - 1, bottom as i32 - 1));
        for span in simulation.region(low, high).await?.own_spans() {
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

//! When a board with growing edges is enlarged, and by how much. docs/rules.md defines it.
//!
//! It depends only on the size, the generation and the living cells, so a run grows in the same way
//! however it is cut up, saved and resumed.

use glam::IVec2;

use super::{Region, Size};

/// A side moves out if a cell could reach it before the generation is next a multiple of this.
pub const PERIOD: u64 = 32;
/// A side moves out by a quarter of the board, by at least this much, and by whole words.
const MIN_STEP: i32 = 256;
const MAX_SIDE: i32 = Size::MAX_SIDE as i32;

/// The board on which a generation is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enlargement {
    pub size: Size,
    /// What is added to each cell's coordinates.
    pub shift: IVec2,
}

/// The first generation before which the board may have to grow, since life spreads by at most one cell
/// a generation. It is not after `generation` if the board must grow now.
pub fn earliest(size: Size, generation: u64, living: Option<Region>) -> u64 {
    let Some((low, high)) = living else { return u64::MAX };
    let (right, bottom) = (size.width() as i32 - 1 - high.x, size.height() as i32 - 1 - high.y);
    let gap = low.x.min(low.y).min(right).min(bottom);
    generation.saturating_add(gap as u64) / PERIOD * PERIOD
}

/// Plans the board for the step from `generation`. It is `None` if no board has an empty cell on each side of
/// the living ones.
pub fn enlargement(size: Size, generation: u64, (low, high): Region) -> Option<Enlargement> {
    let reach = (PERIOD - generation % PERIOD) as i32;
    let along = |side: u32, first: i32, last: i32| {
        let (step, side) = ((side / 4).next_multiple_of(32) as i32, side as i32);
        let [before, after] =
            [first, side - 1 - last].map(|gap| if gap < reach { step.max(MIN_STEP) } else { 0 });
        if side + before + after <= MAX_SIDE {
            return Some((side + before + after, before));
        }
        let margin = (MAX_SIDE - (last - first + 1)) / 2;
        (margin > 0).then_some((MAX_SIDE, margin - first))
    };
    let (width, x) = along(size.width(), low.x, high.x)?;
    let (height, y) = along(size.height(), low.y, high.y)?;
    Some(Enlargement { size: Size::clamped(width as u32, height as u32), shift: IVec2::new(x, y) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;

    /// The new width and the shift, for living cells in these columns.
    fn across(width: u32, generation: u64, first: i32, last: i32) -> Option<(u32, i32)> {
        let (size, living) = (Size::clamped(width, 500), (at(first, 250), at(last, 250)));
        let grown = enlargement(size, generation, living)?;
        assert_eq!((grown.size.height(), grown.shift.y), (500, 0));
        let is_due = earliest(size, generation, Some(living)) <= generation;
        assert!(is_due || grown == Enlargement { size, shift: IVec2::ZERO });
        Some((grown.size.width(), grown.shift.x))
    }

    #[test]
    fn a_side_moves_out_when_a_cell_could_reach_it_within_the_period() {
        assert_eq!(across(500, 64, 32, 467), Some((500, 0)));
        assert_eq!(across(500, 64, 31, 467), Some((756, 256)));
        assert_eq!(across(500, 64, 32, 468), Some((756, 0)));
        assert_eq!(across(500, 95, 1, 498), Some((500, 0)));
        assert_eq!(across(500, 95, 0, 499), Some((1012, 256)));
        assert_eq!(across(4100, 0, 0, 9), Some((5156, 1056)));
    }

    #[test]
    fn at_the_longest_side_the_cells_are_centered_until_they_fill_it() {
        assert_eq!(across(16000, 0, 10, 13), Some((16384, 8180)));
        assert_eq!(across(16384, 0, 16380, 16383), Some((16384, -8190)));
        assert_eq!(across(16384, 0, 0, 16381), Some((16384, 1)));
        assert_eq!(across(16384, 0, 0, 16382), None);
    }
}

//! The cells of a row of tiles that movers have claimed in this generation.

use super::plane::{Planes, RowMask};

#[derive(Clone)]
#[repr(C)]
pub struct Claims {
    /// The rows that have a claim.
    pub rows: RowMask,
    /// The digits of the highest color that claims each cell, or 0.
    pub colors: Planes<4>,
}

#[derive(Clone, Default)]
pub struct ClaimRow {
    /// This is empty until the first claim.
    tiles: Vec<Option<Box<Claims>>>,
    /// Cleared claims are kept for reuse, because they come and go in every generation.
    #[expect(clippy::vec_box, reason = "they move in and out of `tiles` without being copied")]
    spare: Vec<Box<Claims>>,
}

impl ClaimRow {
    #[inline(always)]
    pub fn tile_mut(&mut self, x: usize) -> &mut Claims {
        #[cold]
        fn allocate() -> Box<Claims> {
            Box::new(Claims { rows: 0, colors: Planes::EMPTY })
        }
        if x >= self.tiles.len() {
            self.tiles.resize(x + 1, None);
        }
        self.tiles[x].get_or_insert_with(|| self.spare.pop().unwrap_or_else(allocate))
    }

    #[inline(always)]
    pub fn take(&mut self, x: usize) -> Option<Box<Claims>> {
        self.tiles.get_mut(x)?.take()
    }

    /// The claims must have been cleared.
    #[inline(always)]
    pub fn give_back(&mut self, claims: Box<Claims>) {
        debug_assert!(claims.rows == 0 && claims.colors == Planes::EMPTY);
        self.spare.push(claims);
    }
}

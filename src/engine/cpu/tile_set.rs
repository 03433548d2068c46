//! A set of the tiles in one row of tiles.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};

use super::plane::TILE_SIDE;
use crate::world::Size;

const WORDS: usize = Size::MAX_SIDE as usize / TILE_SIDE / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileSet([u64; WORDS]);

impl TileSet {
    #[inline(always)]
    pub fn insert(&mut self, x: usize) {
        self.insert_if(x, true);
    }

    /// This has no branch, because the conditions that it is used with cannot be predicted.
    #[inline(always)]
    pub fn insert_if(&mut self, x: usize, condition: bool) {
        self.0[x / 64 % WORDS] |= u64::from(condition) << (x % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, x: usize) {
        self.0[x / 64 % WORDS] &= !(1 << (x % 64));
    }

    #[inline(always)]
    pub fn contains(&self, x: usize) -> bool {
        self.0[x / 64 % WORDS] >> (x % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    /// Returns the shortest range that holds all the tiles.
    pub fn span(&self) -> Range<usize> {
        let Some(last) = self.0.iter().rposition(|&word| word != 0) else { return 0..0 };
        self.iter().next().unwrap_or_default()..64 * last + self.0[last].ilog2() as usize + 1
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(64 * index + bit)
        })
    }
}

impl BitOr for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitOrAssign for TileSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl FromIterator<usize> for TileSet {
    fn from_iter<I: IntoIterator<Item = usize>>(tiles: I) -> Self {
        let mut set = Self::default();
        tiles.into_iter().for_each(|x| set.insert(x));
        set
    }
}

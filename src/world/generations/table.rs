//! Which 3x3 blocks make their center white. Every spelling of a rule comes down to such a table.

use crate::world::Counts;

/// The white cells of a 3x3 block, in reading order from bit 8 down to bit 0.
pub type Block = u16;

pub const BLOCKS: Block = 1 << 9;
pub const NW: Block = 1 << 8;
pub const N: Block = 1 << 7;
pub const NE: Block = 1 << 6;
pub const W: Block = 1 << 5;
pub const CENTER: Block = 1 << 4;
pub const E: Block = 1 << 3;
pub const SW: Block = 1 << 2;
pub const S: Block = 1 << 1;
pub const SE: Block = 1;

/// One bit for each block, from the first byte's top bit on. These are the bytes of a `MAP` rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table(pub [u8; BLOCKS as usize / 8]);

impl Table {
    pub const EMPTY: Self = Self([0; BLOCKS as usize / 8]);

    pub fn from_fn(makes_white: impl Fn(Block) -> bool) -> Self {
        (0..BLOCKS).filter(|&block| makes_white(block)).fold(Self::EMPTY, Self::with)
    }

    /// Returns the table with one more block that makes its center white.
    pub const fn with(mut self, block: Block) -> Self {
        self.0[block as usize / 8] |= 0x80 >> (block % 8);
        self
    }

    pub fn makes_white(&self, block: Block) -> bool {
        self.0[usize::from(block / 8)] & 0x80 >> (block % 8) != 0
    }
}

/// The neighbors that a totalistic rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighborhood {
    Moore,
    /// A hexagonal grid, sheared to fit the square one.
    Hexagonal,
    VonNeumann,
}

impl Neighborhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn cells(self) -> Block {
        N | E | S | W | [NW | SE | NE | SW, NW | SE, 0][self as usize]
    }

    /// Counts the white neighbors of a block's center.
    pub fn count(self, block: Block) -> u8 {
        (block & self.cells()).count_ones() as u8
    }

    pub fn size(self) -> u8 {
        self.count(Block::MAX)
    }

    /// The letter that ends a rule's text.
    pub fn suffix(self) -> &'static str {
        ["", "H", "V"][self as usize]
    }
}

/// A table that depends only on the center and on how many of its neighbors are white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totalistic {
    pub neighborhood: Neighborhood,
    pub birth: Counts,
    pub survival: Counts,
}

impl Totalistic {
    pub fn of(table: &Table) -> Option<Self> {
        Neighborhood::ALL.into_iter().find_map(|neighborhood| {
            let counts_where = |center: Block| {
                let blocks =
                    (0..BLOCKS).filter(|&it| it & CENTER == center && table.makes_white(it));
                blocks.map(|block| neighborhood.count(block)).collect()
            };
            let (birth, survival) = (counts_where(0), counts_where(CENTER));
            Some(Self { neighborhood, birth, survival }).filter(|it| it.table() == *table)
        })
    }

    pub fn table(self) -> Table {
        Table::from_fn(|block| {
            let counts = if block & CENTER == 0 { self.birth } else { self.survival };
            counts.contains(self.neighborhood.count(block))
        })
    }
}

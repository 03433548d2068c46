//! Alan Hensel's letters, which name the ways to arrange a number of neighbors, up to rotation and reflection.

use std::{fmt, sync::LazyLock};

use super::table::{BLOCKS, Block, CENTER, E, N, NE, NW, S, SE, SW, W};

/// One arrangement for each letter of the counts 1 to 4. Those of 5 to 7 are the empty neighbors of 3 to 1.
#[rustfmt::skip]
const EXAMPLES: [(char, Block); 31] = [
    ('c', NE), ('e', N),
    ('c', NE | SE), ('e', N | E), ('k', N | SE), ('a', N | NE), ('i', N | S), ('n', NE | SW),
    ('c', NE | SE | SW), ('e', N | E | S), ('k', N | E | SW), ('a', N | NE | E), ('i', NE | E | SE),
    ('n', N | NE | SE), ('y', N | SE | SW), ('q', N | NE | SW), ('j', N | E | SE), ('r', N | NE | S),
    ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('k', N | E | SE | SW), ('a', N | NE | E | SE),
    ('i', N | NE | SE | S), ('n', NE | E | SE | SW), ('y', N | NE | SE | SW), ('q', N | NE | E | SW),
    ('j', N | E | S | SW), ('r', N | NE | E | S), ('t', N | SE | S | SW), ('w', NE | E | S | SW),
    ('z', N | NE | S | SW),
];

const CLOCKWISE: [Block; 8] = [N, NE, E, SE, S, SW, W, NW];
const NEIGHBORS: Block = BLOCKS - 1 - CENTER;

/// A count of neighbors, and its letter. The counts 0 and 8 have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrangement {
    pub count: u8,
    pub letter: Option<char>,
}

impl Arrangement {
    /// Returns the arrangement of the neighbors of a block's center.
    pub fn of(block: Block) -> Self {
        static LETTERS: LazyLock<[Option<char>; BLOCKS as usize]> = LazyLock::new(|| {
            let mut letters = [None; BLOCKS as usize];
            for (letter, example) in EXAMPLES {
                for image in images(example) {
                    letters[usize::from(image)] = Some(letter);
                    if example.count_ones() < 4 {
                        letters[usize::from(image ^ NEIGHBORS)] = Some(letter);
                    }
                }
            }
            letters
        });
        let neighbors = block & NEIGHBORS;
        Self { count: neighbors.count_ones() as u8, letter: LETTERS[usize::from(neighbors)] }
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.count, String::from_iter(self.letter))
    }
}

/// Returns all 51 arrangements, by count and then in alphabetical order.
pub fn arrangements() -> Vec<Arrangement> {
    let mut all: Vec<_> = (0..BLOCKS).map(Arrangement::of).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Yields some neighbors in each rotation and reflection.
fn images(neighbors: Block) -> impl Iterator<Item = Block> {
    let image = move |turn: usize, is_mirrored: bool| {
        let places = (0..8).filter(|&place| neighbors & CLOCKWISE[place] != 0);
        places.map(|it| CLOCKWISE[(turn + if is_mirrored { 8 - it } else { it }) % 8]).sum()
    };
    [0, 2, 4, 6].into_iter().flat_map(move |turn| [image(turn, false), image(turn, true)])
}

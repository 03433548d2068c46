//! Phase 3: stagnant cells spawn or fight, and magenta's spores from phase 2 set out.
//!
//! A fight only ever raises a living cell's color, and an actor has the color that it had on the old
//! board. So fights change the next board in place, and words may act in any order.

use std::ops::Deref;

use super::{
    grid::{Grid, Word},
    planes::{Block, Planes, Rows},
};
use crate::world::{
    Color, Heading, Point, Rule,
    bits::{all_if, at_least, colored, living, number_at, set_bits, solid},
    packed::{PackedMover, pack_place},
    random::{Rng, Stream},
};

/// The cells of a word that phase 2 found may have something to do.
#[derive(Clone, Copy)]
pub struct Actors {
    pub word: Word,
    pub stagnant: u64,
    /// The cells that had three or more neighbors of their color.
    pub crowded: u64,
    /// Magenta cells that died to send a spore.
    pub spores: u64,
}

/// The cells that fights have converted, if traces are being recorded.
pub type Converted = Option<Vec<(Word, u64)>>;

/// Some rows of the generation being computed. Actors change their own row, and those above and below.
pub struct NextRows<'a> {
    pub grid: &'a Grid,
    pub rule: &'a Rule,
    pub rng: Rng,
    /// The clock as it is after this generation.
    pub clock: u32,
    pub old: &'a Planes<4>,
    pub next: Rows<'a, 4>,
    pub timers: Rows<'a, 9>,
}

impl NextRows<'_> {
    pub fn act(
        &mut self,
        actors: Actors,
        movers: &mut Vec<PackedMover>,
        converted: &mut Converted,
    ) {
        let Actors { word, stagnant, crowded, spores } = actors;
        let cells = self.old.word(word);
        if spores != 0 {
            let white = solid(Color::White as u32);
            self.spawn(word, white, openings(self.grid, self.old, word, spores), movers);
        }
        let mut parents = 0;
        if self.rule.movers && crowded != 0 {
            parents =
                self.spawn(word, cells, openings(self.grid, &self.next, word, crowded), movers);
        }
        let able = !parents & !colored(cells, Color::White as usize) & all_if(self.rule.fights);
        self.fight(word, cells, stagnant & able, converted);
        self.timers.paint(word, self.clock.wrapping_neg(), parents | (stagnant & able));
    }

    /// Spawns from the cells that have an opening, and returns them.
    fn spawn(
        &self,
        word: Word,
        colors: [u64; 4],
        openings: [u64; 8],
        movers: &mut Vec<PackedMover>,
    ) -> u64 {
        let parents = openings.iter().fold(0, |any, open| any | open);
        movers.extend(set_bits(parents).map(|bit| {
            let cell = word.cell(bit);
            let index = cell.y as u32 * self.grid.width as u32 + cell.x as u32;
            let open = number_at(openings, bit);
            let pick = self.rng.draw(Stream::SpawnHeading, index) % open.count_ones();
            let heading = set_bits(open).nth(pick as usize).unwrap_or_default();
            let (dx, dy) = Heading::ALL[heading as usize].offset();
            PackedMover {
                place: pack_place(self.grid.wrapped(Point::new(cell.x + dx, cell.y + dy))),
                traits: heading | number_at(colors, bit) << 8,
                id: self.rng.draw(Stream::SpawnId, index),
            }
        }));
        parents
    }

    fn fight(
        &mut self,
        word: Word,
        colors: [u64; 4],
        mut fighters: u64,
        all_converted: &mut Converted,
    ) {
        while fighters != 0 {
            let color = number_at(colors, fighters.trailing_zeros());
            let side = fighters & colored(colors, color as usize);
            self.grid.spread(word, side, |word, reach| {
                let cells = self.next.word(word);
                let converted = reach & living(cells) & at_least(&solid(color), &cells, 0);
                if converted != 0 {
                    self.next.paint(word, color, converted);
                    self.timers.paint(word, self.clock.wrapping_neg(), converted);
                    if let Some(all) = all_converted {
                        all.push((word, converted));
                    }
                }
            });
            fighters &= !side;
        }
    }
}

/// For each heading, those of a word's `cells` that have an empty neighbor that way.
fn openings(
    grid: &Grid,
    board: &Planes<4, impl Deref<Target = [Block<4>]>>,
    word: Word,
    cells: u64,
) -> [u64; 8] {
    let [west, east] = grid.columns_touched(word.x, cells);
    let rows = grid.rows_around(word.y).map(|y| {
        let Some(y) = y else { return [0; 3] };
        let empty = |x| !living(board.word(Word { x, y })) & grid.inside(x);
        let here = empty(word.x);
        let west = west.map_or(0, |x| empty(x) >> grid.last_bit(x));
        let east = east.map_or(0, |x| (empty(x) & 1) << grid.last_bit(word.x));
        [here << 1 | west, here, here >> 1 | east]
    });
    Heading::ALL.map(|heading| {
        let (dx, dy) = heading.offset();
        rows[(dy + 1) as usize][(dx + 1) as usize] & cells
    })
}

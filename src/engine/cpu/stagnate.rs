//! Phase 3: stagnant cells spawn or fight, and magenta's spores from phase 2 set out.
//!
//! A fight only ever raises a living cell's color, and an actor has the color that it had on the old
//! board. So fights change the next board in place, and words may act in any order.

use super::{
    band::{Actors, Band, Converted, Step},
    cells::{CellRow, word_at},
    grid::{Grid, WordPlace},
    plane::Word,
};
use crate::world::{
    Color, Heading, Point,
    bits::{all_if, at_least, colored, living, number_at, set_bits, solid},
    packed::{PackedMover, pack_place},
    random::Stream,
};

impl Band<'_> {
    /// The actors' row of cells and those above and below it must be in the band, and have been through phase 2.
    #[inline(always)]
    pub fn act(&mut self, Actors { word, stagnant, crowded, spores }: Actors) {
        let Step { grid, rule, old, clock, .. } = self.step;
        let (cells, index) = (word_at(old, word), word.tile_row() - self.top);
        if spores != 0 {
            self.spawn(word, solid(Color::White as u32), openings(grid, (old, 0), word, spores));
        }
        let mut parents = 0;
        if rule.movers && crowded != 0 {
            parents = self.spawn(word, cells, openings(grid, (self.next, self.top), word, crowded));
        }
        let fighters =
            stagnant & !parents & !colored(cells, Color::White as usize) & all_if(rule.fights);
        self.fight(word, cells, fighters);
        self.next[index]
            .blocked
            .insert_if(word.x, rule.movers && crowded & !(parents | fighters) != 0);
        if let Some(clock) = clock {
            self.rows[index].timers.restart(word.x, word.y, parents | fighters, clock);
        }
    }

    /// Spawns from the cells that have an opening, and returns them.
    #[inline(always)]
    fn spawn(&mut self, word: WordPlace, colors: [Word; 4], openings: [Word; 8]) -> Word {
        let Step { grid, rng, .. } = self.step;
        let parents = openings.iter().fold(0, |any, open| any | open);
        let movers = &mut self.rows[word.tile_row() - self.top].movers;
        for bit in set_bits(parents) {
            let cell = word.cell(bit);
            let index = cell.y as u32 * grid.width as u32 + cell.x as u32;
            let heading =
                pick(number_at(openings, bit) as u8, rng.draw(Stream::SpawnHeading, index));
            let (dx, dy) = Heading::ALL[heading as usize % 8].offset();
            movers.push(PackedMover {
                place: pack_place(grid.wrapped(Point::new(cell.x + dx, cell.y + dy))),
                traits: heading | number_at(colors, bit) << 8,
                id: rng.draw(Stream::SpawnId, index),
            });
        }
        parents
    }

    #[inline(always)]
    fn fight(&mut self, word: WordPlace, colors: [Word; 4], mut fighters: Word) {
        while fighters != 0 {
            let color = number_at(colors, fighters.trailing_zeros());
            let digits = solid(color);
            let side = fighters & !living([0, 1, 2, 3].map(|digit| colors[digit] ^ digits[digit]));
            self.step.grid.spread(
                word,
                side,
                #[inline(always)]
                |word, reach| {
                    let cells =
                        self.next[word.tile_row() - self.top].tile(word.x).cells.row(word.y);
                    let lower = reach & living(cells) & at_least(&digits, &cells, 0);
                    if lower != 0 {
                        self.convert(word, lower, color);
                    }
                },
            );
            fighters &= !side;
        }
    }

    /// The cells' tile may be asleep.
    fn convert(&mut self, word: WordPlace, fought: Word, color: u32) {
        let index = word.tile_row() - self.top;
        let (next, row) = (&mut self.next[index], &mut self.rows[index]);
        row.timers.stop(word.x, word.y, fought);
        next.paint(&self.step.grid, word, fought, color);
        row.touched.insert(word.x);
        if self.step.records_conversions {
            row.conversions.push(Converted { word, struck: 0, fought });
        }
    }
}

/// Picks one of the `open` headings by a random number. A table takes the place of a loop whose length cannot be
/// predicted.
#[inline(always)]
fn pick(open: u8, drawn: u32) -> u32 {
    /// The positions of each byte's set bits, in four bits each from the lowest up.
    static POSITIONS: [u32; 256] = {
        let (mut positions, mut byte) = ([0; 256], 255usize);
        while byte > 0 {
            let mut left = byte;
            while left != 0 {
                positions[byte] = positions[byte] << 4 | left.ilog2();
                left ^= 1 << left.ilog2();
            }
            byte -= 1;
        }
        positions
    };
    // Every count from 1 to 8 divides 840, and dividing a small number is quicker.
    POSITIONS[usize::from(open)] >> (4 * (drawn % 840 % open.count_ones())) & 15
}

/// For each heading, those of a word's `cells` that have an empty neighbor that way. `board` is some rows of tiles,
/// and the number of the first.
#[inline(always)]
fn openings(
    grid: &Grid,
    (board, top): (&[CellRow], usize),
    word: WordPlace,
    cells: Word,
) -> [Word; 8] {
    let [west, east] = grid.columns_touched(word.x, cells);
    let mut rows = [[0; 3]; 3];
    for (row, y) in rows.iter_mut().zip(grid.cell_rows_around(word.y)) {
        let Some(y) = y else { continue };
        let tiles = &board[WordPlace { y, ..word }.tile_row() - top];
        let empty = |x| !living(tiles.tile(x).cells.row(y)) & grid.inside(x);
        let here = empty(word.x);
        let west = west.map_or(0, |x| empty(x) >> grid.last_bit(x));
        let east = east.map_or(0, |x| (empty(x) & 1) << grid.last_bit(word.x));
        *row = [here << 1 | west, here, here >> 1 | east];
    }
    let [[nw, n, ne], [w, _, e], [sw, s, se]] = rows;
    [n, ne, e, se, s, sw, w, nw].map(|open| open & cells)
}

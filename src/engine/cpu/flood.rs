//! Phase 1, continued: claims cells, and spreads each strike over the struck cell's whole group.

use std::{cmp::Reverse, collections::VecDeque};

use super::{
    bits::{living, number_at, solid, whole_runs},
    fly::{Claim, Landings},
    grid::{Grid, Word},
    planes::{Planes, Rows},
};

/// Claims go straight onto the next board, where `claimed` keeps phase 2 from writing over them.
pub struct Claims<'a> {
    pub grid: &'a Grid,
    pub old: &'a Planes<4>,
    pub next: Rows<'a, 4>,
    pub claimed: Rows<'a, 1>,
}

impl Claims<'_> {
    /// Takes all the landings. Returns how many words the floods spread from.
    pub fn stake(&mut self, Landings { settled, struck }: &mut Landings) -> usize {
        // With the highest color first, a group that is claimed already is claimed for good.
        struck.sort_unstable_by_key(|claim| Reverse(claim.color));
        let mut front = VecDeque::new();
        let words = struck.drain(..).map(|claim| self.flood(claim, &mut front)).sum();
        settled.drain(..).for_each(|claim| self.settle(claim));
        words
    }

    fn settle(&mut self, Claim { cell, color }: Claim) {
        let (word, bit) = Word::of(cell);
        let is_claimed = number_at(self.claimed.word(word), bit) != 0;
        if !is_claimed || number_at(self.next.word(word), bit) < color {
            self.claimed.paint(word, 1, 1 << bit);
            self.next.paint(word, color, 1 << bit);
        }
    }

    fn flood(&mut self, Claim { cell, color }: Claim, front: &mut VecDeque<(Word, u64)>) -> usize {
        let (grid, (start, bit)) = (self.grid, Word::of(cell));
        let victim: [u64; 4] = solid(number_at(self.old.word(start), bit));
        let victor = solid(color);
        let mut enter = |word: Word, touched: u64, front: &mut VecDeque<_>| {
            let (cells, [claimed]) = (self.old.word(word), self.claimed.word(word));
            let open = !(living([0, 1, 2, 3].map(|digit| cells[digit] ^ victim[digit])) | claimed);
            if touched & open != 0 {
                let runs = whole_runs(touched & open, open);
                self.claimed.paint(word, 1, runs);
                self.next.overlay(word, victor, runs);
                front.push_back((word, runs));
            }
        };
        enter(start, 1 << bit, front);
        let mut words = 0;
        while let Some((word, runs)) = front.pop_front() {
            grid.spread(word, runs, |word, touched| enter(word, touched, front));
            words += 1;
        }
        words
    }
}

//! Phase 1, continued: claims cells, and spreads each strike over the struck cell's whole group.

use std::{cmp::Reverse, collections::VecDeque};

use super::{
    fly::Claim,
    grid::{Grid, Word},
    planes::{Planes, Rows},
};
use crate::world::bits::{living, number_at, solid, whole_runs, widened};

/// Claims go straight onto the next board, where `claimed` keeps phase 2 from writing over them.
pub struct Claims<'a> {
    pub grid: &'a Grid,
    pub old: &'a Planes<4>,
    pub next: Rows<'a, 4>,
    pub claimed: Rows<'a, 1>,
}

impl Claims<'_> {
    /// This must run before any mover settles. Returns how many words the flood fills went through.
    pub fn strike(&mut self, mut struck: Vec<Claim>) -> usize {
        // The highest color goes first, so a group that is already claimed keeps its claim.
        struck.sort_unstable_by_key(|claim| Reverse(claim.color));
        let mut frontier = Frontier::new();
        struck.into_iter().map(|claim| self.flood(claim, &mut frontier)).sum()
    }

    pub fn settle(&mut self, Claim { cell, color }: Claim) {
        let (word, bit) = Word::of(cell);
        let is_claimed = number_at(self.claimed.word(word), bit) != 0;
        if !is_claimed || number_at(self.next.word(word), bit) < color {
            self.claimed.paint(word, 1, 1 << bit);
            self.next.paint(word, color, 1 << bit);
        }
    }

    fn flood(&mut self, Claim { cell, color }: Claim, frontier: &mut Frontier) -> usize {
        let (start, bit) = Word::of(cell);
        let old_color = solid(number_at(self.old.word(start), bit));
        let mut flood =
            Flood { claims: self, old_color, new_color: solid(color), frontier, words: 0 };
        flood.enter_later(start, 1 << bit);
        while let Some((word, gained)) = flood.frontier.pop_front() {
            flood.cross_sides(word, gained);
            flood.sweep(word, 0);
            flood.sweep(word, 2);
        }
        flood.words
    }
}

/// Words, each with the cells that it gained and that have yet to spread.
type Frontier = VecDeque<(Word, u64)>;

/// One strike as it spreads.
struct Flood<'a, 'b> {
    claims: &'a mut Claims<'b>,
    old_color: [u64; 4],
    new_color: [u64; 4],
    frontier: &'a mut Frontier,
    words: usize,
}

impl Flood<'_, '_> {
    /// Returns a word's cells of the victim's color: those that are claimed, and those that are not.
    #[inline(always)]
    fn look_at(&self, word: Word) -> (u64, u64) {
        let (cells, [claimed]) = (self.claims.old.word(word), self.claims.claimed.word(word));
        let alike = !living([0, 1, 2, 3].map(|digit| cells[digit] ^ self.old_color[digit]));
        (alike & claimed, alike & !claimed)
    }

    /// Claims the runs of `open` cells that hold a seed, and returns them.
    #[inline(always)]
    fn take(&mut self, word: Word, seeds: u64, open: u64) -> u64 {
        let runs = whole_runs(seeds, open);
        self.claims.claimed.paint(word, 1, runs);
        self.claims.next.overlay(word, self.new_color, runs);
        self.words += 1;
        runs
    }

    #[inline(always)]
    fn enter_later(&mut self, word: Word, touched: u64) {
        let (_, open) = self.look_at(word);
        if touched & open != 0 {
            let gained = self.take(word, touched & open, open);
            self.frontier.push_back((word, gained));
        }
    }

    fn cross_sides(&mut self, word: Word, gained: u64) {
        let grid = self.claims.grid;
        let [west, east] = grid.columns_touched(word.x, gained);
        for (x, bit) in
            [west.map(|x| (x, grid.last_bit(x))), east.map(|x| (x, 0))].into_iter().flatten()
        {
            for y in grid.rows_around(word.y).into_iter().flatten() {
                self.enter_later(Word { x, y }, 1 << bit);
            }
        }
    }

    /// Fills toward one of the [rows around](Grid::rows_around) for as long as that gains cells. It spreads
    /// from all the claimed cells that it passes, which also does the work of other frontier entries. That is
    /// safe, because a group that an earlier fill took has no open neighbor.
    #[inline(always)]
    fn sweep(&mut self, mut word: Word, way: usize) {
        let grid = self.claims.grid;
        let sides = 1 | 1 << grid.last_bit(word.x);
        let (mut front, mut passed_over) = self.look_at(word);
        while let Some(y) = grid.rows_around(word.y)[way] {
            word.y = y;
            let (claimed, open) = self.look_at(word);
            if widened(front) & open == 0 {
                return;
            }
            let gained = self.take(word, widened(front) & open, open);
            if gained & (sides | widened(passed_over)) != 0 {
                self.frontier.push_back((word, gained));
            }
            (front, passed_over) = (claimed | gained, open & !gained);
        }
    }
}

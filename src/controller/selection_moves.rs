//! Where selections were moved from and to, so that an undo or a redo can take the selection along.

use std::collections::VecDeque;

use crate::{
    session::{Position, Session},
    world::Region,
};

const MAX_MOVES: usize = 64;

/// The regions are in the plane's coordinates, so they stay right as a board grows.
#[derive(Clone, Copy)]
pub struct Move {
    /// The position just after the move.
    pub position: Position,
    pub from: Region,
    pub to: Region,
}

/// The recent moves, oldest first.
#[derive(Default)]
pub struct Moves(VecDeque<Move>);

impl Moves {
    pub fn note(&mut self, done: Move) {
        self.0.push_back(done);
        if self.0.len() > MAX_MOVES {
            self.0.pop_front();
        }
    }

    /// Returns the moves that led to the session's present world.
    pub fn made(&self, session: &Session) -> Vec<Move> {
        self.0.iter().copied().filter(|it| session.descends_from(it.position)).collect()
    }

    /// Where the selection belongs, if a move has been undone or redone since these were [made](Self::made).
    pub fn selection_since(&self, before: &[Move], session: &Session) -> Option<Region> {
        let now = self.made(session);
        let redone = now.last().filter(|_| now.len() > before.len()).map(|it| it.to);
        redone.or(before.get(now.len()).map(|it| it.from))
    }
}

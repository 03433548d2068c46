//! The census, and the cell under the pointer.

use std::time::Duration;

use super::{
    error::Outcome,
    screen::{Screen, Version},
};
use crate::{
    platform::{Clock, Instant},
    world::{Cell, Point},
};

const INTERVAL: Duration = Duration::from_millis(100);
/// Counting takes at most one part in this many of a playing world's time.
const SHARE: u32 = 12;

pub struct Tally {
    /// The generation at which it was taken, and the cells of each living color.
    pub census: (u64, [u64; 9]),
    pub pointed: Option<(Point, Cell)>,
    pointer: Option<Point>,
    counted: Option<Version>,
    pointer_has_moved: bool,
    next: Instant,
}

impl Tally {
    pub fn new(now: Instant) -> Self {
        Self {
            census: Default::default(),
            pointed: None,
            pointer: None,
            counted: None,
            pointer_has_moved: false,
            next: now,
        }
    }

    pub fn point_at(&mut self, pointer: Option<Point>) {
        self.pointer_has_moved |= std::mem::replace(&mut self.pointer, pointer) != pointer;
    }

    /// A replay that was stopped before its first moment has no world to count.
    pub fn due(&self, screen: &Screen) -> Option<Instant> {
        (self.counted != Some(screen.version()) && !screen.session().is_away()).then_some(self.next)
    }

    /// Returns whether there is anything new. A moved pointer alone counts nothing.
    pub async fn update(
        &mut self,
        screen: &mut Screen,
        is_moving: bool,
        clock: &dyn Clock,
    ) -> Outcome<bool> {
        let started = clock.now();
        let counts = self.due(screen).is_some_and(|due| !is_moving || started >= due);
        if !(std::mem::take(&mut self.pointer_has_moved) || counts) {
            return Ok(false);
        }
        self.counted = if counts { Some(screen.version()) } else { self.counted };
        let simulation = screen.session_mut().simulation().await?;
        if counts {
            self.census = (simulation.status().generation, simulation.population().await?);
            self.next = started + INTERVAL.max(clock.since(started) * SHARE);
        }
        self.pointed = match self.pointer {
            Some(point) => simulation.cell(point).await?.map(|cell| (point, cell)),
            None => None,
        };
        Ok(true)
    }
}

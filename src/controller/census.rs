//! The census, and the cell under the pointer.

use std::{
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::OptionFuture;

use super::{error::Outcome, foreground::Screen, version::Version};
use crate::{
    engine::Pending,
    platform::{Clock, Instant},
    world::{Cell, Point, Sample},
};

const INTERVAL: Duration = Duration::from_millis(100);
/// Counting takes at most one part in this many of a playing world's time.
const SHARE: u32 = 12;
/// With this many on their way, the next question waits for an answer.
const MOST_PENDING: usize = 8;

/// The world and the generation that an answer is to be of, and where the pointer was.
type Question = (Version, u64, Option<Point>);

pub struct Tally {
    /// The generation at which it was taken, and the cells of each living color.
    pub census: (u64, [u64; 9]),
    pub pointed: Option<(Point, Cell)>,
    pointer: Option<Point>,
    /// The last world that was asked about, unless its answer was of an earlier generation.
    counted: Option<Version>,
    pointer_has_moved: bool,
    next: Instant,
    pending: Pending<Question, (Option<Sample>, Option<Cell>)>,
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
            pending: Pending::default(),
        }
    }

    pub fn point_at(&mut self, pointer: Option<Point>) {
        self.pointer_has_moved |= std::mem::replace(&mut self.pointer, pointer) != pointer;
    }

    /// A replay that was stopped before its first moment has no world to count.
    pub fn due(&self, screen: &Screen) -> Option<Instant> {
        let is_stale = self.counted != Some(screen.version()) && !screen.session().is_away();
        (is_stale && self.pending.len() < MOST_PENDING).then_some(self.next)
    }

    /// Returns whether it asked for a census. A moved pointer alone counts nothing.
    pub async fn ask(
        &mut self,
        screen: &mut Screen,
        is_moving: bool,
        clock: &dyn Clock,
    ) -> Outcome<bool> {
        let started = clock.now();
        let counts = self.due(screen).is_some_and(|due| !is_moving || started >= due);
        if !(counts || self.pointer_has_moved && self.pending.len() < MOST_PENDING) {
            return Ok(false);
        }
        let question = (screen.version(), screen.session().generation(), self.pointer);
        let simulation = screen.session_mut().under_way().await?;
        let sample = if counts { Some(simulation.ask_sample().await?) } else { None };
        let cell = match self.pointer {
            Some(point) => Some(simulation.ask_cell(point).await?),
            None => None,
        };
        let both = async {
            let sample = OptionFuture::from(sample).await.transpose()?;
            Ok((sample, OptionFuture::from(cell).await.transpose()?.flatten()))
        };
        self.pending.push(question, Box::pin(both));
        self.pointer_has_moved = false;
        if counts {
            self.counted = Some(question.0);
            self.next = started + INTERVAL.max(clock.since(started) * SHARE);
        }
        Ok(counts)
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.pending.poll_arrival(context)
    }

    /// Takes in the answers that have arrived, and says whether there were any.
    pub fn collect(&mut self) -> Outcome<bool> {
        let mut is_news = false;
        while let Some(((version, generation, pointer), (sample, cell))) =
            self.pending.take_arrived()?
        {
            if let Some(sample) = sample {
                self.census = (sample.generation, sample.population);
                self.counted
                    .take_if(|counted| *counted == version && sample.generation != generation);
            }
            (self.pointed, is_news) = (pointer.zip(cell), true);
        }
        Ok(is_news)
    }
}

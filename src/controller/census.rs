//! The census, and the cell under the pointer.

use std::{
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::OptionFuture;

use super::{error::ControllerResult, foreground::Foreground, version::Version};
use crate::{
    engine::PendingReads,
    platform::{Clock, Instant},
    world::{Cell, Point, Sample},
};

const INTERVAL: Duration = Duration::from_millis(100);
/// Counting takes at most one part in this many of a playing world's time.
const SHARE: u32 = 12;
/// With this many reads pending, the next one waits.
const MAX_PENDING: usize = 8;

/// The version and the generation that a read is for, and where the pointer was.
type ReadTag = (Version, u64, Option<Point>);

pub struct CensusPoller {
    /// The generation of the last census, and its count of each living color.
    pub census: (u64, [u64; 9]),
    pub pointed: Option<(Point, Cell)>,
    pointer: Option<Point>,
    /// The version of the last census that was requested, or `None` if it came back from an earlier generation.
    counted: Option<Version>,
    pointer_has_moved: bool,
    next: Instant,
    pending: PendingReads<ReadTag, (Option<Sample>, Option<Cell>)>,
}

impl CensusPoller {
    pub fn new(now: Instant) -> Self {
        Self {
            census: Default::default(),
            pointed: None,
            pointer: None,
            counted: None,
            pointer_has_moved: false,
            next: now,
            pending: PendingReads::default(),
        }
    }

    pub fn point_at(&mut self, pointer: Option<Point>) {
        self.pointer_has_moved |= std::mem::replace(&mut self.pointer, pointer) != pointer;
    }

    /// Returns when the next read is due. A replay that was stopped before its start has no world to count.
    pub fn due(&self, foreground: &Foreground) -> Option<Instant> {
        let is_stale =
            self.counted != Some(foreground.version()) && !foreground.session().is_out_of_sync();
        (is_stale && self.pending.len() < MAX_PENDING).then_some(self.next)
    }

    /// Returns whether it requested a census. If only the pointer has moved, only its cell is read.
    pub async fn ask(
        &mut self,
        foreground: &mut Foreground,
        is_moving: bool,
        clock: &dyn Clock,
    ) -> ControllerResult<bool> {
        let started = clock.now();
        let counts = self.due(foreground).is_some_and(|due| !is_moving || started >= due);
        if !(counts || self.pointer_has_moved && self.pending.len() < MAX_PENDING) {
            return Ok(false);
        }
        let tag = (foreground.version(), foreground.session().generation(), self.pointer);
        let simulation = foreground.session_mut().sync().await?;
        let sample = if counts { Some(simulation.queue_sample().await?) } else { None };
        let cell = match self.pointer {
            Some(point) => Some(simulation.queue_cell(point).await?),
            None => None,
        };
        let both = async {
            let sample = OptionFuture::from(sample).await.transpose()?;
            Ok((sample, OptionFuture::from(cell).await.transpose()?.flatten()))
        };
        self.pending.push(tag, Box::pin(both));
        self.pointer_has_moved = false;
        if counts {
            self.counted = Some(tag.0);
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

    /// Takes the results that have arrived, and returns whether there were any.
    pub fn collect(&mut self) -> ControllerResult<bool> {
        let mut has_changed = false;
        while let Some(((version, generation, pointer), (sample, cell))) =
            self.pending.take_arrived()?
        {
            if let Some(sample) = sample {
                self.census = (sample.generation, sample.population);
                self.counted
                    .take_if(|counted| *counted == version && sample.generation != generation);
            }
            (self.pointed, has_changed) = (pointer.zip(cell), true);
        }
        Ok(has_changed)
    }
}

//! Pictures of the world for the display: when to ask for one, and the last that has arrived.

use std::{
    task::{Context, Poll},
    time::Duration,
};

use super::{error::ControllerResult, version::Version};
use crate::{
    engine::{Gpu, PendingReads, gpu::BoardTextures},
    platform::{Clock, Instant},
    session::Session,
    world::draw_data::DrawDetail,
};

/// Making pictures takes at most one part in this many of a playing world's time.
const SHARE: u32 = 4;
/// Bounds on the pictures that are on their way, as their cells together and as their number.
const MOST_CELLS: usize = 1 << 27;
const MOST_PENDING: std::ops::RangeInclusive<usize> = 1..=32;

#[derive(Default)]
pub struct BoardUpdates {
    pub board: Option<BoardTextures>,
    /// A playing world gets no picture sooner than this after the last.
    pub interval: Duration,
    asked: Option<Asked>,
    /// With the world and the generation that each is to be of.
    pending: PendingReads<(Version, u64), Option<BoardTextures>>,
}

struct Asked {
    /// Absent if the picture turned out to be of an earlier generation.
    version: Option<Version>,
    good_until: Instant,
}

impl BoardUpdates {
    /// When a playing world is to get its next.
    pub fn next(&self) -> Option<Instant> {
        self.asked.as_ref().map(|asked| asked.good_until)
    }

    /// When the last picture should give way to one of this version of the session's world.
    pub fn due(&self, session: &Session, version: Version) -> Option<Instant> {
        let affordable = MOST_CELLS / session.engine().setup().size.cells();
        let has_room =
            self.pending.len() < affordable.clamp(*MOST_PENDING.start(), *MOST_PENDING.end());
        let (engine, shown) =
            (session.engine(), self.board.as_ref().filter(|_| !self.is_waiting()));
        let has_erased_movers = engine.next_completion().is_none()
            && shown.is_some_and(|board| board.mover_count as usize != engine.status().movers);
        let is_stale = |asked: &&Asked| {
            (asked.version != Some(version) || has_erased_movers) && !session.is_out_of_sync()
        };
        self.asked.as_ref().filter(is_stale).filter(|_| has_room).map(|asked| asked.good_until)
    }

    pub async fn ask(
        &mut self,
        (session, version): (&mut Session, Version),
        (display, detail): (&Gpu, DrawDetail),
        clock: &dyn Clock,
    ) -> ControllerResult {
        let started = clock.now();
        let picture = session.sync().await?.queue_board(display, detail).await?;
        self.pending.push((version, session.generation()), picture);
        let good_until = started + self.interval.max(clock.since(started) * SHARE);
        self.asked = Some(Asked { version: Some(version), good_until });
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.pending.poll_arrival(context)
    }

    /// Takes in those that have arrived, and says whether there were any. One that fails leaves no board.
    pub fn collect(&mut self) -> ControllerResult<bool> {
        let mut has_changed = false;
        while let Some(((version, generation), board)) =
            self.pending.take_arrived().inspect_err(|_| self.board = None)?
        {
            if let Some(asked) = &mut self.asked
                && board.as_ref().is_none_or(|board| board.generation != generation)
            {
                asked.version.take_if(|asked| *asked == version);
            }
            (self.board, has_changed) = (board.or(self.board.take()), true);
        }
        Ok(has_changed)
    }

    /// Waits for all that are on their way.
    pub async fn flush(&mut self) -> ControllerResult {
        while self.is_waiting() {
            self.pending.arrival().await;
            self.collect()?;
        }
        Ok(())
    }
}

//! Keeps the display's board textures up to date: it decides when to request new ones, and holds the latest.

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

/// Board updates take at most one part in this many of a playing world's time.
const SHARE: u32 = 4;
/// These bound the pending updates, by their total cells and by their number.
const MAX_CELLS: usize = 1 << 27;
const MAX_PENDING: std::ops::RangeInclusive<usize> = 1..=32;

#[derive(Default)]
pub struct BoardUpdates {
    pub board: Option<BoardTextures>,
    /// A playing world's updates are at least this far apart.
    pub interval: Duration,
    asked: Option<Asked>,
    /// Each pending update is tagged with the version and the generation that it should show.
    pending: PendingReads<(Version, u64), Option<BoardTextures>>,
}

struct Asked {
    /// This is `None` if the update turned out to show an earlier generation.
    version: Option<Version>,
    good_until: Instant,
}

impl BoardUpdates {
    /// Returns when a playing world is due its next update.
    pub fn next(&self) -> Option<Instant> {
        self.asked.as_ref().map(|asked| asked.good_until)
    }

    /// Returns when the board should be updated to this version of the session's world.
    pub fn due(&self, session: &Session, version: Version) -> Option<Instant> {
        let affordable = MAX_CELLS / session.engine().setup().size.cells();
        let has_room =
            self.pending.len() < affordable.clamp(*MAX_PENDING.start(), *MAX_PENDING.end());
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

    /// Takes the updates that have arrived, and returns whether there were any. One that failed leaves no
    /// board.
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

    /// Waits for all pending updates.
    pub async fn flush(&mut self) -> ControllerResult {
        while self.is_waiting() {
            self.pending.arrival().await;
            self.collect()?;
        }
        Ok(())
    }
}

use std::time::Duration;

use super::{Millis, Shot, recording::Timeline};
use crate::{
    session::{Session, SessionError},
    world::Digest,
};

/// The world is not what the recording says it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the replay differs from the recording: line {line} has the digest {expected}, but the world's is {actual}"
)]
pub struct Mismatch {
    line: usize,
    expected: Digest,
    actual: Digest,
}

/// Moves a session that holds a recording's history through the recording's time.
pub struct Replay {
    timeline: Timeline,
    /// How many digests have been checked. Each is checked once, when the replay first gets there.
    checked: usize,
    mismatch: Option<Mismatch>,
}

impl Replay {
    pub fn new(timeline: Timeline) -> Self {
        Self { timeline, checked: 0, mismatch: None }
    }

    pub fn duration(&self) -> Millis {
        self.timeline.duration()
    }

    pub fn shot(&self, session: &mut Session, time: Millis) -> Shot {
        self.timeline.shot(time, session.engine().setup().size)
    }

    /// The first digest that was wrong.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    pub fn digests_checked(&self) -> usize {
        self.checked
    }

    /// Works toward the world at `time` for about `effort`, and says whether it got there.
    pub fn approach(
        &mut self,
        session: &mut Session,
        time: Millis,
        effort: Duration,
    ) -> Result<bool, SessionError> {
        let Some(next) =
            self.timeline.checkpoints.get(self.checked).filter(|next| next.time <= time)
        else {
            return session.approach(self.timeline.position(time), effort);
        };
        if session.approach(next.position, effort)? {
            let actual = session.engine().snapshot()?.digest();
            if actual != next.digest {
                self.mismatch.get_or_insert(Mismatch {
                    line: next.line,
                    expected: next.digest,
                    actual,
                });
            }
            self.checked += 1;
        }
        Ok(false)
    }

    /// Goes to `time`, unless `cancelled` says to stop first. Returns whether it got there.
    pub fn seek(
        &mut self,
        session: &mut Session,
        time: Millis,
        cancelled: impl Fn() -> bool,
    ) -> Result<bool, SessionError> {
        while !self.approach(session, time, Duration::from_millis(100))? {
            if cancelled() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

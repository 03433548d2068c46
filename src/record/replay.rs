use std::{sync::Arc, time::Duration};

use super::{Millis, Recording, ViewState, timeline::Timeline};
use crate::{
    engine::{EngineError, Processor, Simulation},
    platform::{Clock, offload},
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

/// A recording's history in a session, moved through the recording's time.
pub struct Replay {
    pub session: Session,
    timeline: Timeline,
    /// The number of digests that have been checked. Each is checked once, when the replay first gets there.
    checked: usize,
    mismatch: Option<Mismatch>,
}

impl Replay {
    pub async fn new(
        Recording { history, timeline, .. }: Recording,
        processor: &Processor,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, EngineError> {
        let simulation = Simulation::new(processor, Recording::blank_world().into()).await?;
        let session = Session::replaying(simulation, history, clock);
        Ok(Self { session, timeline, checked: 0, mismatch: None })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn duration(&self) -> Millis {
        self.timeline.duration()
    }

    pub fn view_state(&self, time: Millis) -> ViewState {
        self.timeline.view_state(time, self.session.engine().setup())
    }

    /// The first digest that was wrong.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    pub fn digests_checked(&self) -> usize {
        self.checked
    }

    /// Returns the share of the history up to `time` that the session has already played.
    pub fn share_of_way_to(&self, time: Millis) -> f32 {
        (self.session.position() as f32 / self.timeline.position(time).max(1) as f32).min(1.0)
    }

    /// Works toward the world at `time` for about `effort`, and says whether it got there.
    pub async fn approach(&mut self, time: Millis, effort: Duration) -> Result<bool, SessionError> {
        let Some(next) =
            self.timeline.checkpoints.get(self.checked).filter(|next| next.time <= time)
        else {
            return self.session.approach(self.timeline.position(time), effort).await;
        };
        if self.session.approach(next.position, effort).await? {
            let world = self.session.simulation().await?.snapshot().await?;
            let actual = offload(world.size().cells(), move || world.digest()).await;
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

    /// Goes to `time`, and now and then calls `progress` with the share that is done.
    pub async fn seek(&mut self, time: Millis, progress: impl Fn(f32)) -> Result<(), SessionError> {
        while !self.approach(time, Duration::from_millis(100)).await? {
            progress(self.share_of_way_to(time));
            futures_lite::future::yield_now().await;
        }
        Ok(())
    }
}

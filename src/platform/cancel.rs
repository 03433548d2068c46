//! Cancelling. Work that waits is cancelled by dropping it; work on a thread looks now and then.

use async_channel::{Receiver, Sender};
use futures_lite::future;

/// A flag that is raised once. Clones share it.
#[derive(Clone)]
pub struct Stop(Sender<()>, Receiver<()>);

impl Default for Stop {
    fn default() -> Self {
        let (sender, receiver) = async_channel::bounded(1);
        Self(sender, receiver)
    }
}

impl Stop {
    pub fn raise(&self) {
        self.0.close();
    }

    pub fn is_raised(&self) -> bool {
        self.0.is_closed()
    }

    pub async fn raised(&self) {
        _ = self.1.recv().await;
    }

    /// The work's outcome, or `None` if it was dropped because the flag was raised.
    pub async fn unless<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let stopped = async {
            self.raised().await;
            None
        };
        future::or(stopped, async { Some(work.await) }).await
    }
}

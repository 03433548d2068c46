//! Cancellation. A future is cancelled by dropping it, and work on a thread checks a token now and then.

use async_channel::{Receiver, Sender};
use futures_lite::future;

/// A flag that is raised once. Clones share it.
#[derive(Clone)]
pub struct CancelToken(Sender<()>, Receiver<()>);

impl Default for CancelToken {
    fn default() -> Self {
        let (sender, receiver) = async_channel::bounded(1);
        Self(sender, receiver)
    }
}

impl CancelToken {
    pub fn request(&self) {
        self.0.close();
    }

    pub fn is_requested(&self) -> bool {
        self.0.is_closed()
    }

    pub async fn requested(&self) {
        _ = self.1.recv().await;
    }

    /// The work's outcome, or `None` if it was dropped because the flag was raised.
    pub async fn unless<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let stopped = async {
            self.requested().await;
            None
        };
        future::or(stopped, async { Some(work.await) }).await
    }
}

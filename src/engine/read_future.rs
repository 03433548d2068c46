//! Reads of a world that have been requested and have not yet arrived.

use std::{
    collections::VecDeque,
    pin::Pin,
    task::{Context, Poll, Waker},
};

use futures_lite::future::{Boxed, poll_fn, ready};
use futures_util::future::{MaybeDone, maybe_done};

use super::EngineError;

/// A read gives the world as the work queued before it leaves it, whatever is done to the world later.
pub type ReadFuture<T> = Boxed<Result<T, EngineError>>;

/// Wraps a result that the engine already has.
pub fn ready_read<T: Send + 'static>(value: T) -> ReadFuture<T> {
    Box::pin(ready(Ok(value)))
}

/// Pending reads in the order of their requests, each with a tag that says what it was for.
pub struct PendingReads<Tag, T>(VecDeque<(Tag, MaybeDone<ReadFuture<T>>)>);

impl<Tag, T> Default for PendingReads<Tag, T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<Tag, T> PendingReads<Tag, T> {
    pub fn push(&mut self, tag: Tag, answer: ReadFuture<T>) {
        self.0.push_back((tag, maybe_done(answer)));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the tags, oldest first.
    pub fn tags(&self) -> impl DoubleEndedIterator<Item = &Tag> {
        self.0.iter().map(|(tag, _)| tag)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// This is ready when the oldest read has arrived, and never while there is none.
    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.0.front_mut().map_or(Poll::Pending, |(_, answer)| Pin::new(answer).poll(context))
    }

    /// Takes the oldest read, if it has arrived.
    pub fn take_arrived(&mut self) -> Result<Option<(Tag, T)>, EngineError> {
        let has_arrived = self.poll_arrival(&mut Context::from_waker(Waker::noop())).is_ready();
        let Some((tag, mut answer)) = self.0.pop_front_if(|_| has_arrived) else {
            return Ok(None);
        };
        Ok(Pin::new(&mut answer).take_output().transpose()?.map(|value| (tag, value)))
    }

    /// Waits until the oldest read has arrived, if there is one.
    pub async fn arrival(&mut self) {
        if !self.is_empty() {
            poll_fn(|context| self.poll_arrival(context)).await;
        }
    }
}

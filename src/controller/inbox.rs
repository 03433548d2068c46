//! The controller's queue of requests, and the rules for when a later request interrupts the running one.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use async_channel::Receiver;
use futures_lite::future;

use super::messages::Request;
use crate::platform::{Clock, Instant};

/// Once the window has closed, work gets this long. The edits behind it still get a moment each.
const CLOSING_TIME: Duration = Duration::from_millis(400);
const MIN_TIME_WHEN_CLOSING: Duration = Duration::from_millis(100);
/// A save must get the world that the requests before it lead to, so they get far longer.
const CLOSING_TIME_BEFORE_A_SAVE: Duration = Duration::from_secs(20);
/// A dragged slider requests more rewinds than a large board can do. Each runs this long before the next may
/// interrupt it.
const REWIND_TIME: Duration = Duration::from_millis(400);

pub struct Inbox {
    requests: Receiver<Request>,
    /// Gets a message when background work has changed something that the report shows.
    wakeups: Receiver<()>,
    waiting: VecDeque<Request>,
    /// The request that is being served is a rewind.
    is_rewinding: bool,
    closed: Option<Instant>,
    clock: Arc<dyn Clock>,
    /// The number of requests that have been taken from the queue.
    pub handled: u64,
}

/// Why the running request was dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Cancelled,
    /// The request was a rewind, and another rewind is waiting.
    Overtaken,
    Closing,
    /// The window closed, and the saves queued behind the request were dropped with it.
    ClosingUnsaved,
}

impl Inbox {
    pub fn new(requests: Receiver<Request>, wakeups: Receiver<()>, clock: Arc<dyn Clock>) -> Self {
        Self {
            requests,
            wakeups,
            waiting: VecDeque::new(),
            is_rewinding: false,
            closed: None,
            clock,
            handled: 0,
        }
    }

    /// Whether the window has closed. Requests may still be waiting.
    pub fn is_closed(&self) -> bool {
        self.requests.is_closed()
    }

    /// Whether no request will ever come.
    pub fn is_finished(&self) -> bool {
        self.is_closed() && self.requests.is_empty() && self.waiting.is_empty()
    }

    /// Queues the requests that have arrived, and returns how many are waiting.
    pub fn gather(&mut self) -> usize {
        self.waiting.extend(std::iter::from_fn(|| self.requests.try_recv().ok()));
        self.waiting.len()
    }

    pub fn next(&mut self) -> Option<Request> {
        loop {
            let request = self.waiting.pop_front()?;
            self.handled += 1;
            let is_late =
                self.deadline().is_some_and(|end| self.clock.now() > end) && !self.has_save();
            let is_needless = (request.is_rewind() && self.has_rewind_next())
                || (request.only_navigates() && is_late);
            if !is_needless {
                self.is_rewinding = request.is_rewind();
                self.closed.take_if(|_| request == Request::PrepareToClose);
                return Some(request);
            }
        }
    }

    pub fn finish_request(&mut self) {
        self.is_rewinding = false;
    }

    fn has_save(&self) -> bool {
        self.waiting.iter().any(Request::is_save)
    }

    fn is_closing(&self) -> bool {
        self.is_closed() || self.waiting.contains(&Request::PrepareToClose)
    }

    /// Returns when the running work must end, if the window has closed or is waiting to.
    fn deadline(&mut self) -> Option<Instant> {
        let is_closed = self.is_closing();
        let closed = is_closed.then(|| *self.closed.get_or_insert_with(|| self.clock.now()))?;
        self.gather();
        Some(closed + if self.has_save() { CLOSING_TIME_BEFORE_A_SAVE } else { CLOSING_TIME })
    }

    /// Whether the next request is a rewind, not counting pointer movements.
    pub fn has_rewind_next(&self) -> bool {
        self.waiting
            .iter()
            .find(|request| !request.only_describes_view())
            .is_some_and(Request::is_rewind)
    }

    /// Waits for a request, a wakeup, the window's closing, `time` or `event`. Returns whether it was a wakeup.
    pub async fn wait_until(
        &mut self,
        time: Option<Instant>,
        event: impl Future<Output = ()>,
    ) -> bool {
        if self.gather() > 0 {
            return false;
        }
        let alarm = time.map(|time| self.clock.sleep_until(time));
        let alarm = async {
            future::or(alarm.unwrap_or_else(|| Box::pin(future::pending())), event).await;
            false
        };
        let request = async {
            self.waiting.extend(self.requests.recv().await);
            false
        };
        future::or(future::or(async { self.wakeups.recv().await.is_ok() }, request), alarm).await
    }

    /// Queues arriving requests until the work that has just begun should be dropped, and returns why.
    pub async fn interruption(&mut self) -> Interruption {
        let started = self.clock.now();
        loop {
            if self.is_rewinding && self.has_rewind_next() {
                self.clock.sleep_until(started + REWIND_TIME).await;
                return Interruption::Overtaken;
            }
            if self.is_closing() {
                break;
            }
            match self.requests.recv().await {
                Ok(request) => self.waiting.push_back(request),
                Err(_) => break,
            }
        }
        let deadline = self.deadline().unwrap_or(started).max(started + MIN_TIME_WHEN_CLOSING);
        self.clock.sleep_until(deadline).await;
        let count = self.waiting.len();
        self.waiting.retain(|request| !request.is_save());
        if self.waiting.len() < count {
            Interruption::ClosingUnsaved
        } else {
            Interruption::Closing
        }
    }
}

//! The interface's end of the conductor.

use std::sync::Arc;

use async_channel::{Receiver, Sender};
use futures_lite::future::BoxedLocal;

use super::{
    inbox::Inbox,
    main_loop,
    messages::{Notice, Report, Request},
    outbox::{Outbox, Progress},
    state::Start,
};
use crate::platform::{self, Platform};

/// How things stand, and what has happened since the last look.
pub struct News {
    /// Absent until the first world is there.
    pub report: Option<Report>,
    pub notices: Vec<Notice>,
    pub under_way: Vec<Arc<Progress>>,
}

/// Dropping it lets the conductor finish by itself. To wait for that, [close](Self::close) it.
pub struct Link {
    requests: Sender<Request>,
    sent: u64,
    /// The number of the last request that was an edit.
    last_edit: u64,
    outbox: Outbox,
    /// Closes when the conductor has finished.
    running: Receiver<()>,
}

impl Link {
    /// Starts the conductor, which calls `wake` whenever there is something new to show.
    pub fn start(
        start: Start,
        platform: Platform,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (link, conductor) = Self::new(start, platform, wake);
        platform::run_apart(conductor);
        link
    }

    /// With what gives the conductor's future, for the caller to run.
    pub(super) fn new(
        start: Start,
        platform: Platform,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> (Self, impl FnOnce() -> BoxedLocal<()> + Send) {
        let (requests, arrivals) = async_channel::unbounded();
        let ((nudge, nudges), (alive, running)) =
            (async_channel::bounded(1), async_channel::bounded(1));
        let inbox = Inbox::new(arrivals, nudges, platform.clock.clone());
        let outbox = Outbox::new(Arc::new(wake), nudge, platform.clock.clone());
        let conductors = outbox.clone();
        let conductor = move || -> BoxedLocal<()> {
            Box::pin(async move {
                main_loop::run(start, platform, inbox, conductors).await;
                drop(alive);
            })
        };
        (Self { requests, sent: 0, last_edit: 0, outbox, running }, conductor)
    }

    pub fn send(&mut self, request: Request) {
        let is_edit = matches!(request, Request::Edit(_));
        self.sent += u64::from(self.requests.try_send(request).is_ok());
        self.last_edit = if is_edit { self.sent } else { self.last_edit };
    }

    /// A report that has [handled](Report::handled) this many takes every request into account.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    pub fn news(&self) -> News {
        let mut mail = self.outbox.mail();
        let notices = std::mem::take(&mut mail.notices);
        News { report: mail.report.clone(), notices, under_way: mail.under_way.clone() }
    }

    /// For a page, which can be closed before the conductor has had another turn.
    #[cfg(target_family = "wasm")]
    pub fn backlog(&self) -> std::sync::MutexGuard<'_, super::autosave_queue::Backlog> {
        self.outbox.backlog()
    }

    #[cfg(target_family = "wasm")]
    pub fn has_edit_under_way(&self) -> bool {
        self.report().is_some_and(|report| report.handled < self.last_edit)
    }

    #[cfg(target_family = "wasm")]
    pub fn report(&self) -> Option<Report> {
        self.outbox.mail().report.clone()
    }

    /// Until the conductor has finished its requests, its saves, its recording and its autosave.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        self.requests.close();
        let running = self.running.clone();
        async move { _ = running.recv().await }
    }
}

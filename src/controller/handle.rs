//! The interface's connection to the controller.

use std::sync::Arc;

use async_channel::{Receiver, Sender};
use futures_lite::future::{Boxed, BoxedLocal};

use super::{
    inbox::Inbox,
    main_loop,
    messages::{Notice, Reply, Request, StatusReport},
    outbox::Outbox,
    state::Start,
};
use crate::{
    formats::Script,
    job::Progress,
    platform::{self, Platform},
    record::ViewState,
    world::{PackedWorld, Point},
};

/// The controller's present state, and the notices since the last call.
pub struct Updates {
    /// This is `None` until the first world is ready.
    pub report: Option<StatusReport>,
    pub notices: Vec<Notice>,
    pub in_progress: Vec<Arc<Progress>>,
}

/// Dropping the handle lets the controller finish by itself. To wait for that, [close](Self::close) it.
pub struct ControllerHandle {
    requests: Sender<Request>,
    sent: u64,
    /// The number of the last request that was an edit.
    last_edit: u64,
    /// The number of the last request that edits the world or replaces it.
    last_change: u64,
    last_watch: Option<Request>,
    outbox: Outbox,
    /// This channel closes when the controller has finished.
    running: Receiver<()>,
}

impl ControllerHandle {
    /// Starts the controller, which calls `wake` whenever there is something new to show.
    pub fn start(
        start: Start,
        platform: Platform,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (handle, controller) = Self::new(start, platform, wake);
        platform::spawn_future(controller);
        handle
    }

    /// Also returns a function that makes the controller's future, which the caller must run.
    pub(super) fn new(
        start: Start,
        platform: Platform,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> (Self, impl FnOnce() -> BoxedLocal<()> + Send) {
        let (requests, arrivals) = async_channel::unbounded();
        let ((wakeup, wakeups), (alive, running)) =
            (async_channel::bounded(1), async_channel::bounded(1));
        let inbox = Inbox::new(arrivals, wakeups, platform.clock.clone());
        let outbox = Outbox::new(Arc::new(wake), wakeup, platform.clock.clone());
        let controller_outbox = outbox.clone();
        let controller = move || -> BoxedLocal<()> {
            Box::pin(async move {
                main_loop::run(start, platform, inbox, controller_outbox).await;
                drop(alive);
            })
        };
        (
            Self {
                requests,
                sent: 0,
                last_edit: 0,
                last_change: 0,
                last_watch: None,
                outbox,
                running,
            },
            controller,
        )
    }

    pub fn send(&mut self, request: Request) {
        let is_edit = matches!(request, Request::Edit(_));
        let replaces = matches!(
            request,
            Request::Open(..) | Request::Restore(..) | Request::TakeOver | Request::CloseReplay
        );
        self.sent += u64::from(self.requests.try_send(request).is_ok());
        self.last_edit = if is_edit { self.sent } else { self.last_edit };
        self.last_change = if is_edit || replaces { self.sent } else { self.last_change };
    }

    /// Whether a request that the report does not reflect yet will edit its world or replace it.
    pub fn is_outdated(&self, report: &StatusReport) -> bool {
        report.handled < self.last_change
    }

    /// Sends the cell under the pointer and how the world is shown, if either has changed.
    pub fn watch(&mut self, pointer: Option<Point>, view_state: ViewState) {
        let request = Request::Watch(pointer, view_state);
        if self.last_watch.replace(request.clone()).as_ref() != Some(&request) {
            self.send(request);
        }
    }

    /// Asks for the world on screen, as the requests so far leave it. The future gives `None` if the
    /// request was cancelled or failed, which the user has then been told.
    pub fn snapshot(&mut self) -> Boxed<Option<Arc<PackedWorld>>> {
        self.ask(Request::Snapshot)
    }

    /// Asks in the same way for that world's start and the commands since. There may be no answer.
    pub fn script(&mut self) -> Boxed<Option<Script>> {
        self.ask(Request::Script)
    }

    fn ask<T: Send + 'static>(&mut self, request: fn(Reply<T>) -> Request) -> Boxed<Option<T>> {
        let (sender, answer) = async_channel::bounded(1);
        self.send(request(Reply(sender)));
        Box::pin(async move { answer.recv().await.ok() })
    }

    /// A report that has [handled](StatusReport::handled) this many takes every request into account.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    pub fn updates(&self) -> Updates {
        let mut shared = self.outbox.shared();
        let notices = std::mem::take(&mut shared.notices);
        Updates { report: shared.report.clone(), notices, in_progress: shared.in_progress.clone() }
    }

    /// A page saves this queue itself, because it can be closed before the controller runs again.
    #[cfg(target_family = "wasm")]
    pub fn autosave_queue(
        &self,
    ) -> std::sync::MutexGuard<'_, super::autosave_queue::AutosaveQueue> {
        self.outbox.autosave_queue()
    }

    #[cfg(target_family = "wasm")]
    pub fn has_pending_edit(&self) -> bool {
        self.report().is_some_and(|report| report.handled < self.last_edit)
    }

    #[cfg(target_family = "wasm")]
    pub fn report(&self) -> Option<StatusReport> {
        self.outbox.shared().report.clone()
    }

    /// Tells the controller to stop. The future ends when it has finished its requests, its saves, its
    /// recording and its autosave.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        self.requests.close();
        let running = self.running.clone();
        async move { _ = running.recv().await }
    }
}

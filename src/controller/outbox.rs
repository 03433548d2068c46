//! Where the controller and its background work leave things for the interface.

use std::sync::{Arc, Mutex, MutexGuard};

use async_channel::Sender;

use super::{
    autosave_queue::AutosaveQueue,
    messages::{Notice, StatusReport},
};
use crate::{
    job::Progress,
    platform::{Clock, Queue, catch_panic, lock},
};

#[derive(Default)]
pub struct Shared {
    /// This is `None` until the first world is ready.
    pub report: Option<StatusReport>,
    pub notices: Vec<Notice>,
    /// Notices that are delivered together with the next report, because they refer to it.
    held_back: Vec<Notice>,
    pub in_progress: Vec<Arc<Progress>>,
}

#[derive(Clone)]
pub struct Outbox {
    shared: Arc<Mutex<Shared>>,
    autosave_queue: Arc<Mutex<AutosaveQueue>>,
    wake_interface: Arc<dyn Fn() + Send + Sync>,
    wake_controller: Sender<()>,
    clock: Arc<dyn Clock>,
}

impl Outbox {
    pub fn new(
        wake_interface: Arc<dyn Fn() + Send + Sync>,
        wake_controller: Sender<()>,
        clock: Arc<dyn Clock>,
    ) -> Self {
        Self {
            shared: Arc::default(),
            autosave_queue: Arc::default(),
            wake_interface,
            wake_controller,
            clock,
        }
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    pub fn autosave_queue(&self) -> MutexGuard<'_, AutosaveQueue> {
        lock(&self.autosave_queue)
    }

    /// The caller must hold no lock, because in a page the interface runs inside this call.
    pub fn wake(&self) {
        (self.wake_interface)();
    }

    fn change(&self, change: impl FnOnce(&mut Shared)) {
        change(&mut self.shared());
        self.wake();
    }

    pub fn publish(&self, report: StatusReport) {
        self.change(|shared| {
            shared.report = Some(report);
            shared.notices.append(&mut shared.held_back);
        });
    }

    pub fn notify(&self, notice: Notice) {
        self.change(|shared| shared.notices.push(notice));
    }

    /// Delivers a notice about a new world together with the first report that shows that world.
    pub fn notify_with_report(&self, notice: Notice) {
        self.shared().held_back.push(notice);
    }

    pub fn notify_error(&self, error: impl ToString) {
        self.notify(Notice::Error(error.to_string()));
    }

    /// Lists some work as in progress until the result is dropped.
    pub fn begin(&self, label: impl Into<String>) -> Activity {
        self.list(label, true)
    }

    pub fn begin_in_background(&self, label: impl Into<String>) -> Activity {
        self.list(label, false)
    }

    fn list(&self, label: impl Into<String>, blocks_world: bool) -> Activity {
        let mut progress = Progress::new(label, Default::default(), self.clock.now());
        progress.blocks_world = blocks_world;
        let progress = Arc::new(progress);
        self.change(|shared| shared.in_progress.push(progress.clone()));
        Activity { progress, outbox: self.clone() }
    }

    /// Runs work on a background queue. Any error or panic is reported, the activity ends, and a new report
    /// follows.
    pub fn run_in_background<E: ToString>(
        &self,
        queue: &Queue,
        activity: Option<Activity>,
        work: impl FnOnce(&Self) -> Result<(), E> + Send + 'static,
    ) {
        let outbox = self.clone();
        queue.push(move || {
            match catch_panic(|| work(&outbox)) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => outbox.notify_error(error),
                Err(panic) => outbox.notify_error(format!("work on a file ended with {panic}")),
            }
            drop(activity);
            _ = outbox.wake_controller.try_send(());
        });
    }
}

pub struct Activity {
    pub progress: Arc<Progress>,
    outbox: Outbox,
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.outbox.change(|shared| {
            shared.in_progress.retain(|other| !Arc::ptr_eq(other, &self.progress))
        });
    }
}

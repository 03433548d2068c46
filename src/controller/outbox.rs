//! Where the conductor and its background work leave things for the interface.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_channel::Sender;

use super::{
    autosave_queue::Backlog,
    messages::{Notice, Report},
};
use crate::platform::{Clock, Instant, Queue, Stop, catch_panic};

/// Something that is under way, and the means to cancel it.
pub struct Progress {
    /// What to call it, and how much of it is done if that can be known.
    state: Mutex<(String, Option<f32>)>,
    pub cancel: Stop,
    pub started: Instant,
    /// The world waits for it, as it does not for a save.
    pub holds_up_world: bool,
}

impl Progress {
    pub fn new(label: impl Into<String>, started: Instant) -> Self {
        Self {
            state: Mutex::new((label.into(), None)),
            cancel: Stop::default(),
            started,
            holds_up_world: false,
        }
    }

    pub fn get(&self) -> (String, Option<f32>) {
        lock(&self.state).clone()
    }

    pub fn set_label(&self, label: impl Into<String>) {
        lock(&self.state).0 = label.into();
    }

    pub fn set_share(&self, share: f32) {
        lock(&self.state).1 = Some(share);
    }
}

#[derive(Default)]
pub struct Mail {
    /// Absent until the first world is there.
    pub report: Option<Report>,
    pub notices: Vec<Notice>,
    /// Notices that make sense only beside the next report.
    held_back: Vec<Notice>,
    pub under_way: Vec<Arc<Progress>>,
}

#[derive(Clone)]
pub struct Outbox {
    mail: Arc<Mutex<Mail>>,
    backlog: Arc<Mutex<Backlog>>,
    wake_interface: Arc<dyn Fn() + Send + Sync>,
    nudge_conductor: Sender<()>,
    clock: Arc<dyn Clock>,
}

impl Outbox {
    pub fn new(
        wake_interface: Arc<dyn Fn() + Send + Sync>,
        nudge_conductor: Sender<()>,
        clock: Arc<dyn Clock>,
    ) -> Self {
        Self {
            mail: Arc::default(),
            backlog: Arc::default(),
            wake_interface,
            nudge_conductor,
            clock,
        }
    }

    pub fn mail(&self) -> MutexGuard<'_, Mail> {
        lock(&self.mail)
    }

    pub fn backlog(&self) -> MutexGuard<'_, Backlog> {
        lock(&self.backlog)
    }

    /// No lock may be held, because a page's interface acts at once.
    pub fn wake(&self) {
        (self.wake_interface)();
    }

    fn change(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.mail());
        self.wake();
    }

    pub fn publish(&self, report: Report) {
        self.change(|mail| {
            mail.report = Some(report);
            mail.notices.append(&mut mail.held_back);
        });
    }

    pub fn tell(&self, notice: Notice) {
        self.change(|mail| mail.notices.push(notice));
    }

    /// Tells of a world that the interface has not seen yet, at the moment that it does.
    pub fn tell_with_report(&self, notice: Notice) {
        self.mail().held_back.push(notice);
    }

    pub fn tell_error(&self, error: impl ToString) {
        self.tell(Notice::Error(error.to_string()));
    }

    /// Lists something as under way until the result is dropped.
    pub fn begin(&self, label: impl Into<String>) -> Activity {
        self.list(Progress { holds_up_world: true, ..Progress::new(label, self.clock.now()) })
    }

    pub fn begin_in_background(&self, label: impl Into<String>) -> Activity {
        self.list(Progress::new(label, self.clock.now()))
    }

    fn list(&self, progress: Progress) -> Activity {
        let progress = Arc::new(progress);
        self.change(|mail| mail.under_way.push(progress.clone()));
        Activity { progress, outbox: self.clone() }
    }

    /// Has a queue do a chore. Its failure or its panic is told, its activity ends, and a new report follows.
    pub fn delegate<E: ToString>(
        &self,
        queue: &Queue,
        activity: Option<Activity>,
        chore: impl FnOnce(&Self) -> Result<(), E> + Send + 'static,
    ) {
        let outbox = self.clone();
        queue.push(move || {
            match catch_panic(|| chore(&outbox)) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => outbox.tell_error(error),
                Err(panic) => outbox.tell_error(format!("work on a file ended with {panic}")),
            }
            drop(activity);
            _ = outbox.nudge_conductor.try_send(());
        });
    }
}

pub struct Activity {
    pub progress: Arc<Progress>,
    outbox: Outbox,
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.outbox
            .change(|mail| mail.under_way.retain(|other| !Arc::ptr_eq(other, &self.progress)));
    }
}

/// What these locks guard stays sound through a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

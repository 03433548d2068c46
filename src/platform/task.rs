//! Work in the background.

use async_channel::Receiver;

use super::{
    host::{self, Worker},
    panic::{Panic, catch_panic, catch_panic_async},
};

/// Work on about this many cells or more would cause a noticeable pause if it ran in the foreground.
pub const HEAVY: usize = 1 << 17;

/// The outcome of background work. Dropping it leaves the work running.
pub struct Task<T>(Receiver<Result<T, Panic>>);

impl<T: Send + 'static> Task<T> {
    pub(super) fn of(
        work: impl FnOnce() -> T + Send + 'static,
    ) -> (Self, Box<dyn FnOnce() + Send>) {
        let (sender, receiver) = async_channel::bounded(1);
        (Self(receiver), Box::new(move || _ = sender.try_send(catch_panic(work))))
    }

    pub fn is_done(&self) -> bool {
        !self.0.is_empty() || self.0.is_closed()
    }

    /// Takes the result if it is ready. It can be taken only once.
    pub fn try_take(&self) -> Option<Result<T, Panic>> {
        self.0.try_recv().ok()
    }

    pub async fn outcome(&self) -> Result<T, Panic> {
        let outcome = self.0.recv().await;
        outcome.unwrap_or_else(|_| Err(Panic::new("the system would not start a thread")))
    }
}

/// Starts work on about this many cells: in the background if it is [`HEAVY`], and else at once.
pub fn start<T: Send + 'static>(
    cells: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Task<T> {
    let (task, job) = Task::of(work);
    if cells < HEAVY {
        job()
    } else {
        host::spawn(job)
    }
    task
}

/// Runs the future that `make` returns in the background.
pub fn start_future<T: Send + 'static, F: Future<Output = T> + 'static>(
    make: impl FnOnce() -> F + Send + 'static,
) -> Task<T> {
    start_future_then(make, || ())
}

/// Like [`start_future`], and calls `then` once the task's result can be taken.
pub fn start_future_then<T: Send + 'static, F: Future<Output = T> + 'static>(
    make: impl FnOnce() -> F + Send + 'static,
    then: impl FnOnce() + Send + 'static,
) -> Task<T> {
    let (sender, receiver) = async_channel::bounded(1);
    host::spawn_future(move || async move {
        _ = sender.try_send(catch_panic_async(make()).await);
        sender.close();
        then();
    });
    Task(receiver)
}

/// Has the same effect as calling `work`, panics included, but the caller can be cancelled meanwhile.
pub async fn offload<T: Send + 'static>(
    cells: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    if cells < HEAVY {
        return work();
    }
    start(cells, work).outcome().await.unwrap_or_else(|panic| panic.resume())
}

/// Background work, one piece at a time and in order. Dropping it waits for all of it.
#[derive(Default)]
pub struct Queue(Worker);

impl Queue {
    pub fn push<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (task, job) = Task::of(work);
        self.0.push(job);
        task
    }

    /// Waits until all the work that has been pushed is done.
    pub async fn flush(&self) {
        _ = self.push(|| ()).outcome().await;
    }
}

//! Turning a panic, ours or the graphics stack's, into an error.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, MutexGuard, PoisonError},
};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    /// The location of the last caught panic, which its payload does not include.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The message of a panic that was caught.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an internal error ({0})")]
pub struct Panic(String);

impl Panic {
    pub(super) fn new(message: &str) -> Self {
        Self(message.into())
    }

    /// Resumes the panic on this thread.
    pub fn resume(self) -> ! {
        panic::resume_unwind(Box::new(self.0))
    }
}

/// Whatever `work` was changing must be thrown away if this fails.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Panic(PLACE.take().map_or(text.into(), |place| format!("{text}, at {place}")))
    })
}

pub async fn catch_panic_async<T>(work: impl Future<Output = T>) -> Result<T, Panic> {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| match catch_panic(|| work.as_mut().poll(context)) {
        Ok(poll) => poll.map(Ok),
        Err(panic) => std::task::Poll::Ready(Err(panic)),
    })
    .await
}

/// From now on, a panic that will be caught goes to the log and not to standard error.
pub fn log_caught_panics() {
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_CATCHING.get() {
            return default_hook(panic);
        }
        log::error!("{panic}\n{}", std::backtrace::Backtrace::capture());
        PLACE.set(panic.location().map(|place| {
            let file = place.file().rsplit("src").next().unwrap_or_default();
            format!("{}:{}", file.trim_start_matches(['/', '\\']), place.line())
        }));
    }));
}

/// Locks a mutex even if a panic has poisoned it. It is for data that every change leaves whole.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Sharing the page's one thread.
//!
//! A future that only yields is polled again before the browser can draw or take input. So all work
//! together gets a slice of time, and then waits for the browser's next task.

use std::{
    cell::RefCell,
    future::poll_fn,
    pin::pin,
    task::{Poll, Waker},
    time::Duration,
};

use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::js;
use crate::platform::Instant;

const SLICE: Duration = Duration::from_millis(10);
const LAST_SLICE: Duration = Duration::from_millis(250);

thread_local! {
    /// The end of the present slice, and the tasks that wait for the next.
    static CURRENT_SLICE: RefCell<Option<(Instant, Vec<Waker>)>> = const { RefCell::new(None) };
}

pub fn spawn_future<F: Future<Output = ()> + 'static>(make: impl FnOnce() -> F + 'static) {
    spawn_local(async {
        let mut work = pin!(make());
        poll_fn(|context| match has_time(context.waker()) {
            true => work.as_mut().poll(context),
            false => Poll::Pending,
        })
        .await
    });
}

/// Returns whether the slice has time left. If not, `waker` is woken for the next slice.
fn has_time(waker: &Waker) -> bool {
    with_slice(|end, waiting| {
        let has_time = Instant::now() < *end;
        waiting.extend((!has_time).then(|| waker.clone()));
        has_time
    })
}

/// Lets all work go on for a while now, because a page that is closing may get no next task.
pub fn grant_last_slice() {
    let waiting = with_slice(|end, waiting| {
        *end = Instant::now() + LAST_SLICE;
        std::mem::take(waiting)
    });
    waiting.into_iter().for_each(Waker::wake);
}

/// Begins a slice if there is none.
fn with_slice<T>(work: impl FnOnce(&mut Instant, &mut Vec<Waker>) -> T) -> T {
    CURRENT_SLICE.with_borrow_mut(|turn| {
        let (end, waiting) = turn.get_or_insert_with(|| {
            let next_task = JsFuture::from(js::next_task());
            spawn_local(async {
                _ = next_task.await;
                CURRENT_SLICE
                    .take()
                    .into_iter()
                    .flat_map(|(_, waiting)| waiting)
                    .for_each(Waker::wake);
            });
            (Instant::now() + SLICE, Vec::new())
        });
        work(end, waiting)
    })
}

/// Waits until the tab is shown. Unlike a promise, this can be part of a future that must be `Send`.
pub async fn until_shown() {
    let (hidden, shown) = async_channel::bounded::<()>(1);
    match js::until_shown() {
        Some(promise) => spawn_local(async {
            _ = JsFuture::from(promise).await;
            drop(hidden);
        }),
        None => drop(hidden),
    }
    _ = shown.recv().await;
}

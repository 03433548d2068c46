//! Work on several cores at once.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield, prelude::*};

use super::Instant;

/// A thread stays awake for this long without work.
const MAX_IDLE: Duration = Duration::from_micros(500);

/// A pool of threads. Where there can be none, as in a browser, the caller does all the work.
#[derive(Clone, Debug)]
pub struct Cores(Option<Arc<ThreadPool>>);

impl Cores {
    pub const ONE: Self = Self(None);

    /// Has a thread for each core, or as many as `RAYON_NUM_THREADS` says.
    pub fn all() -> Self {
        static ALL: LazyLock<Cores> = LazyLock::new(|| Cores::with_threads(0));
        ALL.clone()
    }

    pub fn with_threads(threads: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Self(pool.filter(|pool| pool.current_num_threads() > 1).map(Arc::new))
    }

    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work` on one of the pool's threads, from where spreading work over the pool is cheapest. Meanwhile up to
    /// `threads - 1` others look out for its parts, because waking a thread takes longer than a small part does.
    pub fn enter(&self, threads: usize, work: impl FnOnce() + Send) {
        let Some(pool) = &self.0 else { return work() };
        let is_done = &AtomicBool::new(false);
        pool.scope(|scope| {
            let leader = rayon::current_thread_index();
            for _ in 1..threads.min(self.threads()) {
                scope.spawn(move |_| look_out_for_work(leader, is_done));
            }
            work();
            is_done.store(true, Ordering::Relaxed);
        });
    }

    /// The results are in the order of the parts.
    pub fn map<T: Send, R: Send>(&self, parts: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        match &self.0 {
            Some(pool) => {
                pool.install(|| parts.into_par_iter().with_max_len(1).map(&work).collect())
            }
            None => parts.into_iter().map(work).collect(),
        }
    }

    /// This is like [`map`](Self::map). Where the caller does all the work itself, it yields whenever that work
    /// does.
    pub async fn map_async<T: Send, R: Send>(
        &self,
        parts: Vec<T>,
        work: impl AsyncFn(T) -> R + Sync,
    ) -> Vec<R> {
        if self.0.is_some() {
            return self.map(parts, |part| pollster::block_on(work(part)));
        }
        let mut results = Vec::new();
        for part in parts {
            results.push(work(part).await);
        }
        results
    }

    pub fn for_each<T: Send>(&self, parts: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        match &self.0 {
            Some(pool) if parts.size_hint().1 != Some(1) => {
                let parts: Vec<T> = parts.collect();
                pool.install(|| parts.into_par_iter().for_each(&work));
            }
            _ => parts.for_each(work),
        }
    }
}

/// Runs the pool's pending work until `is_done`. It gives its core to any other thread that wants one, and leaves the
/// thread to sleep when no work has come for a while.
fn look_out_for_work(leader: Option<usize>, is_done: &AtomicBool) {
    let mut worked_at = Instant::now();
    while rayon::current_thread_index() != leader
        && !is_done.load(Ordering::Relaxed)
        && worked_at.elapsed() < MAX_IDLE
    {
        match rayon::yield_now() {
            Some(Yield::Executed) => worked_at = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}

//! The interface's own background work, with progress and a way to cancel it.

use std::sync::Arc;

use crate::{
    controller::Progress,
    platform::{self, Instant, Task, block_on},
};

/// Dropping it cancels the work and waits for it to clear up.
pub struct Job<T: Send + 'static> {
    pub progress: Arc<Progress>,
    task: Task<Result<T, String>>,
}

impl<T: Send + 'static> Job<T> {
    /// `cells` is as for [`platform::start`]. Whoever shows its progress keeps frames coming.
    pub fn start(
        label: &str,
        cells: usize,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress::new(label, Instant::now()));
        let shared = progress.clone();
        Self { progress, task: platform::start(cells, move || work(&shared)) }
    }

    /// For work that waits, and so lets a page go on.
    pub fn run(
        label: &str,
        work: impl AsyncFnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress::new(label, Instant::now()));
        let shared = progress.clone();
        Self { progress, task: platform::start_future(move || async move { work(&shared).await }) }
    }

    /// Takes the outcome of a job that has ended, and empties its slot.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        slot.take_if(|job| job.task.is_done()).map(Self::outcome)
    }

    /// Takes out those that have ended.
    pub fn all_finished(jobs: &mut Vec<Self>) -> impl Iterator<Item = Result<T, String>> {
        jobs.extract_if(.., |job| job.task.is_done()).map(Self::outcome)
    }

    /// A panic is an error like any other.
    fn outcome(self) -> Result<T, String> {
        block_on(self.task.outcome())
            .unwrap_or_else(|panic| Err(format!("that ended with {panic}")))
    }
}

impl<T: Send + 'static> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel.request();
        platform::wait_for(self.task.outcome());
    }
}

//! Long work that runs in the background, shows its progress and can be cancelled. The command line and
//! the window start the same jobs, and differ only in how they draw the progress.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::platform::{self, CancelToken, Instant, Panic, Task, lock};

/// What some work tells its user while it runs, and the means to cancel it.
pub struct Progress {
    state: Mutex<ProgressState>,
    notes: Mutex<Vec<String>>,
    pub cancel: CancelToken,
    pub started: Instant,
    /// The world cannot go on until this work ends. That is true of an undo, and not of a save.
    pub blocks_world: bool,
}

#[derive(Clone)]
pub struct ProgressState {
    pub label: String,
    /// The steps that are done and their total, if those are known.
    pub steps: Option<(u64, u64)>,
    estimated_end: Option<Instant>,
}

impl ProgressState {
    /// Returns the label, with the time that is left if the work has estimated that.
    pub fn text(&self) -> String {
        match self.estimated_end.map(|end| end.saturating_duration_since(Instant::now())) {
            Some(left) => format!("{}, about {} left", self.label, roughly(left)),
            None => self.label.clone(),
        }
    }
}

/// Rounds up to 5 seconds, or to minutes.
fn roughly(time: Duration) -> String {
    match time.as_secs().max(1).next_multiple_of(5) {
        seconds @ ..=90 => format!("{seconds} s"),
        seconds => format!("{} min", seconds.div_ceil(60)),
    }
}

impl Progress {
    pub fn new(label: impl Into<String>, cancel: CancelToken, started: Instant) -> Self {
        let state =
            Mutex::new(ProgressState { label: label.into(), steps: None, estimated_end: None });
        Self { state, notes: Mutex::default(), cancel, started, blocks_world: false }
    }

    pub fn state(&self) -> ProgressState {
        lock(&self.state).clone()
    }

    pub fn set_label(&self, label: impl Into<String>) {
        lock(&self.state).label = label.into();
    }

    pub fn set_steps(&self, done: u64, total: u64) {
        lock(&self.state).steps = Some((done, total));
    }

    /// Assumes that the remaining steps go as fast as those that were done since `start`.
    pub fn estimate_end(&self, start: Instant) {
        let mut state = lock(&self.state);
        let steps = state.steps.filter(|&(done, _)| done > 0);
        state.estimated_end =
            steps.map(|(done, total)| start + start.elapsed().mul_f64(total as f64 / done as f64));
    }

    pub fn set_share(&self, share: f32) {
        self.set_steps((share * 1000.0) as u64, 1000);
    }

    /// Leaves a line for the user, such as that the work has moved to another device.
    pub fn note(&self, text: String) {
        lock(&self.notes).push(text);
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.notes))
    }
}

/// Dropping a job cancels it, and waits until it has cleaned up.
pub struct Job<T: Send + 'static> {
    pub progress: Arc<Progress>,
    task: Task<T>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and calls `on_end` once its result can be taken.
    pub fn start(
        label: &str,
        cancel: CancelToken,
        work: impl AsyncFnOnce(&Progress) -> T + Send + 'static,
        on_end: impl FnOnce() + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress::new(label, cancel, Instant::now()));
        let shared = progress.clone();
        let task = platform::start_future_then(move || async move { work(&shared).await }, on_end);
        Self { progress, task }
    }

    pub fn is_done(&self) -> bool {
        self.task.is_done()
    }

    pub async fn result(&self) -> Result<T, Panic> {
        self.task.outcome().await
    }
}

impl<T: Send + 'static> Drop for Job<T> {
    fn drop(&mut self) {
        if !self.is_done() {
            self.progress.cancel.request();
            platform::wait_for(self.task.outcome());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_steps_so_far() {
        let start = Instant::now() - Duration::from_secs(10);
        let progress = Progress::new("Working", CancelToken::default(), start);
        for (done, text) in
            [(0, "Working"), (1, "Working, about 17 min left"), (100, "Working, about 5 s left")]
        {
            progress.set_steps(done, 100);
            progress.estimate_end(start);
            assert_eq!(progress.state().text(), text);
        }
    }
}

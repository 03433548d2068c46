//! The platform on a desktop: threads, memory and graphics adapters.

mod memory;
#[cfg(feature = "app")]
mod os;

use std::{
    hash::{BuildHasher, RandomState},
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};

pub use memory::{Allocator, has_memory_for};
#[cfg(feature = "app")]
pub use os::*;

use super::{HostLimits, MIN_AUTOSAVE_BYTES, panic::catch_panic};

type Job = Box<dyn FnOnce() + Send>;

pub const fn host_limits() -> HostLimits {
    HostLimits {
        largest_square: 1 << 14,
        history_bytes: 512 << 20,
        autosave_bytes: 4 * MIN_AUTOSAVE_BYTES,
        may_end_without_warning: false,
    }
}

/// Blocks until some cleanup is done.
pub fn wait_for(work: impl Future) {
    pollster::block_on(work);
}

/// A desktop window plays on while it is hidden, so this returns at once.
pub(super) async fn until_shown() {}

/// If the system refuses a thread, the job is dropped and its task ends with an error.
pub(super) fn spawn(job: Job) {
    _ = thread::Builder::new().spawn(job);
}

/// Runs the future that `make` returns on a thread of its own.
pub fn spawn_future<F: Future<Output = ()> + 'static>(make: impl FnOnce() -> F + Send + 'static) {
    spawn(Box::new(move || pollster::block_on(make())));
}

pub(super) struct Worker {
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Default for Worker {
    fn default() -> Self {
        let (jobs, waiting) = mpsc::channel::<Job>();
        let thread = thread::Builder::new().spawn(|| waiting.into_iter().for_each(|job| job()));
        Self { jobs: Some(jobs), thread: thread.ok() }
    }
}

impl Worker {
    pub fn push(&self, job: Job) {
        if let Some(Err(mpsc::SendError(job))) = self.jobs.as_ref().map(|jobs| jobs.send(job)) {
            job();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Lists the adapters, each with the canvas that it draws on. On a desktop none is needed.
pub async fn adapters_of(
    instance: &wgpu::Instance,
    backends: wgpu::Backends,
) -> Vec<(wgpu::Adapter, Canvas)> {
    let adapters = instance.enumerate_adapters(backends).await;
    adapters.into_iter().map(|adapter| (adapter, Canvas)).collect()
}

#[derive(Clone, Default)]
pub struct Canvas;

impl Canvas {
    pub fn is_lost(&self) -> bool {
        false
    }
}

/// Waits for a device's submissions, so that nothing else has to.
#[derive(Default)]
pub struct DevicePoller(Worker);

impl DevicePoller {
    /// Polls wgpu until `is_over`, and then calls `then`, with the reason if the device is lost.
    pub fn watch(
        &self,
        (device, .., submission): (wgpu::Device, wgpu::Queue, Canvas, wgpu::SubmissionIndex),
        shows_frames: bool,
        is_over: impl Fn() -> bool + Send + 'static,
        then: impl FnOnce(Result<(), String>) + Send + 'static,
    ) {
        self.0.push(Box::new(move || {
            then(await_submission(&device, submission, shows_frames, is_over))
        }));
    }
}

/// A waiting poll holds a lock that presenting needs, so a device that `shows_frames` is polled without
/// waiting.
fn await_submission(
    device: &wgpu::Device,
    submission: wgpu::SubmissionIndex,
    shows_frames: bool,
    is_over: impl Fn() -> bool,
) -> Result<(), String> {
    let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
    let how = if shows_frames { wgpu::PollType::Poll } else { wait };
    let mut pause = Duration::from_micros(50);
    while !is_over() {
        // wgpu panics if the device is lost during this very call.
        let polled = catch_panic(|| device.poll(how.clone())).map_err(|_| "it was lost")?;
        polled.map_err(|error| error.to_string())?;
        if !is_over() {
            thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_micros(400));
        }
    }
    Ok(())
}

pub fn random_seed() -> u32 {
    RandomState::new().hash_one(()) as u32
}

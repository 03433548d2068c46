//! The host on a desktop: threads, a data folder and the system's dialogs.

use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    pin::Pin,
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};

use etcetera::BaseStrategy;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::panic::catch_panic;

type Job = Box<dyn FnOnce() + Send>;

/// If the system refuses a thread the job is dropped, which whoever waits for it is told.
pub(super) fn spawn(job: Job) {
    _ = thread::Builder::new().spawn(job);
}

/// Runs the future that `make` gives to its end, beside the caller.
pub fn run_apart<F: Future<Output = ()> + 'static>(make: impl FnOnce() -> F + Send + 'static) {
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

/// Has wgpu run its callbacks until `is_over`, which a browser does by itself.
///
/// A waiting poll holds a lock that presenting needs, so a device that `shows_frames` is only asked.
pub fn await_submission(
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

pub fn describe_os() -> String {
    let name = System::long_os_version().unwrap_or(std::env::consts::OS.into());
    let kernel = System::kernel_version().unwrap_or("unknown".into());
    format!("{name}, kernel {kernel}, {}", std::env::consts::ARCH)
}

pub fn describe_cpu() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted);
    match system.as_ref().map(System::cpus) {
        Ok(cpus @ [first, ..]) => format!("{}, {} threads", first.brand().trim(), cpus.len()),
        _ => "unknown".into(),
    }
}

/// Where the pattern library and the autosaves live.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("SPORELIFE_DATA").filter(|folder| !folder.is_empty());
    let usual = || etcetera::base_strategy::choose_native_strategy().ok();
    chosen.map(PathBuf::from).or_else(|| Some(usual()?.data_dir().join("sporelife")))
}

/// The system's dialog for writing one of these kinds of file, or with none for opening any.
pub fn ask_for_path(
    title: &str,
    extensions: &[&str],
) -> Pin<Box<dyn Future<Output = Option<PathBuf>> + Send>> {
    let dialog = rfd::AsyncFileDialog::new().set_title(title);
    let dialog = extensions.iter().fold(dialog, |dialog, &one| dialog.add_filter(one, &[one]));
    let choice: Pin<Box<dyn Future<Output = _> + Send>> = match extensions.first() {
        Some(usual) => Box::pin(dialog.set_file_name(format!("sporelife.{usual}")).save_file()),
        None => Box::pin(dialog.pick_file()),
    };
    Box::pin(async { choice.await.map(|file: rfd::FileHandle| file.path().to_owned()) })
}

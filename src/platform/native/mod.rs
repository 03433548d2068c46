//! The host on a desktop: threads, a data folder and the system's dialogs.

mod atomic;
pub mod desktop;
mod files;
mod memory;
mod visibility;

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    pin::Pin,
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};

pub use atomic::{AtomicFile, Draft};
use etcetera::BaseStrategy;
pub(super) use files::FileSystem;
pub use memory::{Allocator, has_memory_for};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

pub use visibility::Visibility;

use super::{HostLimits, LEAST_AUTOSAVE_BYTES, first_free, panic::catch_panic};

type Job = Box<dyn FnOnce() + Send>;

pub const fn host_limits() -> HostLimits {
    HostLimits {
        largest_square: 1 << 14,
        history_bytes: 512 << 20,
        autosave_bytes: 4 * LEAST_AUTOSAVE_BYTES,
        may_end_without_warning: false,
    }
}

/// Blocks until some clearing up is done.
pub fn wait_for(work: impl Future) {
    pollster::block_on(work);
}

/// A window that nobody sees plays on.
pub(super) async fn until_shown() {}

/// If the system refuses a thread the job is dropped, which whoever waits for it is told.
pub(super) fn spawn(job: Job) {
    _ = thread::Builder::new().spawn(job);
}

/// Runs the future that `make` gives to its end, beside the caller.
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

/// Each with what it shows frames on, which here is any window.
pub async fn adapters_of(
    instance: &wgpu::Instance,
    backends: wgpu::Backends,
) -> Vec<(wgpu::Adapter, Canvas)> {
    let adapters = instance.enumerate_adapters(backends).await;
    adapters.into_iter().map(|adapter| (adapter, Canvas)).collect()
}

#[derive(Clone)]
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
    /// Has wgpu run its callbacks until `is_over`, and then calls `then`, with the reason if the device is lost.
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

/// A waiting poll holds a lock that presenting needs, so a device that `shows_frames` is only asked.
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
        Some(usual) => {
            let folder = std::env::current_dir().unwrap_or_default();
            let name = unused_name(&folder, extensions);
            Box::pin(
                dialog.set_directory(folder).set_file_name(format!("{name}.{usual}")).save_file(),
            )
        }
        None => Box::pin(dialog.pick_file()),
    };
    Box::pin(async { choice.await.map(|file: rfd::FileHandle| file.path().to_owned()) })
}

/// `sporelife`, or else `sporelife-2` and so on: the first that no file has with any of the extensions.
fn unused_name(folder: &Path, extensions: &[&str]) -> String {
    let name =
        |number| if number == 1 { "sporelife".into() } else { format!("sporelife-{number}") };
    let is_taken =
        |name: &Path| extensions.iter().any(|it| folder.join(name).with_extension(it).exists());
    first_free(is_taken, |number| name(number).into()).display().to_string()
}

/// A desktop's clipboard can be written at any time, so a copy that ends later needs no preparation.
pub fn reserve_clipboard() {}

/// The web page that the program is running in.
pub fn own_page() -> Option<String> {
    None
}

/// That page's address, without a fragment.
pub fn own_address() -> Option<String> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposed_name_is_that_of_no_file() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(unused_name(folder.path(), &["gif", "mp4"]), "sporelife");
        for name in ["sporelife.gif", "sporelife-2.mp4", "sporelife-3.png"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert_eq!(unused_name(folder.path(), &["gif", "mp4"]), "sporelife-3");
    }
}

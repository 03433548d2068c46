//! The host in a browser, where a page has one thread and no paths.

use std::{path::PathBuf, pin::Pin};

use web_time::{SystemTime, UNIX_EPOCH};

type Job = Box<dyn FnOnce() + Send>;

/// After the caller has yielded.
pub(super) fn spawn(job: Job) {
    wasm_bindgen_futures::spawn_local(async { job() });
}

pub fn run_apart<F: Future<Output = ()> + 'static>(make: impl FnOnce() -> F + Send + 'static) {
    wasm_bindgen_futures::spawn_local(make());
}

#[derive(Default)]
pub(super) struct Worker;

impl Worker {
    pub fn push(&self, job: Job) {
        spawn(job);
    }
}

/// The browser runs wgpu's callbacks by itself.
pub fn await_submission(
    _: &wgpu::Device,
    _: wgpu::SubmissionIndex,
    _: bool,
    _: impl Fn() -> bool,
) -> Result<(), String> {
    Ok(())
}

/// The standard library has no entropy here.
pub fn random_seed() -> u32 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u32
}

pub fn describe_os() -> String {
    "a browser".into()
}

pub fn describe_cpu() -> String {
    "unknown".into()
}

pub fn data_folder() -> Option<PathBuf> {
    None
}

pub fn ask_for_path(_: &str, _: &[&str]) -> Pin<Box<dyn Future<Output = Option<PathBuf>> + Send>> {
    Box::pin(async { None })
}

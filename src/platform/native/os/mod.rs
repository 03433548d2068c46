//! What only the application needs of a desktop: files, processes and a description of the machine.

mod atomic;
mod files;
#[cfg(target_os = "macos")]
mod finder;
pub mod process;

use std::path::PathBuf;

pub use atomic::{AtomicFile, Draft};
use etcetera::BaseStrategy;
pub use files::FileSystem;
#[cfg(target_os = "macos")]
pub use finder::on_opened_file;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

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

/// Returns what the user's clock and calendar showed at a time.
pub fn local_time(time: jiff::Timestamp) -> jiff::civil::DateTime {
    jiff::tz::TimeZone::system().to_datetime(time)
}

/// Where the pattern library and the autosaves live.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("SPORELIFE_DATA").filter(|folder| !folder.is_empty());
    let usual = || etcetera::base_strategy::choose_native_strategy().ok();
    chosen.map(PathBuf::from).or_else(|| Some(usual()?.data_dir().join("sporelife")))
}

/// A desktop's clipboard can be written at any time, so a copy that ends later needs no preparation.
pub fn reserve_clipboard() {}

/// The web page that the program is running in.
pub fn own_page() -> Option<String> {
    None
}

/// Returns that page's address, without a fragment.
pub fn own_address() -> Option<String> {
    None
}

/// Only macOS tells a running program to open a file. Other systems start one with the file as its argument.
#[cfg(not(target_os = "macos"))]
pub fn on_opened_file(_: impl Fn(PathBuf) + Send + 'static) {}

//! The interface between the program and the machine. Time, storage and background work come in here and
//! nowhere else, so that a browser, or a test, can supply its own.

mod cancel;
mod clock;
mod cores;
mod disk;
#[cfg(test)]
pub mod fake;
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
mod host;
mod panic;
mod prefetch;
mod task;

use std::sync::Arc;

pub use cancel::CancelToken;
pub use clock::{Clock, Instant, SystemClock};
pub use cores::Cores;
pub use disk::{AppendFile, Disk, first_free};
pub use host::*;
pub use panic::{Panic, catch_panic, catch_panic_async, lock, log_caught_panics};
/// Only the outermost code may block: commands, jobs, the library's public calls, and the window as it opens
/// and closes.
pub use pollster::block_on;
pub use prefetch::prefetch;
pub use task::{HEAVY, Queue, Task, offload, start, start_future, start_future_then};

pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// Fifty worlds of 500x500 fit in this twice over, however dense and colorful.
pub const MIN_AUTOSAVE_BYTES: u64 = 64 << 20;

/// What the machine can afford.
#[derive(Clone, Copy)]
pub struct HostLimits {
    /// No board has more cells than a square with this side.
    pub largest_square: u32,
    pub history_bytes: usize,
    /// The space for the autosaves of edited worlds.
    pub autosave_bytes: u64,
    /// The program can be ended without a last autosave.
    pub may_end_without_warning: bool,
}

#[derive(Clone)]
pub struct Platform {
    pub clock: Arc<dyn Clock>,
    pub disk: Arc<dyn Disk>,
}

#[cfg(feature = "app")]
impl Platform {
    pub fn system() -> Self {
        Self { clock: Arc::new(SystemClock), disk: Arc::new(host::FileSystem) }
    }
}

//! The seam between the program and the machine. Time, storage and background work come in here and
//! nowhere else, so that a browser, or a test, can supply its own.

mod atomic;
mod clock;
mod cores;
pub mod desktop;
mod disk;
#[cfg(test)]
pub mod fake;
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "web.rs")]
mod host;
mod panic;
mod stop;
mod task;
mod visibility;

use std::sync::Arc;

pub use atomic::AtomicFile;
pub use clock::{Clock, Instant, SystemClock, date_and_time};
pub use cores::Cores;
pub use disk::{Disk, Tape, first_free};
pub use host::{
    ask_for_path, await_submission, data_folder, describe_cpu, describe_os, random_seed, run_apart,
};
pub use panic::{catch_panic, catch_panic_async, hush_caught_panics};
/// For the edges of the program: its commands, its jobs and the public blocking calls.
pub use pollster::block_on;
pub use stop::Stop;
pub use task::{HEAVY, Queue, Task, offload, start};
pub use visibility::Visibility;

#[derive(Clone)]
pub struct Platform {
    pub clock: Arc<dyn Clock>,
    pub disk: Arc<dyn Disk>,
}

impl Platform {
    pub fn system() -> Self {
        Self { clock: Arc::new(SystemClock), disk: Arc::new(disk::FileSystem) }
    }
}

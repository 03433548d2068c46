//! The platform in a browser, where a page has one thread and no paths.

mod files;
mod graphics;
pub mod js;
mod time_slices;

use std::{path::PathBuf, pin::Pin, sync::LazyLock};

pub use files::{AtomicFile, Draft, FileSystem, Worker, receive};
pub use graphics::{Canvas, DevicePoller, adapters_of};
pub use js::{describe_cpu, describe_os, random_seed, reserve_clipboard};
pub(super) use time_slices::until_shown;
pub use time_slices::{grant_last_slice, spawn_future};

use super::{HostLimits, MIN_AUTOSAVE_BYTES};

type Job = Box<dyn FnOnce() + Send>;

pub fn host_limits() -> HostLimits {
    static IS_SMALL: LazyLock<bool> = LazyLock::new(js::has_little_memory);
    let (largest_square, history_bytes) =
        if *IS_SMALL { (2048, 64 << 20) } else { (4096, 256 << 20) };
    HostLimits {
        largest_square,
        history_bytes,
        autosave_bytes: MIN_AUTOSAVE_BYTES,
        may_end_without_warning: true,
    }
}

/// A page's memory never shrinks, so a trial allocation would keep it. [`HostLimits::largest_square`] is the
/// limit instead.
pub fn has_memory_for(_: usize) -> bool {
    true
}

/// Runs the job after the caller has yielded.
pub(super) fn spawn(job: Job) {
    spawn_future(|| async { job() });
}

/// A page cannot block, so this returns at once and the work ends by itself.
pub fn wait_for(_: impl Future) {}

/// Returns what the user's clock and calendar showed at a time.
pub fn local_time(time: jiff::Timestamp) -> jiff::civil::DateTime {
    let minutes_behind =
        js_sys::Date::new(&(time.as_millisecond() as f64).into()).get_timezone_offset();
    let offset = jiff::tz::Offset::from_seconds((-60.0 * minutes_behind) as i32);
    offset.unwrap_or(jiff::tz::Offset::UTC).to_datetime(time)
}

pub fn data_folder() -> Option<PathBuf> {
    Some("storage".into())
}

/// Opens the browser's file picker. The picked file can then be read under the returned path.
pub fn pick_file(_: &str, _: &[&str]) -> Pin<Box<dyn Future<Output = Option<PathBuf>> + Send>> {
    let (tell, choice) = async_channel::bounded(1);
    // Safari opens the picker only during the user's event, so this cannot wait for the task below.
    let picked = wasm_bindgen_futures::JsFuture::from(js::pick());
    wasm_bindgen_futures::spawn_local(async move {
        let name = picked.await.ok().and_then(|name| name.as_string());
        _ = tell.try_send(name.map(PathBuf::from));
    });
    Box::pin(async move { choice.recv().await.ok().flatten() })
}

pub fn own_page() -> Option<String> {
    Some(js::own_page())
}

pub fn own_address() -> Option<String> {
    Some(js::own_address())
}

//! Recordings: writing a session down as it happens, and playing it again exactly.
//! docs/recording.md describes the text.

mod event;
mod header;
mod recorder;
mod recording;
mod replay;
#[cfg(test)]
mod tests;
mod timeline;
mod timing;

pub use event::Speed;
pub use header::{ClipSettings, Header};
pub use recorder::{Entry, Recorder};
pub use recording::Recording;
pub use replay::{Mismatch, Replay};
pub use timeline::ViewState;
pub use timing::{RATES, Retiming, Timing};

const VERSION: u64 = 3;
pub const EXTENSION: &str = "sporec";

/// Milliseconds since a recording began.
pub type Millis = u64;

//! Recordings: writing a session down as it happens, and playing it again exactly.
//! docs/recording.md describes the text.

mod event;
mod recorder;
mod recording;
mod replay;
#[cfg(test)]
mod tests;

pub use event::Speed;
pub use recorder::{Entry, Recorder};
pub use recording::{Recording, Shot};
pub use replay::{Mismatch, Replay};

const VERSION: u64 = 1;
pub const EXTENSION: &str = "sporec";

/// Milliseconds since a recording began.
pub type Millis = u64;

//! Owns the world on behalf of the window: one asynchronous task that takes requests and gives reports.
//!
//! It never blocks. It waits for the device, the clock and background work, and whatever it is
//! waiting for can be given up. Each of its chores is a part of its own.

mod archive;
mod autosaver;
mod backlog;
mod chronicle;
mod closing;
mod engines;
mod error;
mod inbox;
mod link;
mod lookout;
mod messages;
mod moves;
mod opening;
mod outbox;
mod pace;
mod pasts;
mod pictures;
mod playback;
mod playing;
mod requests;
mod saver;
mod screen;
mod shelf;
mod state;
mod take;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod thumbnail;
mod transport;
mod version;
mod workspace;

pub use chronicle::Measured;
pub use link::{Link, News};
pub use messages::{
    Delivery, Edit, GpuEngine, Notice, Purpose, ReplayReport, Report, Request, Shelving, Turn,
};
pub use opening::Opening;
#[cfg(target_family = "wasm")]
pub use opening::Provenance;
pub use outbox::Progress;
pub use pace::{Meter, speeds};
pub use pasts::Source;
pub use state::Start;
pub use thumbnail::Thumbnail;
pub use version::WorldId;

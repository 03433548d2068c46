//! Owns the world on behalf of the window. It is one asynchronous task that takes requests and gives reports.
//!
//! It never blocks a thread. It awaits the device, the clock and background work, and each of those waits can
//! be cancelled. Each of its duties, such as autosaving or counting cells, is a module of its own.

mod advance;
mod autosave_queue;
mod autosave_writer;
mod autosaver;
mod board_updates;
mod census;
mod closing;
mod engine_switch;
mod error;
mod foreground;
mod handle;
mod inbox;
mod loaded_file;
mod main_loop;
mod messages;
mod outbox;
mod pacer;
mod play_state;
mod playback;
mod population_history;
mod provenance;
mod recording_files;
mod recording_writer;
mod requests;
mod saver;
mod selection_moves;
mod settle_detector;
mod state;
#[cfg(test)]
mod tests;
mod thumbnail;
mod user_data;
mod version;
mod workspace;

pub use handle::{ControllerHandle, Updates};
pub use loaded_file::LoadedFile;
#[cfg(target_family = "wasm")]
pub use loaded_file::OpenedFrom;
pub use messages::{
    CopyPurpose, Edit, GpuEngine, ListedRecording, Notice, RecordingDetails, RecordingRequest,
    ReplayReport, Request, StatusReport, Transform, UserDataRequest,
};
pub use pacer::{RateMeter, speeds};
pub use population_history::PlotData;
pub use recording_files::recording_name;
pub use state::Start;
pub use thumbnail::Thumbnail;
pub use version::WorldId;

//! Turns a world or a recording into a GIF, a video, raw frames or a still.

mod activity;
mod clip;
mod cycle;
mod error;
#[cfg(not(target_family = "wasm"))]
mod ffmpeg_encoders;
mod file;
mod flashing;
mod follow;
mod format;
mod frames;
mod gif;
#[cfg(target_family = "wasm")]
mod h264;
mod job;
mod options;
mod palette;
mod source;
mod stream;
#[cfg(test)]
mod tests;
#[cfg_attr(not(target_family = "wasm"), path = "ffmpeg.rs")]
#[cfg_attr(target_family = "wasm", path = "web_codecs.rs")]
mod video;
#[cfg(target_family = "wasm")]
mod yuv;

pub use clip::Exported;
pub use cycle::usual_cycle_search;
pub use error::ExportError;
pub use file::{ExportFile, check_format};
pub use follow::{ActionFinder, CameraSpring, Target};
pub use format::Format;
pub use job::{Destination, ExportJob};
pub use options::{
    CameraMode, DEFAULT_FPS, DEFAULT_GENERATIONS, FORMATS, FrameSize, Looping, MAX_FPS, Options,
    Source,
};
pub use stream::FrameStream;
#[cfg(not(target_family = "wasm"))]
pub use video::ffmpeg_version;

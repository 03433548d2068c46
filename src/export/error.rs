use std::io;

use super::clip::MAX_FRAMES;
use crate::{
    engine::EngineError, record::Mismatch, render::Image, session::SessionError,
    storage::StorageError,
};

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("an export's name must end in .gif, .mp4, .webm, .png or .rgba")]
    UnknownFormat,
    #[error("{0}")]
    NoEncoder(&'static str),
    #[error("the frames would be {0}x{1} pixels, and a side is from 1 to {max}", max = Image::MAX_SIDE)]
    FrameSize(u64, u64),
    #[error("that would be {0} frames, and an export has at most {MAX_FRAMES}")]
    TooLong(u64),
    #[error("the clip would be empty: it begins at {from} s, and ends at {end} s")]
    NothingLeft { from: f64, end: f64 },
    #[error("{0} needs a graphics adapter, and there is none, not even OpenGL")]
    NeedsAdapter(&'static str),
    #[error("the export was cancelled, and no file was written")]
    Cancelled,
    #[error("cannot pass the frames on: {0}")]
    Stream(io::Error),
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StorageError),
}

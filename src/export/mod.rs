//! Turns a world or a recording into a GIF or a video, one frame at a time.

#[cfg(not(target_family = "wasm"))]
mod ffmpeg_encoders;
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
#[cfg(test)]
mod tests;
#[cfg_attr(not(target_family = "wasm"), path = "ffmpeg.rs")]
#[cfg_attr(target_family = "wasm", path = "web_codecs.rs")]
mod video;
#[cfg(target_family = "wasm")]
mod yuv;

use std::{
    io::{self, BufWriter},
    path::Path,
    time::Duration,
};

use flashing::FlashDetector;
use format::Format;
use frames::{FrameRenderer, MAX_FRAMES};
use glam::UVec2;
pub use job::ExportJob;
pub use options::{
    CameraMode, DEFAULT_FPS, DEFAULT_GENERATIONS, FORMATS, FrameSize, MAX_FPS, Options, RATES,
    Source,
};
use video::VideoEncoder;
#[cfg(not(target_family = "wasm"))]
pub use video::ffmpeg_version;

use self::gif::GifEncoder;
use crate::{
    engine::EngineError,
    platform::{AtomicFile, CancelToken, Draft},
    record::Mismatch,
    render::{Hardware, Image},
    session::SessionError,
    storage::StorageError,
    world::Palette,
};

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("an export's name must end in .gif, .mp4 or .webm")]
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
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StorageError),
}

/// What was written.
pub struct Exported {
    pub frames: u64,
    pub size: UVec2,
    /// Warnings for the user.
    pub warnings: Vec<String>,
}

/// Returns the warning for a clip that first has more than three flashes in a second at this time.
fn flash_warning(time: Duration) -> String {
    format!(
        "the clip flashes more than three times a second, first at {:.1} s, which can cause seizures",
        time.as_secs_f64()
    )
}

/// An export whose destination has been checked.
pub struct Export<'a> {
    path: &'a Path,
    file: AtomicFile,
    format: Format,
}

enum Encoder<'a> {
    Gif(Box<GifEncoder<BufWriter<&'a Draft>>>),
    Video(VideoEncoder),
}

impl Encoder<'_> {
    async fn add(&mut self, image: &Image, palette: Palette) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.add(image, palette),
            Self::Video(video) => video.add(image).await,
        }
    }

    async fn finish(self, file: &AtomicFile, cancel: &CancelToken) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.finish(),
            Self::Video(video) => video.finish(file, cancel).await,
        }
    }
}

/// Fails if a file of this name cannot be encoded here.
pub fn check_format(path: &Path) -> Result<Format, ExportError> {
    let format = Format::for_path(path).ok_or(ExportError::UnknownFormat)?;
    if let Format::Video(container) = format
        && let Some(reason) = video::why_unavailable(container)
    {
        return Err(ExportError::NoEncoder(reason));
    }
    Ok(format)
}

impl<'a> Export<'a> {
    /// Fails before any work if the name, the folder or a missing encoder would spoil it.
    pub fn to(path: &'a Path) -> Result<Self, ExportError> {
        Ok(Self {
            format: check_format(path)?,
            path,
            file: AtomicFile::create(path).map_err(StorageError::writing(path))?,
        })
    }

    /// Without a display each frame is the whole board, flat, with no camera or pointer. `progress` gets the
    /// frames done and their total.
    pub async fn run(
        self,
        source: Source,
        options: Options,
        hardware: &Hardware,
        cancel: &CancelToken,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Exported, ExportError> {
        // Ctrl-C also reaches ffmpeg, whose error is then reported as a cancellation.
        let failed = |error| {
            if cancel.is_requested() {
                ExportError::Cancelled
            } else {
                StorageError::writing(self.path)(error).into()
            }
        };
        let mut renderer = FrameRenderer::new(source, options, hardware).await?;
        let (frames, size) = (renderer.frames(), renderer.size);
        let mut encoder = match self.format {
            Format::Gif => Encoder::Gif(
                GifEncoder::new(BufWriter::new(self.file.file()), size, options.fps, frames)
                    .map_err(failed)?
                    .into(),
            ),
            Format::Video(container) => Encoder::Video(
                VideoEncoder::new(&self.file, container, size, options.fps)
                    .await
                    .map_err(failed)?,
            ),
        };

        log::info!("writing {frames} frames");
        let mut watch = FlashDetector::new(options.fps);
        for frame in 0..frames {
            if cancel.is_requested() {
                return Err(ExportError::Cancelled);
            }
            let (image, palette) = renderer.render(frame).await?;
            watch.see(&image);
            encoder.add(&image, palette).await.map_err(failed)?;
            progress(frame + 1, frames);
        }
        let flashes_at = match &mut encoder {
            Encoder::Gif(gif) if options.calm && watch.looped(Duration::ZERO).is_some() => {
                gif.rest(flashing::WINDOW).map_err(failed)?;
                watch.looped(flashing::WINDOW)
            }
            Encoder::Gif(_) => watch.looped(Duration::ZERO),
            Encoder::Video(_) => watch.flashes_at,
        };
        encoder.finish(&self.file, cancel).await.map_err(failed)?;
        self.file.commit().map_err(StorageError::writing(self.path))?;
        let padding = if self.format == Format::Gif { UVec2::ZERO } else { size % 2 };
        let warnings =
            flashes_at.map(flash_warning).into_iter().chain(renderer.mover_limit_warning());
        Ok(Exported { frames, size: size + padding, warnings: warnings.collect() })
    }
}

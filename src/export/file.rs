//! Writes an export to a file, which appears only when it is complete.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    time::Duration,
};

use glam::UVec2;

use super::{
    ExportError, Exported, Format, Options, Source,
    clip::Clip,
    flashing::{self, FlashDetector},
    frames::FrameRenderer,
    gif::GifEncoder,
    video::{self, VideoEncoder},
};
use crate::{
    job::Progress,
    platform::{AtomicFile, CancelToken, Draft},
    render::{Hardware, Image},
    storage::StorageError,
    world::Palette,
};

/// The way to a still's world is shown as this many steps of progress.
const STILL_STEPS: u64 = 100;

enum Encoder<'a> {
    Gif(Box<GifEncoder<BufWriter<&'a Draft>>>),
    Video(VideoEncoder),
    Raw(&'a Draft),
}

impl Encoder<'_> {
    async fn add(&mut self, image: &Image, palette: Palette) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.add(image, palette),
            Self::Video(video) => video.add(image).await,
            Self::Raw(file) => file.write_all(image.rgba()),
        }
    }

    async fn finish(self, file: &AtomicFile, cancel: &CancelToken) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.finish(),
            Self::Video(video) => video.finish(file, cancel).await,
            Self::Raw(_) => Ok(()),
        }
    }
}

/// Returns the format that is asked for, or else that of the file's name. Fails if it cannot be encoded here.
pub fn check_format(path: &Path, asked_for: Option<Format>) -> Result<Format, ExportError> {
    let format = asked_for.or(Format::for_path(path)).ok_or(ExportError::UnknownFormat)?;
    if let Format::Video(container) = format
        && let Some(reason) = video::why_unavailable(container)
    {
        return Err(ExportError::NoEncoder(reason));
    }
    Ok(format)
}

/// A destination that has been checked.
pub struct ExportFile<'a> {
    path: &'a Path,
    file: AtomicFile,
    format: Format,
}

impl<'a> ExportFile<'a> {
    /// Fails before any work if the name, the folder or a missing encoder would spoil it.
    pub fn create(path: &'a Path, format: Option<Format>) -> Result<Self, ExportError> {
        Ok(Self {
            format: check_format(path, format)?,
            path,
            file: AtomicFile::create(path).map_err(StorageError::writing(path))?,
        })
    }

    /// Without a display each frame is the whole board, flat, with no camera or pointer.
    pub async fn write(
        self,
        source: Source,
        options: Options,
        hardware: &Hardware,
        progress: &Progress,
    ) -> Result<Exported, ExportError> {
        let exported = match self.format {
            Format::Png => {
                self.write_still(FrameRenderer::new(source, options, hardware).await?, progress)
                    .await?
            }
            _ => self.write_clip(Clip::new(source, options, hardware).await?, progress).await?,
        };
        self.file.commit().map_err(StorageError::writing(self.path))?;
        Ok(exported)
    }

    async fn write_still(
        &self,
        mut renderer: FrameRenderer,
        progress: &Progress,
    ) -> Result<Exported, ExportError> {
        for step in 0..STILL_STEPS {
            renderer.seek(renderer.length() * step as f64 / STILL_STEPS as f64).await?;
            progress.set_steps(step, STILL_STEPS);
            futures_lite::future::yield_now().await;
        }
        let (image, world) = renderer.render_end().await?;
        let mut out = BufWriter::new(self.file.file());
        let written = image.write_png(Some(&world), &mut out).and_then(|()| out.flush());
        written.map_err(StorageError::writing(self.path))?;
        // The encoder does not wait for anything, so a cancellation cannot have interrupted it.
        if progress.cancel.is_requested() {
            return Err(ExportError::Cancelled);
        }
        Ok(Exported {
            frames: 1,
            size: renderer.size,
            still_generation: Some(world.generation),
            loop_kind: None,
            warnings: renderer.mover_limit_warning().into_iter().collect(),
        })
    }

    async fn write_clip(
        &self,
        mut clip: Clip,
        progress: &Progress,
    ) -> Result<Exported, ExportError> {
        // Ctrl-C also reaches ffmpeg, whose error is then reported as a cancellation.
        let failed = |error| match progress.cancel.is_requested() {
            true => ExportError::Cancelled,
            false => StorageError::writing(self.path)(error).into(),
        };
        let (frames, size, Options { fps, calm, .. }) = (clip.frames, clip.size(), clip.options());
        let mut encoder = match self.format {
            Format::Gif => {
                let gif = GifEncoder::new(BufWriter::new(self.file.file()), size, fps, frames);
                Encoder::Gif(gif.map_err(failed)?.into())
            }
            Format::Video(container) => Encoder::Video(
                VideoEncoder::new(&self.file, container, size, fps).await.map_err(failed)?,
            ),
            Format::Png | Format::Rgba => Encoder::Raw(self.file.file()),
        };

        log::info!("writing {frames} frames");
        let mut watch = FlashDetector::new(fps);
        while let Some((image, palette)) = clip.next_frame(progress).await? {
            watch.see(&image);
            encoder.add(&image, palette).await.map_err(failed)?;
        }
        let flashes_at = match &mut encoder {
            Encoder::Gif(gif) if calm && watch.looped(Duration::ZERO).is_some() => {
                gif.rest(flashing::WINDOW).map_err(failed)?;
                watch.looped(flashing::WINDOW)
            }
            Encoder::Gif(_) => watch.looped(Duration::ZERO),
            _ => clip.flashes_at(&watch),
        };
        let padding = if matches!(encoder, Encoder::Video(_)) { size % 2 } else { UVec2::ZERO };
        encoder.finish(&self.file, &progress.cancel).await.map_err(failed)?;
        Ok(Exported { size: size + padding, ..clip.summary(flashes_at) })
    }
}

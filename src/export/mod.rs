//! Turns a world or a recording into a GIF or a video, one frame at a time.

mod film;
mod gif;
mod video;

use std::{
    io::{self, BufWriter},
    path::Path,
    sync::Arc,
};

use film::Film;
use glam::UVec2;
pub use video::ffmpeg_version;
use video::{Container, VideoEncoder};

use self::gif::GifEncoder;
use crate::{
    engine::{Check, EngineError, Gpu, Processor},
    platform::{AtomicFile, Stop},
    record::{Mismatch, Recording},
    render::{self, Camera, Hardware, Image, Offscreen, Overlay, Scene},
    session::SessionError,
    store::StoreError,
    world::{Size, World},
};

pub const DEFAULT_FPS: u32 = 30;
pub const MAX_FPS: u32 = 120;
const MAX_FRAMES: u64 = 1_000_000_000;
pub const DEFAULT_GENERATIONS: u64 = 300;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("an export's name must end in .gif, .mp4 or .webm")]
    UnknownFormat,
    #[error(
        "MP4 and WebM need ffmpeg, which is not on the PATH (`sudo apt install \
             ffmpeg`, `brew install ffmpeg`, `winget install ffmpeg`); a .gif needs \
             nothing"
    )]
    NoFfmpeg,
    #[error("the frames would be {0}x{1} pixels, and a side is from 1 to {max}", max = Offscreen::MAX_SIDE)]
    FrameSize(u64, u64),
    #[error("that would be {0} frames, and an export has at most {MAX_FRAMES}")]
    TooLong(u64),
    #[error("the export was cancelled, and no file was written")]
    Cancelled,
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Clone)]
pub enum Source {
    /// `speed` is in generations a second; without it, each frame is one.
    World {
        world: Arc<World>,
        generations: u64,
        speed: Option<f64>,
    },
    Recording(Box<Recording>),
}

impl Source {
    /// The self-checks of a device that is to compute and draw this.
    pub async fn try_out(&self, gpu: &Gpu) -> Result<(), EngineError> {
        match self {
            Self::World { world, .. } => gpu.prove(&Check::for_world(world)).await,
            Self::Recording(_) => gpu.prove(&Check::ALL).await,
        }?;
        render::check(gpu, &Processor::Gpu(gpu.clone())).await
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameSize {
    #[default]
    Automatic,
    /// Pixels along a cell's side.
    Scale(u32),
    Exactly(UVec2),
}

impl FrameSize {
    fn for_board(self, board: Size, is_recording: bool) -> Result<UVec2, ExportError> {
        let cells = UVec2::new(board.width(), board.height()).as_u64vec2();
        let longest = cells.max_element();
        let size = match self {
            Self::Exactly(size) => size.as_u64vec2(),
            Self::Scale(scale) => cells * u64::from(scale),
            Self::Automatic if longest > 4096 => (cells * 2048 / longest).max(glam::U64Vec2::ONE),
            // A pointer and a zoom need room.
            Self::Automatic if is_recording => cells * (1000 / longest).max(1),
            Self::Automatic => cells,
        };
        let fits = size.min_element() > 0 && size.max_element() <= Offscreen::MAX_SIDE.into();
        fits.then(|| size.as_uvec2()).ok_or(ExportError::FrameSize(size.x, size.y))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub fps: u32,
    pub size: FrameSize,
    /// Whether a recording's pointer and tool previews are drawn.
    pub pointer: bool,
}

/// What was written.
pub struct Exported {
    pub frames: u64,
    pub size: UVec2,
}

/// An export whose destination has been checked.
pub struct Export<'a> {
    path: &'a Path,
    file: AtomicFile,
    /// Absent for a GIF.
    container: Option<Container>,
}

enum Encoder<'a> {
    Gif(Box<GifEncoder<BufWriter<&'a std::fs::File>>>),
    Video(VideoEncoder),
}

impl Encoder<'_> {
    fn add(&mut self, image: &Image) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.add(image),
            Self::Video(video) => video.add(image),
        }
    }

    fn finish(self, cancel: &Stop) -> io::Result<()> {
        match self {
            Self::Gif(gif) => gif.finish(),
            Self::Video(mut video) => video.finish(cancel),
        }
    }
}

impl<'a> Export<'a> {
    /// Fails before any work if the name, the folder or a missing ffmpeg would spoil it.
    pub fn to(path: &'a Path) -> Result<Self, ExportError> {
        let container = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gif" => None,
            Some(extension) if extension == "mp4" => Some(Container::Mp4),
            Some(extension) if extension == "webm" => Some(Container::WebM),
            _ => return Err(ExportError::UnknownFormat),
        };
        if container.is_some() && ffmpeg_version().is_none() {
            return Err(ExportError::NoFfmpeg);
        }
        Ok(Self {
            path,
            file: AtomicFile::create(path).map_err(StoreError::writing(path))?,
            container,
        })
    }

    /// Without a display each frame is the whole board, with no camera or pointer. `progress` gets the
    /// frames done and their total.
    pub async fn run(
        self,
        source: Source,
        options: Options,
        hardware: &Hardware,
        cancel: &Stop,
        progress: impl FnMut(u64, u64),
    ) -> Result<Exported, ExportError> {
        let work = self.encode(source, options, hardware, cancel, progress);
        cancel.unless(work).await.unwrap_or(Err(ExportError::Cancelled))
    }

    async fn encode(
        self,
        source: Source,
        options: Options,
        hardware: &Hardware,
        cancel: &Stop,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Exported, ExportError> {
        // Ctrl-C also reaches ffmpeg, whose complaint is then beside the point.
        let failed = |error| {
            if cancel.is_raised() {
                ExportError::Cancelled
            } else {
                StoreError::writing(self.path)(error).into()
            }
        };
        let is_recording = matches!(source, Source::Recording(_));
        let mut film = Film::new(source, &hardware.processor, options.fps).await?;
        if film.frames() > MAX_FRAMES {
            return Err(ExportError::TooLong(film.frames()));
        }
        let board = film.seek(0).await?.0.setup().size;
        let (frames, size) = (film.frames(), options.size.for_board(board, is_recording)?);
        let mut offscreen = hardware.display.as_ref().map(|gpu| Offscreen::new(gpu, size));
        let mut encoder = match self.container {
            None => Encoder::Gif(
                GifEncoder::new(BufWriter::new(self.file.file()), size, options.fps, frames)
                    .map_err(failed)?
                    .into(),
            ),
            Some(container) => Encoder::Video(
                VideoEncoder::new(self.file.draft_path(), container, size, options.fps)
                    .map_err(failed)?,
            ),
        };

        for frame in 0..frames {
            if cancel.is_raised() {
                return Err(ExportError::Cancelled);
            }
            let (simulation, shot) = film.seek(frame).await?;
            let image = match offscreen.as_mut().zip(hardware.board_of(simulation).await?) {
                Some((offscreen, board)) => {
                    let camera = Camera::showing(board.size, size.as_dvec2(), shot.framing);
                    let scene = Scene {
                        board: &board,
                        camera,
                        corner: UVec2::ZERO,
                        grid: shot.grid,
                        diamonds: is_recording,
                    };
                    offscreen
                        .capture(
                            &scene,
                            &if options.pointer { shot.overlay } else { Overlay::default() },
                        )
                        .await?
                }
                None => film::draw_on_cpu(&simulation.snapshot().await?, size),
            };
            encoder.add(&image).map_err(failed)?;
            progress(frame + 1, frames);
        }
        encoder.finish(cancel).map_err(failed)?;
        self.file.commit().map_err(StoreError::writing(self.path))?;
        let padding = if self.container.is_some() { size % 2 } else { UVec2::ZERO };
        Ok(Exported { frames, size: size + padding })
    }
}

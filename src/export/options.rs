//! What an export is made from, and how.

use std::sync::Arc;

use glam::{DVec2, U64Vec2, UVec2};

use super::ExportError;
use crate::{
    engine::{EngineError, Gpu, Processor, SelfCheck},
    record::{Recording, Timing, ViewState},
    render::{self, Framing, Image, Look},
    world::{Palette, Size, World, draw_data::DrawDetail},
};

pub const DEFAULT_FPS: u32 = 30;
pub const MAX_FPS: u32 = 120;
pub const DEFAULT_GENERATIONS: u64 = 300;
/// Frame sizes for posting, with their names.
pub const FORMATS: [(&str, UVec2); 3] = [
    ("landscape", UVec2::new(1920, 1080)),
    ("vertical", UVec2::new(1080, 1920)),
    ("square", UVec2::new(1080, 1080)),
];

#[derive(Clone)]
pub enum Source {
    World {
        world: Arc<World>,
        generations: u64,
        /// The speed in generations a second. Without it, each frame is one generation.
        speed: Option<f64>,
        view_state: ViewState,
    },
    Recording(Box<Recording>),
}

impl Source {
    /// Whether any of the looks that the export shows needs a detail that `is_wanted`.
    fn needs(&self, options: &Options, is_wanted: fn(DrawDetail) -> bool) -> bool {
        let looks: Vec<Look> = match (options.look, self) {
            (Some(look), _) => vec![look],
            (None, Self::World { view_state, .. }) => {
                vec![view_state.look.unwrap_or(options.default_look)]
            }
            (None, Self::Recording(recording)) => {
                recording.timeline.looks().chain([options.default_look]).collect()
            }
        };
        looks.iter().any(|look| is_wanted(look.detail()))
    }

    pub(super) fn needs_traces(&self, options: &Options) -> bool {
        self.needs(options, |detail| detail == DrawDetail::Traces)
    }

    /// Runs the self-checks on a device that is to compute and draw this source.
    pub async fn self_check(&self, gpu: &Gpu, options: &Options) -> Result<(), EngineError> {
        match self {
            Self::World { world, .. } if !self.needs(options, |it| it != DrawDetail::None) => {
                gpu.self_check(&SelfCheck::for_world(world)).await
            }
            _ => gpu.self_check(&SelfCheck::ALL).await,
        }?;
        render::self_check(gpu, &Processor::Gpu(gpu.clone())).await
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameSize {
    #[default]
    Automatic,
    /// Pixels along a cell's side.
    Scale(u32),
    Exactly(UVec2),
    /// The view's own shape, with this many pixels along its longer side.
    Longest(u32),
}

impl FrameSize {
    /// Returns the sizes that the window offers for clips and screenshots, with their names.
    pub fn offered() -> impl Iterator<Item = (Self, String)> {
        let unnamed = [[640, 360], [1280, 720], [3840, 2160]].map(|size| ("", UVec2::from(size)));
        let exact = FORMATS.into_iter().chain(unnamed).map(|(name, size)| {
            (Self::Exactly(size), format!("{}x{} {name}", size.x, size.y).trim_end().into())
        });
        let longest = [2048, 4096, Image::MAX_SIDE]
            .map(|side| (Self::Longest(side), format!("{side} px on the long side")));
        let scales = [1, 2, 4, 8].map(|scale| (Self::Scale(scale), format!("{scale} px a cell")));
        exact.chain(longest).chain(scales)
    }

    /// Returns the frame's size. `view` is the framing of a world, and `None` for a recording.
    pub fn for_board(self, board: Size, view: Option<Framing>) -> Result<UVec2, ExportError> {
        let cells = match view {
            Some(Framing::Part { extent, .. }) => extent.max(DVec2::ONE),
            _ => DVec2::new(board.width().into(), board.height().into()),
        };
        let (longest, scaled) =
            (cells.max_element(), |scale: f64| (cells * scale).round().as_u64vec2());
        let size = match self {
            Self::Exactly(size) => size.as_u64vec2(),
            Self::Scale(scale) => scaled(scale.into()),
            Self::Longest(side) => scaled(f64::from(side) / longest).max(U64Vec2::ONE),
            Self::Automatic if longest > 4096.0 => {
                (cells * 2048.0 / longest).as_u64vec2().max(U64Vec2::ONE)
            }
            Self::Automatic if view == Some(Framing::WholeBoard) => scaled(1.0),
            // A recording or a zoomed view is enlarged, because a pointer and a zoom need room.
            Self::Automatic => scaled((1000.0 / longest).floor().max(1.0)),
        };
        let fits = size.min_element() > 0 && size.max_element() <= Image::MAX_SIDE.into();
        fits.then(|| size.as_uvec2()).ok_or(ExportError::FrameSize(size.x, size.y))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    Fit,
    #[default]
    Recorded,
    Smooth,
    Follow,
}

impl CameraMode {
    pub const ALL: [Self; 4] = [Self::Fit, Self::Recorded, Self::Smooth, Self::Follow];

    pub fn name(self) -> &'static str {
        ["fit", "recorded", "smooth", "follow"][self as usize]
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Fit => "The whole board",
            Self::Recorded => "Just as it was",
            Self::Smooth => "As it was, with its moves joined into glides",
            Self::Follow => "Finds the action by itself",
        }
    }
}

/// Asks for a clip that repeats without a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Looping {
    /// A world that is in a cycle after this many generations gives one period. Any other source has its end
    /// blended into its start.
    pub cycle_search: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub fps: u32,
    pub size: FrameSize,
    /// Whether the view is cropped to fill the frame, and not fitted into it.
    pub fills: bool,
    pub camera: CameraMode,
    pub timing: Timing,
    /// A look that replaces the source's own.
    pub look: Option<Look>,
    /// Colors that replace the source's own and the look's.
    pub palette: Option<Palette>,
    /// The look wherever the source names none.
    pub default_look: Look,
    /// Whether the strobe guard is on.
    pub calm: bool,
    pub caption: bool,
    /// Whether a recording's pointer and tool previews are drawn.
    pub pointer: bool,
    pub looping: Option<Looping>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fps: DEFAULT_FPS,
            size: FrameSize::Automatic,
            fills: false,
            camera: CameraMode::Recorded,
            timing: Timing::default(),
            look: None,
            palette: None,
            default_look: Look::Flat,
            calm: true,
            caption: false,
            pointer: true,
            looping: None,
        }
    }
}

//! All that a board's frame depends on, and its layout as a shader uniform.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};

use super::{AgeColors, Camera, Look, ink::Ink};
use crate::{
    engine::gpu::DetailPlanes,
    engine::{Setup, gpu::BoardTextures},
    world::{Color, Edges, Palette},
};

/// What surrounds the board in the window, so that it cannot be taken for empty cells.
pub const BACKDROP: [u8; 3] = [0x2c, 0x2e, 0x36];

/// The color around the scenes of a grid, and behind the window's panels. A frame is cleared to it, because
/// filling the panels through egui's shader would take half of a software driver's frame time.
pub const PANEL_COLOR: [u8; 4] = [0x18, 0x19, 0x1e, 0xff];
/// Grid lines and the movers' diamonds need this many pixels a cell.
const DETAIL_SCALE: f64 = 5.0;
/// A lone cell gives its pixel at least this much light, however far the view is zoomed out.
const LONE_CELL_LIGHT: f64 = 0.15;
/// Effects keep their share of the frame at any resolution, so these sizes are fractions of its shorter side.
const BLOOM_TEXEL: f64 = 1.0 / 120.0;
const MIN_COMET_RADIUS: f64 = 1.0 / 340.0;
/// The shortest step of a trail, as a multiple of the comet's radius.
const MIN_COMET_STEP: f64 = 1.1;
/// Comets are enlarged only while there is one in this many squares of their radius, or fewer.
const ROOM_FOR_A_COMET: f64 = 150.0;
/// Trails have their true length only while there is at most one comet in this many cells.
const CELLS_FOR_A_TRAIL: f64 = 60.0;

#[derive(Clone, PartialEq)]
pub struct Scene {
    pub board: BoardTextures,
    pub camera: Camera,
    pub look: Look,
    pub palette: Palette,
    pub grid: bool,
    /// Whether flat movers become diamonds when there is room.
    pub diamonds: bool,
    pub backdrop: [u8; 3],
}

impl Scene {
    /// Makes a scene with no grid, no diamonds, and the background's color around the board.
    pub fn plain(board: BoardTextures, camera: Camera, look: Look, palette: Palette) -> Self {
        let backdrop = palette.srgb(Color::Empty);
        Self { board, camera, look, palette, grid: false, diamonds: false, backdrop }
    }

    pub fn size(&self) -> UVec2 {
        self.camera.viewport().as_uvec2()
    }

    /// Returns the radius of a comet's head and the step of its trail, in pixels.
    fn comet(&self) -> (f64, f64) {
        let scale = self.camera.scale();
        let cells_each =
            self.board.setup.size.cells() as f64 / f64::from(self.board.mover_count.max(1));
        let roomy = scale * (cells_each / ROOM_FOR_A_COMET).sqrt();
        let least = (self.camera.viewport().min_element() * MIN_COMET_RADIUS).min(roomy).max(0.8);
        let true_step = scale * (cells_each / CELLS_FOR_A_TRAIL).clamp(0.2, 1.0);
        (least.max(scale * 0.55), true_step.max(roomy.min(least) * MIN_COMET_STEP))
    }
}

/// What a frame shows.
#[derive(Clone, PartialEq)]
pub enum FrameContent {
    Board(Box<Scene>),
    /// Two scenes of one size, with this share of the second's light.
    Fade(Box<[Scene; 2]>, f32),
    /// Scenes by their top-left pixels, on the panels' color.
    Grid {
        size: UVec2,
        scenes: Vec<(UVec2, Scene)>,
    },
}

impl FrameContent {
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Board(scene) => scene.size(),
            Self::Fade(scenes, _) => scenes[0].size(),
            Self::Grid { size, .. } => *size,
        }
    }

    pub fn camera(&self) -> Option<Camera> {
        if let Self::Board(scene) = self { Some(scene.camera) } else { None }
    }
}

/// shaders/shared/view.wgsl describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniform {
    pub anchor_cell: [i32; 2],
    pub anchor_pixel: [f32; 2],
    pub board_size: [i32; 2],
    pub frame_size: [f32; 2],
    pub palette: [[[u8; 4]; 4]; 3],
    pub age_ramp: [[u8; 4]; 4],
    pub background: [f32; 3],
    pub age_idle: [u8; 4],
    pub ink_gain: [f32; 3],
    pub padding: u32,
    pub scale: f32,
    pub grid: f32,
    pub sparse_boost: f32,
    pub diamonds: u32,
    pub seed: u32,
    pub generation: u32,
    pub wraps: u32,
    pub clock: u32,
    pub rate: u32,
    pub bloom_texel: f32,
    pub comet_radius: f32,
    pub comet_step: f32,
}

impl SceneUniform {
    pub fn of(scene: &Scene) -> Self {
        let (camera, scale) = (scene.camera, scene.camera.scale());
        let Setup { size, rule, edges, seed, .. } = scene.board.setup;
        let anchor = camera.to_board(DVec2::ZERO).floor().max(DVec2::ZERO);
        let (detailed, (comet_radius, comet_step)) = (scale >= DETAIL_SCALE, scene.comet());
        let (clock, rate) = match scene.board.details {
            DetailPlanes::Timers { clock, .. } => (clock, rule.rate.unwrap_or_default().into()),
            _ => (0, 0),
        };
        let (ink, ages) = (Ink::of(scene.palette), AgeColors::of(scene.palette));
        let packed = |color| {
            let [red, green, blue] =
                if scene.look.lighting().is_some() { ink.for_color(color) } else { color };
            [red, green, blue, 0]
        };
        let mut palette = [[[0; 4]; 4]; 3];
        for (number, color) in Color::all().enumerate() {
            for (channel, level) in
                palette[number / 4].iter_mut().zip(packed(scene.palette.srgb(color)))
            {
                channel[number % 4] = level;
            }
        }
        Self {
            anchor_cell: anchor.as_ivec2().into(),
            anchor_pixel: camera.to_pixel(anchor).as_vec2().into(),
            board_size: [size.width() as i32, size.height() as i32],
            frame_size: scene.size().as_vec2().into(),
            palette,
            age_ramp: ages.ramp.map(packed),
            background: ink.background.into(),
            age_idle: packed(ages.idle),
            ink_gain: ink.gain.into(),
            padding: 0,
            scale: scale as f32,
            grid: (scene.grid && detailed).into(),
            sparse_boost: LONE_CELL_LIGHT.log((scale * scale).min(LONE_CELL_LIGHT)) as f32,
            diamonds: (scene.diamonds && detailed).into(),
            seed,
            generation: scene.board.generation as u32,
            wraps: (edges == Edges::Wrap).into(),
            clock,
            rate,
            bloom_texel: (camera.viewport().min_element() * BLOOM_TEXEL).max(2.0) as f32,
            comet_radius: comet_radius as f32,
            comet_step: comet_step as f32,
        }
    }
}

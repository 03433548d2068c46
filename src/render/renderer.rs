//! The public renderer, whose calls block until the frame is drawn.

use glam::UVec2;

use super::{
    Camera, DisplayNeed, Framing, Hardware, HardwareRequest, Image, Look, Offscreen, Scene,
    place_of,
};
use crate::{
    engine::{Engine, EngineChoice, EngineError, Gpu, Processor},
    platform::block_on,
    world::{Palette, Point, draw_data::DrawDetail},
};

/// Why a frame could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A side of the frame is 0 or above [`Image::MAX_SIDE`].
    #[error("a frame's sides are from 1 to {max} pixels, not {0}x{1}", max = Image::MAX_SIDE)]
    Size(u32, u32),
    /// The device has no memory for a frame of this size.
    #[error("there is not enough graphics memory for the frame")]
    OutOfMemory,
    /// The engine or the device failed, or the look needs an adapter and there is none.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Draws an [`Engine`]'s world as the window does, without a window.
///
/// A GPU engine's world is drawn on its own device. For the other engines the best adapter is opened, which
/// may be a software one. With no adapter at all, only the looks without lighting can be drawn.
///
/// Frames are drawn as they are. The window's strobe guard is not applied to them.
pub struct Renderer {
    look: Look,
    palette: Palette,
    size: UVec2,
    framing: Framing,
    offscreen: Option<Offscreen>,
}

impl Renderer {
    /// Prepares to draw frames of `[width, height]` pixels. Call it before advancing, because the glow
    /// looks show the last generations, which the engine records only from now on.
    pub fn new(
        engine: &mut Engine,
        look: Look,
        [width, height]: [u32; 2],
    ) -> Result<Self, RenderError> {
        let size = UVec2::new(width, height);
        if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
            return Err(RenderError::Size(width, height));
        }
        let display = engine
            .processor
            .gpu()
            .cloned()
            .map_or_else(|| block_on(best_display()), |it| Ok(Some(it)))?;
        if display.is_none() && look.lighting().is_some() {
            return Err(EngineError::NoAdapter.into());
        }
        let offscreen =
            display.map(|gpu| checked(&gpu, || Offscreen::new(&gpu, size))).transpose()?;
        let mut renderer =
            Self { look, palette: look.palette(), size, framing: Framing::WholeBoard, offscreen };
        renderer.prepare(engine).map(|()| renderer)
    }

    /// Draws in these colors, in place of the look's own.
    pub fn set_palette(&mut self, palette: Palette) {
        self.palette = palette;
    }

    /// Shows the rectangle with these opposite corners, or with `None` the whole board.
    pub fn set_view(&mut self, corners: Option<(Point, Point)>) {
        self.framing = corners.map_or(Framing::WholeBoard, |(a, b)| {
            let (low, high) = a.corners(b);
            let (low, high) = (place_of(low), place_of(high) + 1.0);
            Framing::Part { center: low.midpoint(high), extent: high - low }
        });
    }

    /// Finishes the engine's advance, and returns the frame's pixels.
    pub fn render(&mut self, engine: &mut Engine) -> Result<Image, RenderError> {
        self.prepare(engine)?;
        let (look, palette, camera) = (self.look, self.palette, self.camera(engine));
        let Some(offscreen) = &mut self.offscreen else {
            return Ok(Image::draw_on_cpu(&engine.snapshot()?, palette, camera));
        };
        let gpu = offscreen.target.gpu.clone();
        let board = block_on(engine.simulation.board(&gpu, look.detail()))?;
        Ok(block_on(checked(&gpu, || {
            offscreen.capture(Scene::plain(board, camera, look, palette))
        })?)?)
    }

    /// Like [`render`](Self::render), but leaves the frame on the device, for an engine on a
    /// [device of your own](crate::engine::Gpu::from_device). The texture is `Rgba8Unorm` with sRGB values,
    /// can be sampled and copied from, and is drawn over by the next call.
    pub fn render_to_texture(
        &mut self,
        engine: &mut Engine,
    ) -> Result<&wgpu::Texture, RenderError> {
        self.prepare(engine)?;
        let (look, palette, camera) = (self.look, self.palette, self.camera(engine));
        let offscreen = self.offscreen.as_mut().ok_or(EngineError::NoAdapter)?;
        let gpu = offscreen.target.gpu.clone();
        let board = block_on(engine.simulation.board(&gpu, look.detail()))?;
        let draw = || {
            offscreen.encode(Scene::plain(board, camera, look, palette)).map(|it| gpu.submit(it))
        };
        checked(&gpu, draw)??;
        Ok(offscreen.target.view.texture())
    }

    /// The engine may be another one than last time, and a GPU's board can only be drawn on that GPU.
    fn prepare(&mut self, engine: &mut Engine) -> Result<(), RenderError> {
        if let Processor::Gpu(gpu) = &engine.processor
            && !self.offscreen.as_ref().is_some_and(|it| it.target.gpu.is_same_device(gpu))
        {
            self.offscreen = Some(checked(gpu, || Offscreen::new(gpu, self.size))?);
        }
        // Traces are never turned off here, because another renderer may need them.
        if self.look.detail() == DrawDetail::Traces {
            block_on(engine.simulation.keep_traces(true))?;
        }
        engine.finish().map(drop).map_err(Into::into)
    }

    fn camera(&self, engine: &Engine) -> Camera {
        Camera::fitting(engine.setup().size, self.size.as_dvec2()).showing(self.framing)
    }
}

/// Returns the device's errors in `work`, which would otherwise go to the handler of a caller's device.
fn checked<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> Result<T, RenderError> {
    block_on(gpu.scoped(work))?.ok_or(RenderError::OutOfMemory)
}

async fn best_display() -> Result<Option<Gpu>, EngineError> {
    let display = async |hardware: &Hardware| Ok(hardware.display.clone());
    let request = HardwareRequest::new(EngineChoice::Cpu, None);
    request
        .run(DisplayNeed::Optional, &|note| log::info!("{note}"), async |_| Ok(()), display)
        .await
}

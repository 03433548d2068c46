//! Draws scenes to a texture without a window, and reads them back.

use glam::UVec2;
use wgpu::{CommandEncoder, TextureUsages, TextureView};

use super::{
    FrameContent, Image, Presenter, Scene,
    passes::{COLOR_FORMAT, size_of_view},
};
use crate::engine::{
    EngineError, Gpu,
    gpu::{Owned, Readback},
};

/// A texture that frames are drawn to and read back from.
pub struct Target {
    pub gpu: Gpu,
    pub view: Owned<TextureView>,
}

impl Target {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage =
            Presenter::target_usage(gpu) | TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING;
        Self { gpu: gpu.clone(), view: gpu.texture("frame", size.into(), COLOR_FORMAT, usage) }
    }

    /// Submits `encoder` at once. The future waits for the pixels that it leaves in the texture.
    pub fn read(
        &self,
        encoder: CommandEncoder,
    ) -> impl Future<Output = Result<Image, EngineError>> + use<> {
        let (gpu, size) = (self.gpu.clone(), size_of_view(&self.view));
        let pixels =
            Readback::of_texels(&gpu, encoder, self.view.texture(), [0..size.x, 0..size.y, 0..1]);
        async move { Ok(Image { size, pixels: pixels.values(&gpu).await? }) }
    }
}

pub struct Offscreen {
    pub target: Target,
    presenter: Presenter,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self { target: Target::new(gpu, size), presenter: Presenter::new(gpu, COLOR_FORMAT) }
    }

    /// Returns the commands that put the scene in the target.
    pub fn encode(&mut self, scene: Scene) -> Result<CommandEncoder, EngineError> {
        self.presenter.update(&FrameContent::Board(scene.into()), None)?;
        let mut encoder = self.target.gpu.encoder();
        self.presenter.show(&mut encoder, &self.target.view, UVec2::ZERO);
        Ok(encoder)
    }

    /// Draws the scene at once. The future only waits for its pixels.
    pub fn capture(
        &mut self,
        scene: Scene,
    ) -> impl Future<Output = Result<Image, EngineError>> + use<> {
        let image = self.encode(scene).map(|encoder| self.target.read(encoder));
        async move { image?.await }
    }
}

//! Frames without a window.

use std::{
    io::{self, Write},
    time::Duration,
};

use glam::UVec2;

use super::{Caption, FrameContent, Overlay, Painter, PlacedContent, Scene, passes::COLOR_FORMAT};
use crate::{
    engine::{
        EngineError, Gpu,
        gpu::{Owned, Readback},
    },
    formats::png_file,
    world::World,
};

/// Opaque sRGB pixels, row by row.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// With the world that it shows, if it is of one.
    pub fn write_png(&self, world: Option<&World>, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        world.map(|world| png_file::embed(world, &mut writer)).transpose()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

pub struct Offscreen {
    gpu: Gpu,
    painter: Painter,
    context: egui::Context,
    target: Owned<wgpu::TextureView>,
    size: UVec2,
}

impl Offscreen {
    /// The longest side that every adapter draws and reads back.
    pub const MAX_SIDE: u32 = 8192;

    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage = Painter::target_usage(gpu) | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.texture("frame", size.into(), COLOR_FORMAT, usage);
        Self {
            gpu: gpu.clone(),
            painter: Painter::new(gpu, COLOR_FORMAT),
            context: Default::default(),
            target,
            size,
        }
    }

    fn paint(
        &mut self,
        scene: Scene,
        overlay: &Overlay,
        caption: Option<&Caption>,
        guarded_at: Option<Duration>,
    ) -> Result<wgpu::CommandEncoder, EngineError> {
        // The pointer keeps its share of the picture at any resolution.
        let pixels_per_point = (self.size.min_element() as f32 / 540.0).max(1.0);
        let extent = egui::vec2(self.size.x as f32, self.size.y as f32) / pixels_per_point;
        let frame = egui::Rect::from_min_size(egui::Pos2::ZERO, extent);
        let mut input = egui::RawInput { screen_rect: Some(frame), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output = self.context.run_ui(input, |ui| {
            overlay.paint(ui.painter(), scene.camera, scene.look, egui::Pos2::ZERO, true);
            caption.inspect(|caption| caption.paint(ui.painter(), frame));
        });
        let layer = self.painter.prepare(&self.context, &mut output);
        self.painter.paint(
            &self.target,
            Some(&PlacedContent {
                content: FrameContent::Board(scene.into()),
                corner: UVec2::ZERO,
                guarded_at,
            }),
            layer,
        )
    }

    fn read(
        &self,
        painted: Result<wgpu::CommandEncoder, EngineError>,
    ) -> impl Future<Output = Result<Image, EngineError>> + use<> {
        let (gpu, size) = (self.gpu.clone(), self.size);
        let all = [0..size.x, 0..size.y, 0..1];
        let pixels =
            painted.map(|encoder| Readback::of_texels(&gpu, encoder, self.target.texture(), all));
        async move { Ok(Image { size, pixels: pixels?.values(&gpu).await? }) }
    }

    /// Draws a frame and waits for it, without reading it back.
    pub async fn draw(&mut self, scene: Scene) -> Result<(), EngineError> {
        let encoder = self.paint(scene, &Overlay::default(), None, None)?;
        self.gpu.submit(encoder);
        self.gpu.drain().await
    }

    /// Draws a still at once. The future only waits for its pixels.
    pub fn capture(
        &mut self,
        scene: Scene,
    ) -> impl Future<Output = Result<Image, EngineError>> + use<> {
        let painted = self.paint(scene, &Overlay::default(), None, None);
        self.read(painted)
    }

    /// The next frame of a clip. With its time, the strobe guard is on.
    pub async fn clip_frame(
        &mut self,
        scene: Scene,
        overlay: &Overlay,
        caption: Option<&Caption>,
        guarded_at: Option<Duration>,
    ) -> Result<Image, EngineError> {
        self.painter.presenter.catch_up().await;
        let painted = self.paint(scene, overlay, caption, guarded_at);
        self.read(painted).await
    }
}

//! Draws the frames of a clip: the board, with a recording's pointer and a caption over it.

use std::time::Duration;

use glam::UVec2;

use super::{Caption, Overlay, Painter, PlacedContent};
use crate::{
    engine::{EngineError, Gpu},
    render::{FrameContent, Image, Scene, Target, passes::COLOR_FORMAT},
};

pub struct ClipPainter {
    painter: Painter,
    context: egui::Context,
    target: Target,
}

impl ClipPainter {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let (painter, target) = (Painter::new(gpu, COLOR_FORMAT), Target::new(gpu, size));
        Self { painter, context: Default::default(), target }
    }

    /// Draws the next frame. The strobe guard is on if `guarded_at` gives the frame's time.
    pub async fn paint(
        &mut self,
        scene: Scene,
        overlay: &Overlay,
        caption: Option<&Caption>,
        guarded_at: Option<Duration>,
    ) -> Result<Image, EngineError> {
        self.painter.presenter.catch_up().await;
        // The pointer keeps its share of the frame at any resolution.
        let size = scene.size().as_vec2();
        let pixels_per_point = (size.min_element() / 540.0).max(1.0);
        let frame = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(size.x, size.y) / pixels_per_point,
        );
        let mut input = egui::RawInput { screen_rect: Some(frame), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output = self.context.run_ui(input, |ui| {
            overlay.paint(ui.painter(), scene.camera, scene.palette, egui::Pos2::ZERO, true);
            caption.inspect(|caption| caption.paint(ui.painter(), frame));
        });
        let layer = self.painter.prepare(&self.context, &mut output);
        let content = FrameContent::Board(scene.into());
        let placed = PlacedContent { content, corner: UVec2::ZERO, guarded_at };
        self.target.read(self.painter.paint(&self.target.view, Some(&placed), layer)?).await
    }
}

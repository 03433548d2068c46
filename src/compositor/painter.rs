//! One frame: the board, and egui over it.

use std::time::Duration;

use egui::{Rect, epaint::ClippedShape};
use glam::UVec2;
use wgpu::{CommandEncoder, TextureUsages, TextureView};

use super::panel_cache::{PanelCache, reach};
use crate::{
    engine::{EngineError, Gpu},
    render::{
        FrameContent, PANEL_COLOR, Presenter,
        passes::{Pass, copy_area, size_of_view},
    },
};

/// What egui has drawn.
pub struct Layer {
    context: egui::Context,
    shapes: Vec<ClippedShape>,
    pixels_per_point: f32,
}

/// A frame's content, with where and when it is shown.
pub struct PlacedContent {
    pub content: FrameContent,
    /// The content's top-left pixel in the target.
    pub corner: UVec2,
    /// The strobe guard is on if this gives the frame's time, which may be by any clock.
    pub guarded_at: Option<Duration>,
}

pub struct Painter {
    gpu: Gpu,
    pub presenter: Presenter,
    egui: egui_wgpu::Renderer,
    panels: PanelCache,
    /// Textures that the frame being drawn is the last to use.
    expiring: Vec<egui::TextureId>,
}

impl Painter {
    /// `format` must store values as they are, without an sRGB conversion.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let egui = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self {
            gpu: gpu.clone(),
            presenter: Presenter::new(gpu, format),
            egui,
            panels: PanelCache::default(),
            expiring: Vec::new(),
        }
    }

    /// Takes the output of an egui pass. Its texture changes must be applied even if the frame is then skipped.
    pub fn prepare(&mut self, context: &egui::Context, output: &mut egui::FullOutput) -> Layer {
        self.expiring.drain(..).for_each(|id| self.egui.free_texture(&id));
        self.expiring.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            self.panels.forget();
            deltas.iter().for_each(|delta| {
                self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta)
            });
        }
        let mut shapes = std::mem::take(&mut output.shapes);
        shapes.retain(|shape| reach(shape).is_positive());
        Layer { context: context.clone(), shapes, pixels_per_point: output.pixels_per_point }
    }

    pub fn paint(
        &mut self,
        target: &TextureView,
        placed: Option<&PlacedContent>,
        Layer { context, mut shapes, pixels_per_point }: Layer,
    ) -> Result<CommandEncoder, EngineError> {
        let (gpu, size) = (&self.gpu, size_of_view(target));
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point };
        let mut draw = |encoder: &mut CommandEncoder, target: &TextureView, shapes| {
            let primitives = context.tessellate(shapes, pixels_per_point);
            self.egui.update_buffers(&gpu.device, &gpu.queue, encoder, &primitives, &screen);
            let mut pass = Pass::begin(encoder, target, None, None).raw.forget_lifetime();
            self.egui.render(&mut pass, &primitives, &screen);
        };
        if let Some(placed) = placed {
            self.presenter.update(&placed.content, placed.guarded_at)?;
        }

        let (start, end) =
            placed.map_or((size, size), |it| (it.corner, it.corner + it.content.size()));
        let (mut encoder, start, end) = (gpu.encoder(), start.min(size), end.min(size));
        if !target.texture().usage().contains(TextureUsages::COPY_DST) {
            Pass::begin(&mut encoder, target, Some(PANEL_COLOR), None);
        } else if end - start != size {
            let [min, max] =
                [start, end].map(|it| egui::pos2(it.x as f32, it.y as f32) / pixels_per_point);
            let board = Rect { min, max };
            let around =
                shapes.iter().filter(|it| !board.contains_rect(reach(it))).cloned().collect();
            let panels = self.panels.update(gpu, target, (around, pixels_per_point), &mut draw);
            let [above, below] = [(UVec2::ZERO, size.with_y(start.y)), (end.with_x(0), size)];
            let [left, right] =
                [(start.with_x(0), end.with_x(start.x)), (start.with_x(end.x), end.with_x(size.x))];
            for side in [above, below, left, right] {
                copy_area(&mut encoder, &panels, side, target, side.0);
            }
            shapes.retain_mut(|shape| {
                shape.clip_rect = shape.clip_rect.intersect(board);
                reach(shape).is_positive()
            });
        }
        if let Some(placed) = placed {
            self.presenter.show(&mut encoder, target, placed.corner);
        }
        if !shapes.is_empty() {
            draw(&mut encoder, target, shapes);
        }
        Ok(encoder)
    }
}

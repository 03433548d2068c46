//! One frame: the board, and egui over it, in one render pass.

use glam::UVec2;

use super::board::{BoardRenderer, DEPTH_FORMAT, Scene};
use crate::engine::Gpu;

/// A frame is cleared to this, so that panels need no background. Filling theirs through egui's
/// shader would take half of a software driver's frame.
pub const PANEL_COLOR: [u8; 3] = [0x18, 0x19, 0x1e];

/// What egui has drawn.
pub struct Layer {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub pixels_per_point: f32,
}

pub struct Painter {
    gpu: Gpu,
    board: BoardRenderer,
    egui: egui_wgpu::Renderer,
    depth: Option<wgpu::TextureView>,
    /// Textures that the frame being drawn is the last to use.
    expiring: Vec<egui::TextureId>,
}

impl Painter {
    /// `format` must store values as they are, without an sRGB conversion.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions {
            depth_stencil_format: Some(DEPTH_FORMAT),
            dithering: false,
            ..Default::default()
        };
        let egui = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self {
            gpu: gpu.clone(),
            board: BoardRenderer::new(gpu, format),
            egui,
            depth: None,
            expiring: Vec::new(),
        }
    }

    /// Takes in a pass of egui. Its texture changes must arrive even if the frame is then skipped.
    pub fn prepare(&mut self, context: &egui::Context, output: &mut egui::FullOutput) -> Layer {
        self.expiring.drain(..).for_each(|id| self.egui.free_texture(&id));
        self.expiring.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| {
                self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta)
            });
        }
        let pixels_per_point = output.pixels_per_point;
        Layer {
            primitives: context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point),
            pixels_per_point,
        }
    }

    pub fn paint(
        &mut self,
        target: &wgpu::TextureView,
        scene: Option<&Scene<'_>>,
        layer: &Layer,
    ) -> wgpu::CommandEncoder {
        let gpu = &self.gpu;
        let size = UVec2::new(target.texture().width(), target.texture().height());
        self.depth.take_if(|depth| depth.texture().size() != target.texture().size());
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let depth = self
            .depth
            .get_or_insert_with(|| gpu.texture("depth", size.into(), DEPTH_FORMAT, usage));

        let mut encoder = gpu.encoder();
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: layer.pixels_per_point,
        };
        self.egui.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &layer.primitives, &screen);

        let [r, g, b] = PANEL_COLOR.map(|level| f64::from(level) / 255.0);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let mut pass = pass.forget_lifetime();
        if let Some(scene) = scene {
            self.board.draw(&mut pass, scene, size);
        }
        self.egui.render(&mut pass, &layer.primitives, &screen);
        drop(pass);
        encoder
    }
}

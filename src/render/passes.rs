//! Draws with one module's entry points. They all have the same bindings: a uniform, three textures of
//! integers, two of colors, and a sampler.

use std::{cell::RefCell, collections::HashMap};

use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use crate::{
    engine::{
        Gpu,
        gpu::{
            BoardTextures, Owned,
            kernels::{bind_group_layout, buffer_binding},
            shaders::Module,
            texture_pair::SAMPLED,
        },
    },
    world::packed::PackedMover,
};

/// The format of exported frames, and of the intermediate textures of any frame.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;

/// What a pipeline draws with its fragment entry point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Geometry {
    Cover,
    /// A quad for each mover. Where they overlap, the one in front is kept.
    Movers,
    /// A quad for each mover. Where they overlap, each channel keeps the value that this operation chooses.
    Comets(wgpu::BlendOperation),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pipeline {
    fragment: &'static str,
    geometry: Geometry,
    format: TextureFormat,
}

/// The textures at bindings 1 to 5. One that is left out is bound to a blank texel.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub integers: [Option<&'a TextureView>; 3],
    pub colors: [Option<&'a TextureView>; 2],
}

/// A rectangle of pixels, from one corner up to the other.
pub type Area = (UVec2, UVec2);

pub fn size_of_view(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// Copies as much of the area as fits in the target, from `corner` on.
pub fn copy_area(
    encoder: &mut wgpu::CommandEncoder,
    source: &TextureView,
    (start, end): Area,
    target: &TextureView,
    corner: UVec2,
) {
    fn at(view: &TextureView, UVec2 { x, y }: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x, y, z: 0 };
        wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() }
    }
    let [width, height] = (end - start).min(size_of_view(target).saturating_sub(corner)).into();
    if width > 0 && height > 0 {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(at(source, start), at(target, corner), size);
    }
}

/// A texture to draw to and read from, which is made again when its size changes.
#[derive(Default)]
pub struct Scratch(Option<Owned<TextureView>>);

impl Scratch {
    pub fn sized(&mut self, gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
        self.0.take_if(|view| size_of_view(view) != size);
        let usage = match format {
            DEPTH_FORMAT => TextureUsages::empty(),
            _ => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        } | TextureUsages::RENDER_ATTACHMENT;
        let make = || gpu.texture("scratch", size.into(), format, usage);
        TextureView::clone(self.0.get_or_insert_with(make))
    }

    pub fn get(&self) -> Option<&TextureView> {
        self.0.as_deref()
    }
}

/// A render pass, and its target.
pub struct Pass<'a> {
    pub raw: wgpu::RenderPass<'a>,
    size: UVec2,
    format: TextureFormat,
}

impl<'a> Pass<'a> {
    /// Begins a pass. Without a color to clear it to, the target keeps its contents.
    pub fn begin(
        encoder: &'a mut wgpu::CommandEncoder,
        target: &TextureView,
        clear: Option<[u8; 4]>,
        depth: Option<&TextureView>,
    ) -> Self {
        let load = clear.map_or(wgpu::LoadOp::Load, |color| {
            let [r, g, b, a] = color.map(|level| f64::from(level) / 255.0);
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        });
        let raw = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        // A window's surface may be sRGB, and is then drawn to through a view that is not.
        Self {
            raw,
            size: size_of_view(target),
            format: target.texture().format().remove_srgb_suffix(),
        }
    }

    /// Begins a pass on a cleared target.
    pub fn blank(encoder: &'a mut wgpu::CommandEncoder, target: &TextureView) -> Self {
        Self::begin(encoder, target, Some([0; 4]), None)
    }

    pub fn within(mut self, (start, end): Area) -> Self {
        let start = start.min(self.size);
        let extent = end.min(self.size).saturating_sub(start);
        self.raw.set_scissor_rect(start.x, start.y, extent.x, extent.y);
        self
    }
}

/// A module's pipelines, each compiled when it is first needed.
pub struct Passes {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    uniform: Owned<wgpu::Buffer>,
    sampler: wgpu::Sampler,
    blank_integers: Owned<TextureView>,
    blank_colors: Owned<TextureView>,
    pipelines: RefCell<HashMap<Pipeline, wgpu::RenderPipeline>>,
}

impl Passes {
    /// `Uniform` is what [`set`](Self::set) takes.
    pub fn new<Uniform>(gpu: &Gpu, module: Module) -> Self {
        const { assert!(size_of::<Uniform>().is_multiple_of(16), "WebGL2 takes no other size") };
        let colors = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (uniform, sampler) = (
            buffer_binding(wgpu::BufferBindingType::Uniform),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        );
        let bindings = [uniform, SAMPLED, SAMPLED, SAMPLED, colors, colors, sampler];
        let blank = |format| {
            gpu.texture(
                "blank",
                [1, 1],
                format,
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            )
        };
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            gpu: gpu.clone(),
            module: gpu.compile(module),
            layout: bind_group_layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT, &bindings),
            uniform: gpu.buffer("uniform", size_of::<Uniform>() as u64, usage),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            blank_integers: blank(TextureFormat::Rgba32Uint),
            blank_colors: blank(COLOR_FORMAT),
            pipelines: RefCell::default(),
        }
    }

    /// Sets the uniform for all the draws of the next submission.
    pub fn set(&self, uniform: &impl bytemuck::Pod) {
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(uniform));
    }

    pub fn cover(&self, pass: &mut Pass<'_>, fragment: &'static str, inputs: Inputs<'_>) {
        self.choose(pass, fragment, Geometry::Cover, inputs);
        pass.raw.draw(0..3, 0..1);
    }

    /// The pass needs a depth texture.
    pub fn movers(&self, pass: &mut Pass<'_>, board: &BoardTextures) {
        self.each_mover(pass, "flat_mover", Geometry::Movers, board);
    }

    /// On a light background, more ink is darker.
    pub fn comets(&self, pass: &mut Pass<'_>, board: &BoardTextures, is_on_light: bool) {
        let most_ink =
            if is_on_light { wgpu::BlendOperation::Min } else { wgpu::BlendOperation::Max };
        self.each_mover(pass, "comet", Geometry::Comets(most_ink), board);
    }

    fn each_mover(
        &self,
        pass: &mut Pass<'_>,
        fragment: &'static str,
        geometry: Geometry,
        board: &BoardTextures,
    ) {
        if let Some(movers) = board.movers().filter(|_| !self.gpu.adapter.faults.skips("draw")) {
            self.choose(pass, fragment, geometry, Inputs::default());
            pass.raw.set_vertex_buffer(0, movers);
            pass.raw.draw(0..4, 0..board.mover_count);
        }
    }

    fn choose(
        &self,
        pass: &mut Pass<'_>,
        fragment: &'static str,
        geometry: Geometry,
        inputs: Inputs<'_>,
    ) {
        let (wanted, mut pipelines) =
            (Pipeline { fragment, geometry, format: pass.format }, self.pipelines.borrow_mut());
        pass.raw.set_pipeline(pipelines.entry(wanted).or_insert_with(|| self.compile(wanted)));
        let integers = inputs.integers.map(|view| view.unwrap_or(&self.blank_integers));
        let colors = inputs.colors.map(|view| view.unwrap_or(&self.blank_colors));
        let resources = [self.uniform.as_entire_binding()]
            .into_iter()
            .chain(integers.into_iter().chain(colors).map(BindingResource::TextureView))
            .chain([BindingResource::Sampler(&self.sampler)]);
        pass.raw.set_bind_group(0, &self.gpu.bind(&self.layout, resources), &[]);
    }

    fn compile(&self, Pipeline { fragment, geometry, format }: Pipeline) -> wgpu::RenderPipeline {
        let (device, module) = (&self.gpu.device, &self.module);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout)],
            ..Default::default()
        });
        let instances = (geometry != Geometry::Cover).then_some(wgpu::VertexBufferLayout {
            array_stride: size_of::<PackedMover>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32x3],
        });
        let blend = if let Geometry::Comets(operation) = geometry {
            let one = wgpu::BlendFactor::One;
            let component = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation };
            Some(wgpu::BlendState { color: component, alpha: component })
        } else {
            None
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(match geometry {
                    Geometry::Cover => "cover",
                    Geometry::Movers => "place_mover",
                    Geometry::Comets(_) => "place_comet",
                }),
                compilation_options: Default::default(),
                buffers: &[instances],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
            }),
            depth_stencil: (geometry == Geometry::Movers).then_some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

//! The render pipelines for the board and its movers.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};

use super::Camera;
use crate::{
    engine::{
        Gpu,
        gpu::{
            BoardHandle, Movers,
            kernels::{bind_group_layout, buffer_binding},
            route::SAMPLED,
            shaders::{MOVER_VERTICES, Module, wgsl},
        },
    },
    world::{Color, packed::PackedMover},
};

/// What surrounds the board, so that it cannot be taken for empty cells.
pub const BACKDROP: [u8; 3] = [0x2c, 0x2e, 0x36];
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Grid lines and the movers' diamonds need this many pixels a cell.
const DETAIL_SCALE: f64 = 5.0;
/// The least light that a lone cell gives its pixel, however far the view is zoomed out.
const LONE_CELL_LIGHT: f64 = 0.15;

pub struct Scene<'a> {
    pub board: &'a BoardHandle,
    pub camera: Camera,
    /// The viewport's top-left pixel in the target.
    pub corner: UVec2,
    pub grid: bool,
    /// Whether movers become diamonds when there is room.
    pub diamonds: bool,
}

/// shaders/shared/view.wgsl describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    pub anchor_cell: [i32; 2],
    pub anchor_pixel: [f32; 2],
    pub board_size: [i32; 2],
    pub target_size: [f32; 2],
    pub scale: f32,
    pub grid: f32,
    pub sparse_boost: f32,
    pub diamonds: u32,
}

impl View {
    fn of(scene: &Scene<'_>, target: UVec2) -> Self {
        let (camera, scale) = (scene.camera, scene.camera.scale());
        let anchor = camera.to_board(DVec2::ZERO).floor().max(DVec2::ZERO);
        let detailed = scale >= DETAIL_SCALE;
        Self {
            anchor_cell: anchor.as_ivec2().into(),
            anchor_pixel: (scene.corner.as_dvec2() + camera.to_pixel(anchor)).as_vec2().into(),
            board_size: [scene.board.size.width() as i32, scene.board.size.height() as i32],
            target_size: target.as_vec2().into(),
            scale: scale as f32,
            grid: (scene.grid && detailed).into(),
            sparse_boost: LONE_CELL_LIGHT.log((scale * scale).min(LONE_CELL_LIGHT)) as f32,
            diamonds: (scene.diamonds && detailed).into(),
        }
    }
}

pub fn module() -> Module {
    const LEVEL: u8 = 0x88;
    let masks = |level| {
        let mask = |channel: usize| {
            Color::all().map(|c| u32::from(c.srgb()[channel] == level) << c as u8).sum::<u32>()
        };
        format!("vec3<u32>({}, {}, {})", mask(0), mask(1), mask(2))
    };
    let [red, green, blue] = BACKDROP;
    let constants = [
        ("PALETTE_FULL", masks(0xff)),
        ("PALETTE_BETWEEN", masks(LEVEL)),
        ("PALETTE_LEVEL", format!("{LEVEL}.0 / 255.0")),
        ("BACKDROP", format!("vec3<f32>({red}, {green}, {blue}) / 255.0")),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value};\n")).concat();
    Module { name: "draw", source: constants + &wgsl!("shared/view", "draw_board", "draw_movers") }
}

pub struct BoardRenderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    view: wgpu::Buffer,
    /// By [`Part`].
    pipelines: [OnceCell<wgpu::RenderPipeline>; 5],
}

/// What one pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Backdrop,
    Magnified,
    Minified,
    ResidentMovers,
    SentMovers,
}

impl BoardRenderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let bindings = [buffer_binding(wgpu::BufferBindingType::Uniform), SAMPLED];
        Self {
            gpu: gpu.clone(),
            format,
            module: gpu.compile(module()),
            layout: bind_group_layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT, &bindings),
            view: gpu.buffer(
                "view",
                size_of::<View>() as u64,
                wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            ),
            pipelines: Default::default(),
        }
    }

    fn pipeline(&self, part: Part) -> &wgpu::RenderPipeline {
        self.pipelines[part as usize].get_or_init(|| self.compile(part))
    }

    fn compile(&self, part: Part) -> wgpu::RenderPipeline {
        let (device, module) = (&self.gpu.device, &self.module);
        let (vertex, fragment, tests_depth) = match part {
            Part::Backdrop => ("cover", "backdrop", false),
            Part::Magnified => ("cover", "magnified", false),
            Part::Minified => ("cover", "minified", false),
            Part::ResidentMovers => ("place_resident", "shade", true),
            Part::SentMovers => ("place_sent", "shade", true),
        };
        let storage = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
        let lists = (part == Part::ResidentMovers)
            .then(|| bind_group_layout(device, wgpu::ShaderStages::VERTEX, &[storage; 2]));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout), lists.as_ref()],
            ..Default::default()
        });
        let instances = (part == Part::SentMovers).then_some(wgpu::VertexBufferLayout {
            array_stride: size_of::<PackedMover>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32x3],
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[instances],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(self.format.into())],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(tests_depth),
                depth_compare: Some(if tests_depth {
                    wgpu::CompareFunction::Greater
                } else {
                    wgpu::CompareFunction::Always
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, scene: &Scene<'_>, target: UVec2) {
        self.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&View::of(scene, target)));
        let cells = wgpu::BindingResource::TextureView(&scene.board.cells);
        let resources = [self.view.as_entire_binding(), cells];
        pass.set_bind_group(0, &self.gpu.bind(&self.layout, resources), &[]);

        let scissor = |pass: &mut wgpu::RenderPass<'_>, (start, end): (DVec2, DVec2)| {
            let start = (scene.corner + start.as_uvec2()).min(target);
            let extent = (scene.corner + end.as_uvec2()).min(target).saturating_sub(start);
            pass.set_scissor_rect(start.x, start.y, extent.x, extent.y);
        };
        scissor(pass, (DVec2::ZERO, scene.camera.viewport()));
        pass.set_pipeline(self.pipeline(Part::Backdrop));
        pass.draw(0..3, 0..1);

        scissor(pass, scene.camera.covered());
        let cells = if scene.camera.scale() >= 1.0 { Part::Magnified } else { Part::Minified };
        pass.set_pipeline(self.pipeline(cells));
        pass.draw(0..3, 0..1);
        if !self.gpu.adapter.sabotage.skips("draw") {
            self.draw_movers(pass, &scene.board.movers);
        }
    }

    fn draw_movers(&self, pass: &mut wgpu::RenderPass<'_>, movers: &Movers) {
        match movers {
            Movers::Resident { control, lists } => {
                let pipeline = self.pipeline(Part::ResidentMovers);
                let buffers = [control, lists].map(wgpu::Buffer::as_entire_binding);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(
                    1,
                    &self.gpu.bind(&pipeline.get_bind_group_layout(1), buffers),
                    &[],
                );
                pass.draw_indirect(control, 0);
            }
            Movers::Sent { count: 0, .. } => {}
            Movers::Sent { list, count } => {
                pass.set_pipeline(self.pipeline(Part::SentMovers));
                pass.set_vertex_buffer(0, list.slice(..));
                pass.draw(0..MOVER_VERTICES, 0..*count);
            }
        }
    }
}

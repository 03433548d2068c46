//! The compute stages and their pipelines, each compiled when it is first needed.

use std::sync::OnceLock;

use wgpu::StorageTextureAccess as Access;

use super::{
    route::{Route, Texture},
    shaders::wgsl,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Fly,
    Flood,
    Live,
    Stagnate,
    Commit,
    /// `Live` as a whole generation.
    Colors,
    PackWhite,
    Life,
    Conway,
    UnpackWhite,
    WriteCells,
    SiftMovers,
    AdoptSiftedMovers,
    Census,
}

impl Stage {
    #[rustfmt::skip]
    pub const ALL: [Self; 14] = [
        Self::Fly, Self::Flood, Self::Live, Self::Stagnate, Self::Commit, Self::Colors,
        Self::PackWhite, Self::Life, Self::Conway, Self::UnpackWhite,
        Self::WriteCells, Self::SiftMovers, Self::AdoptSiftedMovers, Self::Census,
    ];

    pub fn name(self) -> String {
        match self.entry_point() {
            "main" => format!("{self:?}").to_lowercase(),
            entry_point => entry_point.into(),
        }
    }

    /// The stage's file, after the shared ones. A module keeps only what its entry point uses.
    pub fn source(self) -> String {
        let shared = wgsl!(
            "shared/bindings",
            "shared/strip",
            "shared/counting",
            "shared/timers",
            "shared/movers",
            "shared/claims"
        );
        shared
            + match self {
                Self::Fly => wgsl!(@file "fly"),
                Self::Flood => wgsl!(@file "flood"),
                Self::Live | Self::Colors => wgsl!(@file "live"),
                Self::Stagnate => wgsl!(@file "stagnate"),
                Self::Commit => wgsl!(@file "commit"),
                Self::Life | Self::Conway => wgsl!(@file "life"),
                Self::WriteCells | Self::SiftMovers | Self::AdoptSiftedMovers => {
                    wgsl!(@file "edit")
                }
                Self::PackWhite | Self::UnpackWhite => wgsl!(@file "white"),
                Self::Census => wgsl!(@file "census"),
            }
    }

    pub fn entry_point(self) -> &'static str {
        match self {
            Self::PackWhite => "pack_white",
            Self::UnpackWhite => "unpack_white",
            Self::WriteCells => "write_cells",
            Self::SiftMovers => "sift_movers",
            Self::AdoptSiftedMovers => "adopt_sifted_movers",
            _ => "main",
        }
    }

    fn overrides(self) -> &'static [(&'static str, f64)] {
        match self {
            Self::Live => &[("FULL_GENERATION", 1.0)],
            Self::Colors => &[("FULL_GENERATION", 0.0)],
            Self::Life => &[("IS_CONWAY", 0.0)],
            Self::Conway => &[("IS_CONWAY", 1.0)],
            _ => &[],
        }
    }
}

const STORAGE_BUFFERS: u32 = 7;
const STORAGE_TEXTURES: u32 = 3;
pub const TIMER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
pub const READ_BOARD: wgpu::BindingType =
    texture_binding(Access::ReadOnly, Texture::Board.format());

pub struct Kernels {
    device: wgpu::Device,
    pub state: wgpu::BindGroupLayout,
    pipelines: [OnceLock<wgpu::ComputePipeline>; Stage::ALL.len()],
}

impl Kernels {
    pub fn check_limits(limits: &wgpu::Limits) -> Result<(), String> {
        let needs = [
            ("buffers", STORAGE_BUFFERS, limits.max_storage_buffers_per_shader_stage),
            ("textures", STORAGE_TEXTURES, limits.max_storage_textures_per_shader_stage),
        ];
        match needs.into_iter().find(|(_, needed, actual)| needed > actual) {
            Some((what, needed, actual)) => {
                Err(format!("a stage needs {needed} storage {what}, and it allows {actual}"))
            }
            None => Ok(()),
        }
    }

    pub fn new(device: &wgpu::Device) -> Self {
        let mut state = vec![buffer_binding(wgpu::BufferBindingType::Uniform)];
        // The last one holds the patches.
        state.extend((1..=STORAGE_BUFFERS).map(|binding| {
            buffer_binding(wgpu::BufferBindingType::Storage {
                read_only: binding == STORAGE_BUFFERS,
            })
        }));
        state.push(texture_binding(Access::ReadWrite, TIMER_FORMAT));
        Self {
            device: device.clone(),
            state: bind_group_layout(device, wgpu::ShaderStages::COMPUTE, &state),
            pipelines: Default::default(),
        }
    }

    pub fn route_layout(&self, route: Route) -> wgpu::BindGroupLayout {
        let bindings =
            route.textures().map(|(texture, access)| texture_binding(access, texture.format()));
        bind_group_layout(&self.device, wgpu::ShaderStages::COMPUTE, &bindings)
    }

    /// All the routes that a stage takes have the same layout.
    pub fn pipeline(&self, stage: Stage, route: Route) -> &wgpu::ComputePipeline {
        self.pipelines[stage as usize].get_or_init(|| {
            let name = stage.name();
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&name),
                source: wgpu::ShaderSource::Wgsl(stage.source().into()),
            });
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.state), Some(&self.route_layout(route))],
                ..Default::default()
            });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(stage.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: stage.overrides(),
                    ..Default::default()
                },
                cache: None,
            })
        })
    }
}

const fn texture_binding(access: Access, format: wgpu::TextureFormat) -> wgpu::BindingType {
    wgpu::BindingType::StorageTexture {
        access,
        format,
        view_dimension: wgpu::TextureViewDimension::D2,
    }
}

pub fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A layout with `types` at bindings 0, 1, 2 and so on.
pub fn bind_group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

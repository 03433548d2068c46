//! The compute stages and their pipelines, each compiled when it is first needed.

use std::{
    borrow::Cow,
    collections::VecDeque,
    sync::{Mutex, OnceLock},
};

use futures_lite::future::yield_now;
use wgpu::{StorageTextureAccess as Access, TextureViewDimension as Dimension};

use super::{
    Gpu,
    circuit_source::{SAMPLE_TABLE, table_wgsl},
    shaders::{Module, WORKGROUP_SIZE, wgsl},
    texture_pair::{Texture, TexturePair, storage_texture},
    tuning::Tuning,
};
use crate::{
    engine::{
        EngineError,
        polynomial::{
            BIRTH_ON_THREE, EVOLUTION_ON_FOUR, NO_COUNTS, Polynomials, SURVIVAL_ON_TWO_OR_THREE,
        },
    },
    platform::lock,
    world::{Rule, generations::Table},
};

/// Where a stage gets the rule's sets of counts from. See shaders/shared/rule.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sets {
    Any,
    BuiltIn,
}

impl Sets {
    pub fn of(rule: &Rule) -> Self {
        let Polynomials { birth, survival, evolution } = Polynomials::of(rule);
        let is_built_in = (birth, survival) == (BIRTH_ON_THREE, SURVIVAL_ON_TWO_OR_THREE)
            && [EVOLUTION_ON_FOUR, NO_COUNTS].contains(&evolution);
        if is_built_in { Self::BuiltIn } else { Self::Any }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Fly,
    /// `Wind` and `Fly` in one dispatch.
    WindAndFly,
    Live(Sets),
    Stagnate,
    Commit,
    Wind,
    /// The `Live` stage, for a world in which that is the whole generation.
    Colors(Sets),
    FusedColors(Sets),
    /// The `FusedColors` stage, for a board that has only white and keeps it so.
    FusedWhite(Sets),
    /// A whole generation under a two-state or Generations rule, and two of them. Each table has its own shaders.
    Generations(Table),
    FusedGenerations(Table),
    ResumeWords,
    ResumeFused,
    PackWhite,
    Life,
    Conway,
    CountChanges,
    UnpackWhite,
    WriteCells,
    SiftMovers,
    AdoptSiftedMovers,
    Census,
    Fill,
    NoteStrikes,
    NoteGeneration,
    WipeTraces,
    ForgetTraces,
    CopyCells,
    CopyTimers,
    CopyTraces,
    FindOccupied,
}

const STAGES: usize = 35;

impl Stage {
    #[rustfmt::skip]
    pub const ALL: [Self; STAGES] = [
        Self::Fly, Self::WindAndFly, Self::Live(Sets::Any), Self::Live(Sets::BuiltIn), Self::Stagnate, Self::Commit,
        Self::Wind, Self::Colors(Sets::Any), Self::Colors(Sets::BuiltIn),
        Self::FusedColors(Sets::Any), Self::FusedColors(Sets::BuiltIn),
        Self::FusedWhite(Sets::Any), Self::FusedWhite(Sets::BuiltIn), Self::ResumeWords, Self::ResumeFused,
        Self::PackWhite, Self::Life, Self::Conway, Self::CountChanges, Self::UnpackWhite,
        Self::WriteCells, Self::SiftMovers, Self::AdoptSiftedMovers, Self::Census, Self::Fill,
        Self::NoteStrikes, Self::NoteGeneration, Self::WipeTraces, Self::ForgetTraces,
        Self::CopyCells, Self::CopyTimers, Self::CopyTraces, Self::FindOccupied,
        Self::Generations(SAMPLE_TABLE), Self::FusedGenerations(SAMPLE_TABLE),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fly => "fly",
            Self::WindAndFly => "wind_and_fly",
            Self::Live(_) => "live",
            Self::Stagnate => "stagnate",
            Self::Commit => "commit",
            Self::Wind => "wind",
            Self::Colors(_) => "colors",
            Self::FusedColors(_) => "fused_colors",
            Self::FusedWhite(_) => "fused_white",
            Self::Generations(_) => "generations",
            Self::FusedGenerations(_) => "fused_generations",
            Self::ResumeWords => "resume_words",
            Self::ResumeFused => "resume_fused",
            Self::PackWhite => "pack_white",
            Self::Life => "life",
            Self::Conway => "conway",
            Self::CountChanges => "count_changes",
            Self::UnpackWhite => "unpack_white",
            Self::WriteCells => "write_cells",
            Self::SiftMovers => "sift_movers",
            Self::AdoptSiftedMovers => "adopt_sifted_movers",
            Self::Census => "census",
            Self::Fill => "fill",
            Self::NoteStrikes => "note_strikes",
            Self::NoteGeneration => "note_generation",
            Self::WipeTraces => "wipe_traces",
            Self::ForgetTraces => "forget_traces",
            Self::CopyCells => "copy_cells",
            Self::CopyTimers => "copy_timers",
            Self::CopyTraces => "copy_traces",
            Self::FindOccupied => "find_occupied",
        }
    }

    /// Whether this is the variant of its stage that has [`Sets::BuiltIn`]. Both variants have the same name.
    pub fn is_built_in(self) -> bool {
        let sets = Sets::BuiltIn;
        [Self::Live, Self::Colors, Self::FusedColors, Self::FusedWhite]
            .iter()
            .any(|stage| stage(sets) == self)
    }

    fn binds_traces(self) -> bool {
        self == Self::CopyTraces || self.module_name() == Self::NoteStrikes.module_name()
    }

    fn shared_module(self) -> Option<&'static str> {
        match self {
            Self::Fly | Self::WindAndFly | Self::Wind => Some("fly"),
            Self::WriteCells | Self::SiftMovers | Self::AdoptSiftedMovers => Some("edit"),
            Self::ResumeWords | Self::ResumeFused => Some("resume"),
            Self::NoteStrikes | Self::NoteGeneration | Self::WipeTraces | Self::ForgetTraces => {
                Some("traces")
            }
            Self::CopyCells | Self::CopyTimers | Self::CopyTraces | Self::FindOccupied => {
                Some("picture")
            }
            _ => None,
        }
    }

    pub fn module_name(self) -> &'static str {
        self.shared_module().unwrap_or(self.name())
    }

    pub fn entry_point(self) -> &'static str {
        if self.shared_module().is_some() { self.name() } else { "main" }
    }

    /// Assembles the shared files and the stage's own. A pipeline keeps only what its entry point uses.
    pub fn module(self, tuning: &Tuning) -> Module {
        let Tuning { reads, mover_lanes, .. } = *tuning;
        let variant = |name: &str, value: bool| format!("const {name} = {value};\n");
        let rule = |sets| {
            variant("BUILT_IN_COUNTS", sets == Sets::BuiltIn)
                + &variant("SKIPS_BRANCHES", tuning.skips_branches())
                + wgsl!(@file "shared/rule")
        };
        let scan = || String::from(wgsl!(@file "shared/scan"));
        let scan_living = || scan() + wgsl!(@file "shared/scan_living");
        let trace_buffer = || String::from(wgsl!(@file "shared/trace_buffer"));
        let fused =
            |all_white| variant("ALL_WHITE", all_white) + &scan() + wgsl!(@file "shared/fused");
        let table_rule = |table| table_wgsl(table) + wgsl!(@file "shared/generations_rule");
        let own: String = match self {
            Self::Fly | Self::WindAndFly | Self::Wind => {
                let lanes = format!("const MOVER_LANES = {}u;\n", mover_lanes as u32);
                lanes
                    + &scan_living()
                    + wgsl!(@file "wind")
                    + wgsl!(@file "flood")
                    + wgsl!(@file "fly")
            }
            Self::Live(sets) => {
                variant("FULL_GENERATION", true) + &rule(sets) + &scan() + wgsl!(@file "live")
            }
            Self::Colors(sets) => {
                variant("FULL_GENERATION", false) + &rule(sets) + &scan() + wgsl!(@file "live")
            }
            Self::FusedColors(sets) | Self::FusedWhite(sets) => {
                fused(self == Self::FusedWhite(sets)) + &rule(sets) + wgsl!(@file "fused_colors")
            }
            Self::Generations(ref table) => {
                table_rule(table) + &scan() + wgsl!(@file "generations")
            }
            Self::FusedGenerations(ref table) => {
                fused(false) + &table_rule(table) + wgsl!(@file "fused_generations")
            }
            Self::ResumeWords | Self::ResumeFused => wgsl!(@file "resume").into(),
            Self::Stagnate => {
                reads.wgsl("middle", 1, Texture::Middle) + &scan() + wgsl!(@file "stagnate")
            }
            Self::Commit => scan() + wgsl!(@file "commit"),
            Self::PackWhite => wgsl!(@file "pack_white").into(),
            Self::Life => variant("IS_CONWAY", false) + wgsl!(@file "life"),
            Self::Conway => variant("IS_CONWAY", true) + wgsl!(@file "life"),
            Self::CountChanges => {
                reads.wgsl("other", 1, Texture::White) + wgsl!(@file "count_changes")
            }
            Self::UnpackWhite => wgsl!(@file "unpack_white").into(),
            Self::WriteCells | Self::SiftMovers | Self::AdoptSiftedMovers => {
                wgsl!(@file "edit").into()
            }
            Self::Fill => wgsl!(@file "fill").into(),
            Self::Census => scan_living() + wgsl!(@file "census"),
            Self::NoteStrikes | Self::NoteGeneration | Self::WipeTraces | Self::ForgetTraces => {
                reads.wgsl("middle", 1, Texture::Middle)
                    + &scan()
                    + &trace_buffer()
                    + wgsl!(@file "traces")
            }
            Self::CopyCells | Self::CopyTimers | Self::CopyTraces | Self::FindOccupied => {
                trace_buffer() + wgsl!(@file "picture")
            }
        };
        let shared = wgsl!(
            "shared/bindings",
            "shared/strip",
            "shared/notes",
            "shared/changes",
            "shared/counting",
            "shared/ring",
            "shared/timers",
            "shared/flight",
            "shared/movers",
            "shared/claims"
        );
        let reads_white =
            matches!(self, Self::Life | Self::Conway | Self::CountChanges | Self::UnpackWhite);
        let source = if reads_white { Texture::White } else { Texture::Board };
        Module {
            name: self.module_name(),
            source: shared + &reads.wgsl("source", 0, source) + &own,
        }
    }
}

const STORAGE_BUFFERS: u32 = 7;
const STORAGE_TEXTURES: u32 = 4;
pub const TIMER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

/// A device's compiled stages.
#[derive(Default)]
pub struct Kernels {
    state: OnceLock<wgpu::BindGroupLayout>,
    traces: OnceLock<wgpu::BindGroupLayout>,
    /// The pipelines by [variant](Tuning::shader_variant) and stage, each with the first texture pair that it was
    /// used with.
    pipelines: [Pipelines; 4],
    /// The pipelines of the stages that are not in [`Stage::ALL`], with their variants, the last used first.
    of_other_tables: Mutex<VecDeque<((usize, Stage), wgpu::ComputePipeline)>>,
}

/// This many pipelines for the tables of two-state and Generations rules are kept.
const KEPT_TABLE_PIPELINES: usize = 48;

struct Pipelines([OnceLock<(wgpu::ComputePipeline, TexturePair)>; STAGES]);

impl Default for Pipelines {
    fn default() -> Self {
        Self([const { OnceLock::new() }; STAGES])
    }
}

impl Kernels {
    fn slot(
        &self,
        tuning: &Tuning,
        stage: Stage,
    ) -> Option<&OnceLock<(wgpu::ComputePipeline, TexturePair)>> {
        let index = Stage::ALL.iter().position(|other| *other == stage)?;
        Some(&self.pipelines[tuning.shader_variant()].0[index])
    }

    fn of_other_table(
        &self,
        key: (usize, Stage),
        compile: impl FnOnce() -> wgpu::ComputePipeline,
    ) -> wgpu::ComputePipeline {
        let mut kept = lock(&self.of_other_tables);
        let found =
            kept.iter().position(|(other, _)| *other == key).and_then(|index| kept.remove(index));
        let pipeline = found.map_or_else(compile, |(_, pipeline)| pipeline);
        kept.push_front((key, pipeline.clone()));
        kept.truncate(KEPT_TABLE_PIPELINES);
        pipeline
    }
}

impl Gpu {
    /// Names a limit that the stages need and that the device does not meet, if there is one.
    pub(crate) fn missing_limit(&self) -> Option<String> {
        let limits = self.device.limits();
        let needs = [
            // The stages for traces bind one more buffer.
            ("storage buffers", STORAGE_BUFFERS + 1, limits.max_storage_buffers_per_shader_stage),
            ("storage textures", STORAGE_TEXTURES, limits.max_storage_textures_per_shader_stage),
            ("invocations", WORKGROUP_SIZE, limits.max_compute_invocations_per_workgroup),
        ];
        let (what, needed, actual) = needs.into_iter().find(|(_, needed, most)| needed > most)?;
        Some(format!("a stage needs {needed} {what}, and it allows {actual}"))
    }

    pub(super) fn state_layout(&self) -> &wgpu::BindGroupLayout {
        self.kernels.state.get_or_init(|| {
            let mut state = vec![buffer_binding(wgpu::BufferBindingType::Uniform)];
            // The last buffer holds the patches.
            state.extend((1..=STORAGE_BUFFERS).map(|binding| {
                let read_only = binding == STORAGE_BUFFERS;
                buffer_binding(wgpu::BufferBindingType::Storage { read_only })
            }));
            state.extend([Dimension::D2Array, Dimension::D2].map(|view_dimension| {
                let (access, format) = (Access::ReadWrite, TIMER_FORMAT);
                wgpu::BindingType::StorageTexture { access, format, view_dimension }
            }));
            bind_group_layout(&self.device, wgpu::ShaderStages::COMPUTE, &state)
        })
    }

    pub(super) fn traces_layout(&self) -> &wgpu::BindGroupLayout {
        self.kernels.traces.get_or_init(|| {
            let buffer = buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
            bind_group_layout(&self.device, wgpu::ShaderStages::COMPUTE, &[buffer])
        })
    }

    pub(super) fn texture_pair_layout(&self, pair: TexturePair) -> wgpu::BindGroupLayout {
        let [first, second] = pair.textures();
        let bindings = [
            self.tuning.reads.binding(first),
            match pair {
                TexturePair::Between(..) => storage_texture(Access::WriteOnly, second.format()),
                TexturePair::Compare(..) => self.tuning.reads.binding(second),
            },
            buffer_binding(wgpu::BufferBindingType::Uniform),
        ];
        bind_group_layout(&self.device, wgpu::ShaderStages::COMPUTE, &bindings)
    }

    /// All the texture pairs that a stage is used with have the same layout.
    pub(super) fn pipeline(
        &self,
        stage: Stage,
        pair: TexturePair,
    ) -> Cow<'_, wgpu::ComputePipeline> {
        let compile = || {
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[
                    Some(self.state_layout()),
                    Some(&self.texture_pair_layout(pair)),
                    stage.binds_traces().then(|| self.traces_layout()),
                ],
                ..Default::default()
            });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(stage.name()),
                layout: Some(&layout),
                module: &self.compile(stage.module(&self.tuning)),
                entry_point: Some(stage.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions {
                    // FXC takes many seconds to compile the clearing of the flood fill's ring buffer, which needs no
                    // clearing.
                    zero_initialize_workgroup_memory: stage.module_name()
                        != Stage::Fly.module_name(),
                    ..Default::default()
                },
                cache: None,
            })
        };
        match self.kernels.slot(&self.tuning, stage) {
            Some(slot) => Cow::Borrowed(&slot.get_or_init(|| (compile(), pair)).0),
            None => Cow::Owned(
                self.kernels.of_other_table((self.tuning.shader_variant(), stage), compile),
            ),
        }
    }

    /// Copies the tuning of another device of the same adapter, and compiles the stages that that one has.
    pub(crate) async fn copy_pipelines_from(&mut self, other: &Self) -> Result<(), EngineError> {
        (self.kind, self.tuning) = (other.kind, other.tuning);
        for stage in Stage::ALL {
            if let Some(&(_, pair)) =
                other.kernels.slot(&self.tuning, stage).and_then(OnceLock::get)
            {
                self.pipeline(stage, pair);
                yield_now().await;
            }
        }
        self.check()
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

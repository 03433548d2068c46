//! The textures and buffers of one board, and dispatches over them.

use std::{cell::RefCell, collections::HashMap};

use wgpu::BufferUsages;

use super::{
    Gpu,
    kernels::{Stage, TIMER_FORMAT},
    layout::{
        self, Control, PackedMover, Params, Patch, Planes, StripNotes, TIMER_BITS, Tile,
        TimerPlanes, board_words, row_words,
    },
    route::{Route, Texture},
    tuning::Tuning,
};
use crate::{engine::EngineError, world::Size};

/// Patches in one dispatch of an edit.
pub const MAX_PATCHES: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub stage: Stage,
    pub route: Route,
    pub groups: u32,
}

/// What a renderer needs of a board. At the end of any submission it shows a whole generation.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardHandle {
    pub size: Size,
    pub cells: wgpu::TextureView,
    pub control: wgpu::Buffer,
    pub movers: wgpu::Buffer,
}

/// The bytes that a board takes on the device.
pub struct Footprint {
    size: Size,
    texture: u64,
    white: u64,
    timers: u64,
    claims: u64,
    strips: u64,
    tiles: u64,
    movers: u64,
}

impl Footprint {
    pub fn of(size: Size, tuning: &Tuning) -> Self {
        let for_each_word = |bytes: usize| u64::from(board_words(size)) * bytes as u64;
        Self {
            size,
            texture: for_each_word(size_of::<Planes>()),
            white: for_each_word(size_of::<u32>()),
            timers: for_each_word(size_of::<TimerPlanes>()),
            claims: for_each_word(size_of::<[u32; 9]>()),
            strips: u64::from(tuning.strips(size)) * size_of::<StripNotes>() as u64,
            tiles: u64::from(layout::tiles(size)) * size_of::<Tile>() as u64,
            movers: (2 * size.mover_limit() * size_of::<PackedMover>()) as u64,
        }
    }

    /// Everything that grows with the board, but for the movers.
    pub fn board_bytes(&self) -> u64 {
        2 * (self.texture + self.white) + self.timers + 2 * self.claims + self.strips + self.tiles
    }

    pub fn check(&self, limits: &wgpu::Limits) -> Result<(), EngineError> {
        let refuse =
            |needed, available| Err(EngineError::TooLarge { size: self.size, needed, available });
        let side = self.size.height().max(row_words(self.size) * TIMER_BITS);
        if side > limits.max_texture_dimension_2d {
            return refuse(
                format!("a texture side of {side}"),
                limits.max_texture_dimension_2d.to_string(),
            );
        }
        let largest = self.claims.max(self.movers);
        let room = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        if largest > room {
            let needed = format!("a buffer of {} MiB", largest.div_ceil(1 << 20));
            return refuse(needed, format!("{} MiB", room >> 20));
        }
        Ok(())
    }
}

impl Gpu {
    /// Whether a board is within the device's limits.
    pub(crate) fn check_room(&self, size: Size) -> Result<(), EngineError> {
        Footprint::of(size, &self.tuning).check(&self.device.limits())
    }
}

pub struct Resources {
    pub board: BoardHandle,
    pub params: wgpu::Buffer,
    pub timers: wgpu::TextureView,
    strips: wgpu::Buffer,
    pub patches: wgpu::Buffer,
    state: wgpu::BindGroup,
    /// By [`Texture`].
    textures: [wgpu::TextureView; 4],
    /// The bind groups of the routes taken so far.
    routes: RefCell<HashMap<Route, wgpu::BindGroup>>,
}

impl Resources {
    pub fn new(gpu: &Gpu, size: Size) -> Result<Self, EngineError> {
        let footprint = Footprint::of(size, &gpu.tuning);
        footprint.check(&gpu.device.limits())?;
        // A failed allocation makes whatever uses it invalid. Neither may count as a device fault.
        let invalid = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let out_of_memory = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let resources = Self::allocate(gpu, &footprint);
        let out_of_memory = pollster::block_on(out_of_memory.pop());
        match (out_of_memory, pollster::block_on(invalid.pop())) {
            (Some(_), _) => {
                let mebibytes = (footprint.board_bytes() + footprint.movers).div_ceil(1 << 20);
                Err(EngineError::OutOfMemory { size, mebibytes })
            }
            (None, Some(error)) => Err(EngineError::DeviceLost(error.to_string())),
            (None, None) => Ok(resources),
        }
    }

    fn allocate(gpu: &Gpu, footprint: &Footprint) -> Self {
        use wgpu::TextureUsages as Usage;
        let size = footprint.size;
        let usage = Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let textures = Texture::ALL.map(|texture| {
            gpu.texture(
                &format!("{texture:?}"),
                [row_words(size), size.height()],
                texture.format(),
                usage,
            )
        });
        let timers = gpu.texture(
            "timers",
            [row_words(size) * TIMER_BITS, size.height()],
            TIMER_FORMAT,
            usage,
        );

        let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let all = [
            gpu.buffer("params", size_of::<Params>() as u64, uniform),
            gpu.buffer("control", size_of::<Control>() as u64, storage | BufferUsages::INDIRECT),
            gpu.buffer("movers", footprint.movers, storage),
            gpu.buffer("settled", footprint.claims, storage),
            gpu.buffer("struck", footprint.claims, storage),
            gpu.buffer("strips", footprint.strips, storage),
            gpu.buffer("tiles", footprint.tiles, storage),
            gpu.buffer("patches", (MAX_PATCHES * size_of::<Patch>()) as u64, storage),
        ];
        let buffers = all.iter().map(wgpu::Buffer::as_entire_binding);
        let state = gpu
            .bind(&gpu.kernels.state, buffers.chain([wgpu::BindingResource::TextureView(&timers)]));

        let [params, control, movers, .., strips, _, patches] = all;
        let board =
            BoardHandle { size, cells: textures[Texture::Board as usize].clone(), control, movers };
        Self { board, params, timers, strips, patches, state, textures, routes: RefCell::default() }
    }

    pub fn copy_middle_to_board(&self, encoder: &mut wgpu::CommandEncoder) {
        let [middle, board] = [Texture::Middle, Texture::Board]
            .map(|texture| self.textures[texture as usize].texture());
        encoder.copy_texture_to_texture(
            middle.as_image_copy(),
            board.as_image_copy(),
            board.size(),
        );
    }

    /// For whoever writes one board without keeping track of where it now differs from the other.
    pub fn forget_equal_rows(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.strips, 0, None);
    }

    /// Records the dispatches in one pass. wgpu puts a barrier between each and the next.
    pub fn encode(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[Dispatch],
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) {
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &self.state, &[]);
        let mut routes = self.routes.borrow_mut();
        for &Dispatch { stage, route, groups } in dispatches {
            let view =
                |(texture, _)| wgpu::BindingResource::TextureView(&self.textures[texture as usize]);
            let bind = || gpu.bind(&gpu.kernels.route_layout(route), route.textures().map(view));
            pass.set_pipeline(gpu.kernels.pipeline(stage, route));
            pass.set_bind_group(1, &*routes.entry(route).or_insert_with(bind), &[]);
            pass.dispatch_workgroups(groups, 1, 1);
        }
    }
}

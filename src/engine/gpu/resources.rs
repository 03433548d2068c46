//! The textures and buffers of one board, and dispatches over them.

use std::{cell::RefCell, collections::HashMap};

use wgpu::{Buffer, BufferUsages, TextureUsages, TextureView};

use super::{
    Gpu, Owned,
    kernels::{Stage, TIMER_FORMAT},
    layout::{Control, Params, Patch, Tile},
    memory::STORAGE,
    notes::{self, WIND_PERIOD},
    texture_pair::{Texture, TexturePair},
    traces::TraceBuffer,
    tuning::{Tuning, groups, life_row_words, tiles},
};
use crate::{
    engine::{EngineError, ReadFuture},
    world::{
        Size,
        draw_data::BLOCK_ROWS,
        packed::{PackedMover, Planes, TIMER_BITS, TimerPlanes, board_words, row_words},
    },
};

/// The most patches in one dispatch of an edit.
pub const MAX_PATCHES: usize = 1 << 14;
/// The journal has a page for each step of a period and one for its start, and then the watched plane.
pub const JOURNAL_PLANES: u32 = WIND_PERIOD + 2;
/// Every device can bind a uniform at a multiple of this.
const SIDE_STRIDE: u64 = 256;
const PATCH_BYTES: u64 = (MAX_PATCHES * size_of::<Patch>()) as u64;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub stage: Stage,
    pub pair: TexturePair,
    pub groups: u32,
}

/// Returns the size of the buffer that holds both lists of movers.
fn mover_bytes(movers: usize) -> u64 {
    (2 * movers * size_of::<PackedMover>()) as u64
}

/// The bytes that a board takes on the device.
pub struct Footprint {
    size: Size,
    texture: u64,
    white: u64,
    timers: u64,
    claims: u64,
    notes: u64,
    tiles: u64,
    movers: u64,
}

impl Footprint {
    pub fn of(size: Size, tuning: &Tuning) -> Self {
        let for_each_word = |bytes: usize| u64::from(board_words(size)) * bytes as u64;
        Self {
            size,
            texture: for_each_word(size_of::<Planes>()),
            white: u64::from(life_row_words(size) * size.height()) * size_of::<u32>() as u64,
            timers: for_each_word(
                size_of::<TimerPlanes>() + size_of::<[u32; JOURNAL_PLANES as usize]>(),
            ),
            claims: for_each_word(size_of::<[u32; 9]>()),
            notes: u64::from(tuning.strips(size))
                * size_of::<[u32; notes::KINDS as usize]>() as u64,
            tiles: u64::from(tiles(size)) * size_of::<Tile>() as u64,
            movers: mover_bytes(size.mover_limit()),
        }
    }

    /// Returns the total, including the patches of an edit.
    pub fn bytes(&self) -> u64 {
        let planes = 2 * (self.texture + self.white) + self.timers + 2 * self.claims;
        planes + self.notes + self.tiles + self.movers + PATCH_BYTES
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
        let largest = self.claims.max(self.movers).max(self.notes);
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

    /// Makes something for a board of `size`. Running out of memory leaves the device in use.
    pub(super) async fn allocate<T>(
        &self,
        size: Size,
        make: impl FnOnce() -> T,
    ) -> Result<T, EngineError> {
        let (made, memory_check) = self.reserve(size, make)?;
        memory_check.await.map(|()| made)
    }

    /// This is like [`allocate`](Self::allocate), but does not wait. What it makes is valid only if the future
    /// succeeds.
    pub(super) fn reserve<T>(
        &self,
        size: Size,
        make: impl FnOnce() -> T,
    ) -> Result<(T, ReadFuture<()>), EngineError> {
        let mebibytes = Footprint::of(size, &self.tuning).bytes().div_ceil(1 << 20);
        let ((made, memory_check), gpu) = (self.in_scopes(make), self.clone());
        let made = made.map_err(|panic| self.fail(EngineError::Graphics(panic.to_string())))?;
        let memory_check = async move {
            let has_room = memory_check.await.map_err(|error| gpu.fail(error))?;
            has_room.then_some(()).ok_or(EngineError::OutOfMemory { size, mebibytes })
        };
        Ok((made, Box::pin(memory_check)))
    }

    /// The largest square board within the device's limits.
    pub(crate) fn largest_board(&self) -> Option<Size> {
        let squares = (Size::MIN_SIDE..=Size::MAX_SIDE).map(|side| Size::clamped(side, side));
        squares.rev().find(|&size| self.check_room(size).is_ok())
    }
}

pub struct Resources {
    pub size: Size,
    pub control: Owned<Buffer>,
    pub movers: Owned<Buffer>,
    pub params: Owned<Buffer>,
    pub timers: Owned<TextureView>,
    pub journal: Owned<TextureView>,
    pub notes: Owned<Buffer>,
    /// The numbers 0 and 1, as uniforms that tell a stage which texture of a pair it reads.
    sides: Owned<Buffer>,
    /// Whether the board and the middle board have changed places an odd number of times.
    pub is_swapped: bool,
    pub patches: Owned<Buffer>,
    /// Only the shaders use these, through `state`.
    _claims_and_tiles: [Owned<Buffer>; 3],
    pub traces: Option<TraceBuffer>,
    state: wgpu::BindGroup,
    /// The textures, indexed by [`Texture`] unless they are swapped.
    textures: [Owned<TextureView>; 4],
    /// The bind groups of the texture pairs that have been used so far.
    texture_bindings: RefCell<HashMap<(TexturePair, bool), wgpu::BindGroup>>,
}

impl Resources {
    pub async fn new(gpu: &Gpu, size: Size) -> Result<Self, EngineError> {
        gpu.check_room(size)?;
        gpu.allocate(size, || Self::allocate(gpu, &Footprint::of(size, &gpu.tuning))).await
    }

    fn allocate(gpu: &Gpu, footprint: &Footprint) -> Self {
        let size = footprint.size;
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_DST
            | TextureUsages::COPY_SRC;
        let extent = [row_words(size), size.height()];
        let textures = Texture::ALL.map(|texture| {
            let is_white = matches!(texture, Texture::White | Texture::OtherWhite);
            let extent = if is_white { [life_row_words(size), size.height()] } else { extent };
            gpu.texture(&format!("{texture:?}"), extent, texture.format(), usage)
        });
        let timers = gpu.texture(
            "timers",
            [row_words(size) * TIMER_BITS, size.height()],
            TIMER_FORMAT,
            usage,
        );
        let journal = gpu.layers("journal", extent, JOURNAL_PLANES, TIMER_FORMAT, usage);

        let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let all = [
            gpu.buffer("params", size_of::<Params>() as u64, uniform),
            gpu.buffer("control", size_of::<Control>() as u64, STORAGE),
            gpu.buffer("movers", footprint.movers, STORAGE),
            gpu.buffer("settled", footprint.claims, STORAGE),
            gpu.buffer("struck", footprint.claims, STORAGE),
            gpu.buffer("notes", footprint.notes, STORAGE),
            gpu.buffer("tiles", footprint.tiles, STORAGE),
            gpu.buffer("patches", PATCH_BYTES, STORAGE),
        ];
        let buffers = all.iter().map(|buffer| buffer.as_entire_binding());
        let state = gpu.bind(
            gpu.state_layout(),
            buffers.chain([&*journal, &*timers].map(wgpu::BindingResource::TextureView)),
        );

        let [params, control, movers, settled, struck, notes, tiles, patches] = all;
        let sides = gpu.buffer("sides", 2 * SIDE_STRIDE, uniform);
        gpu.queue.write_buffer(&sides, SIDE_STRIDE, bytemuck::bytes_of(&1u32));
        Self {
            size,
            control,
            movers,
            params,
            timers,
            journal,
            notes,
            sides,
            is_swapped: false,
            patches,
            _claims_and_tiles: [settled, struck, tiles],
            traces: None,
            state,
            textures,
            texture_bindings: RefCell::default(),
        }
    }

    fn index_of(&self, texture: Texture) -> usize {
        texture as usize ^ usize::from(self.is_swapped)
    }

    pub fn cells(&self) -> &TextureView {
        &self.textures[self.index_of(Texture::Board)]
    }

    /// Where one of the two lists begins in the movers' buffer.
    pub fn mover_list(&self, side: u32) -> u64 {
        u64::from(side) * self.movers.size() / 2
    }

    /// Where a strip's note of some kind is in their buffer.
    pub fn note_offset(&self, kind: u32, strip: u32) -> u64 {
        u64::from(kind) * self.notes.size() / u64::from(notes::KINDS)
            + u64::from(strip) * size_of::<u32>() as u64
    }

    /// Forgets all that is known about the cells, so that the next generation computes every row.
    pub fn wake_all_rows(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.notes, 0, Some(self.note_offset(notes::STAGNANT_ROWS, 0)));
    }

    /// Clears all the notes and the traces, for a board that gets another world.
    pub fn forget_world(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.notes, 0, None);
        if let Some(traces) = &self.traces {
            encoder.clear_buffer(&traces.buffer, 0, None);
        }
    }

    /// Records the dispatches in one pass. wgpu puts a barrier between each and the next.
    pub fn encode(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[Dispatch],
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) {
        let (mut pass, mut bindings) =
            (self.begin_pass(encoder, timestamp_writes), self.texture_bindings.borrow_mut());
        for &dispatch @ Dispatch { pair, .. } in dispatches {
            let bind = || self.bind(gpu, pair, &self.textures[self.index_of(pair.textures()[1])]);
            dispatch.record(
                gpu,
                &mut pass,
                bindings.entry((pair, self.is_swapped)).or_insert_with(bind),
            );
        }
    }

    /// Records stages that read the board, and each write one texture of a picture.
    pub fn encode_picture(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        stages: &[(Stage, &TextureView)],
    ) {
        let (mut pass, groups) = (
            self.begin_pass(encoder, None),
            groups(row_words(self.size) * self.size.height().div_ceil(BLOCK_ROWS)),
        );
        for &(stage, target) in stages {
            // The target is bound in the place of one of the board's own textures that has its format.
            let has_one_plane = target.texture().format() == Texture::White.format();
            let pair = TexturePair::Between(
                Texture::Board,
                if has_one_plane { Texture::White } else { Texture::Middle },
            );
            Dispatch { stage, pair, groups }.record(gpu, &mut pass, &self.bind(gpu, pair, target));
        }
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) -> wgpu::ComputePass<'a> {
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &self.state, &[]);
        if let Some(traces) = &self.traces {
            pass.set_bind_group(2, &traces.binding, &[]);
        }
        pass
    }

    /// Binds the first texture of a pair, and `second`.
    fn bind(&self, gpu: &Gpu, pair: TexturePair, second: &TextureView) -> wgpu::BindGroup {
        let index = self.index_of(pair.textures()[0]);
        let [first, second] =
            [&*self.textures[index], second].map(wgpu::BindingResource::TextureView);
        let (offset, size) = (index as u64 % 2 * SIDE_STRIDE, wgpu::BufferSize::new(16));
        let side = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.sides,
            offset,
            size,
        });
        gpu.bind(&gpu.texture_pair_layout(pair), [first, second, side])
    }
}

impl Dispatch {
    fn record(self, gpu: &Gpu, pass: &mut wgpu::ComputePass<'_>, textures: &wgpu::BindGroup) {
        pass.set_pipeline(&gpu.pipeline(self.stage, self.pair));
        pass.set_bind_group(1, textures, &[]);
        #[cfg(test)]
        gpu.count_traffic(u64::from(self.groups) << 10);
        if !gpu.adapter.faults.skips(self.stage.name()) {
            pass.dispatch_workgroups(self.groups, 1, 1);
        }
    }
}

//! Packed worlds to the device and back. Both sides have the same layout, so these are plain copies.

use std::{mem::offset_of, ops::Range};

use bytemuck::{Pod, Zeroable};
use futures_lite::future::yield_now;

use super::{
    Gpu, Readback,
    layout::Control,
    resources::{BOARD_SHOWN, BoardHandle, Resources},
    shaders::MOVER_VERTICES,
};
use crate::{
    engine::EngineError,
    world::{
        PackedWorld, Size,
        packed::{PackedMover, Planes, TIMER_BITS, TimerPlanes, board_words, row_words},
    },
};

/// Boards travel in bands of about this many words, so that no buffer is large and no copy long.
const BAND_WORDS: u32 = 1 << 18;

fn bands(rows: Range<u32>, row_words: u32) -> impl Iterator<Item = Range<u32>> {
    let (height, end) = (BAND_WORDS / row_words, rows.end);
    rows.step_by(height as usize).map(move |top| top..(top + height).min(end))
}

/// Copies to a board that all happen in one submission, so that no frame shows only some of them.
pub struct Upload<'a> {
    gpu: &'a Gpu,
    size: Size,
    pub encoder: wgpu::CommandEncoder,
}

impl<'a> Upload<'a> {
    /// Of what a renderer reads.
    async fn of_picture(
        gpu: &'a Gpu,
        board: &BoardHandle,
        world: &PackedWorld,
    ) -> Result<Self, EngineError> {
        let mut control = Control::zeroed();
        control.status.mover_draw = [world.movers.len() as u32 * MOVER_VERTICES, 1, 0, 0];
        control.status.generation = world.generation as u32;
        control.status.movers = world.movers.len() as u32;
        control.clock = world.clock;

        let mut upload = Self { gpu, size: world.size, encoder: gpu.encoder() };
        upload.fill_buffer(&board.control, bytemuck::bytes_of(&control)).await?;
        upload.fill_buffer(&board.movers, bytemuck::cast_slice(&world.movers)).await?;
        upload.fill_texture(&board.cells, &world.cells).await.map(|()| upload)
    }

    /// Of everything on an idle board of the world's size. Its claims are already clear.
    pub async fn of_world(
        gpu: &'a Gpu,
        resources: &Resources,
        world: &PackedWorld,
    ) -> Result<Self, EngineError> {
        let mut upload = Self::of_picture(gpu, &resources.board, world).await?;
        upload.fill_texture(&resources.timers, &world.timers).await?;
        resources.forget_equal_rows(&mut upload.encoder);
        Ok(upload)
    }

    async fn fill_buffer(
        &mut self,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) -> Result<(), EngineError> {
        if !bytes.is_empty() {
            let staged = self.stage(bytes, bytes.len(), bytes.len()).await?;
            self.encoder.copy_buffer_to_buffer(&staged, 0, buffer, 0, staged.size());
        }
        Ok(())
    }

    async fn fill_texture<T: Pod>(
        &mut self,
        view: &wgpu::TextureView,
        words: &[T],
    ) -> Result<(), EngineError> {
        let (texture, across) = (view.texture(), row_words(self.size));
        let row = across as usize * size_of::<T>();
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        for band in bands(0..self.size.height(), across) {
            let words = &words[(band.start * across) as usize..(band.end * across) as usize];
            let buffer = &self.stage(bytemuck::cast_slice(words), row, padded).await?;
            let layout = rows_of(padded as u32);
            let (to, extent) = band_of(texture, band);
            self.encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                to,
                extent,
            );
        }
        Ok(())
    }

    async fn stage(
        &self,
        bytes: &[u8],
        row: usize,
        padded: usize,
    ) -> Result<wgpu::Buffer, EngineError> {
        yield_now().await;
        self.gpu.allocate(self.size, || self.gpu.staged(bytes, row, padded)).await
    }
}

fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes), ..Default::default() }
}

fn band_of(
    texture: &wgpu::Texture,
    band: Range<u32>,
) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
    let origin = wgpu::Origin3d { x: 0, y: band.start, z: 0 };
    let extent = wgpu::Extent3d { height: band.len() as u32, ..texture.size() };
    (wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }, extent)
}

impl BoardHandle {
    /// A picture of a world that another engine holds. It needs no compute stage.
    pub async fn showing(gpu: &Gpu, world: &PackedWorld) -> Result<Self, EngineError> {
        gpu.check_room(world.size)?;
        let make = || Self::new(gpu, world.size, world.movers.len().max(1), BOARD_SHOWN);
        let board = gpu.allocate(world.size, make).await?;
        gpu.submit(Upload::of_picture(gpu, &board, world).await?.encoder);
        gpu.check().map(|()| board)
    }
}

/// Sets every timer to 0, before the next submission.
pub fn clear_timers(gpu: &Gpu, resources: &Resources) {
    let size = resources.board.size;
    gpu.queue.write_buffer(&resources.board.control, offset_of!(Control, clock) as u64, &[0; 4]);
    let zeros = vec![TimerPlanes::default(); BAND_WORDS.min(board_words(size)) as usize];
    let layout = rows_of(row_words(size) * size_of::<TimerPlanes>() as u32);
    for band in bands(0..size.height(), row_words(size)) {
        let (to, extent) = band_of(resources.timers.texture(), band);
        gpu.queue.write_texture(to, bytemuck::cast_slice(&zeros), layout, extent);
    }
}

/// Words of an idle board, by their columns and rows.
pub async fn read_cells(
    gpu: &Gpu,
    resources: &Resources,
    words: [Range<u32>; 2],
) -> Result<Vec<Planes>, EngineError> {
    read_words(gpu, &resources.board.cells, 1, words).await
}

pub async fn read_timers(
    gpu: &Gpu,
    resources: &Resources,
    words: [Range<u32>; 2],
) -> Result<Vec<TimerPlanes>, EngineError> {
    read_words(gpu, &resources.timers, TIMER_BITS, words).await
}

async fn read_words<T: Pod>(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    texels_a_word: u32,
    [columns, rows]: [Range<u32>; 2],
) -> Result<Vec<T>, EngineError> {
    let mut words = Vec::with_capacity(columns.len() * rows.len());
    let texels = columns.start * texels_a_word..columns.end * texels_a_word;
    let mut underway = bands(rows, columns.len() as u32)
        .map(|band| Readback::of_texels(gpu, gpu.encoder(), view.texture(), [texels.clone(), band]))
        .peekable();
    while let Some(band) = underway.next() {
        // The device copies the next band while the host takes this one.
        underway.peek();
        band.append_to(gpu, &mut words).await?;
    }
    Ok(words)
}

/// The first `count` movers of one of an idle board's two lists.
pub async fn read_movers(
    gpu: &Gpu,
    board: &BoardHandle,
    side: u32,
    count: usize,
) -> Result<Vec<PackedMover>, EngineError> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let offset = u64::from(side) * board.movers.size() / 2;
    let length = (count * size_of::<PackedMover>()) as u64;
    Readback::of_buffer(gpu, gpu.encoder(), &board.movers, offset, length).values(gpu).await
}

/// Submits `encoder`, and reads the control block as it leaves it.
pub fn read_control(gpu: &Gpu, encoder: wgpu::CommandEncoder, resources: &Resources) -> Readback {
    Readback::of_buffer(gpu, encoder, &resources.board.control, 0, size_of::<Control>() as u64)
}

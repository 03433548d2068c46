//! Packed worlds to the device and back. Both sides have the same layout, so these are plain copies.

use std::{mem::offset_of, ops::Range};

use bytemuck::{Pod, Zeroable};
use futures_lite::future::yield_now;
use futures_util::future::try_join_all;

use super::{
    Gpu, Owned, Readback,
    kernels::Stage,
    layout::{Control, Params},
    resources::{Dispatch, Resources},
    texture_pair::TexturePair,
};
use crate::{
    engine::{EngineError, ReadFuture, Setup},
    world::{
        Mover, PackedWorld, Size, Soup,
        packed::{PackedMover, row_words},
    },
};

/// Boards travel in bands of about this many words, so that no buffer is large and no copy long.
const BAND_WORDS: u32 = 1 << 18;

fn bands(rows: Range<u32>, row_words: u32) -> impl Iterator<Item = Range<u32>> {
    let (height, end) = (BAND_WORDS / row_words, rows.end);
    rows.step_by(height as usize).map(move |top| top..(top + height).min(end))
}

/// Copies to a board. They all happen in one submission, so dropping them leaves the board as it was.
pub struct Upload<'a> {
    gpu: &'a Gpu,
    size: Size,
    encoder: wgpu::CommandEncoder,
    /// Whether there was memory for each buffer that they copy from.
    memory_checks: Vec<ReadFuture<()>>,
}

impl<'a> Upload<'a> {
    /// Prepares the upload of a whole world to an idle board of its size, whose claims are already clear.
    pub async fn of_world(
        gpu: &'a Gpu,
        resources: &Resources,
        world: &PackedWorld,
    ) -> Result<wgpu::CommandEncoder, EngineError> {
        let mut control = Control::zeroed();
        control.status.generation = world.generation as u32;
        control.status.movers = world.movers.len() as u32;
        [control.clock, control.wound_at, control.wound_at_copy] = [world.clock; 3];

        let mut upload =
            Self { gpu, size: world.size, encoder: gpu.encoder(), memory_checks: Vec::new() };
        upload.fill_buffer(&resources.control, bytemuck::bytes_of(&control)).await?;
        upload.fill_buffer(&resources.movers, bytemuck::cast_slice(&world.movers)).await?;
        upload.fill_texture(resources.cells(), &world.cells).await?;
        upload.fill_texture(&resources.timers, &world.timers).await?;
        resources.forget_world(&mut upload.encoder);
        try_join_all(upload.memory_checks).await.map(|_| upload.encoder)
    }

    async fn fill_buffer(
        &mut self,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) -> Result<(), EngineError> {
        if !bytes.is_empty() {
            let staged = self.stage(bytes, bytes.len(), bytes.len()).await?;
            self.encoder.copy_buffer_to_buffer(&staged, 0, buffer, 0, staged.size());
            staged.keep_for(&self.encoder);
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
            buffer.clone().keep_for(&self.encoder);
        }
        Ok(())
    }

    async fn stage(
        &mut self,
        bytes: &[u8],
        row: usize,
        padded: usize,
    ) -> Result<Owned<wgpu::Buffer>, EngineError> {
        yield_now().await;
        let (buffer, memory_check) =
            self.gpu.reserve(self.size, || self.gpu.staged(bytes, row, padded))?;
        self.memory_checks.push(memory_check);
        Ok(buffer)
    }
}

pub fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes), ..Default::default() }
}

fn band_of(
    texture: &wgpu::Texture,
    band: Range<u32>,
) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
    let origin = wgpu::Origin3d { x: 0, y: band.start, z: 0 };
    let extent =
        wgpu::Extent3d { height: band.len() as u32, depth_or_array_layers: 1, ..texture.size() };
    (wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }, extent)
}

fn clear_texture(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
    let texture = view.texture();
    let row = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bands: Vec<_> = bands(0..texture.height(), texture.width()).collect();
    let buffer = &gpu.buffer("zeros", u64::from(row * bands[0].end), wgpu::BufferUsages::COPY_SRC);
    for band in bands {
        let (to, extent) = band_of(texture, band);
        let zeros = wgpu::TexelCopyBufferInfo { buffer, layout: rows_of(row) };
        encoder.copy_buffer_to_texture(zeros, to, extent);
    }
    buffer.clone().keep_for(encoder);
}

/// Sets every timer to 0.
pub fn clear_timers(gpu: &Gpu, resources: &Resources, encoder: &mut wgpu::CommandEncoder) {
    for clock in [
        offset_of!(Control, clock),
        offset_of!(Control, wound_at),
        offset_of!(Control, wound_at_copy),
    ] {
        encoder.clear_buffer(&resources.control, clock as u64, Some(4));
    }
    clear_texture(gpu, encoder, &resources.timers);
}

/// Does what `commit` would after a `wind`. A buffer cannot be copied to itself, so the number goes by way of the
/// patches, which only an edit needs.
pub fn copy_wound_at(
    Resources { control, patches, .. }: &Resources,
    encoder: &mut wgpu::CommandEncoder,
) {
    encoder.copy_buffer_to_buffer(control, offset_of!(Control, wound_at) as u64, patches, 0, 4);
    encoder.copy_buffer_to_buffer(
        patches,
        0,
        control,
        offset_of!(Control, wound_at_copy) as u64,
        4,
    );
}

/// Adds movers to the current list of an idle board, which is on this side and has `count` already. They reach the
/// device before the next submission.
pub fn append_movers(gpu: &Gpu, resources: &Resources, side: u32, count: usize, movers: &[Mover]) {
    let packed: Vec<PackedMover> = movers.iter().map(Into::into).collect();
    let end = resources.mover_list(side) + (count * size_of::<PackedMover>()) as u64;
    gpu.queue.write_buffer(&resources.movers, end, bytemuck::cast_slice(&packed));
    let (counter, total) =
        (offset_of!(Control, status.movers) as u64, (count + movers.len()) as u32);
    gpu.queue.write_buffer(&resources.control, counter, &total.to_le_bytes());
}

/// Encodes all that turns an idle board into a soup. Nothing is uploaded.
pub fn encode_soup(
    gpu: &Gpu,
    resources: &Resources,
    setup: &Setup,
    soup: Soup,
) -> wgpu::CommandEncoder {
    let params = Params {
        soup_percent: soup.percent.into(),
        soup_colors: u32::from_le_bytes([soup.colors, soup.first_color as u8, 0, 0]),
        soup_symmetry: soup.symmetry as u32,
        ..Params::new(setup, &gpu.tuning, 0)
    };
    gpu.queue.write_buffer(&resources.params, 0, bytemuck::bytes_of(&params));
    let (mut encoder, groups) = (gpu.encoder(), gpu.tuning.strip_groups(setup.size));
    encoder.clear_buffer(&resources.control, 0, None);
    clear_timers(gpu, resources, &mut encoder);
    resources.forget_world(&mut encoder);
    resources.encode(
        gpu,
        &mut encoder,
        &[Dispatch { stage: Stage::Fill, pair: TexturePair::BACK, groups }],
        None,
    );
    encoder
}

/// Reads a texture's words in these columns and rows, as the work that is queued so far leaves them.
pub fn read_words<T: Pod + Send>(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    texels_a_word: u32,
    [columns, rows]: [Range<u32>; 2],
) -> ReadFuture<Vec<T>> {
    let count = columns.len() * rows.len();
    let texels = columns.start * texels_a_word..columns.end * texels_a_word;
    let read = |band| {
        Readback::of_texels(gpu, gpu.encoder(), view.texture(), [texels.clone(), band, 0..1])
    };
    let (bands, gpu): (Vec<_>, _) =
        (bands(rows, columns.len() as u32).map(read).collect(), gpu.clone());
    Box::pin(async move {
        let mut words = Vec::with_capacity(count);
        for band in bands {
            band.append_to(&gpu, &mut words).await?;
        }
        Ok(words)
    })
}

/// Submits `encoder`, and reads the control block as it leaves it.
pub fn read_control(gpu: &Gpu, encoder: wgpu::CommandEncoder, resources: &Resources) -> Readback {
    Readback::of_buffer(gpu, encoder, &resources.control, 0, size_of::<Control>() as u64)
}

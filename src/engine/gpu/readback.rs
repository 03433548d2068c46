//! Bringing bytes back from the device.

use std::sync::mpsc;

use super::{Gpu, device::SEAL};
use crate::engine::EngineError;

const SEAL_BYTES: u64 = SEAL.len() as u64;

/// Bytes on their way to the host.
pub struct Readback {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    /// Bytes in a row, without and with padding.
    row: (usize, usize),
}

impl Readback {
    /// Submits `encoder`, followed by a copy of `length` bytes of `source`.
    pub fn of_buffer(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        offset: u64,
        length: u64,
    ) -> Self {
        let buffer = staging(gpu, length);
        encoder.copy_buffer_to_buffer(source, offset, &buffer, 0, length);
        Self::submit(gpu, encoder, buffer, (length as usize, length as usize))
    }

    /// Submits `encoder`, followed by a copy of some rows of `source`.
    pub fn of_rows(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        source: &wgpu::Texture,
        rows: std::ops::Range<u32>,
    ) -> Self {
        let row = source.width() * source.format().block_copy_size(None).unwrap_or_default();
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = staging(gpu, u64::from(padded) * rows.len() as u64);
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
                ..source.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout: wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(padded),
                    ..Default::default()
                },
            },
            wgpu::Extent3d { height: rows.len() as u32, ..source.size() },
        );
        Self::submit(gpu, encoder, buffer, (row as usize, padded as usize))
    }

    fn submit(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        buffer: wgpu::Buffer,
        row: (usize, usize),
    ) -> Self {
        if !gpu.adapter.sabotage.skips("read_back") {
            let end = buffer.size() - SEAL_BYTES;
            encoder.copy_buffer_to_buffer(&gpu.seal, 0, &buffer, end, SEAL_BYTES);
        }
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = sender.send(result)
        });
        Self { buffer, submission: gpu.submit(encoder), mapped, row }
    }

    /// The values if they have arrived. Never waits.
    pub fn try_take<T: bytemuck::Pod>(&self, gpu: &Gpu) -> Result<Option<Vec<T>>, EngineError> {
        gpu.poll(None)?;
        match self.mapped.try_recv() {
            Err(mpsc::TryRecvError::Empty) => Ok(None),
            outcome => self.read(gpu, outcome.ok()).map(Some),
        }
    }

    pub fn wait<T: bytemuck::Pod>(&self, gpu: &Gpu) -> Result<Vec<T>, EngineError> {
        gpu.poll(Some(self.submission.clone()))?;
        // Another thread's poll may be the one that runs the callback.
        self.read(gpu, self.mapped.recv().ok())
    }

    fn read<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        outcome: Option<Result<(), wgpu::BufferAsyncError>>,
    ) -> Result<Vec<T>, EngineError> {
        let view =
            outcome.and_then(Result::ok).and_then(|()| self.buffer.get_mapped_range(..).ok());
        let lost = |why: &str| gpu.fail(EngineError::DeviceLost(why.into()));
        let view = view.ok_or_else(|| lost("a result could not be read"))?;
        // Metal reports work that it gave up on as done, and leaves the buffer as it was.
        let view = view.strip_suffix(&SEAL).ok_or_else(|| lost("it left some work undone"))?;
        let (row, padded) = self.row;
        let mut values = vec![T::zeroed(); view.len() / padded * row / size_of::<T>()];
        let rows = bytemuck::cast_slice_mut::<T, u8>(&mut values).chunks_mut(row);
        rows.zip(view.chunks(padded)).for_each(|(to, from)| to.copy_from_slice(&from[..row]));
        Ok(values)
    }
}

fn staging(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    gpu.buffer("read-back", size + SEAL_BYTES, usage)
}

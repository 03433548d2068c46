//! Bringing bytes back from the device.

use std::ops::Range;

use super::{Gpu, Owned, completion::Completion, device::END_MARKER};
use crate::engine::EngineError;

const END_MARKER_BYTES: u64 = END_MARKER.len() as u64;

/// A pending read-back. It gives the source's bytes as they are at this point in the queue.
pub struct Readback {
    buffer: Owned<wgpu::Buffer>,
    pub completion: Completion,
    /// The number of bytes in a row, without and with padding.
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

    /// Reads the 32-bit numbers at these offsets of `source`.
    pub fn of_numbers(
        gpu: &Gpu,
        source: &wgpu::Buffer,
        offsets: impl ExactSizeIterator<Item = u64>,
    ) -> Self {
        let (mut encoder, each) = (gpu.encoder(), size_of::<u32>());
        let length = offsets.len() * each;
        let buffer = staging(gpu, length as u64);
        for (to, from) in (0..).step_by(each).zip(offsets) {
            encoder.copy_buffer_to_buffer(source, from, &buffer, to, each as u64);
        }
        Self::submit(gpu, encoder, buffer, (length, length))
    }

    /// Submits `encoder`, followed by a copy of some columns, rows and layers of `source`.
    pub fn of_texels(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        source: &wgpu::Texture,
        [columns, rows, layers]: [Range<u32>; 3],
    ) -> Self {
        let [width, height, depth] = [&columns, &rows, &layers].map(|range| range.len() as u32);
        let row = width * source.format().block_copy_size(None).unwrap_or_default();
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = staging(gpu, u64::from(padded) * u64::from(height * depth));
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: columns.start, y: rows.start, z: layers.start },
                ..source.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout: wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(padded),
                    rows_per_image: Some(height),
                    offset: 0,
                },
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: depth },
        );
        Self::submit(gpu, encoder, buffer, (row as usize, padded as usize))
    }

    fn submit(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        buffer: Owned<wgpu::Buffer>,
        row: (usize, usize),
    ) -> Self {
        #[cfg(test)]
        gpu.count_traffic(buffer.size());
        if !gpu.adapter.faults.skips("read_back") {
            let end = buffer.size() - END_MARKER_BYTES;
            encoder.copy_buffer_to_buffer(&gpu.end_marker, 0, &buffer, end, END_MARKER_BYTES);
        }
        Self { completion: Completion::to(gpu, encoder, Some(&buffer)), buffer, row }
    }

    pub async fn values<T: bytemuck::Pod>(&self, gpu: &Gpu) -> Result<Vec<T>, EngineError> {
        let mut values = Vec::new();
        self.append_to(gpu, &mut values).await.map(|()| values)
    }

    pub async fn append_to<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        values: &mut Vec<T>,
    ) -> Result<(), EngineError> {
        self.completion.arrival().await;
        self.append_arrived_to(gpu, values)
    }

    pub fn append_arrived_to<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        values: &mut Vec<T>,
    ) -> Result<(), EngineError> {
        gpu.check()?;
        let lost = |why: &str| gpu.fail(EngineError::DeviceLost(why.into()));
        let view =
            self.buffer.get_mapped_range(..).map_err(|_| lost("a result could not be read"))?;
        // Metal reports work that it gave up on as done, and leaves the buffer as it was.
        let bytes =
            view.strip_suffix(&END_MARKER).ok_or_else(|| lost("it left some work undone"))?;
        let ((row, padded), start) = (self.row, values.len());
        bytes
            .chunks(padded)
            .for_each(|from| values.extend(bytemuck::cast_slice::<u8, T>(&from[..row])));
        gpu.adapter.faults.spoil_read_back(bytemuck::cast_slice_mut(&mut values[start..]));
        Ok(())
    }
}

fn staging(gpu: &Gpu, size: u64) -> Owned<wgpu::Buffer> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    gpu.buffer("read-back", size + END_MARKER_BYTES, usage)
}

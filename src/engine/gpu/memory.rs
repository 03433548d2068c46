//! Buffers and textures that give their memory back when their last handle is dropped.

use std::{ops::Deref, sync::Arc};

use wgpu::{Buffer, BufferUsages, CommandEncoder, TextureView};

use super::Gpu;
use crate::platform::IS_BROWSER;

/// A browser frees a dropped resource only when it collects garbage, and it does not know that a small
/// handle stands for megabytes. On a desktop dropping is enough, and destroying would wait for a lock.
/// The unit tests destroy too, so that they find a resource that is used after its last handle is gone.
const DESTROYS: bool = IS_BROWSER || cfg!(test);

pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub trait Resource: Send + Sync + 'static {
    fn release(&self);
}

impl Resource for Buffer {
    fn release(&self) {
        self.destroy();
    }
}

impl Resource for TextureView {
    fn release(&self) {
        self.texture().destroy();
    }
}

/// A shared handle. One must be kept until all commands that use the resource have been submitted.
#[derive(Clone, Debug, PartialEq)]
pub struct Owned<T: Resource>(Arc<Releasing<T>>);

#[derive(Debug, PartialEq)]
struct Releasing<T: Resource>(T);

impl<T: Resource> Owned<T> {
    fn new(resource: T) -> Self {
        Self(Arc::new(Releasing(resource)))
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Keeps the resource alive until the encoder's commands have run, or have been dropped.
    pub fn keep_for(self, encoder: &CommandEncoder) {
        encoder.on_submitted_work_done(move || drop(self));
    }
}

impl<T: Resource> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: Resource> Drop for Releasing<T> {
    fn drop(&mut self) {
        if DESTROYS {
            self.0.release();
        }
    }
}

impl Gpu {
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Owned<Buffer> {
        let label = Some(label);
        Owned::new(self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    /// A buffer to copy from, with each `row` of `bytes` padded to a length.
    pub(super) fn staged(&self, bytes: &[u8], row: usize, padded: usize) -> Owned<Buffer> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("upload"),
            size: (bytes.len() / row * padded) as u64,
            usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        // A failure here was already reported when the buffer was made.
        if let Ok(mut view) = buffer.get_mapped_range_mut(..) {
            for (start, row) in (0..).step_by(padded).zip(bytes.chunks(row)) {
                view.slice(start..start + row.len()).copy_from_slice(row);
            }
            drop(view);
            buffer.unmap();
        }
        Owned::new(buffer)
    }

    pub(crate) fn texture(
        &self,
        label: &str,
        extent: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Owned<TextureView> {
        self.layers(label, extent, 1, format, usage)
    }

    pub(super) fn layers(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        layers: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Owned<TextureView> {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        Owned::new(texture.create_view(&Default::default()))
    }
}

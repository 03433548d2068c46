//! What a renderer draws from: a world as it was at one moment, on the device that draws.

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{
    Gpu, Owned,
    kernels::TIMER_FORMAT,
    resources::Resources,
    route::Texture,
    traces::TraceBuffer,
    transfer::{self, Upload},
};
use crate::{
    engine::{EngineError, Setup, Status},
    world::{
        packed::{PackedMover, Planes, TIMER_BITS, row_words},
        picture::{Details, Picture},
        traces::TraceWord,
    },
};

/// Texels that a word's traces take, in the board's format.
pub const TRACE_TEXELS: u32 = (size_of::<TraceWord>() / size_of::<Planes>()) as u32;

/// It never changes, and it needs no more than WebGL2 has.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardHandle {
    pub setup: Setup,
    pub generation: u64,
    pub cells: Owned<wgpu::TextureView>,
    pub details: Details<Owned<wgpu::TextureView>, Owned<wgpu::TextureView>>,
    /// As instances.
    pub movers: Owned<wgpu::Buffer>,
    pub mover_count: u32,
}

impl BoardHandle {
    /// With nothing in it yet. Details that the device has no room for are left out.
    async fn blank<A, B>(
        gpu: &Gpu,
        setup: Setup,
        Status { generation, movers, .. }: Status,
        details: &Details<A, B>,
    ) -> Result<Self, EngineError> {
        let (size, most) = (setup.size, gpu.device.limits().max_texture_dimension_2d);
        if size.height() > most {
            let needed = format!("a texture side of {}", size.height());
            return Err(EngineError::TooLarge { size, needed, available: most.to_string() });
        }
        let fits = |texels_a_word| row_words(size) * texels_a_word <= most;
        let texture = |label, texels_a_word, format: TextureFormat| {
            let usage =
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
            gpu.texture(label, [row_words(size) * texels_a_word, size.height()], format, usage)
        };
        let (words, mover_bytes) = (Texture::Board.format(), movers * size_of::<PackedMover>());
        let make = || Self {
            setup,
            generation,
            cells: texture("shown cells", 1, words),
            details: match *details {
                Details::Timers { clock, .. } if fits(TIMER_BITS) => Details::Timers {
                    clock,
                    planes: texture("shown timers", TIMER_BITS, TIMER_FORMAT),
                },
                Details::Traces(_) if fits(TRACE_TEXELS) => {
                    Details::Traces(texture("shown traces", TRACE_TEXELS, words))
                }
                _ => Details::None,
            },
            movers: gpu.buffer(
                "shown movers",
                mover_bytes as u64,
                BufferUsages::VERTEX | BufferUsages::COPY_DST,
            ),
            mover_count: movers as u32,
        };
        gpu.allocate(size, make).await
    }

    /// Of a world that the host holds.
    pub(in crate::engine) async fn uploaded(
        gpu: &Gpu,
        setup: Setup,
        status: Status,
        Picture { cells, movers, details }: &Picture<'_>,
    ) -> Result<Self, EngineError> {
        let board = Self::blank(gpu, setup, status, details).await?;
        let mut upload = Upload::new(gpu, setup.size);
        upload.fill_buffer(&board.movers, bytemuck::cast_slice(movers)).await?;
        upload.fill_texture(&board.cells, cells).await?;
        match (&board.details, details) {
            (Details::Timers { planes: view, .. }, Details::Timers { planes, .. }) => {
                upload.fill_texture(view, planes).await?
            }
            (Details::Traces(view), Details::Traces(words)) => {
                upload.fill_texture(view, words).await?
            }
            _ => {}
        }
        gpu.submit(upload.encoder);
        gpu.check().map(|()| board)
    }

    /// Of an idle board on the same device. Nothing goes by way of the host.
    pub(super) async fn copied(
        gpu: &Gpu,
        setup: Setup,
        status: Status,
        (resources, mover_side): (&Resources, u32),
        details: Details<&wgpu::TextureView, &TraceBuffer>,
    ) -> Result<Self, EngineError> {
        let board = Self::blank(gpu, setup, status, &details).await?;
        let mut encoder = gpu.encoder();
        let list = resources.mover_list(mover_side);
        encoder.copy_buffer_to_buffer(
            &resources.movers,
            list,
            &board.movers,
            0,
            board.movers.size(),
        );
        transfer::copy_texture(&mut encoder, resources.cells(), &board.cells);
        match (&board.details, details) {
            (Details::Timers { planes: view, .. }, Details::Timers { planes, .. }) => {
                transfer::copy_texture(&mut encoder, planes, view)
            }
            (Details::Traces(view), Details::Traces(TraceBuffer { buffer, .. })) => {
                let (texture, layout) =
                    (view.texture(), transfer::rows_of(TraceBuffer::row_bytes(setup.size)));
                let from = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_buffer_to_texture(from, texture.as_image_copy(), texture.size());
            }
            _ => {}
        }
        gpu.submit(encoder);
        gpu.check().map(|()| board)
    }

    /// Back on the host, to be compared with another engine's. Empty if there are none.
    pub async fn read_traces(&self, gpu: &Gpu) -> Result<Vec<TraceWord>, EngineError> {
        let Details::Traces(view) = &self.details else { return Ok(Vec::new()) };
        let size = self.setup.size;
        transfer::read_words(gpu, view, TRACE_TEXELS, [0..row_words(size), 0..size.height()]).await
    }
}

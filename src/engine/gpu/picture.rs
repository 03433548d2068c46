//! What a renderer draws from.

use wgpu::{BufferUsages, TextureUsages};

use super::{Gpu, route::Texture, transfer::Upload};
use crate::{
    engine::EngineError,
    world::{
        Size,
        packed::{Picture, row_words},
    },
};

/// What a board's texture needs to be drawn from.
pub const BOARD_SHOWN: TextureUsages =
    TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// At the end of any submission it shows a whole generation.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardHandle {
    pub size: Size,
    pub cells: wgpu::TextureView,
    pub movers: Movers,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Movers {
    /// The GPU engine's. Only the device knows how many there are, and in which of the two lists.
    Resident { control: wgpu::Buffer, lists: wgpu::Buffer },
    /// Another engine's, as instances.
    Sent { list: wgpu::Buffer, count: u32 },
}

impl BoardHandle {
    /// A picture of a world that another engine holds. It needs no more than WebGL2 has.
    pub async fn showing(
        gpu: &Gpu,
        Picture { size, cells, movers }: &Picture,
    ) -> Result<Self, EngineError> {
        let (size, most) = (*size, gpu.device.limits().max_texture_dimension_2d);
        if size.height() > most {
            let needed = format!("a texture side of {}", size.height());
            return Err(EngineError::TooLarge { size, needed, available: most.to_string() });
        }
        let make = || {
            let (extent, usage) =
                ([row_words(size), size.height()], BufferUsages::VERTEX | BufferUsages::COPY_DST);
            let list = gpu.buffer("movers", size_of_val(&movers[..]) as u64, usage);
            (gpu.texture("board", extent, Texture::Board.format(), BOARD_SHOWN), list)
        };
        let (view, list) = gpu.allocate(size, make).await?;
        let mut upload = Upload::new(gpu, size);
        upload.fill_buffer(&list, bytemuck::cast_slice(movers)).await?;
        upload.fill_texture(&view, cells).await?;
        gpu.submit(upload.encoder);
        let movers = Movers::Sent { list, count: movers.len() as u32 };
        gpu.check().map(|()| Self { size, cells: view, movers })
    }
}

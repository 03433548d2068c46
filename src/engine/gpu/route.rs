//! Which of a board's textures a dispatch reads and writes.

use wgpu::{StorageTextureAccess as Access, TextureFormat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// Between submissions this one holds the world.
    Board,
    Middle,
    /// Two single planes for white cells.
    White,
    OtherWhite,
}

impl Texture {
    pub const ALL: [Self; 4] = [Self::Board, Self::Middle, Self::White, Self::OtherWhite];

    pub const fn format(self) -> TextureFormat {
        match self {
            Self::Board | Self::Middle => TextureFormat::Rgba32Uint,
            Self::White | Self::OtherWhite => TextureFormat::R32Uint,
        }
    }

    /// The other texture of its ping-pong pair.
    pub fn partner(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Reads the first and writes the second.
    Between(Texture, Texture),
    /// Reads the board and the middle board.
    Compare,
}

impl Route {
    pub const FORWARD: Self = Self::Between(Texture::Board, Texture::Middle);
    pub const BACK: Self = Self::Between(Texture::Middle, Texture::Board);

    /// Its two bindings.
    pub fn textures(self) -> [(Texture, Access); 2] {
        match self {
            Self::Between(from, to) => [(from, Access::ReadOnly), (to, Access::WriteOnly)],
            Self::Compare => {
                [(Texture::Board, Access::ReadOnly), (Texture::Middle, Access::ReadOnly)]
            }
        }
    }
}

//! Which of a board's textures a dispatch reads and writes, and how.

use wgpu::{BindingType, StorageTextureAccess, TextureFormat, TextureViewDimension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// Between submissions this one holds the world. It changes places with the middle board to keep that so.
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
pub enum TexturePair {
    /// The dispatch reads the first texture and writes the second.
    Between(Texture, Texture),
    /// The dispatch reads both textures.
    Compare(Texture, Texture),
}

impl TexturePair {
    pub const FORWARD: Self = Self::Between(Texture::Board, Texture::Middle);
    pub const BACK: Self = Self::Between(Texture::Middle, Texture::Board);

    /// Returns the textures of the two bindings.
    pub fn textures(self) -> [Texture; 2] {
        let (Self::Between(first, second) | Self::Compare(first, second)) = self;
        [first, second]
    }
}

/// How a stage reads a texture that it does not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureAccess {
    /// A sampled texture, which works on every adapter.
    Sampled,
    /// A storage texture, which is faster on Mesa's software driver. Older Direct3D 12 hardware cannot read one
    /// in the board's format.
    Storage,
}

impl TextureAccess {
    pub fn binding(self, texture: Texture) -> BindingType {
        match self {
            Self::Sampled => SAMPLED,
            Self::Storage => storage_texture(StorageTextureAccess::ReadOnly, texture.format()),
        }
    }

    /// Declares a binding of group 1, and the function `NAME_word` that reads it.
    pub fn wgsl(self, name: &str, binding: u32, texture: Texture) -> String {
        let format = format!("{:?}", texture.format()).to_lowercase();
        let (kind, level) = match self {
            Self::Sampled => ("texture_2d<u32>".into(), ", 0"),
            Self::Storage => (format!("texture_storage_2d<{format}, read>"), ""),
        };
        format!(
            "@group(1) @binding({binding}) var {name}_texture: {kind};\n\
             fn {name}_word(at: vec2<u32>) -> Planes {{ return textureLoad({name}_texture, at{level}); }}\n"
        )
    }
}

pub const SAMPLED: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: TextureViewDimension::D2,
    multisampled: false,
};

pub fn storage_texture(access: StorageTextureAccess, format: TextureFormat) -> BindingType {
    BindingType::StorageTexture { access, format, view_dimension: TextureViewDimension::D2 }
}

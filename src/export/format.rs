//! The kinds of file that an export can be.

use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Gif,
    Video(Container),
    /// A still of the clip's end.
    Png,
    /// Frames of four bytes a pixel, with nothing before or between them.
    Rgba,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    WebM,
}

impl Format {
    pub const ALL: [Self; 5] = [
        Self::Gif,
        Self::Video(Container::Mp4),
        Self::Video(Container::WebM),
        Self::Png,
        Self::Rgba,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Video(Container::Mp4) => "mp4",
            Self::Video(Container::WebM) => "webm",
            Self::Png => "png",
            Self::Rgba => "rgba",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Gif => "An animation that repeats",
            Self::Video(Container::Mp4) => "H.264 video, through ffmpeg",
            Self::Video(Container::WebM) => "VP9 video, through ffmpeg",
            Self::Png => "A still of the end, which also holds the world",
            Self::Rgba => "Raw frames, for another program to encode",
        }
    }

    pub fn for_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

//! MP4, through the browser's own encoder.

use std::io;

use glam::UVec2;
use muxide::api::{MuxerBuilder, VideoCodec};
use wasm_bindgen::JsCast;

use super::format::Container;
use crate::{
    platform::{AtomicFile, Stop, js},
    render::Image,
};

/// Why it cannot be written here.
pub fn obstacle(container: Container) -> Option<&'static str> {
    match container {
        Container::WebM => Some("only the desktop program writes WebM"),
        Container::Mp4 if js::encodes_video() => None,
        Container::Mp4 => Some("this browser has no H.264 encoder in WebCodecs"),
    }
}

pub struct VideoEncoder {
    codec: js::Codec,
    /// With even sides.
    size: UVec2,
    fps: f64,
}

fn failure(error: js_sys::Error) -> io::Error {
    io::Error::other(String::from(error.message()))
}

impl VideoEncoder {
    pub async fn new(_: &AtomicFile, _: Container, size: UVec2, fps: u32) -> io::Result<Self> {
        let size = size + size % 2;
        let codec = js::open_codec(size.x, size.y, fps).await.map_err(failure)?;
        Ok(Self { codec: codec.unchecked_into(), size, fps: fps.into() })
    }

    pub async fn add(&mut self, image: &Image) -> io::Result<()> {
        let mut padded = vec![[0, 0, 0, 255]; self.size.element_product() as usize];
        let rows = image.pixels.chunks(image.size.x as usize);
        for (from, to) in rows.zip(padded.chunks_mut(self.size.x as usize)) {
            to[..from.len()].copy_from_slice(from);
        }
        self.codec.add(padded.as_flattened().into()).await.map_err(failure)
    }

    pub async fn finish(self, file: &AtomicFile, _: &Stop) -> io::Result<()> {
        let chunks: js_sys::Array = self.codec.finish().await.map_err(failure)?.unchecked_into();
        let muxer = MuxerBuilder::new(file.file()).with_fast_start(true);
        let muxer = muxer.video(VideoCodec::H264, self.size.x, self.size.y, self.fps);
        let mut muxer = muxer.build().map_err(io::Error::other)?;
        for (frame, chunk) in (0u32..).zip(chunks) {
            let (time, chunk) = (f64::from(frame) / self.fps, chunk.unchecked_into::<js::Chunk>());
            muxer.write_video(time, &chunk.bytes(), chunk.is_key()).map_err(io::Error::other)?;
        }
        muxer.finish().map_err(io::Error::other)
    }
}

impl Drop for VideoEncoder {
    fn drop(&mut self) {
        self.codec.close();
    }
}

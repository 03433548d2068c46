//! MP4, through the browser's own encoder.

use std::io;

use glam::UVec2;
use muxide::api::{MuxerBuilder, VideoCodec};
use wasm_bindgen::JsCast;

use super::{format::Container, h264, yuv};
use crate::{
    platform::{AtomicFile, CancelToken, js},
    render::Image,
};

/// Returns why this container cannot be written in this browser, if it cannot.
pub fn why_unavailable(container: Container) -> Option<&'static str> {
    match container {
        Container::WebM => Some("only the desktop program writes WebM"),
        Container::Mp4 if js::encodes_video() => None,
        Container::Mp4 => Some("this browser has no H.264 encoder in WebCodecs"),
    }
}

pub struct VideoEncoder {
    codec: js::Codec,
    /// The video's size, whose sides are even.
    size: UVec2,
    fps: f64,
    /// The number of frames that have been added.
    frames: u32,
}

#[derive(Debug, thiserror::Error)]
enum EncoderError {
    #[error("this browser's encoder gave {given} of the clip's {added} frames")]
    FrameCount { given: u32, added: u32 },
    #[error("this browser's encoder gave a bad frame, number {0}: {1}")]
    BadFrame(u32, h264::FrameError),
}

fn failure(error: js_sys::Error) -> io::Error {
    io::Error::other(String::from(error.message()))
}

impl VideoEncoder {
    pub async fn new(_: &AtomicFile, _: Container, size: UVec2, fps: u32) -> io::Result<Self> {
        let size = size + size % 2;
        let codec = js::open_codec(size.x, size.y, fps).await.map_err(failure)?;
        Ok(Self { codec: codec.unchecked_into(), size, fps: fps.into(), frames: 0 })
    }

    pub async fn add(&mut self, image: &Image) -> io::Result<()> {
        // Given RGB, browsers convert it by different matrices, and Firefox misreports which.
        let planes = yuv::planes(image, self.size);
        self.frames += 1;
        self.codec.add(planes.as_slice().into()).await.map_err(failure)
    }

    pub async fn finish(self, file: &AtomicFile, _: &CancelToken) -> io::Result<()> {
        let chunks: js_sys::Array = self.codec.finish().await.map_err(failure)?.unchecked_into();
        // The frames are timed by their order, so a missing one would shorten the clip unnoticed.
        if chunks.length() != self.frames {
            let error = EncoderError::FrameCount { given: chunks.length(), added: self.frames };
            return Err(io::Error::other(error));
        }
        let muxer = MuxerBuilder::new(file.file()).with_fast_start(true);
        let muxer = muxer.video(VideoCodec::H264, self.size.x, self.size.y, self.fps);
        let mut muxer = muxer.build().map_err(io::Error::other)?;
        for (frame, chunk) in (0u32..).zip(chunks) {
            let (time, chunk) = (f64::from(frame) / self.fps, chunk.unchecked_into::<js::Chunk>());
            // The muxer has assertions, and a panic ends the page, so it gets only checked frames.
            let bytes = h264::checked_and_tagged(&chunk.bytes())
                .map_err(|error| io::Error::other(EncoderError::BadFrame(frame + 1, error)))?;
            muxer.write_video(time, &bytes, chunk.is_key()).map_err(io::Error::other)?;
        }
        muxer.finish().map_err(io::Error::other)
    }
}

impl Drop for VideoEncoder {
    fn drop(&mut self) {
        self.codec.close();
    }
}

//! MP4 and WebM, by piping frames to ffmpeg.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, ExitStatus, Stdio},
};

use glam::UVec2;

use super::{ffmpeg_encoders::h264_options, format::Container};
use crate::{
    platform::{AtomicFile, CancelToken, process::windowless},
    render::Image,
};

/// These filters give what browsers and phones play: even sides, 4:2:0, and BT.709 both applied and declared.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                       setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
const COLOR_TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

/// Returns a text like `ffmpeg version 7.1`, if there is an ffmpeg on the PATH that runs.
pub fn ffmpeg_version() -> Option<String> {
    let output = windowless("ffmpeg").arg("-version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let version = text.lines().next().and_then(|line| line.split(" Copyright").next());
    output.status.success().then(|| version.unwrap_or("ffmpeg").into())
}

/// Returns why this container cannot be written on this machine, if it cannot.
pub fn why_unavailable(_: Container) -> Option<&'static str> {
    ffmpeg_version().is_none().then_some(
        "MP4 and WebM need ffmpeg, which is not on the PATH (`sudo apt install ffmpeg`, `brew \
         install ffmpeg`, `winget install ffmpeg`); a .gif needs nothing",
    )
}

fn list_encoders() -> io::Result<String> {
    let arguments = ["-v", "error", "-encoders"];
    let output = windowless("ffmpeg").args(arguments).stdin(Stdio::null()).output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(failure(output.status, &output.stderr)),
    }
}

fn failure(status: ExitStatus, said: &[u8]) -> io::Error {
    io::Error::other(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(said).trim()))
}

pub struct VideoEncoder {
    ffmpeg: Child,
    /// ffmpeg's standard error goes to a file, because a pipe could fill up and stall it.
    stderr: File,
}

impl VideoEncoder {
    pub async fn new(
        file: &AtomicFile,
        container: Container,
        size: UVec2,
        fps: u32,
    ) -> io::Result<Self> {
        let codec = match container {
            Container::Mp4 => {
                let trial = |options: &str| Self::try_one_frame(options, size, fps);
                let options = h264_options(&list_encoders()?, (size, fps), trial);
                format!("{} -movflags +faststart -f mp4", options.map_err(io::Error::other)?)
            }
            Container::WebM => {
                "-c:v libvpx-vp9 -cpu-used 5 -row-mt 1 -crf 24 -b:v 0 -f webm".into()
            }
        };
        // With this prefix no part of the name can be taken for an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(file.draft_path());
        Self::start(&codec, size, fps, &output)
    }

    /// Tries the encoder on one frame of the clip's size, because each encoder has its own limits on that.
    fn try_one_frame(codec: &str, size: UVec2, fps: u32) -> io::Result<()> {
        let mut trial = Self::start(&format!("{codec} -f null"), size, fps, OsStr::new("-"))?;
        let row = vec![0; 4 * size.x as usize];
        (0..size.y).try_for_each(|_| trial.write(&row))?;
        trial.wait(&CancelToken::default())
    }

    fn start(codec: &str, size: UVec2, fps: u32, output: &OsStr) -> io::Result<Self> {
        let input =
            format!("-f rawvideo -pix_fmt rgba -s {}x{} -r {fps} -i pipe:0", size.x, size.y);
        let stderr = tempfile::tempfile()?;
        let ffmpeg = windowless("ffmpeg")
            .args(
                ["-v error -y", &input, "-vf", FILTERS, COLOR_TAGS, codec]
                    .iter()
                    .flat_map(|words| words.split(' ')),
            )
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(stderr.try_clone()?)
            .spawn()?;
        Ok(Self { ffmpeg, stderr })
    }

    pub async fn add(&mut self, image: &Image) -> io::Result<()> {
        self.write(image.pixels.as_flattened())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = self.ffmpeg.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(bytes));
        // ffmpeg's own error says more than a broken pipe does.
        written.or_else(|error| self.wait(&CancelToken::default()).and(Err(error)))
    }

    pub async fn finish(mut self, _: &AtomicFile, cancel: &CancelToken) -> io::Result<()> {
        self.wait(cancel)
    }

    fn wait(&mut self, cancel: &CancelToken) -> io::Result<()> {
        self.ffmpeg.stdin = None;
        // The wait must be cancellable, because ffmpeg may still have many large frames to encode.
        let status = loop {
            if cancel.is_requested() {
                self.ffmpeg.kill()?;
            }
            match self.ffmpeg.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(std::time::Duration::from_millis(10)),
            }
        };
        let mut said = Vec::new();
        self.stderr.rewind()?;
        self.stderr.read_to_end(&mut said)?;
        // Some versions exit with 0 after failing to write the end of the file.
        if status.success() && !said.windows(5).any(|word| word == b"Error") {
            return Ok(());
        }
        Err(failure(status, &said))
    }
}

impl Drop for VideoEncoder {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}

//! Choosing an H.264 encoder among those that the installed ffmpeg has.

use std::io;

use glam::UVec2;

/// These encoders all take frames from ordinary memory. Software ones come first, because they keep cells
/// sharpest.
const H264: [&str; 8] = [
    "libx264",
    "libopenh264",
    "h264_videotoolbox",
    "h264_nvenc",
    "h264_amf",
    "h264_qsv",
    "h264_mf",
    "h264_v4l2m2m",
];
/// Sharp cells need a far higher bit rate than filmed video does.
const BITS_A_PIXEL: f64 = 0.4;

#[derive(Debug, thiserror::Error)]
#[error(
    "this ffmpeg has no H.264 encoder that works; install one with libx264 or OpenH264, or export \
     a .webm or a .gif{}",
    failures.iter().map(|(name, error)| format!("\n{name}: {error}")).collect::<String>()
)]
pub struct NoH264Encoder {
    failures: Vec<(&'static str, io::Error)>,
}

/// Returns the options of the first encoder in `listing`, from `ffmpeg -encoders`, that passes `trial`.
///
/// The listing is not enough: it names encoders whose hardware is absent, and Fedora's names
/// OpenH264 even where that library is a placeholder that encodes nothing.
pub fn h264_options(
    listing: &str,
    (size, fps): (UVec2, u32),
    mut trial: impl FnMut(&str) -> io::Result<()>,
) -> Result<String, NoH264Encoder> {
    let is_listed =
        |name: &&str| listing.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
    let bitrate =
        (size.as_dvec2().element_product() * f64::from(fps) * BITS_A_PIXEL).clamp(2e6, 1e8);
    let mut failures = Vec::new();
    for name in H264.into_iter().filter(is_listed) {
        let options = match name {
            "libx264" => format!("-c:v {name} -preset fast -crf 16"),
            // The others share no option for a constant quality.
            _ => format!("-c:v {name} -b:v {bitrate:.0}"),
        };
        match trial(&options) {
            Ok(()) => return Ok(options),
            Err(error) => failures.push((name, error)),
        }
    }
    Err(NoH264Encoder { failures })
}

//! Reads any PNG or JPEG as cells.

use std::io::Cursor;

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage, imageops, metadata::Orientation,
};

use super::{FormatError, Opened, Overrides, Pasted, PatternInfo};
use crate::{
    platform,
    world::{Color, Edges, Pattern, Point, Rule, Size, World},
};

const MAX_PIXELS: u64 = 100_000_000;
/// A pixel with no channel as bright as this is empty.
const DARKEST_CELL: u8 = 80;

/// A decoded picture, not yet turned upright.
pub struct Picture {
    image: DynamicImage,
    orientation: Orientation,
}

pub fn is_picture(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

fn check_size(width: u32, height: u32) -> Result<(), FormatError> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(FormatError::TooManyPixels { width, height });
    }
    Ok(())
}

impl Picture {
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let damaged = |error: ImageError| {
            FormatError::Damaged(format!("the picture cannot be read: {error}"))
        };
        let mut reader = ImageReader::new(Cursor::new(bytes));
        reader.set_format(image::guess_format(bytes).map_err(damaged)?);
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        if !usize::try_from(2 * decoder.total_bytes()).is_ok_and(platform::has_memory_for) {
            return Err(FormatError::Damaged(format!(
                "there is not enough memory for a {width}x{height} picture"
            )));
        }
        let orientation = decoder.orientation().map_err(damaged)?;
        Ok(Self { image: DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation })
    }

    /// Takes a clipboard's pixels, whose colors are already multiplied by their alpha.
    pub fn of_premultiplied(
        [width, height]: [u32; 2],
        pixels: &[[u8; 4]],
    ) -> Result<Self, FormatError> {
        check_size(width, height)?;
        let opaque = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let image = image::RgbImage::from_raw(width, height, opaque).filter(|it| !it.is_empty());
        Ok(Self {
            image: image.ok_or(FormatError::Empty)?.into(),
            orientation: Orientation::NoTransforms,
        })
    }

    /// Returns its cells, upright and as large as fits on the board.
    fn cells(self, board: Size) -> Pattern {
        use Orientation::*;
        let Self { mut image, orientation } = self;
        if image.has_alpha() {
            image = over_black(image.into_rgba8()).into();
        }
        // It is turned last, when it is small.
        let mut room = [board.width(), board.height()].map(f64::from);
        if matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
            room.reverse();
        }
        let sides = [image.width(), image.height()].map(f64::from);
        let scale = (room[0] / sides[0]).min(room[1] / sides[1]);
        let [width, height] = sides.map(|side| (side * scale).round().max(1.0) as u32);
        let mut fitted = match scale < 1.0 {
            true => image.thumbnail_exact(width, height),
            false => image.resize_exact(width, height, imageops::Nearest),
        };
        fitted.apply_orientation(orientation);
        let fitted = fitted.into_rgb8();
        Pattern::from_fn(fitted.width(), fitted.height(), |x, y| nearest_color(fitted[(x, y)].0))
    }

    /// Returns a world with the picture in its middle, under a rule that lets it last unless another is given.
    pub(super) fn opened(self, overrides: &Overrides) -> Result<Opened, FormatError> {
        let size = overrides.size.or(overrides.picture_board).unwrap_or_default();
        size.check_memory()?;
        let rule = overrides.rule.unwrap_or(Rule::FOR_PICTURES);
        let edges = overrides.edges.unwrap_or(Edges::Wall).check_for_rule(rule)?;
        let (cells, mut world) = (self.cells(size), World::empty(size, rule, edges));
        world.seed = overrides.seed.unwrap_or_default();
        let [x, y] = [size.width() - cells.width(), size.height() - cells.height()]
            .map(|margin| margin as i32 / 2);
        world.write(cells.spans(Point::new(x, y), size));
        let result = if cells.is_blank() {
            ", and all of it is too dark or transparent to give a cell"
        } else {
            ""
        };
        let warning = format!("this file carries no world, so it was read as a picture{result}");
        Ok(Opened { warnings: vec![warning], ..Opened::plain(world) })
    }

    pub fn pasted(self, board: Size) -> Pasted {
        Pasted {
            generation: 0,
            pattern: self.cells(board),
            rule: None,
            objection: None,
            warnings: vec!["the clipboard was read as a picture".into()],
            about: PatternInfo::default(),
        }
    }
}

fn over_black(mut image: RgbaImage) -> RgbaImage {
    for image::Rgba([colors @ .., alpha]) in image.pixels_mut() {
        *colors = colors.map(|level| (u16::from(level) * u16::from(*alpha) / 255) as u8);
    }
    image
}

/// The nine colors are white and eight pure hues. So a pixel is compared by its hue alone, unless it is nearly gray.
fn nearest_color(pixel: [u8; 3]) -> Color {
    let (high, low) = (pixel[0].max(pixel[1]).max(pixel[2]), pixel[0].min(pixel[1]).min(pixel[2]));
    if high < DARKEST_CELL {
        return Color::Empty;
    } else if high - low < high / 5 {
        return Color::White;
    }
    let hue = pixel.map(|level| u32::from(level - low) * 255 / u32::from(high - low));
    let distance = |color: &Color| -> u32 {
        color.srgb().iter().zip(hue).map(|(&own, level)| level.abs_diff(own.into())).sum()
    };
    Color::LIVING[1..].iter().copied().min_by_key(distance).unwrap_or_default()
}

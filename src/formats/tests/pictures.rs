//! Pictures that carry no world.

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};

use super::*;

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let (mut bytes, height) = (Vec::new(), pixels.len() as u32 / width);
    PngEncoder::new(&mut bytes)
        .write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgba8)
        .unwrap();
    bytes
}

fn cells_on(size: &str, bytes: &[u8]) -> String {
    let opened =
        read_world(bytes, &Overrides { size: size.parse().ok(), ..Overrides::default() }).unwrap();
    assert!(opened.warnings[0].contains("read as a picture"));
    picture(&opened.world).join(" ")
}

#[test]
fn pixels_take_the_nearest_color_and_dark_or_transparent_ones_are_empty() {
    let own = Color::all().map(Color::srgb).map(|[red, green, blue]| [red, green, blue, 255]);
    let (skin, sky, leaf, blue, gray) = (
        [224, 172, 130, 255],
        [120, 170, 230, 255],
        [40, 110, 30, 255],
        [0, 0, 255, 255],
        [150, 150, 160, 255],
    );
    let pixels: Vec<_> =
        own.chain([skin, sky, leaf, blue, gray, [60, 20, 20, 255], [255, 255, 255, 9]]).collect();
    let (row, empty) = (".12345678937571..", ".".repeat(17));
    assert_eq!(cells_on("17x4", &png(17, &pixels)), [&empty, row, &empty, &empty].join(" "));
}

#[test]
fn a_picture_is_fitted_to_the_board() {
    let (red, green) = ([255, 0, 0, 255], [0, 255, 0, 255]);
    let wide = [[red; 40], [green; 40]].concat().repeat(40);
    for bytes in [png(2, &[red, green]), png(80, &wide)] {
        assert_eq!(cells_on("4x4", &bytes), ".... 2255 2255 ....");
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    let pixels = [[[255, 0, 0]; 32], [[0, 255, 0]; 32]].concat().repeat(32);
    // This Exif block has one entry, which says to turn the picture a quarter clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.write_image(pixels.as_flattened(), 64, 32, ExtendedColorType::Rgb8).unwrap();
    assert_eq!(cells_on("4x4", &bytes), ".22. .22. .55. .55.");
}

#[test]
fn a_picture_that_is_too_large_or_cut_short_is_refused() {
    let mut huge = Vec::new();
    let mut header = png::Encoder::new(&mut huge, 10_001, 10_000).write_header().unwrap();
    header.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(header);
    assert_refused(huge, "10001x10000 pixels, and the limit is 100 million");
    assert_refused(&png(1, &[[9; 4]; 99])[..50], "the picture cannot be read");
}

#[test]
fn a_photo_keeps_most_of_its_colors_for_a_long_time() {
    // Specks of every color lie on a green ground, as the noise of a photo gives them.
    let pixel = |x: u32, y: u32| match (x * 7 + y * 13 + x * y) % 23 {
        _ if y >= 20 => image::Rgb([0, 255, 0]),
        speck => image::Rgb([[255, 0, 255], [0, 255, 0], [0, 0, 0], [255; 3]][speck as usize % 4]),
    };
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(100, 100, pixel).write_to(&mut file, image::ImageFormat::Png).unwrap();
    let overrides = Overrides { size: "100x100".parse().ok(), ..Overrides::default() };
    let mut engine =
        crate::engine::Engine::on_cpu(read_world(file.get_ref(), &overrides).unwrap().world);
    for _ in 0..12 {
        engine.apply(&Command::Advance(50)).unwrap();
        assert!(engine.snapshot().unwrap().population()[Color::Green as usize - 1] > 7000);
    }
}

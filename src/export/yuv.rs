//! A picture as the planes that a video encoder takes.

use glam::{UVec2, Vec3};

use crate::render::Image;

/// BT.709's weights of red, green and blue in luma.
const WEIGHTS: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// Returns the Y, U and V planes of BT.709 4:2:0 in the limited range, one after the other.
///
/// `size` has even sides. Whatever part of it the image does not cover is black.
pub fn planes(image: &Image, size: UVec2) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let found = image.pixels.get((y * image.size.x + x) as usize).filter(|_| x < image.size.x);
        found.map_or(Vec3::ZERO, |&[r, g, b, _]| Vec3::new(r.into(), g.into(), b.into()) / 255.0)
    };
    let area = size.element_product() as usize;
    let mut planes = Vec::with_capacity(area + area / 2);
    for y in 0..size.y {
        planes.extend((0..size.x).map(|x| to_byte(16.0 + 219.0 * pixel(x, y).dot(WEIGHTS))));
    }
    let mut red_differences = Vec::with_capacity(area / 4);
    for y in (0..size.y).step_by(2) {
        for x in (0..size.x).step_by(2) {
            let mean =
                (pixel(x, y) + pixel(x + 1, y) + pixel(x, y + 1) + pixel(x + 1, y + 1)) / 4.0;
            let differences = 128.0 + 112.0 * (mean - mean.dot(WEIGHTS)) / (1.0 - WEIGHTS);
            planes.push(to_byte(differences.z));
            red_differences.push(to_byte(differences.x));
        }
    }
    planes.extend(red_differences);
    planes
}

/// WebAssembly has no instruction for `f32::round`, and the values are positive.
fn to_byte(value: f32) -> u8 {
    (value + 0.5) as u8
}

//! A small picture of a world's living cells, for a list.

use glam::{DVec2, Vec3};

use crate::{
    render::{Look, place_of},
    world::{Point, World},
};

/// The pixels are row by row, in sRGB.
pub struct Thumbnail(pub Vec<[u8; 3]>);

impl Thumbnail {
    pub const SIZE: [usize; 2] = [72, 48];

    pub fn of(world: &World) -> Self {
        /// A thumbnail spans at least this many cells, so that a small drawing does not fill it as one block.
        const MIN_CELLS: f64 = 18.0;
        let [width, height] = Self::SIZE;
        let frame = DVec2::new(width as f64, height as f64);
        let (low, high) = world.living_bounds().unwrap_or_default();
        let (low, high) = (place_of(low), place_of(high) + 1.0);
        let cells_a_pixel = ((high - low + 2.0) / frame).max_element().max(MIN_CELLS / frame.x);
        let corner = low.midpoint(high) - frame * cells_a_pixel / 2.0;
        let pixel = |i: usize| {
            let start = corner + DVec2::new((i % width) as f64, (i / width) as f64) * cells_a_pixel;
            let first = start.floor().as_ivec2();
            let end = (start + cells_a_pixel).floor().as_ivec2().max(first + 1);
            let cells =
                (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| Point::new(x, y)));
            let colors =
                cells.filter_map(|at| Some(world.cell(at)?.color)).filter(|it| it.is_alive());
            let add = |(sum, count), color| {
                (sum + Vec3::from(Look::Flat.srgb(color).map(f32::from)), count + 1.0)
            };
            let (sum, living): (Vec3, f32) = colors.fold((Vec3::ZERO, 0.0), add);
            // The square root keeps a thin line visible in a pixel that covers many cells.
            let brightness = (living / (end - first).element_product() as f32).sqrt();
            (sum / living.max(1.0) * brightness).to_array().map(|level| level as u8)
        };
        Self((0..width * height).map(pixel).collect())
    }
}

//! Thins out the points of a stroke.

use glam::DVec2;

use crate::{render::place_of, world::Point};

/// Simplifies a path with the Ramer-Douglas-Peucker algorithm.
pub fn simplified(path: &[Point], tolerance: f64) -> Vec<Point> {
    let [first, inner @ .., last] = path else { return path.into() };
    let (start, along) = (place_of(*first), place_of(*last) - place_of(*first));
    let distance = |&point: &Point| {
        let offset: DVec2 = place_of(point) - start;
        offset
            .distance(along * (offset.dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0))
    };
    match (1..).zip(inner.iter().map(distance)).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((i, furthest)) if furthest > tolerance => {
            [&simplified(&path[..=i], tolerance)[..], &simplified(&path[i..], tolerance)[1..]]
                .concat()
        }
        _ => vec![*first, *last],
    }
}

//! Keeps what egui has drawn around the board from one frame to the next, and draws only what changes.
//! Drawing it all takes a software driver longer than the board does.

use egui::{Rect, epaint::ClippedShape};
use glam::UVec2;
use wgpu::TextureView;

use crate::{
    engine::Gpu,
    render::{
        PANEL_COLOR,
        passes::{Area, Pass, Scratch, copy_area, size_of_view},
    },
};

/// Changes are found in squares of this many pixels.
const TILE: u32 = 32;

/// Returns the area in which a shape may touch pixels, including its antialiased edges.
pub fn reach(clipped: &ClippedShape) -> Rect {
    let bounds = clipped.shape.visual_bounding_rect().expand(2.0);
    (clipped.transform_after_tessellation * bounds).intersect(clipped.clip_rect)
}

#[derive(Default)]
pub struct PanelCache {
    kept: Scratch,
    fresh: Scratch,
    /// A row of empty tiles.
    blank: Scratch,
    /// The shapes that the cached texture shows, or `None` if the texture cannot be used.
    drawn: Option<Tiled>,
}

/// Shapes, and for each tile those that touch it, in their order.
struct Tiled {
    size: UVec2,
    pixels_per_point: f32,
    shapes: Vec<ClippedShape>,
    tiles: Vec<Vec<usize>>,
}

impl Tiled {
    fn new(size: UVec2, pixels_per_point: f32, shapes: Vec<ClippedShape>) -> Self {
        let grid = size.map(|side| side.div_ceil(TILE));
        let mut tiles = vec![Vec::new(); grid.element_product() as usize];
        for (i, reach) in shapes.iter().map(reach).enumerate() {
            // A clip rectangle is rounded to whole pixels.
            let [low, high] = [(reach.min, -1.0), (reach.max, 1.0)].map(|(corner, slack)| {
                let pixel = glam::vec2(corner.x, corner.y) * pixels_per_point + slack;
                (pixel.as_uvec2() / TILE).min(grid - 1)
            });
            for y in low.y..=high.y {
                (low.x..=high.x).for_each(|x| tiles[(y * grid.x + x) as usize].push(i));
            }
        }
        Self { size, pixels_per_point, shapes, tiles }
    }

    fn shapes_in(&self, tile: usize) -> impl Iterator<Item = &ClippedShape> {
        self.tiles[tile].iter().map(|&i| &self.shapes[i])
    }

    fn area_of(&self, tile: usize) -> Area {
        let across = self.size.x.div_ceil(TILE);
        let corner = UVec2::new(tile as u32 % across, tile as u32 / across) * TILE;
        (corner, (corner + TILE).min(self.size))
    }
}

impl PanelCache {
    /// Invalidates the cache, for when the same shapes would look different.
    pub fn forget(&mut self) {
        self.drawn = None;
    }

    /// Returns a texture like `target` that shows the shapes. `draw` draws some of them on another.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        target: &TextureView,
        (shapes, pixels_per_point): (Vec<ClippedShape>, f32),
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &TextureView, Vec<ClippedShape>),
    ) -> TextureView {
        let (size, format) = (size_of_view(target), target.texture().format().remove_srgb_suffix());
        let [kept, fresh] = [&mut self.kept, &mut self.fresh].map(|it| it.sized(gpu, size, format));
        let new = Tiled::new(size, pixels_per_point, shapes);
        let old = (self.drawn.take())
            .filter(|old| (old.size, old.pixels_per_point) == (size, pixels_per_point));
        let changed: Vec<usize> = (0..new.tiles.len())
            .filter(|&tile| {
                old.as_ref().is_none_or(|old| old.shapes_in(tile).ne(new.shapes_in(tile)))
            })
            .collect();
        if !changed.is_empty() {
            let mut needed: Vec<_> = changed.iter().flat_map(|&tile| &new.tiles[tile]).collect();
            needed.sort_unstable();
            needed.dedup();
            let is_next = |&a: &usize, &b: &usize| a + 1 == b && new.area_of(b).0.x > 0;
            let runs = (changed.chunk_by(is_next))
                .map(|run| (new.area_of(run[0]).0, new.area_of(run[run.len() - 1]).1));

            let (mut encoder, blank) =
                (gpu.encoder(), self.blank.sized(gpu, size.with_y(TILE), format));
            Pass::begin(&mut encoder, &blank, Some(PANEL_COLOR), None);
            for (start, end) in runs.clone() {
                copy_area(&mut encoder, &blank, (UVec2::ZERO, end - start), &fresh, start);
            }
            draw(
                &mut encoder,
                &fresh,
                needed.into_iter().map(|&i| new.shapes[i].clone()).collect(),
            );
            runs.for_each(|area| copy_area(&mut encoder, &fresh, area, &kept, area.0));
            gpu.submit(encoder);
        }
        self.drawn = Some(new);
        kept
    }
}

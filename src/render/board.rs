//! Draws a scene's frame: the board and its movers, flat or lit.

use std::collections::HashMap;

use glam::{DVec2, UVec2};
use wgpu::{CommandEncoder, TextureView};

use super::{
    look::Lighting,
    passes::{Area, COLOR_FORMAT, DEPTH_FORMAT, Inputs, Pass, Passes, Scratch},
    scene::{Scene, SceneUniform},
};
use crate::{
    engine::gpu::DetailPlanes,
    engine::{
        Gpu,
        gpu::{
            TRACE_TEXELS,
            shaders::{Module, wgsl},
        },
    },
    world::{
        draw_data::DrawDetail,
        traces::{AFTERGLOW_GENERATIONS, FLASH_GENERATIONS},
    },
};

pub fn module(lighting: Option<Lighting>) -> Module {
    let shared = wgsl!("shared/cover", "shared/view");
    let lit = concat!(
        wgsl!(@file "draw_lights"),
        wgsl!(@file "draw_bloom"),
        wgsl!(@file "shared/flight"),
        wgsl!(@file "draw_comets")
    );
    let (name, own) = match lighting {
        None => ("draw", concat!(wgsl!(@file "draw_board"), wgsl!(@file "draw_movers")).into()),
        Some(Lighting::Glow) => {
            let constants = format!(
                "const TRACE_TEXELS = {TRACE_TEXELS}u;\nconst FLASH_GENERATIONS = {FLASH_GENERATIONS}u;\n\
                 const AFTERGLOW_GENERATIONS = {AFTERGLOW_GENERATIONS}u;\n"
            );
            ("glow", constants + wgsl!(@file "look_glow") + lit)
        }
        Some(Lighting::Age) => ("age", String::from(wgsl!(@file "look_age")) + lit),
    };
    Module { name, source: shared + &own }
}

pub struct BoardRenderer {
    gpu: Gpu,
    passes: HashMap<Option<Lighting>, Passes>,
    depth: Scratch,
    lights: Scratch,
    bloom: [Scratch; 2],
}

impl BoardRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            passes: Default::default(),
            depth: Scratch::default(),
            lights: Scratch::default(),
            bloom: Default::default(),
        }
    }

    /// `frame` has the scene's size. One submission can hold only one scene.
    pub fn draw(&mut self, encoder: &mut CommandEncoder, frame: &TextureView, scene: &Scene) {
        let (gpu, lighting, view) = (&self.gpu, scene.look.lighting(), SceneUniform::of(scene));
        let passes = self
            .passes
            .entry(lighting)
            .or_insert_with(|| Passes::new::<SceneUniform>(gpu, module(lighting)));
        passes.set(&view);
        let details = match (&scene.board.details, scene.look.detail()) {
            (DetailPlanes::Timers { planes, .. }, DrawDetail::Timers) => Some(&**planes),
            (DetailPlanes::Traces(traces), DrawDetail::Traces) => Some(&**traces),
            _ => None,
        };
        let integers = [Some(&*scene.board.cells), details, Some(&*scene.board.occupancy)];
        let words = Inputs { integers, ..Inputs::default() };
        let ([red, green, blue], is_magnified) = (scene.backdrop, view.scale >= 1.0);
        let (backdrop, (start, end)) = (Some([red, green, blue, 255]), scene.camera.covered());
        let covered = (start.as_uvec2(), end.as_uvec2());

        if lighting.is_none() {
            let cells = if is_magnified { "magnified" } else { "minified" };
            passes.cover(
                &mut Pass::begin(encoder, frame, backdrop, None).within(covered),
                cells,
                words,
            );
            let depth = self.depth.sized(gpu, scene.size(), DEPTH_FORMAT);
            let mut pass = Pass::begin(encoder, frame, None, Some(&depth)).within(covered);
            return passes.movers(&mut pass, &scene.board);
        }

        let (fragment, area) = match is_magnified {
            true => ("light_cells", cells_in_view(scene, &view)),
            false => ("light_pixels", covered),
        };
        // The texture has a dark border for the sampler to stop at. Its size goes in steps, so that zooming
        // rarely needs a new one.
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let size = area.1.map(|side| (side + 1).next_multiple_of(64).min(largest));
        let lights = self.lights.sized(gpu, size, COLOR_FORMAT);
        passes.cover(&mut Pass::blank(encoder, &lights).within(area), fragment, words);

        let coarse = (scene.size().as_vec2() / view.bloom_texel).ceil().as_uvec2();
        let [bloom, spare] = self.bloom.each_mut().map(|it| it.sized(gpu, coarse, COLOR_FORMAT));
        let with = |bloom| Inputs { colors: [Some(&lights), bloom], ..Inputs::default() };
        passes.cover(&mut Pass::blank(encoder, &bloom), "gather", with(None));
        passes.cover(&mut Pass::blank(encoder, &spare), "blur_across", with(Some(&bloom)));
        passes.cover(&mut Pass::blank(encoder, &bloom), "blur_down", with(Some(&spare)));

        let mut pass = Pass::begin(encoder, frame, backdrop, None).within(covered);
        passes.cover(
            &mut pass,
            if view.grid > 0.0 { "compose_with_grid" } else { "compose" },
            with(Some(&bloom)),
        );
        passes.comets(&mut pass, &scene.board, scene.palette.is_light());
    }
}

/// Returns the cells in view, counted from the view's anchor.
fn cells_in_view(scene: &Scene, view: &SceneUniform) -> Area {
    let last = scene.camera.to_board(scene.camera.viewport()).floor();
    let end = (last + 1.0).min(DVec2::from(view.board_size.map(f64::from)));
    (UVec2::ZERO, (end - DVec2::from(view.anchor_cell.map(f64::from))).as_uvec2())
}

mod flat;
mod lit;

use glam::UVec2;

use super::{presenter::PresentUniform, scene::SceneUniform, *};
use crate::{
    engine::{Processor, Simulation},
    testing::*,
    world::*,
};

/// A world after some generations, which must be drawn alike from both fast engines.
fn drawn_after(
    generations: u64,
    world: &World,
    size: [u32; 2],
    scene: impl Fn(Scene) -> Scene,
    look: Look,
) -> Image {
    let camera = Camera::fitting(world.size(), UVec2::from(size).as_dvec2());
    let mut offscreen = Offscreen::new(gpu(), size.into());
    let mut draw = async |processor| {
        let mut simulation = Simulation::new(&processor, world.clone().into()).await?;
        simulation.keep_traces(true).await?;
        simulation.apply(&Command::Advance(generations)).await?;
        let board = simulation.board(gpu(), look.detail()).await?;
        offscreen.capture(scene(Scene::plain(board, camera, look, look.palette()))).await
    };
    let [own, sent] = [on_gpu(gpu()), Processor::cpu()].map(|it| block_on(draw(it)).unwrap());
    assert!(own == sent, "the engines' worlds are drawn differently");
    own
}

fn rgb(image: &Image, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = image.pixels[(y * image.size.x + x) as usize];
    [red, green, blue]
}

#[test]
fn the_shaders_are_valid_and_share_their_uniforms_with_rust() {
    let [boards @ .., present] = modules().map(|module| validated(&module.source));
    for module in boards {
        assert_same_layout!(
            module,
            "SceneUniform",
            SceneUniform {
                anchor_cell,
                anchor_pixel,
                board_size,
                frame_size,
                palette,
                age_ramp,
                background,
                age_idle,
                ink_gain,
                padding,
                scale,
                grid,
                sparse_boost,
                diamonds,
                seed,
                generation,
                wraps,
                clock,
                rate,
                bloom_texel,
                comet_radius,
                comet_step
            }
        );
    }
    assert_same_layout!(
        present,
        "PresentUniform",
        PresentUniform { corner, was_at_shift, was_at_scale, share, padding }
    );
}

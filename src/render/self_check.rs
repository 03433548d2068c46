//! The self-check of drawing.

use futures_lite::future::try_zip;
use glam::UVec2;

use super::{Camera, Look, Offscreen, Scene};
use crate::{
    engine::{EngineError, Gpu, Processor, Simulation},
    formats::png_file::visible_colors,
    world::{
        Color, Edges, Heading, Mover, Palette, Point, Rule, Shape, Size, World,
        draw_data::DrawDetail,
    },
};

/// Draws a small built-in world enlarged and shrunk, as it would come from `processor`. A device that fails
/// becomes unusable.
pub async fn self_check(gpu: &Gpu, processor: &Processor) -> Result<(), EngineError> {
    let problem = match gpu.guard(draws_correctly(gpu, processor)).await {
        Ok(true) => return Ok(()),
        Ok(false) => "the `drawing` check gave a wrong picture".into(),
        Err(error) => format!("in the `drawing` check {error}"),
    };
    Err(gpu.reject(problem))
}

async fn draws_correctly(gpu: &Gpu, processor: &Processor) -> Result<bool, EngineError> {
    // The world has bands of each color, two cells wide and across a word's end, so that shrinking mixes no
    // colors.
    let size = Size::clamped(40, 4);
    let mut world = World::empty(size, Rule::default(), Edges::Wall);
    for (x, color) in (0..40).step_by(2).zip(Color::all().collect::<Vec<_>>().repeat(2)) {
        world.write(Shape::Block(Point::new(x, 0), Point::new(x + 1, 3)).spans(size, color));
    }
    let mut with_mover = world.clone();
    let at = Point::new(1, 2);
    with_mover.set_movers(vec![Mover {
        at,
        heading: Heading::N,
        color: Color::Red,
        age: 0,
        id: 0,
    }]);

    let shows = async |world: World, frame: UVec2| {
        let colors = visible_colors(&world);
        let mut simulation = Simulation::new(processor, world.into()).await?;
        let board = simulation.board(gpu, DrawDetail::None).await?;
        let scene = Scene::plain(
            board,
            Camera::fitting(size, frame.as_dvec2()),
            Look::Flat,
            Palette::CLASSIC,
        );
        let image = Offscreen::new(gpu, frame).capture(scene).await?;
        // Floating point differs a little from one GPU to the next.
        let is_right = |(i, pixel): (u32, &[u8; 4])| {
            let cell = UVec2::new(i % frame.x, i / frame.x) * size.width() / frame.x;
            let expected = colors[(cell.y * size.width() + cell.x) as usize].srgb();
            expected.iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= 16)
        };
        Ok::<_, EngineError>((0..).zip(&image.pixels).all(is_right))
    };
    let both = try_zip(shows(with_mover, UVec2::new(80, 8)), shows(world, UVec2::new(20, 2)));
    Ok(both.await? == (true, true))
}

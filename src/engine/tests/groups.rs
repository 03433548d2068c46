//! A strike converts a whole group within its generation, whatever the group's shape.

use super::*;
use crate::engine::Simulation;

fn shaped(width: u32, height: u32, edges: Edges, is_white: impl Fn(i32, i32) -> bool) -> World {
    let mut world = World::empty(Size::clamped(width, height), FROZEN.parse().unwrap(), edges);
    for point in (0..world.size().cells()).map(|i| Size::clamped(width, height).point(i)) {
        world.set_cell(
            point,
            Cell::fresh(if is_white(point.x, point.y) { Color::White } else { Color::Empty }),
        );
    }
    world
}

/// One line, one cell wide, that runs along every other row and turns at alternate ends.
fn on_snake(along: i32, across: i32, length: i32) -> bool {
    across % 2 == 0 || along == if across % 4 == 1 { length - 1 } else { 0 }
}

#[track_caller]
fn assert_converts_whole(world: World, striker: Point) {
    let whites = world.population()[0];
    let population =
        after(1, &with_movers(world, &[armed(striker, Heading::S, Color::Green)])).population();
    assert_eq!((population[0], population[4]), (0, whites + 1));
}

#[test]
fn a_snake_along_the_rows_of_500x500_converts_whole() {
    assert_converts_whole(shaped(500, 500, Edges::Wall, |x, y| on_snake(x, y, 500)), at(0, 1));
}

#[test]
fn a_snake_along_the_columns_of_500x500_converts_whole() {
    assert_converts_whole(shaped(500, 500, Edges::Wall, |x, y| on_snake(y, x, 500)), at(1, 0));
}

#[test]
fn a_checkerboard_and_a_solid_board_convert_whole() {
    assert_converts_whole(shaped(1000, 700, Edges::Wall, |x, y| (x + y) % 2 == 0), at(1, 0));
    assert_converts_whole(
        shaped(1000, 700, Edges::Wall, |x, y| (x, y) != (500, 300)),
        at(500, 300),
    );
}

#[test]
fn a_diagonal_that_winds_around_a_torus_converts_whole() {
    for (width, height) in [(33, 62), (97, 31), (64, 60), (5, 91)] {
        let diagonal: std::collections::HashSet<_> =
            (0..200).map(|i| (i % width, i % height)).collect();
        let world =
            shaped(width as u32, height as u32, Edges::Wrap, |x, y| diagonal.contains(&(x, y)));
        assert_converts_whole(world, at(0, 1));
    }
}

#[test]
fn a_read_behind_a_held_generation_is_of_the_one_before() {
    let world = shaped(500, 500, Edges::Wall, |x, y| on_snake(y, x, 500));
    let world = with_movers(world, &[armed(at(1, 0), Heading::S, Color::Green)]);
    let mut simulation = block_on(Simulation::new(&on_gpu(gpu()), world.clone().into())).unwrap();
    simulation.advance_target(1, 0).unwrap();
    let held = block_on(simulation.queue_packed()).unwrap();
    assert_eq!(block_on(simulation.snapshot()).unwrap(), after(1, &world));
    assert_eq!(block_on(held).unwrap().unwrap().unpacked(), world);
}

#[test]
fn halting_in_a_held_generation_completes_it() {
    let world = shaped(500, 500, Edges::Wall, |x, y| on_snake(y, x, 500));
    let world = with_movers(world, &[armed(at(1, 0), Heading::S, Color::Green)]);
    let mut engine = Engine::on_gpu(gpu(), &world).unwrap();
    engine.apply(&Command::Advance(1)).unwrap();
    assert_eq!(engine.wait().unwrap().generation, 0, "one round cannot flood the snake");
    assert_eq!(engine.halt().unwrap().generation, 1);
    assert_eq!(engine.snapshot().unwrap(), after(1, &world));
}

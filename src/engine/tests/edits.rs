//! Tests of the "Edits" section of docs/rules.md, on every engine.

use std::sync::Arc;

use super::*;
use crate::engine::EngineError;

/// A red board with timers at 3, and movers in two corners.
fn aged() -> World {
    let world = after(3, &drawn("B/S012345678/R99", &["22222"; 5]));
    with_movers(
        world,
        &[armed(at(0, 0), Heading::S, Color::Blue), armed(at(4, 4), Heading::N, Color::Blue)],
    )
}

#[test]
fn painting_restarts_timers_leaves_movers_and_is_clipped_on_a_torus() {
    let paint = Command::Paint { shape: Shape::Path(vec![at(-2, 0), at(1, 0)]), color: Color::Red };
    let world = applied(&aged(), &[Command::SetEdges(Edges::Wrap), paint]);
    assert_eq!(world.timers()[..5], [0, 0, 3, 3, 3]);
    assert_eq!(world.movers(), aged().movers());
}

#[test]
fn the_eraser_removes_cells_and_movers_under_its_disc() {
    let world = applied(&aged(), &[Command::Erase { path: vec![at(0, 0)], diameter: 5 }]);
    assert_eq!(picture(&world), ["...22", "...22", "..222", "22222", "22222"]);
    assert_eq!(world.movers(), &aged().movers()[1..]);
}

#[test]
fn a_paste_writes_only_living_cells() {
    let pattern =
        Arc::new(drawn(FROZEN, &["7.7.", "....", "....", "...."]).region(at(0, 0), at(2, 0)));
    let world = applied(&aged(), &[Command::Paste { pattern, at: at(1, 0) }]);
    assert_eq!(
        (picture(&world)[0].as_str(), &world.timers()[..5]),
        ("27272", &[3, 0, 3, 0, 3][..])
    );
}

#[test]
fn clear_and_fill_return_to_generation_zero_without_movers() {
    let (old, soup) = (aged(), Soup::new(50, 3, 77).unwrap());
    assert_eq!(
        applied(&old, &[Command::Fill(soup)]),
        World::soup(old.size(), old.rule, old.edges, soup)
    );
    let cleared = applied(&old, &[Command::Fill(soup), Command::Advance(2), Command::Clear]);
    assert_eq!((cleared.generation, cleared.seed, cleared.population()), (0, 77, [0; 9]));
    assert_eq!(applied(&old, &[Command::Clear]).movers(), []);
}

#[test]
fn a_resize_keeps_the_top_left_corner() {
    let world = applied(&aged(), &[Command::Resize(Size::clamped(6, 4))]);
    assert_eq!(picture(&world), ["22222."; 4]);
    assert_eq!(
        (world.generation, world.timers()[6], world.movers()),
        (3, 3, &aged().movers()[..1])
    );
}

#[test]
fn a_smaller_board_keeps_the_first_movers_up_to_its_limit() {
    let movers: Vec<_> = (0..70_000)
        .rev()
        .map(|id| Mover { id, ..armed(at(1, 1), Heading::N, Color::Red) })
        .collect();
    let world = with_movers(soup("300x300", FROZEN, 0, 1), &movers);
    let small = applied(&world, &[Command::Resize(Size::clamped(8, 8))]);
    assert!(small.movers().iter().map(|mover| mover.id).eq(0..65_536));
}

#[test]
fn an_edit_of_more_words_than_one_dispatch_takes_is_whole() {
    let fill = Command::Paint { shape: Shape::Block(at(0, 0), at(1099, 999)), color: Color::Cyan };
    assert_eq!(applied(&soup("1100x1000", FROZEN, 30, 9), &[fill]).population()[5], 1_100_000);
}

#[test]
fn the_generation_counter_cannot_overflow() {
    let mut world = aged();
    world.generation = u64::MAX - 2;
    for mut engine in engines(&world) {
        assert_eq!(engine.apply(&Command::Advance(3)), Err(EngineError::EndOfTime));
        engine.apply(&Command::Advance(2)).unwrap();
        assert_eq!(engine.finish().unwrap().generation, u64::MAX);
    }
}

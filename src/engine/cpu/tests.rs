use proptest::prelude::*;

use super::{Tuning, board::Board, plane::TILE_SIDE};
use crate::{
    engine::polynomial::Polynomials,
    testing::*,
    world::{bits::whole_runs, *},
};

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn seeds_grow_to_the_ends_of_their_runs(gaps in any::<[u64; 4]>(), seeds in any::<[u64; 4]>(), sparse in 1..=4usize) {
        let rare = |words: [u64; 4]| words[..sparse].iter().fold(u64::MAX, |all, word| all & word);
        let (open, mut reached) = (!rare(gaps), rare(seeds) & !rare(gaps));
        let runs = whole_runs(reached, open);
        (0..64).for_each(|_| reached |= (reached << 1 | reached >> 1) & open);
        prop_assert_eq!(runs, reached);
    }
}

/// Returns how many tiles each of some generations computes.
fn awake_tiles(board: &mut Board, generations: usize) -> Vec<usize> {
    let (polynomials, tuning) = (Polynomials::of(&board.setup.rule), Tuning::single_threaded());
    let step = |_| {
        board.step(&polynomials, &tuning, false);
        board.rows.iter().map(|row| row.awake.len()).sum()
    };
    (0..generations).map(step).collect()
}

/// A large board with a small picture in the middle of one tile.
fn board_with(rule: &str, rows: &[&str]) -> Board {
    let small = PackedWorld::of(&drawn(rule, rows));
    Board::of(&small).moved(Size::clamped(4096, 4096), glam::IVec2::splat(1000))
}

#[test]
fn still_lifes_and_blinkers_sleep() {
    let mut board = board_with("B3/S23/E4/D5", &["22.....", "22.....", ".......", "....333"]);
    assert_eq!(awake_tiles(&mut board, 6), [1, 1, 0, 0, 0, 0]);
}

#[test]
fn a_sleeping_tile_wakes_only_when_its_timers_come_due() {
    let mut board = board_with("B3/S23/R40/F", &["22..", "22..", "....", "...."]);
    let awake = awake_tiles(&mut board, 130);
    let generations: Vec<_> =
        (1..).zip(awake).filter(|&(_, tiles)| tiles > 0).map(|(it, _)| it).collect();
    assert_eq!(generations, [1, 2, 40, 41, 80, 81, 120, 121]);
}

#[test]
fn a_glider_takes_memory_only_for_the_tiles_that_it_is_in() {
    let mut board = board_with("B3/S23/R9", &[".1..", "..1.", "111.", "...."]);
    assert!(awake_tiles(&mut board, 3000).into_iter().all(|tiles| (1..=4).contains(&tiles)));
    let timers = board.rows.iter().flat_map(|row| row.timers.tiles.iter().flatten()).count();
    assert!(board.occupied_cells() <= 4 * TILE_SIDE * TILE_SIDE && timers <= 4);
}

#[test]
fn a_picture_has_only_the_stripes_that_changed() {
    let mut board = board_with("B3/S23", &["11.....", "11.....", ".......", "....111"]);
    let changed = |board: &mut Board| -> Vec<_> {
        awake_tiles(board, 5);
        let stripes = board.take_draw_stripes(draw_data::DrawDetail::None).into_iter().enumerate();
        stripes
            .filter(|(_, stripe)| !stripe.changed.is_empty())
            .map(|(y, stripe)| (y, stripe.changed))
            .collect()
    };
    assert_eq!(changed(&mut board).len(), 64);
    assert_eq!(changed(&mut board), [(15, 30..32)], "the blinker changes in its sleep");
    board.write(
        &[1003, 1004].map(|y| Span { y, start: 1003, end: 1008, color: Color::Empty }),
        false,
    );
    changed(&mut board);
    assert_eq!(changed(&mut board), []);
}

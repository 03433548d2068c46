use proptest::prelude::*;

use super::{Tuning, board::Board};
use crate::world::bits::whole_runs;
use crate::{engine::polynomial::Polynomials, testing::*, world::*};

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

#[test]
fn a_board_takes_the_memory_that_the_manual_says() {
    for (size, bytes_a_cell) in [("500x500", 2.304), ("2048x2048", 2.25)] {
        let board = Board::of(&PackedWorld::of(&soup(size, "B3/S23", 0, 1)), &Tuning::default());
        let Board { cells, next, timers, claimed, setup, .. } = &board;
        let bytes = cells.bytes() + next.bytes() + timers.bytes() + claimed.bytes();
        assert_eq!(bytes as f64 / setup.size.cells() as f64, bytes_a_cell);
    }
}

#[test]
fn movers_end_up_with_the_band_that_they_are_over() {
    let tuning = Tuning { band_blocks: 5, min_band_rows: 1, ..Tuning::default() };
    let world = soup("200x100", "B3/S23/R3/M", 15, 1);
    let mut board = Board::of(&PackedWorld::of(&world), &tuning);
    (0..60).for_each(|_| _ = board.step(&Polynomials::of(&world.rule), &tuning, None));
    let strays = |board: &Board| {
        let bands = board.bands.iter().enumerate();
        let movers = bands.flat_map(|(i, band)| band.movers.iter().map(move |mover| (i, mover)));
        movers.filter(|(i, mover)| packed::unpack_place(mover.place).y as usize / 5 != *i).count()
    };
    let (before, count) = (strays(&board), board.mover_count());
    board.reassign_movers();
    assert!(before > 0);
    assert_eq!((strays(&board), board.mover_count()), (0, count));
}

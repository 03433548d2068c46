//! Two-state and Generations rules. The other property tests meet a few of them, and these meet any.

use proptest::{collection::vec, prelude::*};

use super::{
    equivalence::{any_tuning, compare},
    *,
};

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn any_table_advances_alike(
        mut world in any_world(),
        rule in any_generations_rule(),
        tuning in any_tuning(),
        batches in vec(1..45u64, 2..4),
    ) {
        world.rule = rule;
        compare(&world, tuning, &batches.into_iter().map(Command::Advance).collect::<Vec<_>>())?;
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    /// A few small objects leave most of the board asleep, while odd and even advances take turns.
    #[test]
    fn sparse_boards_sleep_and_wake_alike(
        (size, edges, soup) in (any_size(), any_edges(), any_soup()),
        rule in any_common_generations_rule(),
        tuning in any_tuning(),
        steps in vec((any_point(), 0..3, prop_oneof![1..4u64, 30..40u64]), 2..7),
    ) {
        let world = World::soup(size, rule, edges, Soup { percent: soup.percent % 4, ..soup });
        let commands = steps.into_iter().flat_map(|(corner, side, generations)| {
            let shape = Shape::Block(corner, at(corner.x + side, corner.y + 1));
            let edit = (side > 0).then_some(Command::Paint { shape, color: Color::White });
            edit.into_iter().chain([Command::Advance(generations)])
        });
        compare(&world, tuning, &commands.collect::<Vec<_>>())?;
    }
}

#[test]
fn a_dying_cell_goes_through_the_colors_and_is_no_neighbor() {
    let start = drawn("B2/S/C4", &["1.2.", "....", "1.2.", "9.3."]);
    assert_eq!(picture(&after(1, &start)), ["2.3.", "11..", "2.3.", "...."]);
}

#[test]
fn the_first_generation_removes_movers_and_timers_and_a_shot_does_nothing() {
    let swarming = after(30, &soup("96x64", "B3/S23/R3/M", 30, 1));
    let change = Command::SetRule("B2/S345/C4".parse().unwrap());
    let changed = applied(&swarming, &[change]);
    assert!(!swarming.movers().is_empty() && changed.movers() == swarming.movers());
    let next = after(1, &changed);
    assert!(next.movers().is_empty() && !next.has_running_timers());
    let shot = Shot { from: at(9, 9), to: at(9, 9), color: Color::Red, count: 9, seed: 1 };
    assert_eq!(applied(&next, &[Command::Shoot(shot)]), next);
}

#[test]
fn birth_on_0_shows_the_difference_from_the_background() {
    // AntiLife is Conway's Life with the states swapped.
    let [life, anti] =
        ["B3/S23", "B0123478/S01234678/C2"].map(|rule| after(41, &soup("70x50", rule, 30, 1)));
    assert_eq!(life.colors(), anti.colors());
    for generations in [1, 2] {
        assert_eq!(after(generations, &soup("70x50", "B03/S23/C2", 0, 1)).population(), [0; 9]);
    }
}

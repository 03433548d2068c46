//! One test for each line of docs/rules.md, on every engine.

use Color::*;
use Heading::*;

use super::*;

const BLOCK: [&str; 4] = ["....", ".22.", ".22.", "...."];

#[track_caller]
fn step(rule: &str, rows: &[&str]) -> Vec<String> {
    picture(&after(1, &drawn(rule, rows)))
}

/// One generation of a frozen board and one mover.
#[track_caller]
fn flown(rows: &[&str], mover: Mover) -> (Vec<String>, Vec<Mover>) {
    let world = after(1, &with_movers(drawn(FROZEN, rows), &[mover]));
    (picture(&world), world.movers().to_vec())
}

#[track_caller]
fn assert_lands(rows: &[&str], mover: Mover, expected: &[&str]) {
    let (picture, movers) = flown(rows, mover);
    assert_eq!(picture, expected);
    assert_eq!(movers, []);
}

fn timer(world: &World, x: i32, y: i32) -> u16 {
    world.cell(at(x, y)).unwrap().timer
}

#[test]
fn a_blinker_alternates_between_a_row_and_a_column() {
    let row = [".....", ".....", ".111.", ".....", "....."];
    let column = [".....", "..1..", "..1..", "..1..", "....."];
    for generations in 0..20 {
        let expected = if generations % 2 == 0 { row } else { column };
        assert_eq!(picture(&after(generations, &drawn("B3/S23", &row))), expected);
    }
}

#[test]
fn walls_end_the_board_and_wrapping_edges_join_it() {
    let mut world = drawn("B3/S23", &["111..", ".....", ".....", "....."]);
    assert_eq!(picture(&after(1, &world)), [".1...", ".1...", ".....", "....."]);
    world.edges = Edges::Wrap;
    assert_eq!(picture(&after(1, &world)), [".1...", ".1...", ".....", ".1..."]);
}

#[test]
fn only_neighbors_of_one_color_are_counted() {
    assert_eq!(step("B3/S23", &["....", "121.", "....", "...."]), ["...."; 4]);
}

#[test]
fn a_cell_is_born_in_the_lowest_color_that_qualifies() {
    assert_eq!(step("B3/S", &["777.", "....", "444.", "...."])[1], ".4..");
    // White has one neighbor there, so red is the lowest color with none.
    assert_eq!(step("B0/S", &["1...", "....", "....", "...."])[0], ".211");
}

#[test]
fn death_goes_before_survival_and_evolution() {
    assert_eq!(step("B/S3/D4", &BLOCK), BLOCK);
    assert_eq!(step("B/S3/E3/D3/P", &BLOCK), ["...."; 4]);
}

#[test]
fn survival_goes_before_evolution_unless_p_is_set() {
    assert_eq!(step("B/S/E3", &BLOCK)[1], ".33.");
    assert_eq!(step("B/S3/E3", &BLOCK)[1], ".22.");
    assert_eq!(step("B/S3/E3/P", &BLOCK)[1], ".33.");
}

#[test]
fn colors_evolve_through_the_rainbow_and_magenta_back_to_white() {
    let rows = ["123456789", ".........", ".........", "........."];
    assert_eq!(step("B/S/E0", &rows)[0], "234567891");
    assert_eq!(step("B/S0/E0", &rows)[0], "123456781");
}

#[test]
fn magenta_dies_and_sends_a_white_spore_into_an_opening_of_the_old_board() {
    // The one opening is filled by a birth in the same generation.
    let world = after(1, &drawn("B2/S012345678/E0/M", &["9.2.", "22..", "....", "...."]));
    assert_eq!(world.cell(at(0, 0)), Some(Cell::default()));
    let id = random::Rng { seed: 0, generation: 0 }.draw(random::Stream::SpawnId, 0);
    assert_eq!(world.movers(), [Mover { at: at(1, 0), heading: E, color: White, age: 0, id }]);
}

#[test]
fn magenta_dies_even_if_nothing_can_spawn() {
    let world = after(1, &drawn("B/S12/E0/M", &["92..", "22..", "....", "...."]));
    assert_eq!((picture(&world)[0].as_str(), world.movers().len()), (".2..", 0));
}

#[test]
fn timers_rise_to_300_and_stay_there() {
    for (generations, expected) in [(1, 1), (299, 299), (301, 300), (520, 300), (1100, 300)] {
        assert_eq!(timer(&after(generations, &drawn("B3/S23/R5", &BLOCK)), 1, 1), expected);
    }
}

#[test]
fn a_rule_without_timers_leaves_them_all_zero() {
    let ticking = after(7, &drawn("B3/S23/R9", &BLOCK));
    let stop = Command::SetRule(Rule::CONWAY);
    assert_eq!(timer(&applied(&ticking, std::slice::from_ref(&stop)), 1, 1), 7);
    let again = [stop, Command::Advance(1), Command::SetRule(ticking.rule), Command::Advance(2)];
    assert_eq!(timer(&applied(&ticking, &again), 1, 1), 2);
}

#[test]
fn a_stagnant_cell_with_three_kin_spawns_and_restarts_its_timer() {
    let block = drawn("B3/S23/R5/M", &BLOCK);
    assert_eq!(after(4, &block).movers(), []);
    let world = after(5, &block);
    assert_eq!((world.movers().len(), timer(&world, 1, 1)), (4, 0));
    assert!(
        world
            .movers()
            .iter()
            .all(|m| m.color == Red && m.age == 0 && world.cell(m.at).unwrap().color == Empty)
    );
}

#[test]
fn a_cell_with_fewer_kin_or_no_opening_does_not_spawn() {
    for rows in [["111.", "....", "....", "...."], ["1111"; 4]] {
        let world = after(3, &drawn("B/S012345678/R1/M", &rows));
        assert_eq!((world.movers().len(), timer(&world, 1, 0)), (0, 3));
    }
}

#[test]
fn fighters_convert_lower_neighbors_all_at_once() {
    let world =
        after(1, &drawn("B/S012345678/R1/F", &["1234.513", "........", "11......", "........"]));
    assert_eq!(picture(&world)[0], "2344.553");
    assert_eq!([timer(&world, 0, 0), timer(&world, 3, 0)], [0, 0]);
    assert_eq!(timer(&world, 0, 2), 1, "white never fights");
}

#[test]
fn a_cell_that_spawned_does_not_fight() {
    let rows = ["....", ".221", ".22.", "...."];
    assert_eq!(step("B/S012345678/R1/F", &rows)[1], ".222");
    assert_eq!(step("B/S012345678/R1/M/F", &rows)[1], ".221");
}

#[test]
fn a_mover_over_its_own_color_disappears() {
    assert_lands(
        &["....", ".23.", "....", "...."],
        armed(at(1, 1), S, Red),
        &["....", ".23.", "....", "...."],
    );
}

#[test]
fn an_armed_mover_strikes_the_first_foreign_neighbor_in_reading_order() {
    assert_lands(
        &["..33", "5...", "2...", "...."],
        armed(at(1, 1), S, Red),
        &["..22", "52..", "2...", "...."],
    );
}

#[test]
fn an_armed_mover_settles_beside_its_own_color() {
    assert_lands(
        &["2...", "....", "....", "...."],
        armed(at(1, 1), S, Red),
        &["2...", ".2..", "....", "...."],
    );
}

#[test]
fn a_mover_settles_before_a_living_cell() {
    let young = Mover { age: 0, ..armed(at(1, 1), E, Red) };
    assert_lands(&["....", "..7.", "....", "...."], young, &["....", ".27.", "....", "...."]);
}

#[test]
fn an_armed_mover_stops_short_of_its_own_color_ahead() {
    assert_lands(
        &["...7", "....", "...2", "...."],
        armed(at(1, 1), E, Red),
        &["...7", ".2..", "...2", "...."],
    );
}

#[test]
fn an_armed_mover_steps_up_to_a_foreign_cell_and_strikes() {
    assert_lands(
        &["...7", "....", "...4", "...."],
        armed(at(1, 1), E, Red),
        &["...2", "..2.", "...4", "...."],
    );
}

#[test]
fn an_unarmed_mover_flies_past_everything_and_ages() {
    let young = Mover { age: 3, ..armed(at(1, 1), E, Red) };
    let (_, movers) = flown(&["2777", "....", "2222", "...."], young);
    assert_eq!(movers, [Mover { at: at(2, 1), age: 4, ..young }]);
    assert_eq!(flown(&["...."; 4], armed(at(1, 1), E, Red)).1[0].age, 4);
}

#[test]
fn movers_bounce_off_walls_and_cross_wrapping_edges() {
    for (from, heading, to, bounced) in
        [(at(0, 0), NW, at(1, 1), SE), (at(3, 2), NE, at(2, 1), NW), (at(1, 3), S, at(1, 2), N)]
    {
        let mover = flown(&["...."; 4], armed(from, heading, Red)).1[0];
        assert_eq!((mover.at, mover.heading), (to, bounced));
    }
    let mut torus = with_movers(drawn(FROZEN, &["...."; 4]), &[armed(at(0, 0), NW, Red)]);
    torus.edges = Edges::Wrap;
    assert_eq!(after(1, &torus).movers(), [armed(at(3, 3), NW, Red)]);
}

#[test]
fn seventy_percent_of_movers_fly_straight_and_thirty_turn() {
    let movers: Vec<_> = (0..40_000).map(|id| Mover { id, ..armed(at(2, 2), N, Red) }).collect();
    let world = after(1, &with_movers(drawn(FROZEN, &["....."; 5]), &movers));
    for (heading, share) in [(N, 0.70), (NE, 0.15), (NW, 0.15)] {
        let count = world.movers().iter().filter(|mover| mover.heading == heading).count();
        assert!((count as f64 / 40_000.0 - share).abs() < 0.01, "{count} head {heading:?}");
    }
}

#[test]
fn the_highest_claim_wins_and_a_settler_does_not_stop_a_flood() {
    let world = drawn(FROZEN, &[".......", ".11111.", ".......", "......."]);
    let settler = Mover { age: 0, ..armed(at(3, 1), E, Green) };
    let movers = [
        armed(at(0, 0), S, Red),
        armed(at(6, 2), S, Green),
        settler,
        Mover { color: Blue, at: at(2, 1), ..settler },
    ];
    assert_eq!(
        picture(&after(1, &with_movers(world, &movers))),
        ["2......", ".57555.", "......5", "......."]
    );
}

#[test]
fn a_claimed_cell_escapes_phase_two() {
    let mut world = drawn("B/S/E0/R9/M", &["9...", "....", "....", "...."]);
    world.set_cell(at(0, 0), Cell { color: Magenta, timer: 8 });
    let world = after(1, &with_movers(world, &[armed(at(1, 1), S, Red)]));
    assert_eq!((world.cell(at(0, 0)), world.movers().len()), (Some(Cell::fresh(Red)), 0));
}

#[test]
fn spawns_beyond_the_mover_limit_are_all_dropped_and_counted() {
    let block = drawn("B3/S23/R1/M", &["........", ".22.....", ".22.....", "........"]);
    let limit = block.size().mover_limit();
    for (flying, expected, limited) in [(limit - 4, limit, 0), (limit - 3, limit - 3, 1)] {
        let world =
            with_movers(block.clone(), &vec![Mover { age: 0, ..armed(at(6, 1), S, Red) }; flying]);
        for mut engine in engines(&world) {
            engine.apply(&Command::Advance(1)).unwrap();
            let status = engine.finish().unwrap();
            assert_eq!((status.movers, status.spawn_limited_generations), (expected, limited));
            assert_eq!(timer(&engine.snapshot().unwrap(), 1, 1), 0);
        }
    }
}

#[test]
fn the_mover_limit_is_the_area_within_bounds() {
    let limits = [4, 500, 4096].map(|side| Size::clamped(side, side).mover_limit());
    assert_eq!(limits, [65_536, 250_000, 4_194_304]);
}

//! Everything that must wake a sleeping region does so. The worlds here are mostly still, with their objects on the
//! borders of tiles and strips and across the seams of a torus.

use proptest::{collection::vec, prelude::*, sample::select};

use super::{
    equivalence::{any_tuning, compare, name, processors, usual},
    *,
};
use crate::{
    engine::{Processor, Simulation},
    world::draw_data::DrawDetail,
};

const BLOCK: &[&str] = &["oo", "oo"];
const BEEHIVE: &[&str] = &[".oo.", "o..o", ".oo."];
const BLINKER: &[&str] = &["ooo"];
const BEACON: &[&str] = &["oo..", "oo..", "..oo", "..oo"];
const GLIDER: &[&str] = &[".o.", "..o", "ooo"];
/// This has period 3.
const CATERER: &[&str] = &["..o.....", "o...oooo", "o...o...", "o.......", "...o....", ".oo....."];
/// Where cells survive any crowd, this one's inner cells have no room to spawn.
const SLAB: &[&str] = &["ooooo", "ooooo", "ooooo", "ooooo"];

/// Returns a coordinate that is within a few cells of a multiple of 32, or of the board's end.
fn near_a_border() -> impl Strategy<Value = i32> + Clone {
    (0..5, -7..5).prop_map(|(border, offset)| 32 * border + offset)
}

fn any_quiet_rule() -> impl Strategy<Value = Rule> {
    let counts = select(vec![
        "B3/S23",
        "B3/S23/E4/D5",
        "B36/S238",
        "B/S012345678",
        "B3/S2345678/E1",
        "B2/S7/E23",
    ]);
    let rate = prop_oneof![1..4u16, 4..45u16];
    let timers = (select(vec!["", "", "/R#", "/R#/M", "/R#/F", "/R#/M/F"]), rate)
        .prop_map(|(parts, rate)| parts.replace('#', &rate.to_string()));
    let nine_colors =
        (counts, timers).prop_map(|(counts, timers)| format!("{counts}{timers}").parse().unwrap());
    prop_oneof![4 => nine_colors, 1 => any_common_generations_rule()]
}

fn any_quiet_world() -> impl Strategy<Value = World> {
    let side = || prop_oneof![Just(64u32), Just(96), Just(128), 65..68u32, 127..131u32];
    let shape = select(vec![
        BLOCK, BLOCK, BEEHIVE, BLINKER, BLINKER, BEACON, GLIDER, GLIDER, CATERER, SLAB,
    ]);
    let object = (shape, (near_a_border(), near_a_border()), 0..8u8, 1..=9u8, 0..45u16);
    let mover = ((near_a_border(), near_a_border()), 0..8, 1..=9u8, any::<u32>());
    let movers = prop_oneof![Just(vec![]), vec(mover, 1..12)];
    ((side(), side()), any_quiet_rule(), any_edges(), vec(object, 1..24), movers, 0..3u8).prop_map(
        |((width, height), rule, edges, objects, movers, colorful)| {
            let mut world = World::empty(Size::clamped(width, height), rule, edges);
            let wrapped =
                |x: i32, y: i32| at(x.rem_euclid(width as i32), y.rem_euclid(height as i32));
            let color = |number| Color::from_number(if colorful > 0 { number } else { 1 }).unwrap();
            for (rows, (left, top), symmetry, number, timer) in objects {
                for (y, row) in (0..).zip(rows) {
                    for (x, _) in (0..).zip(row.chars()).filter(|&(_, cell)| cell == 'o') {
                        let (x, y) = if symmetry & 4 != 0 { (y, x) } else { (x, y) };
                        let (x, y) = (
                            if symmetry & 1 != 0 { 3 - x } else { x },
                            if symmetry & 2 != 0 { 3 - y } else { y },
                        );
                        world.set_cell(
                            wrapped(left + x, top + y),
                            Cell { color: color(number), timer },
                        );
                    }
                }
            }
            let mover = |((x, y), turns, number, id)| Mover {
                at: wrapped(x, y),
                heading: Heading::N.turned(turns),
                color: color(number),
                age: 0,
                id,
            };
            with_movers(world, &movers.into_iter().map(mover).collect::<Vec<_>>())
        },
    )
}

/// A while for the world to fall asleep, and then something to disturb it.
fn any_disturbance() -> impl Strategy<Value = [Command; 2]> {
    let point = (near_a_border(), near_a_border()).prop_map(|(x, y)| at(x, y));
    let dab = (point.clone(), 0..3, 0..3, any_color()).prop_map(|(low, dx, dy, color)| {
        Command::Paint { shape: Shape::Block(low, at(low.x + dx, low.y + dy)), color }
    });
    let command = prop_oneof![
        4 => dab,
        1 => point.prop_map(|point| Command::Erase { path: vec![point], diameter: 5 }),
        2 => any_quiet_rule().prop_map(Command::SetRule),
        1 => any_edges().prop_map(Command::SetEdges),
        1 => (1..3u64).prop_map(Command::Advance),
    ];
    (prop_oneof![3..50u64, 46..99u64], command)
        .prop_map(|(generations, command)| [Command::Advance(generations), command])
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn quiet_worlds_wake_alike(world in any_quiet_world(), tuning in any_tuning(), disturbances in vec(any_disturbance(), 1..4)) {
        compare(&world, tuning, &[disturbances.as_flattened(), &[Command::Advance(37)]].concat())?;
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// An undo loads an earlier world into an engine that has gone on from it.
    #[test]
    fn an_earlier_world_goes_on_as_it_did_before(world in any_quiet_world(), tuning in any_tuning(), stints in (1..40u64, 1..40u64)) {
        let expected = after(stints.0 + stints.1, &world);
        for processor in processors(tuning) {
            block_on(async {
                let mut simulation = Simulation::new(&processor, world.clone().into()).await?;
                simulation.advance(stints.0).await?;
                let earlier = simulation.packed().await?;
                simulation.advance(45).await?;
                simulation.load_packed(earlier.into()).await?;
                simulation.advance(stints.1).await?;
                prop_assert_eq!(&simulation.snapshot().await?, &expected, "on {}", name(&processor));
                Ok(())
            })?;
        }
    }

    /// Textures are reused, and then get only what has changed since they were last filled.
    #[test]
    fn pictures_and_counts_follow_a_world_that_sleeps(
        world in any_quiet_world(),
        tuning in any_tuning(),
        disturbances in vec(any_disturbance(), 2..6),
        detail in select(vec![DrawDetail::None, DrawDetail::Timers, DrawDetail::Traces]),
    ) {
        let observe = |processor: &Processor| block_on(async {
            let mut simulation = Simulation::new(processor, world.clone().into()).await?;
            simulation.keep_traces(detail == DrawDetail::Traces).await?;
            let (mut seen, mut held) = (Vec::new(), Vec::new());
            for (i, command) in disturbances.as_flattened().iter().enumerate() {
                simulation.apply(command).await?;
                let board = simulation.board(gpu(), detail).await?;
                seen.push((board.read(gpu()).await?, simulation.sample().await?, simulation.living_bounds().await?));
                // A window holds on to some pictures, so their textures miss the changes of others.
                held.push(board);
                held.truncate(i % 3);
            }
            Ok::<_, TestCaseError>(seen)
        });
        let expected = observe(&Processor::Reference)?;
        for processor in processors(tuning).into_iter().rev().take(2) {
            prop_assert!(observe(&processor)? == expected, "on {}", name(&processor));
        }
    }
}

#[test]
fn timers_that_sleep_for_long_stop_at_their_most_in_worlds_and_in_pictures() {
    let world = drawn("B3/S23/R7", &["11......", "11......", "........", "....222."]);
    for processor in [Processor::cpu(), on_gpu(gpu())] {
        let mut simulation = block_on(Simulation::new(&processor, world.clone().into())).unwrap();
        for generation in (100..=1500).step_by(100) {
            block_on(simulation.advance(100)).unwrap();
            let board = block_on(simulation.board(gpu(), DrawDetail::Timers)).unwrap();
            let timers = block_on(board.read(gpu())).unwrap().timers;
            assert_eq!(timers[..4], [generation.min(300); 4]);
        }
    }
    assert_eq!(after(1500, &world).timers()[0], Cell::MAX_TIMER);
}

#[test]
fn a_blocked_cell_spawns_when_a_change_two_cells_away_empties_its_neighbor() {
    // The rule keeps a slab, but a cell with seven neighbors dies. So a hole spreads through the stagnant cells.
    let mut world =
        World::empty(Size::clamped(128, 128), "B/S01234568/R4/M".parse().unwrap(), Edges::Wrap);
    (0..128 * 128).for_each(|i| world.set_cell(world.size().point(i), Cell::fresh(Color::White)));
    let hole = Command::Paint { shape: Shape::Path(vec![at(58, 58)]), color: Color::Empty };
    compare(&world, usual(), &[Command::Advance(9), hole, Command::Advance(12)]).unwrap();
}

#[test]
fn a_glider_wakes_what_it_meets_on_either_kind_of_strips() {
    // A glider crosses blocks of the board while one kind of strips is in use, and then hits a block that the other kind
    // last knew to be asleep. Long advances are fused, and the short ones after them are not.
    for (edges, color) in [(Edges::Wall, Color::White), (Edges::Wrap, Color::Red)] {
        let mut world = World::empty(Size::clamped(288, 160), Rule::CONWAY, edges);
        let cells = [
            (81, 50),
            (82, 51),
            (80, 52),
            (81, 52),
            (82, 52),
            (125, 96),
            (126, 96),
            (125, 97),
            (126, 97),
            (200, 31),
            (200, 32),
            (200, 33),
        ];
        cells.into_iter().for_each(|(x, y)| world.set_cell(at(x, y), Cell::fresh(color)));
        for stints in [[41, 5, 161, 3, 64], [161, 9, 9, 9, 77]] {
            compare(&world, usual(), &stints.map(Command::Advance)).unwrap();
        }
    }
}

#[test]
fn a_blinker_whose_ends_die_as_spores_sends_them_in_every_generation() {
    let mut world =
        World::empty(Size::clamped(200, 200), "B3/S23/E1/M".parse().unwrap(), Edges::Wall);
    (95..98).for_each(|x| world.set_cell(at(x, 96), Cell::fresh(Color::Magenta)));
    let newest = after(4, &world).movers().iter().filter(|mover| mover.age == 0).count();
    assert_eq!(newest, 2);
    compare(&world, usual(), &[Command::Advance(12)]).unwrap();
}

#[test]
fn a_white_soup_that_calms_down_and_is_stirred_again_changes_paths_exactly() {
    for edges in [Edges::Wall, Edges::Wrap] {
        let mut world = soup("96x70", "B3/S23", 55, 1);
        world.edges = edges;
        let stir = Command::Paste {
            pattern: soup("60x60", "B3/S23", 35, 1).region(at(0, 0), at(59, 59)).into(),
            at: at(9, 5),
        };
        compare(&world, usual(), &[Command::Advance(2500), stir, Command::Advance(1301)]).unwrap();
    }
}

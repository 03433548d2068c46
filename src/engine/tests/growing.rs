//! A growing board has the same cells as an endless plane, and the same size on every engine.

use glam::IVec2;
use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{
    engine::{EngineError, Processor, Simulation},
    formats::spore,
};

/// The living cells with their timers, by their places from this origin.
fn living(world: &World, origin: IVec2) -> Vec<(Point, Cell)> {
    let points = (0..world.size().cells()).map(|i| world.size().point(i));
    let cells = points.map(|point| (point.shifted(-origin), world.cell(point).unwrap()));
    cells.filter(|(_, cell)| cell.color.is_alive()).collect()
}

fn any_growing_world() -> impl Strategy<Value = World> {
    (4..70u32, 4..70u32, any_rule(), any_soup(), 0..70u64).prop_map(
        |(width, height, rule, soup, generation)| {
            let birth = rule.birth.iter().filter(|&count| count > 0).collect();
            let rule = Rule { movers: false, birth, ..rule };
            let mut world = World::soup(Size::clamped(width, height), rule, Edges::Grow, soup);
            world.generation = generation;
            world
        },
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_cells_are_those_of_a_board_whose_walls_are_out_of_reach(world in any_growing_world(), generations in 1..300u64) {
        let (margin, size) = (generations as u32 + 1, world.size());
        let (roomy, shift) = (Size::clamped(size.width() + 2 * margin, size.height() + 2 * margin), IVec2::splat(margin as i32));
        let mut walled = PackedWorld::of(&world).moved(roomy, shift).unpacked();
        walled.edges = Edges::Wall;
        let [mut walled, mut grown] = [walled, world].map(|world| Simulation::single_threaded(&world));
        block_on(async {
            walled.advance(generations).await?;
            grown.advance(generations).await?;
            let origin = -grown.setup().offset;
            prop_assert_eq!(living(&grown.snapshot().await?, origin), living(&walled.snapshot().await?, shift));
            Ok(())
        })?;
    }

    #[test]
    fn a_run_that_is_cut_up_saved_and_resumed_on_any_engine_ends_alike(world in any_growing_world(), steps in vec(0..120u64, 1..6)) {
        let mut whole = Engine::on_cpu(world.clone());
        whole.apply(&Command::Advance(steps.iter().sum()))?;
        let mut resumed = world;
        for (i, &step) in steps.iter().enumerate() {
            let mut engine = if i % 2 == 0 { Engine::on_gpu(gpu(), &resumed)? } else { Engine::on_cpu(resumed.clone()) };
            engine.apply(&Command::Advance(step))?;
            resumed = spore::read(&spore::to_bytes(&engine.snapshot()?))?;
        }
        prop_assert_eq!(resumed, whole.snapshot()?);
    }

    #[test]
    fn commands_act_alike_on_all_three_engines(world in any_growing_world(), commands in vec(any_command(), 1..7)) {
        let keeps_growing = |command: &Command| match command {
            Command::SetRule(rule) => Edges::Grow.check_for_rule(*rule).is_ok(),
            _ => !matches!(command.unmirrored().0, Command::SetEdges(_) | Command::Load(_) | Command::Shoot(_)),
        };
        let commands: Vec<_> = commands.into_iter().filter(keeps_growing).chain([Command::Advance(3)]).collect();
        prop_assert_eq!(applied(&world, &commands).edges, Edges::Grow);
    }
}

/// Makes a glider in the middle of a board, heading for the bottom right.
fn glider(size: Size) -> World {
    let glider = PackedWorld::of(&drawn("B3/S23", &[".1..", "..1.", "111.", "...."]));
    let middle = IVec2::new(size.width() as i32, size.height() as i32) / 2;
    let mut world = glider.moved(size, middle - 2).unpacked();
    world.edges = Edges::Grow;
    world
}

#[test]
fn a_board_keeps_its_size_while_its_cells_stay_40_from_each_side() {
    let size = Size::clamped(120, 120);
    let world = after(76, &glider(size));
    assert_eq!((world.living_bounds().unwrap().1, world.size()), (at(79, 79), size));
    assert_eq!(after(80, &world).size(), Size::clamped(376, 376));
}

#[test]
fn a_cell_drawn_at_a_side_makes_the_board_grow_before_the_next_generation() {
    let blinker =
        Command::Paint { shape: Shape::Block(at(0, 99), at(0, 101)), color: Color::White };
    let commands = [Command::Advance(5), blinker, Command::Advance(1)];
    let world = applied(&glider(Size::clamped(200, 200)), &commands);
    assert_eq!((world.size(), world.population()[0]), (Size::clamped(456, 200), 8));
}

#[test]
fn spores_and_birth_on_0_rule_out_growing_edges() {
    let world = glider(Size::clamped(90, 90));
    for rule in ["B3/S23/R5/M", "B03/S23"].map(|rule| rule.parse().unwrap()) {
        let walled = applied(&world, &[Command::SetRule(rule)]);
        assert_eq!(walled.edges, Edges::Wall);
        for mut engine in engines(&walled) {
            let refusal = engine.apply(&Command::SetEdges(Edges::Grow)).unwrap_err();
            assert!(refusal.to_string().contains("cannot grow"));
        }
    }
    let mut flying = with_movers(world, &[armed(at(1, 1), Heading::E, Color::Red)]);
    flying.edges = Edges::Wall;
    assert_eq!(applied(&flying, &[Command::SetEdges(Edges::Grow)]).movers(), []);
}

#[test]
fn a_world_that_outgrows_the_longest_side_stops_at_its_last_right_generation() {
    let mut world =
        World::empty(Size::clamped(Size::MAX_SIDE, 90), "B2/S".parse().unwrap(), Edges::Grow);
    // Under this rule each pair sends a front outward at one cell a generation.
    for (x, y) in [(10, 44), (10, 45), (16373, 44), (16373, 45)] {
        world.set_cell(at(x, y), Cell::fresh(Color::White));
    }
    for processor in [Processor::Reference, Processor::cpu(), on_gpu(gpu())] {
        let mut simulation = block_on(Simulation::new(&processor, world.clone().into())).unwrap();
        let outcome = block_on(simulation.advance(100));
        assert!(
            matches!(outcome, Err(EngineError::Outgrown { generation: 10, .. })),
            "{outcome:?}"
        );
        let (low, high) = block_on(simulation.snapshot()).unwrap().living_bounds().unwrap();
        assert_eq!((simulation.status().generation, low.x, high.x), (10, 0, 16383));
    }
}

#[test]
fn a_late_device_is_seldom_waited_for_while_the_sides_are_far() {
    let (late, world) = (LateDevice::new(), glider(Size::clamped(2000, 2000)));
    let mut simulation =
        late.round_trips(Simulation::new(&on_gpu(&late.gpu), world.into())).0.unwrap();
    let (status, round_trips) = late.round_trips(simulation.advance(900));
    assert!(status.is_ok() && round_trips <= 4, "{round_trips}");
}

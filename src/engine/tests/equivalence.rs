//! The GPU equals the CPU, however its work is cut up.

use proptest::{collection::vec, prelude::*};

use super::*;
use crate::engine::{
    Gpu, Simulation,
    gpu::{route::Reads, tuning::Tuning},
};

/// Every strip height, submissions from one generation to hundreds, and sampled reads everywhere.
fn any_tuning() -> impl Strategy<Value = Tuning> {
    let invocations = prop_oneof![Just(1), Just(64), Just(1 << 17)];
    let reads = prop_oneof![Just(Reads::Sampled), Just(gpu().tuning.reads)];
    (invocations, 0..=5u32, 0..20u32, reads).prop_map(|(invocations, rows, work, reads)| Tuning {
        invocations,
        max_strip_rows: 1 << rows,
        submission_work: 1 << work,
        reads,
    })
}

fn compare(world: &World, tuning: Tuning, commands: &[Command]) -> Result<(), TestCaseError> {
    let mut device: Gpu = gpu().clone();
    device.tuning = tuning;
    let (mut cpu, mut gpu) = (Engine::on_cpu(world.clone()), Engine::on_gpu(&device, world)?);
    for (i, command) in commands.iter().enumerate() {
        cpu.apply(command)?;
        gpu.apply(command)?;
        // Some commands are left to arrive while the device is still busy.
        if i % 3 != 1 {
            prop_assert_eq!(gpu.snapshot()?, cpu.snapshot()?, "after command {}", i);
        }
    }
    let living = cpu.snapshot()?.colors().iter().position(|color| color.is_alive());
    let probe = living.map(|i| cpu.setup().size.point(i));
    prop_assert_eq!(gpu.snapshot()?, cpu.snapshot()?);
    prop_assert_eq!(gpu.census(probe)?, cpu.census(probe)?);
    prop_assert_eq!(gpu.status(), cpu.status());
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_world_advances_alike(world in any_world(), tuning in any_tuning(), batches in vec(1..60u64, 1..4)) {
        compare(&world, tuning, &batches.into_iter().map(Command::Advance).collect::<Vec<_>>())?;
    }

    #[test]
    fn edits_and_rule_changes_in_mid_run_act_alike(world in any_world(), tuning in any_tuning(), commands in vec(any_command(), 1..20)) {
        compare(&world, tuning, &commands)?;
    }

    #[test]
    fn edits_that_are_not_waited_for_and_packed_worlds_act_alike(world in any_world(), commands in vec(any_command(), 1..12), a in any_point(), b in any_point()) {
        block_on(async {
            let mut cpu = Simulation::on_cpu(world.clone().into());
            let mut gpu = Simulation::on_gpu(gpu(), &PackedWorld::of(&world)).await?;
            for (i, command) in commands.iter().enumerate() {
                prop_assert_eq!(gpu.apply(command).await?, cpu.apply(command).await?);
                if i % 5 == 4 {
                    let packed = gpu.packed().await?;
                    gpu.load_packed(packed.into()).await?;
                }
            }
            prop_assert_eq!(gpu.region(a, b).await?, cpu.region(a, b).await?);
            prop_assert_eq!(gpu.snapshot().await?, cpu.snapshot().await?);
            Ok(())
        })?;
    }

    #[test]
    fn white_life_advances_alike_and_gives_way_to_other_paths(
        (size, rule, edges, soup) in (any_size(), any_life_like_rule(), any_edges(), any_soup()),
        tuning in any_tuning(),
        (first, second) in (0..70u64, 0..30u64),
        interruption in any_command(),
    ) {
        let world = World::soup(size, rule, edges, Soup { colors: 1, ..soup });
        let (first, second) = (Command::Advance(first), Command::Advance(second));
        compare(&world, tuning, &[first.clone(), second.clone(), interruption, second, Command::SetRule(rule), first])?;
    }
}

#[test]
fn the_last_mover_lands_in_mid_advance_and_a_faster_path_takes_over() {
    let swarming = after(30, &soup("96x64", "B3/S23/R3/M", 30, 1));
    assert!(swarming.movers().len() > 20);
    for rule in ["B3/S23", "B3/S23/E4", "B3/S23/E4/R9/F"] {
        let tuning = Tuning { submission_work: 2000, ..gpu().tuning };
        let commands = [Command::SetRule(rule.parse().unwrap()), Command::Advance(900)];
        compare(&swarming, tuning, &commands).unwrap();
        assert_eq!(applied(&swarming, &commands).movers(), []);
    }
}

#[test]
fn halting_stops_soon_at_a_whole_generation() {
    let world = soup("70x50", "B3/S23/E4/D5/R9/M/F", 30, 1);
    for mut engine in engines(&world) {
        engine.apply(&Command::Advance(1 << 40)).unwrap();
        engine.wait().unwrap();
        engine.poll().unwrap();
        let generation = engine.halt().unwrap().generation;
        assert!((1..2000).contains(&generation));
        assert_eq!(engine.snapshot().unwrap(), after(generation, &world));
    }
}

/// A wide, dense maze that a few movers strike. Its flood outgrows an invocation's steps and trail.
fn any_maze() -> impl Strategy<Value = World> {
    let mover = (0..200 * 200usize, 3..=9u8, any::<u32>());
    (200..420u32, 200..330u32, any_edges(), 48..70u8, any::<u32>(), vec(mover, 1..5)).prop_map(
        |(width, height, edges, percent, seed, movers)| {
            let (size, soup) = (Size::clamped(width, height), Soup { percent, colors: 1, seed });
            let mover = |(cell, color, id)| Mover {
                id,
                ..armed(size.point(cell), Heading::S, Color::from_number(color).unwrap())
            };
            let movers: Vec<_> = movers.into_iter().map(mover).collect();
            with_movers(World::soup(size, FROZEN.parse().unwrap(), edges, soup), &movers)
        },
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn floods_that_overflow_into_more_rounds_act_alike(world in any_maze(), tuning in any_tuning()) {
        let mut engine = Engine::on_gpu(gpu(), &world)?;
        engine.apply(&Command::Advance(1))?;
        prop_assume!(engine.wait()?.is_busy(), "one round was enough");
        compare(&world, tuning, &[Command::Advance(1), Command::Advance(3)])?;
    }
}

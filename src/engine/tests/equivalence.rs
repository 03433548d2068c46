//! The fast engines equal the reference, however their work is cut up.

use std::sync::LazyLock;

use fearless_simd::Level;
use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{
    engine::{
        Processor, Simulation, cpu,
        gpu::{
            texture_pair::TextureAccess,
            tuning::{MoverLanes, Tuning},
        },
    },
    platform::Cores,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Cuts {
    gpu: Tuning,
    band_work: usize,
}

/// Every strip height, submissions and batches from one generation to hundreds, floods in one round or
/// many, sampled reads everywhere, and bands from one row to the whole board.
pub(super) fn any_tuning() -> impl Strategy<Value = Cuts> {
    let invocations = prop_oneof![Just(1), Just(64), Just(1 << 17)];
    let reads = prop_oneof![Just(TextureAccess::Sampled), Just(gpu().tuning.reads)];
    let lanes = prop_oneof![Just(MoverLanes::Narrow), Just(MoverLanes::Wide)];
    (
        invocations,
        (0..=5u32, 0..=4u32),
        0..20u32,
        5..=14u32,
        (reads, lanes, proptest::bool::weighted(0.75)),
        0..8u32,
    )
        .prop_map(
            |(
                invocations,
                (rows, strips),
                work,
                steps,
                (reads, mover_lanes, has_large_stages),
                band,
            )| Cuts {
                gpu: Tuning {
                    invocations,
                    max_strip_rows: 1 << rows,
                    strips_an_invocation: 1 << strips,
                    mover_lanes,
                    submission_work: 1 << work,
                    flood_steps: 1 << steps,
                    reads,
                    has_large_stages,
                },
                band_work: 3usize.pow(band),
            },
        )
}

/// Each set of vector instructions that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    let mut levels: Vec<_> =
        [Some(best)].into_iter().chain(lesser).flatten().chain([Level::baseline()]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// The GPU, and the CPU at every vector width with 1, 2 and 7 threads.
pub(super) fn processors(Cuts { gpu: tuning, band_work }: Cuts) -> Vec<Processor> {
    static POOLS: LazyLock<[Cores; 3]> = LazyLock::new(|| [1, 2, 7].map(Cores::with_threads));
    let (mut device, batch_work) = (gpu().clone(), tuning.submission_work as usize);
    device.tuning = tuning;
    let on_cpu = levels().into_iter().flat_map(|level| {
        POOLS
            .iter()
            .cloned()
            .map(move |cores| Processor::Cpu(cpu::Tuning { level, cores, band_work, batch_work }))
    });
    on_cpu.chain([Processor::Gpu(device)]).collect()
}

pub(super) fn name(processor: &Processor) -> String {
    if let Processor::Cpu(tuning) = processor { tuning.describe() } else { "the GPU".into() }
}

pub(super) fn compare(
    world: &World,
    cuts: Cuts,
    commands: &[Command],
) -> Result<(), TestCaseError> {
    let observe = |processor: &Processor| {
        let (mut engine, mut worlds) = (Engine::on(processor, world)?, Vec::new());
        for (i, command) in commands.iter().enumerate() {
            engine.apply(command)?;
            // Some commands are left to arrive while the engine is still busy.
            if i % 3 != 1 && i + 1 < commands.len() {
                worlds.push(engine.snapshot()?);
            }
        }
        // This comes before the last snapshot, because that would bring a GPU's timers up to date.
        let size = engine.setup().size;
        let probes = (0..size.cells()).step_by(size.cells().div_ceil(4));
        let censuses =
            probes.map(|i| engine.census(Some(size.point(i)))).collect::<Result<Vec<_>, _>>()?;
        worlds.push(engine.snapshot()?);
        Ok::<_, TestCaseError>((worlds, censuses, engine.status()))
    };
    let expected = observe(&Processor::Reference)?;
    for processor in processors(cuts) {
        prop_assert_eq!(&observe(&processor)?, &expected, "on {}", name(&processor));
    }
    Ok(())
}

pub(super) fn usual() -> Cuts {
    Cuts { gpu: gpu().tuning, band_work: 20 }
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
            let mut reference = Simulation::on_reference(world.clone().into());
            let mut cpu = Simulation::new(&Processor::cpu(), world.clone().into()).await?;
            let mut gpu = Simulation::new(&on_gpu(gpu()), world.into()).await?;
            for (i, command) in commands.iter().enumerate() {
                let did = reference.apply(command).await?;
                prop_assert_eq!([cpu.apply(command).await?, gpu.apply(command).await?], [did; 2]);
                if i % 5 == 4 {
                    let [from_cpu, from_gpu] = [cpu.packed().await?, gpu.packed().await?];
                    cpu.load_packed(from_gpu.into()).await?;
                    gpu.load_packed(from_cpu.into()).await?;
                }
            }
            for mut fast in [cpu, gpu] {
                prop_assert_eq!(fast.region(a, b).await?, reference.region(a, b).await?);
                prop_assert_eq!(fast.snapshot().await?, reference.snapshot().await?);
            }
            Ok(())
        })?;
    }

    #[test]
    fn the_log_has_each_census_that_is_due_and_changes_no_world(world in any_world(), tuning in any_tuning(), generations in 1..70u64, every in prop_oneof![Just(1), 1..30u64]) {
        block_on(async {
            let (mut reference, mut expected) = (Simulation::on_reference(world.clone().into()), Vec::new());
            for done in 1..=generations {
                reference.advance(1).await?;
                expected.extend((done % every == 0).then_some(reference.sample().await?));
            }
            for processor in processors(tuning).into_iter().chain([Processor::Reference]) {
                let mut simulation = Simulation::new(&processor, world.clone().into()).await?;
                simulation.set_sample_log(Some(every)).await?;
                simulation.advance(generations).await?;
                prop_assert_eq!(&simulation.take_samples(), &expected, "on {}", name(&processor));
                prop_assert_eq!(simulation.snapshot().await?, reference.snapshot().await?);
            }
            Ok(())
        })?;
    }

    #[test]
    fn reads_that_ride_along_are_of_the_generation_that_they_name(world in any_world(), tuning in any_tuning(), steps in vec(0..20u64, 1..6), probe in any_point()) {
        let processor = processors(tuning).into_iter().find(|it| it.gpu().is_some()).unwrap();
        block_on(async {
            let mut simulation = Simulation::new(&processor, world.clone().into()).await?;
            let mut asked = Vec::new();
            for &step in &steps {
                simulation.advance_target(step, 0)?;
                let (packed, sample) = (simulation.queue_packed().await?, simulation.queue_sample().await?);
                let (cell, board) = (simulation.queue_cell(probe).await?, simulation.queue_board(gpu(), draw_data::DrawDetail::None).await?);
                asked.push((simulation.status().target, packed, sample, cell, board));
            }
            let mut reference = Simulation::on_reference(world.clone().into());
            for (target, packed, sample, cell, board) in asked {
                let (Some(packed), Some(board)) = (packed.await?, board.await?) else {
                    prop_assert!(world.rule.rate.is_none() && !world.movers().is_empty());
                    continue;
                };
                prop_assert!(packed.generation <= target);
                reference.advance(packed.generation - reference.status().generation).await?;
                prop_assert_eq!(packed.unpacked(), reference.snapshot().await?);
                prop_assert_eq!(sample.await?, reference.sample().await?);
                prop_assert_eq!(cell.await?, reference.cell(probe).await?);
                prop_assert_eq!((board.generation, board.mover_count as usize), (packed.generation, packed.movers.len()));
            }
            prop_assert_eq!(simulation.snapshot().await?, after(steps.iter().sum(), &world));
            Ok(())
        })?;
    }

    #[test]
    fn traces_are_alike_and_change_no_world(world in any_world(), tuning in any_tuning(), commands in vec(any_command(), 1..8)) {
        let observe = |processor: &Processor, step: u64| block_on(async {
            let mut simulation = Simulation::new(processor, world.clone().into()).await?;
            simulation.keep_traces(true).await?;
            let mut traces = Vec::new();
            for command in &commands {
                if let &Command::Advance(all) = command {
                    for done in (0..all).step_by(step as usize) {
                        simulation.apply(&Command::Advance(step.min(all - done))).await?;
                        simulation.finish().await?;
                    }
                } else {
                    simulation.apply(command).await?;
                }
                traces.push(simulation.board(gpu(), draw_data::DrawDetail::Traces).await?.read(gpu()).await?);
            }
            Ok::<_, TestCaseError>((traces, simulation.snapshot().await?))
        });
        let expected = observe(&Processor::Reference, 1)?;
        prop_assert_eq!(&expected.1, &applied(&world, &commands));
        for (processor, step) in processors(tuning).iter().rev().zip([99, 99, 3]) {
            prop_assert!(observe(processor, step)? == expected, "on {}", name(processor));
        }
    }

    #[test]
    fn white_life_advances_alike_and_gives_way_to_other_paths(
        (size, rule, edges, soup) in (any_size(), any_life_like_rule(), any_edges(), any_soup()),
        tuning in any_tuning(),
        (first, second) in (0..70u64, 0..30u64),
        interruption in any_command(),
    ) {
        let world = World::soup(size, rule, edges, Soup { colors: 1, first_color: Color::White, ..soup });
        let (first, second) = (Command::Advance(first), Command::Advance(second));
        compare(&world, tuning, &[first.clone(), second.clone(), interruption, second, Command::SetRule(rule), first])?;
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rows_of_several_vectors_act_alike(
        (width, height) in (prop_oneof![120..140u32, 250..262u32, 505..520u32, 1020..1100u32], 4..14u32),
        (rule, edges, soup) in (prop_oneof![3 => any_rule(), 1 => any_life_like_rule()], any_edges(), any_soup()),
        is_white in any::<bool>(),
        tuning in any_tuning(),
    ) {
        let soup = if is_white { Soup { colors: 1, first_color: Color::White, ..soup } } else { soup };
        let world = World::soup(Size::clamped(width, height), rule, edges, soup);
        compare(&world, tuning, &[Command::Advance(19), Command::Advance(22)])?;
    }
}

#[test]
fn every_cell_shows_its_timer_at_every_step_of_a_period() {
    let [mut reference, mut fast @ ..] = engines(&soup("9x7", "B34/S2345/E6/R17/M/F", 50, 3));
    let stroke = Command::Paint { shape: Shape::Path(vec![at(0, 3), at(8, 2)]), color: Color::Red };
    for step in 0..36 {
        let command = if step % 18 == 17 { &stroke } else { &Command::Advance(1) };
        reference.apply(command).unwrap();
        for engine in &mut fast {
            engine.apply(command).unwrap();
            for probe in (0..63).map(|i| Some(at(i % 9, i / 9))) {
                assert_eq!(engine.census(probe), reference.census(probe), "{probe:?} at {step}");
            }
        }
    }
}

#[test]
fn timers_stop_at_their_most_however_often_the_engines_hand_over() {
    let world = soup("70x9", "B3/S234/R300/M/F", 40, 2);
    for stint in [61, 127, 370] {
        let mut packed = PackedWorld::of(&world);
        for processor in [on_gpu(gpu()), Processor::cpu()].iter().cycle().take(1500 / stint) {
            let mut simulation = block_on(Simulation::of_packed(processor, packed.into())).unwrap();
            block_on(simulation.apply(&Command::Advance(stint as u64))).unwrap();
            packed = block_on(simulation.packed()).unwrap();
        }
        let end = packed.unpacked();
        assert!(end.timers().contains(&Cell::MAX_TIMER));
        assert_eq!(end, after(end.generation, &world));
    }
}

#[test]
fn the_last_mover_lands_in_mid_advance_and_a_faster_path_takes_over() {
    let swarming = after(30, &soup("96x64", "B3/S23/R3/M", 30, 1));
    assert!(swarming.movers().len() > 20);
    for rule in ["B3/S23", "B3/S23/E4", "B3/S23/E4/R9/F"] {
        let tuning = Cuts { gpu: Tuning { submission_work: 2000, ..gpu().tuning }, ..usual() };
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
        // A batch lasts some milliseconds, so its generations depend on the machine.
        assert!((1..100_000).contains(&generation), "{generation}");
        assert_eq!(engine.snapshot().unwrap(), after(generation, &world));
    }
}

/// A wide, dense maze that a few movers strike. Its flood fill takes more than one round.
fn any_maze() -> impl Strategy<Value = World> {
    let mover = (0..200 * 200usize, 3..=9u8, any::<u32>());
    (200..420u32, 200..330u32, any_edges(), 48..70u8, any::<u32>(), vec(mover, 1..5)).prop_map(
        |(width, height, edges, percent, seed, movers)| {
            let (size, soup) = (Size::clamped(width, height), Soup::of(percent, 1, seed));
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
        let tuning = Cuts { gpu: Tuning { flood_steps: tuning.gpu.flood_steps.min(512), ..tuning.gpu }, ..tuning };
        let mut engine = Engine::on(&processors(tuning).pop().unwrap(), &world)?;
        engine.apply(&Command::Advance(1))?;
        prop_assume!(engine.wait()?.is_busy(), "one round was enough");
        compare(&world, tuning, &[Command::Advance(1), Command::Advance(3)])?;
    }
}

use std::{collections::HashMap, sync::Arc};

use proptest::prelude::*;

use super::{
    settling::{Outcome, settled_at, watch},
    sweep::{Rules, Seeds, SweepError},
    *,
};
use crate::{
    engine::{Processor, Simulation},
    formats::{Overrides, read_world},
    testing::*,
    world::*,
};

fn processors() -> [Processor; 3] {
    [Processor::Reference, Processor::cpu(), on_gpu(gpu())]
}

/// The outcome, and the first generation of the cycle.
fn settle(processor: &Processor, world: &World, generations: u64) -> (Outcome, Option<u64>) {
    let work = async {
        let mut simulation = Simulation::new(processor, world.clone().into()).await?;
        let observation =
            watch(&mut SamplingRunner::new(&mut simulation, &|_| {}), generations).await?;
        let outcome = observation.confirm(&mut simulation).await?;
        let start = Arc::new(PackedWorld::of(world));
        anyhow::Ok((outcome, settled_at(&mut simulation, start, outcome).await?))
    };
    block_on(work).unwrap()
}

fn pattern(rule: &str, cells: &str) -> World {
    read_world(format!("x = 13, y = 13, rule = {rule}\n{cells}").as_bytes(), &Overrides::default())
        .unwrap()
        .world
}

#[test]
fn well_known_patterns_have_their_periods() {
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    for (rule, cells, outcome, first) in [
        ("B3/S23:P30,30", "3o!", Outcome::Cycle(2), 0),
        ("B3/S23:P30,30", pulsar, Outcome::Cycle(3), 0),
        ("B3/S23:P30,30", "2bo4bo$2ob4ob2o$2bo4bo!", Outcome::Cycle(15), 0),
        ("B3/S23:T20,30", "bo$2bo$3o!", Outcome::Cycle(4 * 60), 0),
        ("B3/S23:P30,30", "2o$o!", Outcome::Cycle(1), 1),
        ("B3/S23:P80,80", "6bo$2o$bo3b3o!", Outcome::Extinct, 130),
        ("B3/S23", "3o!", Outcome::Cycle(2), 0),
        // The middle cell's timer is part of the world, and stops at 300.
        ("B3/S23/E4/D5/R100/M/F:P30,30", "3o!", Outcome::Cycle(2), 300),
    ] {
        for processor in processors() {
            let found = settle(&processor, &pattern(rule, cells), 400);
            assert_eq!(found, (outcome, Some(first)), "{cells} on {}", processor.name());
        }
    }
    let empty = soup("8x8", "B0/S", 0, 1);
    assert_ne!(settle(&Processor::cpu(), &empty, 50).0, Outcome::Extinct, "under birth on 0");
}

#[test]
fn a_world_with_only_spores_left_is_extinct() {
    let world = drawn("B/S/E0/M", &["....", ".9..", "....", "...."]);
    let mut simulation = Simulation::on_reference(world.clone().into());
    assert_eq!(block_on(simulation.advance(100)).unwrap().movers, 1);
    assert_eq!(settle(&Processor::cpu(), &world, 100), (Outcome::Extinct, Some(1)));
}

#[test]
fn a_cycle_is_found_as_soon_as_it_has_gone_round_once() {
    let glider = pattern("B3/S23:T20,30", "bo$2bo$3o!");
    assert_eq!(settle(&Processor::cpu(), &glider, 240).0, Outcome::Cycle(240));
    assert_eq!(settle(&Processor::cpu(), &glider, 239).0, Outcome::Running);
}

#[test]
fn a_board_that_comes_back_proves_nothing_while_spores_fly_between() {
    // The spores settle on the block's rim, where they die again unless they happen to be neighbors.
    let mut world = drawn("B/S345678/R30/M", &["....", ".11.", ".11.", "...."]);
    let comes_back = (0..20).map(|seed| {
        world.seed = seed;
        assert_eq!(settle(&Processor::cpu(), &world, 80), (Outcome::Running, None));
        let mut simulation = Simulation::on_reference(world.clone().into());
        let [first, second] = [25, 30].map(|generations| {
            block_on(simulation.advance(generations)).unwrap();
            block_on(simulation.snapshot()).unwrap().digest()
        });
        first == second
    });
    assert!(comes_back.filter(|&it| it).count() > 0);
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn settling_agrees_with_remembering_every_world(rule in any_rule(), edges in any_edges(), soup in any_soup(), side in 4..9u32) {
        let world = World::soup(Size::clamped(side, 6), rule, edges, soup);
        let (mut simulation, mut seen) = (Simulation::on_reference(world.clone().into()), HashMap::new());
        let expected = (0..=800).find_map(|generation| {
            let now = block_on(simulation.snapshot()).unwrap();
            block_on(simulation.advance(1)).unwrap();
            if now.population() == [0; 9] && !rule.birth.contains(0) {
                return Some((1, generation));
            } else if !now.movers().is_empty() {
                seen.clear();
                return None;
            }
            let first = seen.insert(now.digest().to_string(), generation)?;
            Some((generation - first, first))
        });
        let (outcome, first) = settle(&Processor::cpu(), &world, 400);
        match (outcome.period().zip(first), expected) {
            (None, Some((period, first))) => prop_assert!(first + period > 400),
            (found, _) => prop_assert_eq!(found, expected),
        }
    }

    #[test]
    fn samples_are_of_the_first_every_nth_and_the_last_generation(world in any_world(), every in 1..40u64, strides in proptest::collection::vec(0..30u64, 0..4)) {
        let total: u64 = strides.iter().sum();
        let (mut reference, mut expected) = (Simulation::on_reference(world.clone().into()), Vec::new());
        for done in 0..=total {
            let now = block_on(reference.snapshot())?;
            if done.is_multiple_of(every) || done == total {
                expected.push(Sample { generation: now.generation, population: now.population(), movers: now.movers().len() as u64 });
            }
            block_on(reference.advance(1))?;
        }
        for processor in processors() {
            let mut samples = Vec::new();
            block_on(async {
                let (mut simulation, mut keep) = (Simulation::new(&processor, world.clone().into()).await?, |it| samples.push(it));
                let mut runner = SamplingRunner::new(&mut simulation, &|_| {});
                runner.sample(every, &mut keep).await?;
                for &step in &strides {
                    runner.advance(step).await?;
                }
                runner.finish().await
            })?;
            prop_assert_eq!(&samples, &expected, "on {}", processor.name());
        }
    }
}

#[test]
fn a_long_series_is_thinned_evenly_and_keeps_its_ends() {
    for count in [1, 1600, 1601, 100_000] {
        let series: Series =
            (0..count).map(|generation| Sample { generation, ..Default::default() }).collect();
        let kept: Vec<_> = series.into_samples().iter().map(|it| it.generation).collect();
        let steps: Vec<_> = kept.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(kept[0] == 0 && kept.last() == Some(&(count - 1)));
        assert!((count.min(800)..=1601).contains(&(kept.len() as u64)));
        assert!(steps.iter().rev().skip(1).all(|&step| step == steps[0]));
    }
}

#[test]
fn only_a_first_spike_is_cut_off() {
    let top =
        |peak: fn(u64) -> f64| ceiling((0..100).map(|generation| (generation, peak(generation))));
    assert_eq!(top(|at| if at < 3 { 1000.0 } else { 100.0 }), 130.0);
    assert_eq!(top(|at| if at == 50 { 1000.0 } else { 100.0 }), 1050.0);
    assert_eq!(top(|at| if at < 3 { 1000.0 } else { 0.0 }), 1050.0, "it is all there is to see");
}

#[test]
fn any_samples_can_be_plotted() {
    let sample = |generation, count| Sample { generation, population: [count; 9], movers: 0 };
    for samples in [
        vec![],
        vec![sample(0, 0)],
        vec![sample(u64::MAX - 1, 1), sample(u64::MAX, 1 << 28)],
        vec![sample(0, 1), sample(u64::MAX, 2)],
    ] {
        let (mut chart, mut svg) = (Chart::new("a <rule>".into()), Vec::new());
        chart.add(&samples);
        write_svg("", &[chart], &mut svg).unwrap();
        let svg = String::from_utf8(svg).unwrap();
        assert!(
            svg.contains("a &lt;rule&gt;")
                && !svg.contains("NaN")
                && svg.trim().ends_with("</svg>")
        );
    }
}

#[test]
fn braces_and_ranges_are_spelled_out_and_too_many_are_refused_first() {
    let rules = |text: &str| {
        text.parse()
            .map(|Rules { all, .. }| all.iter().map(Rule::to_string).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(rules("B3/S{23, 4}/R{5-6}").unwrap(), "B3/S23/R5 B3/S23/R6 B3/S4/R5 B3/S4/R6");
    assert_eq!(rules("B3/S23/R{1..1}{/M,}").unwrap(), "B3/S23/R1/M B3/S23/R1");
    for text in ["B{3/S23", "B3}/S23", "B{{3}}/S23"] {
        assert_eq!(rules(text), Err(SweepError::Braces), "{text}");
    }
    assert!(rules("B3/S23/R{5,301}").unwrap_err().to_string().contains("B3/S23/R301"));
    assert_eq!(rules(&"{0-4294967295}".repeat(9)), Err(SweepError::TooMany));

    assert_eq!("3, 7-9, 8".parse(), Ok(Seeds(vec![3, 7, 8, 9])));
    assert_eq!("0-4294967295".parse::<Seeds>(), Err(SweepError::TooMany));
    for text in ["", "9-7", "-1", "1,", "4294967296"] {
        assert_eq!(text.parse::<Seeds>(), Err(SweepError::Seeds), "{text}");
    }
}

#[test]
fn a_spaceship_on_a_growing_board_never_settles() {
    let overrides =
        Overrides { size: "20x20".parse().ok(), edges: Some(Edges::Grow), ..Default::default() };
    let world = read_world(b"bo$2bo$3o!", &overrides).unwrap().world;
    for processor in [Processor::cpu(), on_gpu(gpu())] {
        assert_eq!(settle(&processor, &world, 1500), (Outcome::Running, None));
    }
}

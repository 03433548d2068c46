//! A device with high latency costs a few round trips in all, and not one for each batch or sample.

use super::*;
use crate::engine::{EngineError, Processor, SelfCheck, Simulation};

#[test]
fn a_read_takes_one_round_trip() {
    let (late, world) = (LateDevice::new(), soup("64x64", "B3/S23/R5/M", 30, 2));
    let (simulation, _) =
        late.round_trips(Simulation::new(&on_gpu(&late.gpu), world.clone().into()));
    let mut simulation = simulation.unwrap();
    assert_eq!(late.round_trips(simulation.snapshot()), (Ok(world.clone()), 1));
    assert_eq!(late.round_trips(simulation.cell(at(9, 9))), (Ok(world.cell(at(9, 9))), 1));
    assert_eq!(late.round_trips(simulation.population()), (Ok(world.population()), 1));
}

#[test]
fn a_wait_yields_even_if_its_answer_has_come_so_that_it_can_be_cancelled() {
    for processor in [on_gpu(gpu()), Processor::cpu(), Processor::Reference] {
        let world = soup("64x64", "B3/S23", 30, 2).into();
        let mut simulation = block_on(Simulation::new(&processor, world)).unwrap();
        simulation.advance_target(1, 0).unwrap();
        _ = gpu().device.poll(wgpu::PollType::wait_indefinitely());
        assert!(block_on(futures_lite::future::poll_once(simulation.wait())).is_none());
    }
}

#[test]
fn the_self_checks_wait_for_their_answers_together() {
    let late = LateDevice::new();
    let (result, round_trips) = late.round_trips(late.gpu.self_check(&SelfCheck::ALL));
    assert!(result.is_ok() && (1..=12).contains(&round_trips), "{result:?} after {round_trips}");
}

#[test]
fn a_long_advance_does_not_stop_for_its_samples() {
    let late = LateDevice::new();
    for rule in ["B3/S23/E4/D5/R9/M/F", "B3/S23/E4/R9/F", "B3/S23/E4", "B3/S23"] {
        for every in [None, Some(1), Some(50)] {
            let start = |processor: Processor| async move {
                let mut simulation =
                    Simulation::new(&processor, soup("64x48", rule, 30, 1).into()).await?;
                simulation.set_sample_log(every).await.map(|()| simulation)
            };
            let run = async |mut simulation: Simulation| {
                simulation.advance(1500).await?;
                Ok::<_, EngineError>(simulation.take_samples())
            };
            let expected = block_on(run(block_on(start(Processor::cpu())).unwrap())).unwrap();
            assert_eq!(expected.len() as u64, every.map_or(0, |every| 1500 / every));
            let simulation = late.round_trips(start(on_gpu(&late.gpu))).0.unwrap();
            let (log, round_trips) = late.round_trips(run(simulation));
            assert!(log == Ok(expected) && round_trips <= 2, "{rule}, {every:?}: {round_trips}");
        }
    }
}

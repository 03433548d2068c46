mod edits;
mod equivalence;
mod generations;
mod groups;
mod growing;
mod late;
mod rules;
mod shooting;
mod sleeping;
mod trust;

use super::Engine;
use crate::{testing::*, world::*};

/// Returns the three engines, the reference first.
fn engines(world: &World) -> [Engine; 3] {
    [
        Engine::on_reference(world.clone()),
        Engine::on_cpu(world.clone()),
        Engine::on_gpu(gpu(), world).unwrap(),
    ]
}

/// The world after some commands, on which all engines must agree.
#[track_caller]
fn applied(world: &World, commands: &[Command]) -> World {
    let [reference, cpu, gpu] = engines(world).map(|mut engine| {
        commands.iter().for_each(|command| engine.apply(command).unwrap());
        engine.snapshot().unwrap()
    });
    assert_eq!(reference, cpu, "on the CPU");
    assert_eq!(reference, gpu, "on the GPU");
    reference
}

#[track_caller]
fn after(generations: u64, world: &World) -> World {
    applied(world, &[Command::Advance(generations)])
}

fn with_movers(mut world: World, movers: &[Mover]) -> World {
    world.set_movers(movers.to_vec());
    world
}

/// An armed mover that flies straight on in generation 0 of seed 0.
fn armed(at: Point, heading: Heading, color: Color) -> Mover {
    let rng = random::Rng { seed: 0, generation: 0 };
    let id = (0..).find(|&id| rng.draw(random::Stream::Turn, id) % 20 > 5).unwrap();
    Mover { at, heading, color, age: Mover::ARMED_AGE, id }
}

/// Under this rule nothing is born and nothing dies.
const FROZEN: &str = "B/S012345678";

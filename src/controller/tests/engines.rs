//! Changing the engine under a world.

use super::harness::*;
use crate::{
    controller::{Edit, GpuEngine, Notice, Request, Updates},
    engine::{Engine, EngineChoice},
    platform::fake::FakeClock,
    record::Speed,
    render::Hardware,
    testing::*,
    world::*,
};

fn start() -> World {
    soup("70x50", "B3/S23/E4/D5/R9/M/F", 30, 2)
}

fn window(machine: &Machine, faults: &str) -> User {
    let hardware = Hardware { display: Some(gpu_with_faults(faults)), ..Hardware::default() };
    machine.window_on(hardware, start(), FakeClock::ticking(std::time::Duration::from_micros(50)))
}

impl User {
    /// Requests an engine, and returns the one that computes once that has been handled.
    fn chooses(&mut self, choice: EngineChoice, is_required: bool) -> EngineChoice {
        self.asks([Request::Engine { choice, is_required }]);
        let is_settled = |_: &User, updates: &Updates| {
            updates.report.as_ref().unwrap().gpu_engine != GpuEngine::Preparing
        };
        self.poll_until(is_settled).report.unwrap().engine.choice()
    }

    fn plays_some_generations(&mut self) {
        let first = self.asks([Request::Play(true)]).status.target;
        self.poll_until(|user, updates| {
            user.clock.advance(std::time::Duration::from_millis(1));
            updates.report.as_ref().unwrap().status.generation > first + 30
        });
    }
}

#[test]
fn a_playing_world_changes_engines_and_keeps_its_history() {
    let machine = Machine::new();
    let mut user = window(&machine, "");
    user.does([dot(at(3, 3)), Request::Speed(Speed::PerSecond(200))]);
    let mut reference = Engine::on_cpu(user.world());
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu, EngineChoice::Gpu] {
        user.plays_some_generations();
        assert_eq!(user.chooses(choice, false), choice);
    }
    user.plays_some_generations();
    let generation = user.does([Request::Play(false)]).status.generation;
    reference.apply(&Command::Advance(generation)).unwrap();
    assert_eq!(user.world(), reference.snapshot().unwrap());
    user.does([Request::Edit(Edit::Undo)]);
    assert_eq!((user.world(), user.errors()), (start(), vec![]));
}

#[test]
fn auto_takes_a_real_gpu_and_leaves_a_software_one_to_draw() {
    let machine = Machine::new();
    let own = if gpu().summary().software { EngineChoice::Cpu } else { EngineChoice::Gpu };
    let taken =
        ["", "pose:gpu"].map(|faults| window(&machine, faults).chooses(EngineChoice::Auto, false));
    assert_eq!(taken, [own, EngineChoice::Gpu]);
}

#[test]
fn a_gpu_that_fails_its_checks_goes_on_drawing_unless_it_was_required_to_compute() {
    let machine = Machine::new();
    let mut user = window(&machine, "garble:fly");
    assert_eq!(user.chooses(EngineChoice::Gpu, false), EngineChoice::Cpu);
    assert!(
        matches!(user.errors()[..], [text] if text.contains("CPU engine goes on") && text.contains("garbled"))
    );
    assert_eq!(user.does([STEP]).board.unwrap().generation, 1);

    user.chooses(EngineChoice::Gpu, true);
    assert!(user.notices.iter().any(|notice| matches!(notice, Notice::Ended(Some(_)))));
}

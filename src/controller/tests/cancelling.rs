//! Whatever takes long is listed, can be cancelled, and gives way to quitting. No test here is timed:
//! the work in them would never end by itself, or not for hours.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::harness::*;
use crate::{
    controller::{CopyPurpose, Edit, Request},
    engine::Processor,
    formats::Overrides,
    platform::fake::FakeClock,
    record::{Recording, Replay},
    render::Hardware,
    testing::*,
    world::*,
};

impl User {
    #[track_caller]
    fn cancels(&mut self, label: &str) {
        let find = |updates: &crate::controller::Updates| {
            updates.in_progress.iter().find(|it| it.state().label == label).cloned()
        };
        find(&self.until(|_, updates| find(updates).is_some())).unwrap().cancel.request();
    }
}

fn endless() -> Request {
    command(Command::Advance(1 << 50))
}

#[test]
fn cancelled_work_leaves_the_world_and_its_recording_as_they_were() {
    let (machine, gpu, world) =
        (Machine::new(), gpu_with_faults(""), soup("16x16", "B3/S23", 40, 1));
    let mut user = machine.window_on(Hardware::all_on(&gpu), world, FakeClock::still());
    let take = machine.path("take.sporec");
    user.does([Request::StartRecording(Some(take.clone())), dot(at(1, 1)), STEP]);
    let before = user.world();
    gpu.traffic.store(0, Relaxed);
    user.controller.send(endless());
    // The device has then been given some of the generations, which the cancel must take back.
    user.poll_until(|_, _| gpu.traffic.load(Relaxed) > 100_000);
    user.cancels("Editing");
    assert_eq!(user.world(), before);

    user.does([dot(at(2, 2)), Request::StopRecording]);
    let recording = Recording::parse(&std::fs::read_to_string(take).unwrap()).unwrap();
    let mut replay =
        block_on(Replay::new(recording, &Default::default(), FakeClock::still())).unwrap();
    block_on(replay.seek(replay.duration(), |_| {})).unwrap();
    assert_eq!((replay.mismatch().cloned(), replay.session.world()), (None, user.world()));
}

#[test]
fn a_long_rewind_shows_its_share_and_can_be_cancelled_or_overtaken() {
    let machine = Machine::new();
    let clock = FakeClock::ticking(Duration::from_millis(1));
    // The reference engine reads the clock after each generation.
    let hardware = Hardware { processor: Processor::Reference, display: None };
    let mut user = machine.window_on(hardware, soup("200x200", "B34/S23", 30, 1), clock);
    user.does([command(Command::Advance(1500))]);
    let before = user.world();
    let is_rewinding = |_: &User, updates: &crate::controller::Updates| {
        updates.in_progress.iter().any(|it| it.state().steps.is_some())
    };

    user.controller.send(Request::Edit(Edit::Rewind(1400)));
    user.poll_until(is_rewinding);
    user.cancels("Rewinding");
    assert_eq!(user.world(), before);

    user.controller.send(Request::Edit(Edit::Rewind(1499)));
    user.poll_until(is_rewinding);
    assert_eq!(user.does([Request::Edit(Edit::Rewind(3))]).rewind, (3, 1500));
}

#[test]
fn opening_saving_and_replaying_can_be_cancelled() {
    let machine = Machine::new();
    let (mut user, path, script) =
        (machine.window(1), machine.path("a.spore"), machine.path("script"));
    user.does([save_as(&path), dot(at(1, 1))]);
    let (old, new) = (saved(&path), user.world());

    let slow = machine.disk.stall();
    user.controller.send(Request::Open(path.clone(), Overrides::default()));
    user.cancels("Opening");
    user.asks([Request::Save]);
    user.cancels("Saving");
    drop(slow);
    user.does([]);
    assert_eq!((saved(&path), user.world(), user.errors()), (old, new.clone(), vec![]));

    std::fs::write(&script, "sporelife recording 1\n0 0 size 8x8\n0 999999999999 tick\n").unwrap();
    user.controller.send(Request::Open(script, Overrides::default()));
    user.cancels("Replaying");
    assert!(!user.does([]).playing);
    user.does([Request::CloseReplay]);
    assert_eq!(user.world(), new);
}

#[test]
fn quitting_drops_long_work_and_keeps_the_strokes_behind_it() {
    let machine = Machine::new();
    let clock = FakeClock::ticking(Duration::from_micros(10));
    let mut user =
        machine.window_on(Hardware::default(), soup("16x16", "B/S012345678", 0, 1), clock.clone());
    [dot(at(1, 1)), endless(), STEP, STEP, dot(at(2, 2))]
        .into_iter()
        .for_each(|request| user.controller.send(request));
    user.until(|_, updates| !updates.in_progress.is_empty());
    drop(user.controller.close());
    user.poll_until(|_, updates| {
        clock.advance(Duration::from_millis(1));
        updates.in_progress.is_empty()
    });
    user.quits();
    let [kept] = &machine.autosaves()[..] else { panic!() };
    assert_eq!((kept.generation, kept.population()[1]), (0, 2));
}

#[test]
fn a_save_behind_work_that_never_ends_is_given_up_and_told() {
    let machine = Machine::new();
    let (mut user, path) = (machine.window(1), machine.path("a.spore"));
    [dot(at(1, 1)), endless(), save_as(&path)]
        .into_iter()
        .for_each(|request| user.controller.send(request));
    drop(user.controller.close());
    user.poll_until(|user, _| {
        user.clock.advance(Duration::from_millis(50));
        !user.errors().is_empty()
    });
    user.quits();
    assert!(user.errors()[0].contains("was not made") && !path.exists());
    assert_eq!(machine.autosaves()[0].population()[1], 1);
}

#[test]
fn pointing_at_a_cell_or_copying_it_does_not_count_the_board() {
    let (machine, gpu, world) =
        (Machine::new(), gpu_with_faults(""), soup("2048x2048", "B3/S23", 100, 9));
    let hardware = Hardware::all_on(&gpu);
    let mut user = machine.window_on(hardware, world.clone(), FakeClock::still());
    gpu.traffic.store(0, Relaxed);
    let cell = at(1234, 567);
    let report = user.asks([Request::Watch(Some(cell), Default::default())]);
    assert_eq!(report.pointed, Some((cell, world.cell(cell).unwrap())));
    user.asks([Request::Copy((cell, cell), CopyPurpose::Clipboard)]);
    assert!(gpu.traffic.load(Relaxed) < 2000);
}

//! Each test tries one way in which a world could be lost.

use std::time::Duration;

use super::harness::*;
use crate::{
    controller::{Edit, Request},
    engine::Engine,
    formats::Overrides,
    platform::fake::{FakeClock, Faults},
    render::Hardware,
    testing::*,
    world::*,
};

#[test]
fn a_file_is_saved_again_only_from_its_own_lineage() {
    let machine = Machine::new();
    let (path, other) = (machine.path("mine.spore"), machine.path("other.spore"));
    let mut elsewhere = machine.window(9);
    elsewhere.does([save_as(&other)]);
    let fill = command(Command::Fill(Soup::new(50, 1, 1).unwrap()));
    for start_over in [CLEAR, fill, Request::Open(other, Overrides::default())] {
        for (back, forth) in
            [(UNDO, REDO), (Request::Step { forward: false }, Request::Edit(Edit::Rewind(2)))]
        {
            let mut user = machine.window(1);
            let report =
                user.does([dot(at(1, 1)), start_over.clone(), back.clone(), save_as(&path)]);
            let mine = user.world();
            assert_eq!(report.file.as_ref(), Some(&path));

            assert_eq!(user.does([forth, Request::Save]).file, None);
            assert!(user.was_asked_for_a_path() && saved(&path) == mine);
            user.does([back, dot(at(2, 2)), Request::Save]);
            assert!(!user.was_asked_for_a_path() && saved(&path) == user.world());
            user.quits();
        }
    }
}

#[test]
fn a_slow_save_holds_nothing_up_and_belongs_to_the_world_that_it_began_with() {
    let machine = Machine::new();
    let (mut user, path) = (machine.window(1), machine.path("mine.spore"));
    let mine = user.world();
    let slow = machine.disk.stall();
    let report = user.asks([save_as(&path), CLEAR, STEP, Request::Save]);
    assert_eq!((report.status.generation, path.exists()), (1, false));
    drop(slow);
    assert_eq!(user.does([]).file, None);
    assert!(user.was_asked_for_a_path() && saved(&path) == mine);
}

#[test]
fn a_file_that_another_window_has_written_since_is_not_replaced_unasked() {
    let machine = Machine::new();
    let ([mut first, mut second], path) =
        ([1, 2].map(|seed| machine.window(seed)), machine.path("a.spore"));
    first.does([save_as(&path)]);
    second.does([save_as(&path)]);
    first.does([Request::Save]);
    assert!(first.was_asked_for_a_path() && saved(&path) == second.world());
}

#[test]
fn a_drawing_outlasts_any_number_of_soups_and_mere_looks() {
    let machine = Machine::new();
    let mut user = machine.window(0);
    user.does([dot(at(1, 1))]);
    let drawing = user.world();
    for seed in 1..9 {
        let fill = Command::Fill(Soup::new(50, 1, seed).unwrap());
        user.does([command(fill), command(Command::SetEdges(Edges::Wrap))]);
        user.waits_half_a_minute();
    }
    user.quits();
    for seed in 1..9 {
        let mut user = machine.window(seed);
        user.does([STEP]);
        user.quits();
    }
    assert!(machine.autosaves().contains(&drawing));
    assert_eq!(saved(&machine.path("data/autosave.spore")).seed, 8);
}

#[test]
fn a_drawing_that_is_rewound_from_is_autosaved_first() {
    let machine = Machine::new();
    let mut user = machine.window(0);
    user.does([STEP, CLEAR, dot(at(1, 1)), dot(at(2, 2))]);
    let drawing = user.world();
    (0..4).rev().for_each(|depth| _ = user.does([Request::Edit(Edit::Rewind(depth))]));
    user.quits();
    assert!(machine.autosaves().contains(&drawing));
}

#[test]
fn an_edit_after_going_back_past_a_drawing_is_another_world() {
    for way_back in [Request::Edit(Edit::Rewind(0)), UNDO] {
        let machine = Machine::new();
        let mut user = machine.window(0);
        user.does([dot(at(1, 1))]);
        let drawing = user.world();
        user.does([STEP, way_back, dot(at(2, 2))]);
        let other = user.world();
        user.quits();
        assert!([drawing, other].iter().all(|world| machine.autosaves().contains(world)));
    }
}

#[test]
fn an_edit_that_is_undone_at_once_leaves_no_trace_in_the_autosaves() {
    let machine = Machine::new();
    let mut user = machine.window(0);
    user.does([dot(at(1, 1)), dot(at(2, 2)), UNDO, dot(at(3, 3)), dot(at(4, 4)), UNDO]);
    let drawing = user.world();
    user.does([STEP]);
    let played = user.world();
    user.quits();
    assert_eq!(machine.autosaves(), [played, drawing]);
}

#[test]
fn a_drawing_that_has_played_on_outlasts_an_edit_that_is_undone_and_a_smaller_board() {
    let crop = command(Command::Resize(Size::clamped(4, 4)));
    for later in [vec![dot(at(2, 2)), UNDO], vec![dot(at(2, 2)), UNDO, REDO, UNDO], vec![crop]] {
        let machine = Machine::new();
        let mut user = machine.window(0);
        user.does([dot(at(9, 9))]);
        let drawing = user.world();
        user.does([STEP]);
        let played = user.world();
        later.into_iter().for_each(|request| _ = user.does([request]));
        user.quits();
        assert!(machine.autosaves().ends_with(&[played, drawing]));
    }
}

#[test]
fn a_failed_autosave_is_told_once_and_tried_again_at_exit() {
    let machine = Machine::new();
    let mut user = machine.window(1);
    machine.disk.set(Faults { is_full: true, ..Default::default() });
    for x in 0..3 {
        user.does([dot(at(x, 1))]);
        user.waits_half_a_minute();
    }
    assert_eq!(user.errors().iter().filter(|error| error.contains("no storage space")).count(), 1);
    assert_eq!(machine.autosaves(), []);

    let world = user.world();
    machine.disk.set(Faults::default());
    user.quits();
    assert_eq!(machine.autosaves(), [world]);
}

#[test]
fn a_window_may_not_close_until_its_world_is_kept_here_or_elsewhere() {
    let machine = Machine::new();
    let (mut user, path) = (machine.window(1), machine.path("mine.spore"));
    assert_eq!(user.asks_to_close(Request::PrepareToClose), Ok(()));
    machine.disk.set(Faults { is_full: true, ..Default::default() });
    user.does([dot(at(1, 1))]);
    let edited = user.world();
    user.does([STEP]);
    for request in [Request::PrepareToClose, Request::SaveElsewhere(path.clone())] {
        assert!(user.asks_to_close(request).unwrap_err().contains("no storage space"));
    }
    machine.disk.set(Faults::default());
    assert_eq!(user.asks_to_close(Request::SaveElsewhere(path.clone())), Ok(()));
    assert_eq!([saved(&path), saved(&machine.path("mine-1.spore"))], [user.world(), edited]);
}

#[test]
fn two_windows_each_keep_their_last_world_and_a_damaged_one_is_not_offered() {
    let machine = Machine::new();
    let mut users = [1, 2].map(|seed| machine.window(seed));
    for user in &mut users {
        user.does([dot(at(1, 1))]);
        user.waits_half_a_minute();
    }
    let [first, second] = users.map(|mut user| {
        user.does([dot(at(2, 2))]);
        let world = user.world();
        user.quits();
        world
    });
    assert_eq!(machine.autosaves(), [second, first.clone()]);

    std::fs::write(machine.path("data/autosave.spore"), "half a save").unwrap();
    let mut user = machine.window(3);
    let newest = restore(&user.offered().unwrap()[0]);
    user.does([newest]);
    assert_eq!(user.world(), first);
}

#[cfg(unix)]
#[test]
fn recording_through_a_link_keeps_the_link_and_the_old_take() {
    let machine = Machine::new();
    let [link, real, old] =
        ["link.sporec", "real.sporec", "real.sporec.1"].map(|name| machine.path(name));
    std::fs::write(&real, "an earlier take").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let mut user = machine.window(1);

    machine.disk.set(Faults { is_full: true, ..Default::default() });
    user.does([Request::StartRecording(Some(link.clone())), Request::StopRecording]);
    assert!(user.errors().len() == 1 && !old.exists());
    machine.disk.set(Faults::default());
    user.does([Request::StartRecording(Some(link.clone())), STEP, Request::StopRecording]);
    assert_eq!(std::fs::read_to_string(old).unwrap(), "an earlier take");
    assert!(link.is_symlink() && std::fs::read_to_string(real).unwrap().ends_with(" end\n"));
}

fn lively() -> World {
    soup("64x64", "B3/S23/E4/D5/R9/M/F", 30, 1)
}

fn after(commands: &[Command]) -> World {
    let mut reference = Engine::on_reference(lively());
    commands.iter().for_each(|command| reference.apply(command).unwrap());
    reference.snapshot().unwrap()
}

#[test]
fn a_lost_device_or_a_panic_is_told_and_the_world_is_rebuilt_from_the_history() {
    let stroke = Command::Paint { shape: Shape::Oval(at(3, 3), at(50, 40)), color: Color::Cyan };
    let commands =
        [Command::Advance(120), stroke, Command::SetEdges(Edges::Wrap), Command::Advance(80)];
    for (fault, words, steps) in [
        ("", "stopped working", 0..=1),
        ("crash:201", "injected panic", 0..=0),
        ("lie:201", "it reported", 1..=1),
    ] {
        let (machine, gpu) = (Machine::new(), gpu_with_faults(fault));
        let mut user = machine.window_on(Hardware::all_on(&gpu), lively(), FakeClock::still());
        user.does(commands.clone().map(command).into_iter().chain([CLEAR, UNDO]));
        if fault.is_empty() {
            gpu.device.destroy();
        }
        user.controller.send(STEP);
        user.until(|user, _| !user.errors().is_empty());
        // The step is in the history if the device accepted it before its fault was noticed.
        let kept = &machine.autosaves()[0];
        let (step, told) = (kept.generation - 200, format!("at generation {},", kept.generation));
        assert!(steps.contains(&step), "{fault}");
        assert!(
            matches!(user.errors()[..], [text] if text.contains(words) && text.contains(&told))
        );
        assert_eq!(*kept, after(&[&commands[..], &[Command::Advance(step)]].concat()));
    }
}

#[test]
fn a_rescue_that_runs_out_of_time_keeps_nothing_older_than_the_autosave_and_says_what_it_kept() {
    let (machine, mut gpu) = (Machine::new(), gpu_with_faults("lie:4000"));
    // Generations that take no time call for no keyframe.
    gpu.clock = FakeClock::still();
    let clock = FakeClock::ticking(Duration::from_millis(5));
    let mut user = machine.window_on(Hardware::all_on(&gpu), lively(), clock.clone());
    user.does([command(Command::Advance(2000))]);
    user.waits_half_a_minute();
    // The CPU engine's time is up after a batch or two.
    clock.set_tick(Duration::from_secs(1));
    user.controller.send(command(Command::Advance(2000)));
    user.until(|user, _| !user.errors().is_empty());

    let [kept] = &machine.autosaves()[..] else { panic!() };
    assert!(
        (2000..4000).contains(&kept.generation)
            && *kept == after(&[Command::Advance(kept.generation)])
    );
    assert!(user.errors()[0].contains(&format!("at generation {},", kept.generation)));
}

#[test]
fn a_panic_in_background_work_is_told_and_ends_only_that_work() {
    let machine = Machine::new();
    let (mut user, path) = (machine.window(1), machine.path("a.spore"));
    machine.disk.set(Faults { panics: true, ..Default::default() });
    user.does([save_as(&path)]);
    assert!(matches!(user.errors()[..], [text] if text.contains("injected panic")));
    machine.disk.set(Faults::default());
    user.does([save_as(&path)]);
    assert_eq!(saved(&path), user.world());
}

//! Shows. The harness's clock advances 0.05 s a frame, however long the frame takes.

use std::time::Duration;

use super::*;
use crate::{
    app::{Launch, Presentation, Worlds},
    controller::StatusReport,
    render::FrameContent,
};

const SCREEN: [f32; 2] = [320.0, 180.0];

fn showing(
    hardware: Hardware,
    worlds: Worlds,
    seconds_each: u64,
    folder: tempfile::TempDir,
) -> Window {
    let presentation = Presentation {
        show: Some(worlds),
        each: Some(Duration::from_secs(seconds_each)),
        speed: Some(Speed::PerSecond(200)),
        ..Presentation::default()
    };
    let launch =
        Launch { presentation, choices: WorldOptions::default(), ..Window::launch("", &folder) };
    Window::launched(hardware, SCREEN, launch, folder)
}

fn showing_files(files: &[&str], seconds_each: u64) -> Window {
    let folder = tempfile::tempdir().unwrap();
    let write = |(number, text)| {
        let path = folder.path().join(format!("{number}.rle"));
        std::fs::write(&path, text).map(|()| path).unwrap()
    };
    let worlds = Worlds::Files((0..).zip(files).map(write).collect());
    showing(Hardware::default(), worlds, seconds_each, folder)
}

fn present(window: &mut Window) -> Option<StatusReport> {
    window.app().show.as_ref()?.current_report().cloned()
}

fn wait_for_rule(window: &mut Window, rule: &str) {
    window.until(|window| present(window).is_some_and(|it| it.setup.rule.to_string() == rule));
}

#[test]
fn a_show_moves_on_from_worlds_that_die_settle_or_go_stale_and_skips_bad_files() {
    let dying = "x = 2, y = 1, rule = B3/S23\n2o!";
    let blinking = "x = 3, y = 1, rule = B36/S23\n3o!";
    // These cells never change, and send out spores for ever.
    let stale = "x = 2, y = 2, rule = B/S012345678/R5/M\n2A$2A!";
    let mut window = showing_files(&[dying, "no pattern at all", blinking, stale], 1_000_000);
    for rule in ["B3/S23", "B36/S23", "B/S012345678/R5/M", "B3/S23"] {
        wait_for_rule(&mut window, rule);
    }
}

#[test]
fn a_show_fades_between_lively_worlds_on_a_board_of_the_screens_shape_and_saves_nothing() {
    let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
    let mut window = showing(hardware, Worlds::Presets, 1, tempfile::tempdir().unwrap());
    let content = |window: &mut Window| window.app().content(Duration::ZERO);
    window.until(|it| content(it).is_some_and(|it| matches!(it.content, FrameContent::Fade(..))));
    let placed = content(&mut window).unwrap();
    let FrameContent::Fade(scenes, _) = placed.content else { unreachable!() };
    assert!(placed.guarded_at.is_some() && scenes[0].board.setup != scenes[1].board.setup);
    for scene in *scenes {
        assert_eq!(scene.board.setup.size, Size::clamped(128, 72));
        assert_eq!(scene.camera.covered(), (glam::DVec2::ZERO, glam::dvec2(320.0, 180.0)));
    }
    assert!(window.harness.query_all_by_role(Role::Button).next().is_none());
    assert_eq!(window.harness.output().platform_output.cursor_icon, egui::CursorIcon::None);

    let Window { harness, folder, .. } = window;
    drop(harness);
    let names = folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(Vec::from_iter(names.filter(|it| !it.to_string_lossy().contains("lock"))), [""; 0]);
}

#[test]
fn a_visitor_draws_on_a_show_and_escape_puts_that_world_on_the_board() {
    let still = "x = 1, y = 1, rule = B/S012345678:P128,72\no!";
    let mut window = showing_files(&[still], 1_000_000);
    window.until(|window| present(window).is_some());
    window.drag_through([100.0, 150.0, 200.0].map(|x| egui::pos2(x, 40.0)));
    window.until(|window| present(window).is_some_and(|it| it.is_edited && it.playing));
    window.harness.key_press(Key::Escape);
    window.until(|window| window.app().show.is_none());
    let world = window.world();
    assert!(world.population()[Color::Orange as usize - 1] > 20, "{:?}", world.population());
    assert!(window.report().playing && window.rule() == "B/S012345678");
}

#[test]
fn a_show_goes_on_by_itself_after_a_visitor() {
    let mut window = showing_files(
        &["x = 1, y = 1, rule = B/S012345678\no!", "x = 3, y = 1, rule = B3/S23\n3o!"],
        1,
    );
    wait_for_rule(&mut window, "B/S012345678");
    window.harness.drag_at(egui::pos2(100.0, 40.0));
    wait_for_rule(&mut window, "B3/S23");
}

#[test]
fn the_key_starts_a_show_whose_world_replaces_a_drawing_in_a_way_that_can_be_undone() {
    let mut window = Window::new("B3/S23");
    window.drag(at(3, 3), at(9, 3));
    let drawing = window.world();
    window.press(Modifiers::SHIFT, Key::F);
    window.until(|window| present(window).is_some());
    window.harness.key_press(Key::Escape);
    window.until(|window| window.shows("That replaced your drawing"));
    window.click("Bring it back");
    assert_eq!(window.world(), drawing);
}

#[test]
fn a_recording_plays_to_its_end_however_short_the_time_for_each_world_is() {
    let recording =
        "sporelife recording 3\n0 0 size 8x8\n0 0 rule B3/S23\n2 0 rule B36/S23\n3 0 end\n";
    let mut window = showing_files(&[recording, "x = 1, y = 1, rule = B/S0\no!"], 1);
    for rule in ["B3/S23", "B36/S23", "B/S0"] {
        wait_for_rule(&mut window, rule);
    }
}

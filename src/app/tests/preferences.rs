//! What one session leaves to the next.

use super::*;
use crate::{
    app::Launch, compositor::Figure, platform::Platform, render::Look, storage::SettingsFile,
};

#[test]
fn version_1_settings_are_taken_up_and_only_changes_are_written() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("settings.json"),
        include_str!("../../../tests/data/settings-v1.json"),
    )
    .unwrap();
    let file = SettingsFile::new(Platform::system().disk, folder.path());
    let choices = WorldOptions { size: Some(Size::clamped(30, 30)), ..WorldOptions::default() };
    let launch = Launch { choices, starts_paused: true, ..Window::launch(DEFAULT, &folder) };
    let mut window = Window::launched(Hardware::default(), [1280.0, 900.0], launch, folder);
    let report = window.report();
    assert_eq!((report.speed, report.playing), (Speed::PerSecond(60), false));
    let app = window.app();
    assert_eq!((app.appearance.own_look(), app.appearance.grid), (Look::Age, true));
    assert_eq!((app.tools.color, app.tools.tool()), (Color::Green, &Tool::Figure(Figure::Oval)));

    let another_tab = [("color".into(), "red".into()), ("novelty".into(), "on".into())];
    file.set(another_tab.into()).unwrap();
    window.perform(Action::Look(Look::Flat));
    window.until(|_| file.read().unwrap()["look"] == "flat");
    let settings = file.read().unwrap();
    assert_eq!(
        [&settings["color"], &settings["novelty"], &settings["tool"]],
        ["red", "on", "oval"]
    );
}

#[test]
fn habits_and_recent_files_come_back_and_the_strobe_guard_is_on_again() {
    let mut first = Window::new(DEFAULT);
    first.open("a.rle", "3o!");
    first.open("b.rle", "4o!");
    first.click("Rules section");
    first.click("Board section");
    for key in [Key::Num3, Key::L, Key::V, Key::Plus] {
        first.press(Modifiers::NONE, key);
    }
    first.perform(Action::StrobeGuard);

    let mut window = first.reopened();
    assert!(!window.shows("Survival") && window.shows("Fill density"));
    assert_eq!(window.report().speed, Speed::PerSecond(40));
    let app = window.app();
    assert_eq!((app.tools.color, app.tools.tool()), (Color::Orange, &Tool::Figure(Figure::Line)));
    // The grid came from the first preset, so it was not stored as a preference.
    assert_eq!(
        (app.appearance.own_look(), app.appearance.grid, app.appearance.has_strobe_guard),
        (Look::Age, false, true)
    );
    assert!(
        app.preferences
            .recent
            .paths()
            .iter()
            .map(|it| it.file_name().unwrap())
            .eq(["b.rle", "a.rle"])
    );
    window.click("File");
    window.harness.get_by_label_contains("Open recent").click();
    window.settle();
    window.click("a.rle");
    assert_eq!(window.report().census.1[0], 3);
}

#[test]
fn damaged_settings_are_set_aside_and_newer_ones_left_alone() {
    for (content, words, kept_as) in [
        ("{\"vers", "were damaged", "settings.json.damaged-1"),
        ("{\"version\": 2}", "newer", "settings.json"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.json"), content).unwrap();
        let mut window = Window::sized([1280.0, 900.0], DEFAULT, folder);
        assert!(window.shows(words));
        window.perform(Action::Look(Look::Flat));
        let mut window = window.reopened();
        assert_eq!(std::fs::read_to_string(window.path(kept_as)).unwrap(), content);
        assert_eq!(window.app().appearance.own_look() == Look::Flat, words != "newer");
    }
}

#[test]
fn the_offer_to_restore_stays_until_the_user_draws() {
    let mut first = Window::new(DEFAULT);
    first.drag(at(3, 3), at(9, 3));
    let mut window = first.reopened();
    window.until(|window| window.shows("Restore it"));
    (0..9).for_each(|i| window.app().toasts.info(format!("message {i}")));
    window.harness.run_steps(400);
    assert!(window.shows("Restore it") && !window.shows("message 8"));
    window.drag(at(3, 3), at(9, 3));
    assert!(!window.shows("Restore it"));
}

#[test]
fn a_preset_fits_the_view() {
    let microbes = Preset::named("microbes").unwrap();
    for action in [Action::Preset(microbes), Action::Try(microbes)] {
        let mut window = Window::new(DEFAULT);
        window.perform(Action::ZoomIn);
        window.perform(action);
        window.press(Modifiers::NONE, Key::Space);
        assert_eq!(
            window.app().viewport.camera.shown.framing(),
            crate::render::Framing::WholeBoard
        );
    }
}

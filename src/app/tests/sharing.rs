//! Commands, pasted links, and the settings.

use super::*;
use crate::{
    app::{
        Launch,
        action::{Errand, Sharing},
    },
    formats::{Overrides, link::Invitation, read_world},
    platform::Platform,
    render::{Figure, Look},
    store::SettingsFile,
};

/// What goes to the clipboard.
fn copied(window: &mut Window, invitation: Invitation) -> String {
    let (report, text) = (window.report(), std::cell::RefCell::new(None));
    window.app().share(Sharing::Invitation(invitation), &report);
    window.until(|window| {
        for command in &window.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(copied) = command {
                text.replace(Some(copied.clone()));
            }
        }
        text.borrow().is_some()
    });
    text.take().unwrap()
}

fn paste(window: &mut Window, text: &str) {
    window.harness.event(egui::Event::Paste(text.into()));
    window.settle();
    window.settle();
}

#[test]
fn an_untouched_soup_is_copied_as_its_options_and_an_edited_one_whole() {
    let mut window = Window::new("B3/S23");
    let command = |window: &mut Window| copied(window, Invitation::Command);
    let blinker = "sporelife --preset conway --rule B3/S23 --size 60x40 --seed 0 --edges wall";
    assert_eq!(command(&mut window), blinker);
    window.perform(Action::Fill(7));
    window.click("Step");
    let soup = "sporelife --rule B3/S23 --size 60x40 --soup 50 --colors 1 --seed 7 --edges wall";
    assert_eq!(command(&mut window), soup);

    window.drag(at(3, 3), at(9, 3));
    let link = copied(&mut window, Invitation::Link("https://example.org/".into()));
    assert_eq!(read_world(link.as_bytes(), &Overrides::default()).unwrap().world, window.world());
    window.perform(Action::UNDO);
    assert_eq!(command(&mut window), soup);
}

#[test]
fn a_pasted_link_opens_and_a_bad_one_costs_nothing() {
    let mut window = Window::new("B3/S23");
    let before = window.world();
    paste(&mut window, "https://example.org/#rule=B3/S23&size=1x1");
    assert!(window.shows("Cannot open the link: `size=1x1`"));
    assert_eq!(window.world(), before);

    paste(&mut window, "https://example.org/#preset=microbes&size=80x50&seed=3&edges=wrap");
    let report = window.report();
    let recipe = Preset::named("microbes").unwrap().recipe(3);
    assert_eq!(
        report.origin,
        Some(Origin { recipe, size: Size::clamped(80, 50), edges: Edges::Wrap })
    );
    assert!(report.playing && !window.shows("Cannot open"));
    window.perform(Action::UNDO);
    assert_eq!(window.world(), before);
}

#[test]
fn a_world_too_large_for_a_command_offers_a_file() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::command(
        Command::Load(testing::soup("300x300", DEFAULT, 50, 9).into()),
        Gesture::Begins,
    ));
    window.perform(Action::CopyCommand);
    window.until(|window| window.shows("too large to copy"));
    window.click("Save it");
    assert!(window.shows("Save the world"));
}

#[test]
fn version_1_settings_are_taken_up_and_only_changes_are_written() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("settings.json"),
        include_str!("../../../tests/data/settings-v1.json"),
    )
    .unwrap();
    let file = SettingsFile::new(Platform::system().disk, folder.path());
    let choices = Choices { size: Some(Size::clamped(30, 30)), ..Choices::default() };
    let launch = Launch {
        choices,
        settings: file.read().ok(),
        is_still: true,
        ..Window::launch(DEFAULT, &folder)
    };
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
fn a_recording_is_in_the_next_session_s_menu_and_a_link_takes_the_place_of_its_replay() {
    let mut first = Window::new("B3/S23");
    [Action::Record, Action::STEP, Action::Record].into_iter().for_each(|it| first.perform(it));
    let Window { harness, folder } = first;
    drop(harness);

    let mut window = Window::sized([1280.0, 900.0], "B3/S23", folder);
    window.click("File");
    window.harness.get_by_label_contains("Recordings").click();
    window.settle();
    window.click("take-1");
    assert!(window.report().replay.is_some());
    let copy = window.path("copy.sporec");
    window.perform(Action::Chosen(Errand::Recording, copy.clone().into()));
    window.until(|window| window.shows("Saved"));
    assert_eq!(
        std::fs::read(copy).unwrap(),
        std::fs::read(window.path("recordings/take-1.sporec")).unwrap()
    );

    paste(&mut window, "#size=20x20");
    let report = window.report();
    assert!(report.replay.is_none() && report.setup.size == Size::clamped(20, 20));
}

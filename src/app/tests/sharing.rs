//! Commands, pasted links and recordings.

use super::*;
use crate::{
    app::action::FilePurpose,
    export::FrameSize,
    formats::{Overrides, read_world},
};

#[test]
fn an_untouched_soup_is_copied_as_its_options_and_an_edited_one_whole() {
    let mut window = Window::new("B3/S23");
    let command = |window: &mut Window| window.copied(Action::CopyCommand);
    let blinker = "sporelife --preset conway --rule B3/S23 --size 60x40 --seed 0 --edges wall";
    assert_eq!(command(&mut window), blinker);
    window.perform(Action::Fill(7));
    window.click("Step");
    let soup = "sporelife --rule B3/S23 --size 60x40 --soup 50 --colors 1 --seed 7 --edges wall";
    assert_eq!(command(&mut window), soup);

    window.drag(at(3, 3), at(9, 3));
    let link = format!("https://example.org/{}", window.copied(Action::CopyLink));
    assert_eq!(read_world(link.as_bytes(), &Overrides::default()).unwrap().world, window.world());
    window.perform(Action::UNDO);
    assert_eq!(command(&mut window), soup);
}

#[test]
fn a_pasted_link_opens_and_a_bad_one_costs_nothing() {
    let mut window = Window::new("B3/S23");
    let before = window.world();
    window.paste("https://example.org/#rule=B3/S23&size=1x1");
    assert!(window.shows("Cannot open the link: `size=1x1`"));
    assert_eq!(window.world(), before);

    window.paste("https://example.org/#preset=microbes&size=80x50&seed=3&edges=wrap");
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
fn a_recording_is_in_the_next_session_s_list_and_a_link_takes_the_place_of_its_replay() {
    let mut first = Window::new("B3/S23");
    [Action::Record, Action::STEP, Action::Record].into_iter().for_each(|it| first.perform(it));
    let mut window = first.reopened();
    window.click("File");
    window.harness.get_by_label_contains("Recordings").click();
    window.settle();
    window.harness.get_by_label_contains("take-1\n").click();
    window.settle();
    assert!(window.report().replay.is_some());
    let copy = window.path("copy.sporec");
    window.perform(Action::Chosen(FilePurpose::Recording, copy.clone().into()));
    window.until(|window| window.shows("Saved"));
    assert_eq!(
        std::fs::read(copy).unwrap(),
        std::fs::read(window.path("recordings/take-1.sporec")).unwrap()
    );

    window.paste("#size=20x20");
    let report = window.report();
    assert!(report.replay.is_none() && report.setup.size == Size::clamped(20, 20));
}

#[test]
fn screenshots_and_an_export_that_are_asked_for_at_once_are_all_written() {
    let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
    let mut window = Window::on(hardware, [900.0, 600.0], "B3/S23", tempfile::tempdir().unwrap());
    let files = [
        (FilePurpose::Screenshot(Default::default()), "a.png"),
        (FilePurpose::Export, "b.gif"),
        (FilePurpose::Screenshot(Default::default()), "c.png"),
    ];
    for (purpose, name) in files {
        let path = window.path(name).into();
        window.app().perform(Action::Chosen(purpose, path));
    }
    window.until(|window| files.iter().all(|(_, name)| window.folder.path().join(name).exists()));
    let picture = std::fs::read(window.path("a.png")).unwrap();
    assert_eq!(read_world(&picture, &Overrides::default()).unwrap().world, window.world());
}

#[test]
fn a_screenshot_of_any_size_has_no_bars() {
    let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
    let mut window = Window::on(hardware, [1000.0, 600.0], "B3/S23", tempfile::tempdir().unwrap());
    let shape = Shape::Block(at(0, 0), at(59, 39));
    window.perform(Action::command(Command::Paint { shape, color: Color::Green }, Gesture::Begins));
    window.perform(Action::Look(crate::render::Look::Flat));
    window.perform(Action::Grid);
    for (size, sides) in [
        (FrameSize::Automatic, None),
        (FrameSize::Longest(900), Some((900, 600))),
        (FrameSize::Exactly([90, 160].into()), Some((90, 160))),
    ] {
        let path = window.path("a.png");
        window.perform(Action::Chosen(FilePurpose::Screenshot(size), path.clone().into()));
        let picture = image::open(path).unwrap().into_rgb8();
        assert!(sides.is_none_or(|sides| sides == picture.dimensions()), "{size:?}");
        assert!(picture.pixels().all(|pixel| pixel.0 == [0, 255, 0]), "{size:?}");
    }
}

#[test]
fn a_link_that_is_copied_just_after_an_edit_has_the_edit() {
    let mut window = Window::new("B3/S23");
    window.app().perform(Action::command(Command::Clear, Gesture::Begins));
    let link = window.copied(Action::CopyLink);
    assert_eq!(read_world(link.as_bytes(), &Overrides::default()).unwrap().world, window.world());
}

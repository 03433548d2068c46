//! Earlier worlds, and closing the window.

use super::*;
use crate::{
    app::Launch,
    platform::{
        Platform,
        fake::{Faults, FaultyDisk},
    },
};

fn open_earlier_worlds(window: &mut Window, entry: &str) {
    window.click("File");
    window.until(|window| !window.app().latest.autosaves.all().is_empty());
    window.settle();
    window.harness.get_by_label_contains("Earlier worlds").hover();
    window.until(|window| window.shows(entry));
}

#[test]
fn dots_that_have_died_are_among_this_sessions_earlier_worlds_with_a_picture() {
    let mut window = Window::new("B3/S23");
    window.click("Clear");
    [5, 15, 25, 35].into_iter().for_each(|x| window.drag(at(x, 5), at(x, 5)));
    let drawing = window.world();
    window.click("Step");
    window.click("Random fill");
    window.until(|window| window.app().latest.autosaves.all().len() >= 2);
    open_earlier_worlds(&mut window, "generation 1\nas last seen");
    window.until(|window| {
        let earlier = &window.app().latest.autosaves;
        earlier.all().iter().all(|it| matches!(earlier.picture(it.fingerprint), Some(Some(_))))
    });
    window.harness.get_by_label_contains("generation 0\nas last edited").click();
    assert_eq!((window.world(), drawing.population()[0]), (drawing, 4));
}

#[test]
fn a_favorite_of_a_restored_world_has_that_worlds_soup() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Preset(Preset::named("microbes").unwrap()));
    window.perform(Action::PLAY_OR_PAUSE);
    let recipe = window.report().origin.unwrap().recipe;
    window.drag(at(5, 5), at(9, 5));
    let mut window = window.reopened();
    window.until(|window| window.shows("Restore it"));
    window.click("Restore it");
    let report = window.report();
    assert!(recipe.soup.percent != 15 && window.app().current_recipe(&report) == recipe);
}

#[test]
fn a_favorite_from_another_window_is_there_when_explore_opens() {
    let mut window = Window::new("B3/S23");
    let favorites = include_str!("../../../tests/data/favorites-v1.json");
    std::fs::write(window.path("favorites.json"), favorites).unwrap();
    window.click("Presets");
    window.click("Favorites tab");
    window.until(|window| window.shows("Remove the favorite"));
}

#[test]
fn the_window_stays_open_if_its_world_cannot_be_kept_and_offers_another_place() {
    let (folder, disk) = (tempfile::tempdir().unwrap(), std::sync::Arc::new(FaultyDisk::default()));
    let platform = Platform { disk: disk.clone(), ..Platform::system() };
    let launch = Launch { platform, ..Window::launch("B3/S23", &folder) };
    let mut window = Window::launched(Hardware::default(), [1280.0, 900.0], launch, folder);
    disk.set(Faults { is_full: true, ..Default::default() });
    window.drag(at(5, 5), at(9, 5));
    window.until(|window| window.shows("no storage space"));
    let drawing = window.world();
    for answer in ["Stay", "Save it elsewhere…"] {
        window.perform(Action::Quit);
        assert!(window.shows("autosave.spore") && window.app().window_commands.end.is_none());
        window.click(answer);
    }
    disk.set(Faults::default());
    window.type_into("Path", &window.path("mine"));
    assert!(matches!(window.app().window_commands.end, Some(Ok(()))));
    assert_eq!(spore::read(&std::fs::read(window.path("mine.spore")).unwrap()), Ok(drawing));
}

#[test]
fn quitting_asks_before_it_cancels_an_export() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Export);
    window.type_into("Generations", "100000000");
    window.click("Choose a file and export…");
    window.type_into("Path", &window.path("long.gif"));
    window.perform(Action::Quit);
    window.click("Stay");
    assert!(window.app().is_exporting() && window.app().window_commands.end.is_none());
    window.perform(Action::Quit);
    window.click("Quit anyway");
    assert!(window.app().window_commands.end.is_some());
}

#[test]
fn the_next_start_offers_the_last_world() {
    let mut window = Window::new("B3/S23");
    window.click("Random fill");
    let world = window.world();
    let Window { harness, folder, .. } = window;
    drop(harness);
    let mut window = Window::sized([1280.0, 900.0], "B3/S23", folder);
    window.until(|window| window.shows("Restore it"));
    window.click("Restore it");
    assert_eq!(window.world(), world);
}

#[test]
fn an_older_drawing_is_restored_from_the_menu() {
    let mut window = Window::new("B3/S23");
    window.drag(at(0, 0), at(9, 0));
    let drawing = window.world();
    window.click("Clear");
    let Window { harness, folder, .. } = window;
    drop(harness);
    let mut window = Window::sized([1280.0, 900.0], "B3/S23", folder);
    window.until(|window| window.shows("Restore it"));
    window.click("File");
    window.harness.get_by_label_contains("Earlier worlds").hover();
    window.until(|window| window.shows("60x40, generation 0\nas last edited"));
    window.harness.get_by_label_contains("60x40, generation 0\nas last edited").click();
    assert_eq!(window.world(), drawing);
}

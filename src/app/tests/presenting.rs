//! Links that say how their world is shown, and the `<iframe>` that has one.

use super::*;
use crate::render::{Framing, Look};

#[test]
fn a_link_sets_the_view_without_changing_the_preferences() {
    let mut window = Window::new("B3/S23");
    window.paste("#size=200x100&seed=1&look=age&speed=77&camera=50,40,30,20&play=off");
    window.settle();
    let report = window.report();
    assert_eq!(
        (report.speed, report.playing, report.status.generation),
        (Speed::PerSecond(77), false, 0)
    );
    assert_eq!(window.app().appearance.own_look(), Look::Age);
    let Framing::Part { center, extent } = window.app().viewport.camera.shown.framing() else {
        panic!("the whole board is shown")
    };
    assert!(center == glam::dvec2(50.0, 40.0) && (extent.x - 30.0).abs() < 1e-6);

    let mut window = window.reopened();
    assert_eq!(
        (window.report().speed, window.app().appearance.own_look()),
        (Speed::default(), Look::Glow)
    );
}

#[test]
fn a_link_with_a_bad_view_changes_nothing() {
    let mut window = Window::new("B3/S23");
    let before = window.world();
    for option in [
        "look=shiny",
        "speed=0",
        "camera=1,2,3",
        "camera=0,0,inf,5",
        "play=1",
        "show=all",
        "each=0",
    ] {
        window.paste(&format!("#size=30x30&{option}"));
        assert!(window.shows(&format!("`{option}`: it must be")), "{option}");
    }
    window.paste("#size=1x1&look=age");
    assert_eq!((window.world(), window.app().appearance.own_look()), (before, Look::Glow));
}

#[test]
fn the_copied_iframe_shows_the_same_world_in_the_same_way() {
    let mut window = Window::new("B3/S23");
    window.drag(at(3, 3), at(9, 3));
    window.perform(Action::Look(Look::Flat));
    window.perform(Action::ZoomIn);
    let (world, camera) = (window.world(), window.app().viewport.camera.shown);
    window.click("File");
    let in_menu = window.harness.get_all_by_label("Share").find(|it| it.rect().left() < 100.0);
    in_menu.unwrap().click();
    window.settle();
    window.harness.get_by_label_contains("<iframe>").click();
    let element = window.next_copy();
    let source =
        element.strip_prefix("<iframe src=\"index.html#v=2&amp;").unwrap().split('"').next();

    let mut other = Window::new("B36/S23");
    other.paste(&format!("#{}", source.unwrap().replace("&amp;", "&")));
    assert_eq!((other.world(), other.app().appearance.own_look()), (world, Look::Flat));
    assert!(other.app().panels.are_hidden && !other.report().playing);
    assert!(other.app().viewport.camera.shown.center().distance(camera.center()) < 0.1);
}

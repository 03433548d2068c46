//! What a screen reader is told.

use egui::accesskit;
use egui_kittest::kittest::NodeT;

use super::*;
use crate::app::action::FilePurpose;

/// Describes each control that can be focused or clicked, and whose name has no letter or digit.
fn unnamed_controls(window: &Window) -> Vec<String> {
    let nodes = window.harness.root().children_recursive();
    let is_control = |node: &egui_kittest::Node<'_>| {
        let supports = |action| node.accesskit_node().data().supports_action(action);
        supports(accesskit::Action::Focus) && node.accesskit_node().role() != Role::Label
    };
    let controls: Vec<_> = nodes.filter(is_control).collect();
    assert!(controls.len() > 3);
    let unnamed = controls.into_iter().filter_map(|node| {
        let name = node.accesskit_node().label().unwrap_or_default();
        (!name.contains(char::is_alphanumeric))
            .then(|| format!("{:?} {name:?} at {:?}", node.accesskit_node().role(), node.rect()))
    });
    unnamed.collect()
}

#[test]
fn every_control_has_a_name() {
    let mut unnamed = std::collections::BTreeSet::new();
    for size in [[1280.0, 1600.0], [400.0, 800.0]] {
        let mut window = Window::sized(size, DEFAULT, tempfile::tempdir().unwrap());
        let mut check = |window: &Window, place: &str| {
            unnamed.extend(unnamed_controls(window).into_iter().map(|it| format!("{place}: {it}")));
        };
        check(&window, "the start");
        for action in [
            Action::Settings,
            Action::SelectAll,
            Action::Export,
            Action::Patterns,
            Action::Help,
            Action::AskText,
            Action::EditColors,
            Action::Benchmark,
            Action::AskGeneration,
            Action::AddBoardToFavorites,
            Action::AskPath(FilePurpose::Open),
            Action::ToggleExplorer,
        ] {
            let place = format!("{action:?}");
            window.perform(action);
            check(&window, &place);
            window.press(Modifiers::NONE, Key::Escape);
        }
        [Action::Record, Action::STEP, Action::Record]
            .into_iter()
            .for_each(|it| window.perform(it));
        window.click("Replay");
        window.perform(Action::Export);
        check(&window, "a replay");
    }
    assert!(unnamed.is_empty(), "{unnamed:#?}");
}

#[test]
fn toggles_and_sliders_tell_their_state_and_a_pressed_entry_closes_its_menu() {
    let mut window = Window::new("B3/S23");
    let is_on = |window: &Window, label| {
        window.harness.get_by_label(label).accesskit_node().toggled() == Some(true.into())
    };
    for label in ["Record or stop", "Play or pause"] {
        assert!(!is_on(&window, label));
        window.click(label);
        assert!(is_on(&window, label));
    }
    let values =
        ["Speed slider", "Death threshold"].map(|it| window.harness.get_by_label(it).value());
    assert_eq!(values, [Some("20/s".into()), Some("off".into())]);

    window.click("View");
    assert!(is_on(&window, "Strobe guard"));
    window.harness.get_by_label("Strobe guard").click_accesskit();
    window.settle();
    assert!(!window.shows("Strobe guard") && !window.app().appearance.has_strobe_guard);
}

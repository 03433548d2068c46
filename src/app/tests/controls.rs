//! The keyboard in the panels, and what must go or stay as the world changes.

use egui::{Event, PointerButton};
use egui_kittest::kittest::NodeT;

use super::*;
use crate::{
    app::input_queue::InputQueue,
    compositor::{Figure, Preview},
};

/// Delivers the events together, as a slow frame gets them.
fn send_together(window: &mut Window, events: Vec<Event>) {
    let (mut queue, mut events) = (InputQueue::default(), Some(events));
    while events.is_some() || !queue.is_empty() {
        window.harness.input_mut().events = queue.next_frame(events.take().unwrap_or_default());
        window.harness.step();
    }
    window.settle();
}

fn button(pos: egui::Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

fn key(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

fn value(window: &Window, label: &str) -> String {
    let node = window.harness.get_by_label(label);
    node.value().or(node.accesskit_node().numeric_value().map(|it| it.to_string())).unwrap()
}

#[test]
fn escape_puts_back_the_old_value_of_a_number_or_the_rule() {
    let mut window = Window::new("B3/S23");
    window.click("Board section");
    for (label, typed) in [("Width", "77"), ("Seed of a fill", "5"), ("Rule text", "B36/S23")] {
        let before = value(&window, label);
        window.harness.get_by_label(label).focus();
        window.settle();
        window.press(Modifiers::COMMAND, Key::A);
        send_together(&mut window, vec![Event::Text(typed.into())]);
        window.press(Modifiers::NONE, Key::Escape);
        assert_eq!((value(&window, label), window.rule()), (before, "B3/S23".into()));
    }
}

#[test]
fn tab_moves_through_the_controls_and_enter_works_them() {
    let mut window = Window::new("B3/S23");
    window.click("Board section");
    window.harness.get_by_label("Width").focus();
    window.settle();
    for _ in 0..20 {
        if !window.harness.get_by_label("Fill with it").is_focused() {
            window.press(Modifiers::NONE, Key::Tab);
        }
    }
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.world().population()[0] > 1000 && !window.report().playing);

    window.drag(at(5, 5), at(9, 5));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.report().playing);
}

#[test]
fn letters_typed_in_the_frame_of_a_click_on_a_field_are_no_shortcuts() {
    for label in ["Rule text", "Width"] {
        let mut window = Window::new("B3/S23");
        window.click("Board section");
        let pos = window.harness.get_by_label(label).rect().center();
        let click = [Event::PointerMoved(pos), button(pos, true), button(pos, false)];
        let letters = [key(Key::S), Event::Text("s".into()), key(Key::N), Event::Text("n".into())];
        send_together(&mut window, [&click[..], &letters].concat());
        assert!(value(&window, label).ends_with("sn"), "{label}");
        assert_eq!(
            (window.report().status.generation, window.app().tools.tool()),
            (0, &Tool::Toggle)
        );
    }
}

#[test]
fn a_drag_whose_events_come_in_one_frame_moves_the_slider_that_it_began_on() {
    let mut window = Window::new("B3/S23");
    let [start, end] =
        ["Birth maximum", "Survival maximum"].map(|it| window.harness.get_by_label(it).rect());
    let (start, end) = (start.center(), end.right_center() - egui::vec2(2.0, 0.0));
    send_together(
        &mut window,
        vec![
            Event::PointerMoved(start),
            button(start, true),
            Event::PointerMoved(end),
            button(end, false),
        ],
    );
    assert!(
        window.rule().starts_with("B34") && window.rule().ends_with("/S23"),
        "{}",
        window.rule()
    );
}

#[test]
fn bad_rule_text_goes_with_a_preset_or_an_undo() {
    let mut window = Window::new("B3/S23");
    for action in [Action::Preset(Preset::named("conway").unwrap()), Action::UNDO] {
        window.type_into("Rule text", "B9/S");
        assert!(window.shows("digits from 0 to 8"));
        window.perform(action);
        assert!(!window.shows("digits from 0 to 8") && value(&window, "Rule text") == "B3/S23");
    }
}

#[test]
fn the_selection_goes_along_as_a_move_or_a_turn_is_undone_and_redone() {
    let mut window = Window::new("B3/S23");
    window.click("Select");
    window.drag(at(29, 20), at(31, 20));
    window.drag(at(30, 20), at(10, 5));
    window.click("Rotate");
    for button in ["Undo", "Undo", "Redo", "Redo"] {
        window.click(button);
        assert_eq!(window.world().living_bounds(), window.app().tools.selection, "{button}");
    }
}

#[test]
fn undoing_and_redoing_a_change_of_rule_keeps_the_plot() {
    for before in [0, 20] {
        let mut window = Window::new("B3/S23");
        let advance = |generations| Action::command(Command::Advance(generations), Gesture::Begins);
        (0..before).for_each(|_| window.perform(advance(1)));
        window.type_into("Rule text", "B36/S23");
        (0..20).for_each(|_| window.perform(Action::STEP));
        let plot = window.report().plot;
        window.click("Undo");
        assert_eq!(window.report().plot.samples.last().map(|it| it.generation), Some(before));
        window.click("Redo");
        assert!(plot.samples.len() > 20 && window.report().plot == plot);
    }
}

#[test]
fn a_new_world_drops_the_mirrors_a_figures_first_point_and_what_was_said_of_the_old_one() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Mandala);
    assert!(window.shows("Drag out some rings"));
    window.drag(at(9, 9), at(9, 9));
    let preview = |window: &mut Window| window.app().tools.overlay(None, Size::default()).preview;
    assert!(matches!(preview(&mut window), Preview::Figure(Figure::Oval, ..)));
    window.perform(Action::ShowError("The disk is full.".into()));
    window.perform(Action::CLEAR);
    assert!(matches!(preview(&mut window), Preview::Pen(_)));
    assert!(!window.shows("Drag out some rings") && window.shows("The disk is full."));

    window.perform(Action::Preset(Preset::named("conway").unwrap()));
    assert_eq!(window.app().tools.symmetry, Symmetry::None);
}

#[test]
fn the_news_that_the_edges_are_walls_goes_with_an_undo() {
    let mut window = Window::new("B3/S23");
    window.click("Grow");
    window.click("Moving Cells");
    assert!(window.shows("edges are now walls"));
    window.click("Undo");
    assert!(window.report().setup.edges == Edges::Grow && !window.shows("edges are now walls"));
}

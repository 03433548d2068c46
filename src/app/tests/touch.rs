//! A phone, upright and on its side.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::app::{Launch, action::FilePurpose, style::FINGER};

const PHONES: [[f32; 2]; 4] = [[390.0, 844.0], [844.0, 390.0], [320.0, 568.0], [568.0, 320.0]];

fn phone(size: [f32; 2]) -> Window {
    let folder = tempfile::tempdir().unwrap();
    let launch = Launch { is_touch: true, ..Window::launch(DEFAULT, &folder) };
    Window::launched(Hardware::default(), size, launch, folder)
}

/// The names and places of what can be hit.
fn targets(window: &Window) -> Vec<(String, egui::Rect)> {
    use Role::*;
    let is_target = |node: &egui_kittest::kittest::AccessKitNode<'_>| {
        matches!(
            node.role(),
            Button | CheckBox | RadioButton | Slider | SpinButton | TextInput | ComboBox
        )
    };
    let all = window.harness.query_all_by(is_target);
    all.map(|it| (it.accesskit_node().label().unwrap_or_default(), it.rect())).collect()
}

#[track_caller]
fn assert_fingers_fit(window: &Window, least: usize) {
    let (all, screen) = (targets(window), window.harness.ctx.content_rect());
    let is_wrong = |(_, rect): &&(String, egui::Rect)| {
        rect.size().min_elem() < FINGER - 0.5 || rect.left() < 0.0 || rect.right() > screen.right()
    };
    assert_eq!(all.iter().filter(is_wrong).collect::<Vec<_>>(), [] as [&_; 0], "on {screen}");
    assert!(all.len() >= least, "{}", all.len());
}

#[test]
fn the_board_and_its_controls_are_on_screen_together() {
    for size in PHONES {
        let mut window = phone(size);
        let (board, screen) = (window.app().viewport.rect, window.harness.ctx.content_rect());
        let share = if screen.size().min_elem() > 320.0 { 0.45 } else { 0.28 };
        assert!(board.area() > share * screen.area(), "{board}");
        for (name, rect) in targets(&window) {
            assert!(screen.contains_rect(rect) && !board.shrink(1.0).intersects(rect), "{name}");
        }
    }
}

#[test]
fn no_two_controls_overlap_and_help_is_in_sight() {
    for size in PHONES {
        let window = phone(size);
        let all = targets(&window);
        assert!(all.iter().any(|(name, _)| name == "Help"), "{size:?}");
        for (i, (name, rect)) in all.iter().enumerate() {
            let other = all[..i].iter().find(|(_, other)| other.shrink(0.5).intersects(*rect));
            assert_eq!(other, None, "{name} at {size:?}");
        }
    }
}

#[test]
fn every_target_is_as_large_as_a_finger() {
    for size in PHONES {
        let mut window = phone(size);
        let at_rest = targets(&window).len();
        assert_fingers_fit(&window, 19);
        for menu in ["File", "Edit", "View", "More tools", "Colors"] {
            window.click(menu);
            assert_fingers_fit(&window, at_rest + 8);
            window.press(Modifiers::NONE, Key::Escape);
        }
        window.click("Settings");
        assert_fingers_fit(&window, 20);
        window.perform(Action::ToggleExplorer);
        window.click("Presets tab");
        window.until(|window| window.harness.query_all_by_label_contains("Play B").count() == 12);
        assert_fingers_fit(&window, if size[1] > 320.0 { 24 } else { 18 });
    }
}

#[test]
fn so_is_every_target_in_a_dialog_or_a_message() {
    let dialogs = [
        (Action::Help, "Try it"),
        (Action::AskText, "Words"),
        (Action::EditColors, "Hex color"),
        (Action::Patterns, "Import…"),
        (Action::Export, "Ease flashing"),
        (Action::Recordings, "Close window"),
        (Action::Benchmark, "Start"),
        (Action::AddBoardToFavorites, "Keep"),
        (Action::AskGeneration, "Go"),
        (Action::AskPath(FilePurpose::Save), "Cancel"),
        (Action::ShowError("No.".into()), "Dismiss"),
    ];
    for size in PHONES {
        for (action, label) in dialogs.clone() {
            let mut window = phone(size);
            window.perform(action);
            assert!(targets(&window).iter().any(|(name, _)| name == label), "{label}");
            assert_fingers_fit(&window, 20);
        }
    }
}

#[test]
fn a_finger_closes_a_dialog() {
    let mut window = phone(PHONES[1]);
    window.perform(Action::Help);
    window.click("Close window");
    assert!(!window.shows("Try it"));
}

#[test]
fn and_so_are_a_replay_s_handles() {
    for size in PHONES {
        let mut window = phone(size);
        let path = window.path("take.sporec");
        std::fs::write(&path, "sporelife recording 1\n0 0 size 8x8\n8 - end\n").unwrap();
        window.perform(Action::open(path.into()));
        assert!(window.harness.get_by_label("Timeline").rect().width() >= 200.0);
        assert_fingers_fit(&window, 12);
    }
}

#[test]
fn a_long_press_stands_for_a_right_click() {
    let mut window = phone(PHONES[0]);
    window.perform(Action::SelectAll);
    window.perform(Action::AddToLibrary("Mine".into()));
    window.until(|window| window.shows("Mine"));
    window.settle();
    let pos = window.harness.get_by_label("Mine").rect().center();
    let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(0));
    let phase = egui::TouchPhase::Start;
    window.harness.event(egui::Event::Touch { device_id, id, phase, pos, force: None });
    window.harness.hover_at(pos);
    window.harness.drag_at(pos);
    window.harness.run_steps(5);
    assert!(!window.shows("Remove"));
    window.harness.run_steps(20);
    assert!(window.harness.query_by_label("Remove").is_some());
}

#[test]
fn hidden_controls_come_back_without_a_key() {
    let mut window = phone(PHONES[0]);
    window.perform(Action::HideOverlay);
    assert!(!window.shows("Presets"));
    window.click("Show the controls");
    assert!(window.shows("Presets") && window.report().census.1[0] == 3);
}

#[test]
fn every_tool_and_dialog_survives_a_window_with_no_room() {
    let tools = [Tool::Brush, Tool::Spray, Tool::Gun].map(Action::Tool);
    let dialogs = [
        Action::Settings,
        Action::Help,
        Action::EditColors,
        Action::Patterns,
        Action::Recordings,
        Action::Export,
        Action::Benchmark,
        Action::AskText,
        Action::ToggleExplorer,
    ];
    for (size, is_touch) in [([17.0, 17.0], false), ([801.0, 17.0], false), ([40.0, 600.0], true)] {
        let folder = tempfile::tempdir().unwrap();
        let launch = Launch { is_touch, ..Window::launch(DEFAULT, &folder) };
        let mut window = Window::launched(Hardware::default(), size, launch, folder);
        tools.iter().chain(&dialogs).for_each(|action| window.perform(action.clone()));
        assert!(window.app().explorer.is_some());
    }
}

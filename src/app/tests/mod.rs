//! Tests of the interface, driven through egui_kittest against a real controller on the CPU engine.

mod accessibility;
mod controls;
mod exploring;
mod harness;
mod jobs;
mod looks;
mod newcomer;
mod painting;
mod patterns;
mod preferences;
mod presenting;
mod recordings;
mod saving;
mod sharing;
mod show;
mod touch;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use harness::Window;

use super::{action::Action, tools::Tool};
use crate::{
    formats::spore,
    record::Speed,
    render::Hardware,
    session::Gesture,
    testing::{self, at, picture},
    world::*,
};

const DEFAULT: &str = "B3/S23/E4/D5/R100/M/F";

#[test]
fn the_transport_steps_plays_rewinds_clears_and_fills() {
    let mut window = Window::new("B3/S23");
    window.click("Step");
    assert!(window.shows("Generation 1") && window.shows("3 cells, 0 spores"));
    window.slide("Speed slider", 0.4, 1.0);
    assert_eq!(window.report().speed, Speed::Unlimited);
    window.press(Modifiers::NONE, Key::Space);
    window.until(|window| window.report().status.generation > 50);
    window.click("Play or pause");
    let generation = window.report().status.generation;
    window.click("Step back");
    assert_eq!(window.world().generation, generation - 1);
    window.slide("Rewind slider", 0.9, -0.1);
    assert_eq!(window.world().generation, 0);

    window.click("Random fill");
    assert!((1100..1300).contains(&window.world().population()[0]));
    window.click("Clear");
    assert_eq!(window.world().population(), [0; 9]);
}

#[test]
fn opening_a_range_pushes_the_death_threshold_and_is_one_undo() {
    let mut window = Window::new(DEFAULT);
    window.slide("Survival maximum", 3.0 / 8.0, 6.0 / 8.0);
    assert_eq!(window.rule(), "B3/S23456/E4/D7/R100/M/F");
    window.slide("Death threshold", 6.0 / 8.0, 3.0 / 8.0);
    assert!(window.shows("Death cuts off survival at 4, 5, 6 and evolution at 4."));
    window.click("Undo");
    window.click("Undo");
    assert_eq!(window.rule(), DEFAULT);
}

#[test]
fn ranges_open_both_ways_and_each_end_pushes_the_other() {
    let mut window = Window::new(DEFAULT);
    window.slide("Birth maximum", 3.0 / 8.0, 5.0 / 8.0);
    window.slide("Evolution minimum", 4.0 / 8.0, 1.0 / 8.0);
    assert_eq!(window.rule(), "B345/S23/E1234/D5/R100/M/F");
    window.slide("Birth maximum", 5.0 / 8.0, 2.0 / 8.0);
    window.slide("Survival minimum", 2.0 / 8.0, 5.0 / 8.0);
    assert_eq!(window.rule(), "B2/S5/E1234/D6/R100/M/F");
}

#[test]
fn the_toggles_change_the_rule_and_keep_the_timers_running() {
    let mut window = Window::new("B3/S23/E45/R100/M/F");
    for label in ["Moving Cells", "Neighbors Fight", "Color evolution", "Evolution first", "Wrap"] {
        window.click(label);
    }
    assert_eq!((window.rule().as_str(), window.world().edges), ("B3/S23/R100/P", Edges::Wrap));
    window.click("Color evolution");
    window.slide("Expansion rate", 0.3, 1.1);
    assert_eq!(window.rule(), "B3/S23/E45/R300/P");
    window.click("Reset to defaults");
    assert_eq!((window.rule().as_str(), window.world().edges), (DEFAULT, Edges::Wall));
}

#[test]
fn the_rule_can_be_typed_and_a_wrong_one_is_explained() {
    let mut window = Window::new(DEFAULT);
    window.type_into("Rule text", "b36/s23");
    assert!(window.rule() == "B36/S23" && window.shows("3,6") && !window.report().playing);
    window.type_into("Rule text", "B9/S");
    assert!(window.rule() == "B36/S23" && window.shows("digits from 0 to 8"));
}

#[test]
fn birth_on_zero_warns_before_it_plays() {
    let mut window = Window::new("B03/S23");
    window.click("Play or pause");
    window.click("Stay paused");
    assert_eq!((window.report().playing, window.world().generation), (false, 0));
    window.click("Play or pause");
    window.click("Play anyway");
    window.until(|window| window.report().status.generation > 0);
}

#[test]
fn presets_tips_and_resizes_apply_and_can_be_undone() {
    let mut window = Window::new("B3/S23");
    let start = window.world();
    window.click("Board section");
    window.click("Width choices");
    window.click("100");
    window.type_into("Height", "33");
    window.click("Apply Size");
    assert_eq!(window.world(), start.resized(Size::clamped(100, 33)));

    window.click("Presets");
    window.click("Page 1 of 2 ⏵");
    window.until(|window| window.shows("Play B3/S2345/E6/R20/M/F"));
    window.click("Play B3/S2345/E6/R20/M/F");
    assert!(window.rule() == "B3/S2345/E6/R20/M/F" && window.report().playing);
    window.click("Help");
    window.harness.get_all_by_label("Try it").nth(3).unwrap().click();
    window.settle();
    assert_eq!(window.rule(), "B3/S0123/E4/D5/R100/M/F");
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!((window.world(), window.report().playing), (start, false));
}

#[test]
fn tools_hit_their_cells_at_any_zoom_and_display_scale() {
    for (scale, zooms) in [(1.0, 0), (1.5, 1), (2.25, 2)] {
        let mut window = Window::new("B3/S23");
        window.harness.set_pixels_per_point(scale);
        (0..zooms).for_each(|_| window.press(Modifiers::NONE, Key::CloseBracket));
        window.settle();
        // The toggle follows its first cell: off here, and on in the next row.
        window.drag(at(29, 20), at(30, 20));
        window.drag(at(28, 21), at(32, 21));
        window.click("green");
        window.click("Rectangle");
        window.drag(at(27, 17), at(33, 19));
        let rows = picture(&window.world());
        let rows: Vec<_> = rows[17..22].iter().map(|row| &row[26..35]).collect();
        assert_eq!(rows, [".5555555.", ".5.....5.", ".5555555.", ".....1...", "..11111.."]);
    }
}

#[test]
fn a_selection_rotates_moves_and_goes_through_the_clipboard() {
    let mut window = Window::new("B3/S23");
    window.click("Select");
    window.drag(at(29, 20), at(31, 20));
    window.click("Rotate");
    window.drag(at(30, 20), at(10, 5));
    assert_eq!(window.world().living_bounds(), Some((at(10, 4), at(10, 6))));

    window.harness.event(egui::Event::Cut);
    let copied = std::cell::RefCell::new(None);
    window.until(|window| {
        let commands = &window.harness.output().platform_output.commands;
        copied.replace(commands.first().cloned());
        !commands.is_empty()
    });
    assert_eq!(
        copied.take(),
        Some(egui::OutputCommand::CopyText("x = 1, y = 3, rule = B3/S23\no$o$o!\n".into()))
    );
    assert_eq!(window.world().population(), [0; 9]);

    window.harness.event(egui::Event::Paste("x = 3, y = 1, rule = Foreign\r\nABC!".into()));
    window.settle();
    window.click("Paste its cells");
    window.press(Modifiers::NONE, Key::X);
    window.drag(at(1, 0), at(1, 0));
    window.drag(at(5, 0), at(5, 0));
    assert_eq!(&picture(&window.world())[0][..8], "321.321.");
}

#[test]
fn the_library_keeps_a_selection_and_offers_a_pattern_its_rule() {
    let mut window = Window::new(DEFAULT);
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Pattern library");
    window.type_into("Pattern name", "../mine");
    window.click("../mine");
    assert!(matches!(window.app().tools.tool(), Tool::Paste(pattern) if pattern.width() == 3));
    assert!(!window.shows("Use that rule"));

    window.click("Pattern library");
    window.click("Glider");
    assert_eq!(window.rule(), DEFAULT);
    window.click("Use that rule");
    assert_eq!(window.rule(), "B3/S23");
}

#[test]
fn files_are_saved_and_opened_by_typed_path_and_a_failed_open_changes_nothing() {
    let mut window = Window::new("B3/S23");
    let saved = window.world();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_into("Path", &window.path("first"));
    window.click("Clear");
    let cleared = window.world();

    std::fs::write(window.path("bad.rle"), "x = 1, y = 1\no?!").unwrap();
    window.press(Modifiers::COMMAND, Key::O);
    window.type_into("Path", &window.path("bad.rle"));
    assert!(window.shows("line 2"));
    assert_eq!(window.world(), cleared);

    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_into("Path", &window.path("first"));
    assert!(window.shows("Replace"), "Enter alone does not overwrite");
    window.click("Cancel");

    window.press(Modifiers::COMMAND, Key::O);
    window.type_into("Path", &window.path("first.spore"));
    assert_eq!(window.world(), saved);
    window.click("Undo");
    assert_eq!(window.world(), cleared);
}

#[test]
fn a_recording_is_made_replayed_exported_and_taken_over() {
    let mut window = Window::new("B3/S23");
    window.click("Record or stop");
    window.drag(at(0, 0), at(9, 0));
    window.click("Step");
    let recorded = window.world();
    window.click("Record or stop");
    window.click("Clear");
    window.click("Replay");
    window.until(|window| !window.report().playing);
    assert_eq!(window.world(), recorded);

    window.perform(Action::Export);
    window.click("Choose a file and export…");
    window.type_into("Path", &window.path("demo.gif"));
    window.until(|window| window.shows("Exported"));
    assert!(std::fs::read(window.path("demo.gif")).unwrap().starts_with(b"GIF89a"));

    window.slide("Timeline", 0.9, -0.1);
    window.click("Take over from here");
    assert!(window.report().replay.is_none() && window.world().population()[0] == 3);
    window.click("Undo");
    assert_eq!(window.world().population(), [0; 9]);
}

#[test]
fn the_board_and_its_controls_fit_on_screen_together() {
    for size in [[1280.0, 800.0], [800.0, 600.0], [360.0, 640.0]] {
        let mut window = Window::sized(size, DEFAULT, tempfile::tempdir().unwrap());
        if size[0] < 768.0 {
            window.click("Settings");
        }
        let (screen, board) =
            (egui::Rect::from_min_size(egui::Pos2::ZERO, size.into()), window.app().viewport.rect);
        assert!(board.width() >= 340.0 && board.height() >= 150.0, "{board:?}");
        for label in [
            "Play or pause",
            "Speed slider",
            "Rewind slider",
            "Birth minimum",
            "magenta",
            "Oval",
            "Undo",
            "Share",
        ] {
            let rect = window.harness.get_by_label(label).rect();
            assert!(screen.contains_rect(rect) && !board.intersects(rect), "{label} at {size:?}");
        }
        assert!(window.harness.query_all_by_role(Role::Slider).count() >= 7);
    }
}

#[test]
fn a_paused_and_untouched_window_asks_for_no_more_frames() {
    let mut window = Window::new(DEFAULT);
    window.click("Step");
    window.harness.remove_cursor();
    window.until(|window| {
        window
            .harness
            .output()
            .viewport_output
            .values()
            .all(|viewport| viewport.repaint_delay.as_secs() > 3600)
    });
}

#[test]
fn nothing_is_lost_to_a_stray_click_a_tight_turn_or_a_save_after_a_preset() {
    let mut window = Window::new("B3/S23");
    window.click("Random fill");
    let filled = window.world();
    window.click("Undo");
    window.drag(at(5, -2), at(9, -2));
    window.click("Redo");
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Rotate");
    assert!(window.shows("would not fit") && window.world() == filled);

    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", &window.path("mine"));
    window.perform(Action::Preset(Preset::named("conway").unwrap()));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Save the world"));
    assert_eq!(spore::read(&std::fs::read(window.path("mine.spore")).unwrap()), Ok(filled));
}

#[test]
fn an_open_menu_takes_escape_and_the_click_that_closes_it() {
    let mut window = Window::new("B3/S23");
    window.click("File");
    window.drag(at(50, 30), at(50, 30));
    assert_eq!(window.world().population()[0], 3);
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Help");
    window.click("File");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Earlier worlds") && window.shows("Things to try"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Things to try") && window.app().tools.selection.is_some());
}

#[test]
fn a_dropped_file_with_a_foreign_rule_can_be_opened_anyway_and_is_brought_into_view() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let mut window = Window::new("B36/S23");
    let path = window.path("a.rle");
    std::fs::write(&path, "x = 2, y = 1, rule = 345/2/40\n2o!").unwrap();
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.into())));
    window.settle();
    window.click("Open under the current rule");
    assert_eq!((window.rule().as_str(), window.world().population()[0]), ("B36/S23", 2));
    assert!(window.app().viewport.camera.shown.scale() >= 8.0);
}

#[test]
fn the_digit_row_picks_colors_on_any_layout() {
    let mut window = Window::new("B3/S23");
    let mut press = |key, physical_key, modifiers| {
        let physical_key = Some(physical_key);
        let event = egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers };
        window.harness.event(event);
        window.settle();
        (window.app().tools.color, window.report().speed)
    };
    let speed = Speed::PerSecond;
    // AZERTY's 4 and 6, and the Czech 1.
    assert_eq!(press(Key::Quote, Key::Num4, Modifiers::NONE), (Color::Yellow, speed(20)));
    assert_eq!(press(Key::Minus, Key::Num6, Modifiers::NONE), (Color::Cyan, speed(20)));
    assert_eq!(press(Key::Plus, Key::Num1, Modifiers::NONE), (Color::White, speed(20)));
    // The Swiss plus is Shift+1, and the German bracket AltGr+8.
    assert_eq!(press(Key::Plus, Key::Num1, Modifiers::SHIFT), (Color::White, speed(40)));
    assert_eq!(press(Key::OpenBracket, Key::Num8, Modifiers::NONE), (Color::White, speed(40)));
}

#[test]
fn a_click_counts_however_long_the_frame_between_press_and_release() {
    let mut window = Window::new("B3/S23");
    let (pos, button) =
        (window.harness.get_by_label("Step").rect().center(), egui::PointerButton::Primary);
    window.harness.event(egui::Event::PointerMoved(pos));
    for pressed in [true, false] {
        let modifiers = Default::default();
        window.harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
        window.harness.step();
        window.harness.input_mut().time = Some(window.harness.ctx.time() + 3.0);
        window.harness.step();
    }
    assert_eq!(window.world().generation, 1);
}

#[test]
fn long_work_gets_a_bar_and_escape_or_its_button_cancels_it() {
    let mut window = Window::new("B3/S23");
    let before = window.world();
    for with_key in [true, false] {
        window.app().perform(Action::command(Command::Advance(1 << 50), Gesture::Begins));
        window.until(|window| window.shows("Cancel"));
        if with_key {
            window.press(Modifiers::NONE, Key::Escape)
        } else {
            window.click("Cancel")
        }
        assert!(window.world() == before && !window.shows("Cancel"));
    }
}

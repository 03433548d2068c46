//! Looks, mirrors, the gliding camera and clips.

use super::*;
use crate::render::{Framing, Look};

fn look(window: &mut Window) -> Look {
    let report = window.report();
    window.app().appearance.look(&report)
}

/// The size of a GIF, the length of its frames in hundredths of a second, and its first frame.
fn gif(path: &str) -> ([u16; 2], u16, Vec<[u8; 4]>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(path).unwrap()).unwrap();
    let size = [decoder.width(), decoder.height()];
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    (size, frames.iter().map(|frame| frame.delay).sum(), frames[0].buffer.as_chunks().0.into())
}

fn export(window: &mut Window, name: &str) -> String {
    window.click("Choose a file and export…");
    window.type_into("Path", &window.path(name));
    window.until(|window| window.shows("Exported"));
    window.path(name)
}

#[test]
fn the_look_is_glow_until_the_menu_or_the_key_changes_it_and_a_replay_has_its_own() {
    let mut window = Window::new(DEFAULT);
    assert_eq!(look(&mut window), Look::Glow);
    window.press(Modifiers::NONE, Key::V);
    assert!(look(&mut window) == Look::Age && window.shows("about to act"));
    window.click("Record or stop");
    window.click("Record or stop");
    window.click("View");
    window.click("colorblind");
    assert_eq!(look(&mut window), Look::Colorblind);
    window.click("Replay");
    assert_eq!(look(&mut window), Look::Age);
    window.click("Close");
    assert_eq!(look(&mut window), Look::Colorblind);
}

#[test]
fn mirrors_repeat_a_stroke_as_one_edit_and_make_soups_symmetric() {
    let mut window = Window::new("B3/S23");
    window.click("Clear");
    window.press(Modifiers::NONE, Key::P);
    for copies in [2, 4, 8, 1] {
        window.press(Modifiers::NONE, Key::K);
        window.drag(at(20, 3), at(24, 3));
        assert_eq!(window.world().population()[0], 5 * copies);
        window.click("Undo");
        assert_eq!(window.world().population()[0], 0);
    }
    window.click("Board section");
    window.click("×4");
    window.click("Random fill");
    let rows = picture(&window.world());
    assert!(rows[0].contains('1') && rows.iter().eq(rows.iter().rev()));
    assert!(rows.iter().all(|row| row.bytes().eq(row.bytes().rev())));
}

#[test]
fn one_button_sets_up_a_mandala_and_can_be_undone() {
    let mut window = Window::new("B3/S23");
    let before = window.world();
    window.click("Draw a mandala");
    assert_eq!(window.rule(), Preset::CRYSTALS.rule().to_string());
    assert!(window.report().playing && window.app().tools.symmetry == Symmetry::Eightfold);
    window.click("Undo");
    assert_eq!(window.world(), before);
}

#[test]
fn zoom_and_fit_glide() {
    let mut window = Window::new("B3/S23");
    for (key, direction) in [(Key::CloseBracket, 1.0), (Key::F, -1.0)] {
        let mut scales = vec![window.app().viewport.camera.shown.scale() * direction];
        window.harness.key_press(key);
        for _ in 0..20 {
            window.harness.step();
            scales.push(window.app().viewport.camera.shown.scale() * direction);
        }
        scales.dedup();
        assert!(scales.len() > 5 && scales.is_sorted(), "{scales:?}");
    }
    assert_eq!(window.app().viewport.camera.shown.framing(), Framing::WholeBoard);
}

#[test]
fn an_exported_view_has_the_frame_guides_shape_and_the_windows_camera() {
    let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
    let mut window = Window::on(hardware, [1280.0, 900.0], "B3/S23", tempfile::tempdir().unwrap());
    window.perform(Action::Look(Look::Flat));
    window.click("View");
    window.harness.get_by_label_contains("Frame guide").click();
    window.settle();
    window.click("1080x1920 vertical");
    let guide = window.app().viewport.rect;
    assert!((guide.aspect_ratio() - 1080.0 / 1920.0).abs() < 0.01);
    (0..2).for_each(|_| window.press(Modifiers::NONE, Key::CloseBracket));
    let cell_side = window.app().viewport.camera.shown.scale() * 1080.0 / f64::from(guide.width());

    window.perform(Action::Export);
    window.type_into("Generations", "0");
    let (size, _, pixels) = gif(&export(&mut window, "view.gif"));
    let white = pixels.iter().filter(|&&pixel| pixel == [255; 4]).count() as f64;
    assert_eq!(size, [1080, 1920]);
    assert!((white / (3.0 * cell_side * cell_side) - 1.0).abs() < 0.1, "{white} {cell_side}");
}

#[test]
fn the_timelines_handles_and_rate_set_what_plays_and_what_is_exported() {
    let mut window = Window::new("B3/S23");
    let path = window.path("take.sporec");
    std::fs::write(&path, "sporelife recording 1\n0 0 size 8x8\n0 0 play\n8 - end\n").unwrap();
    window.perform(Action::open(path.into()));
    window.click("Play or pause");
    let rail = window.harness.get_by_label("Timeline").rect();
    for (handle, share) in [("Clip start", 0.25), ("Clip end", 0.75)] {
        let start = window.harness.get_by_label(handle).rect().center();
        let end =
            start + egui::vec2(rail.width() * 0.25 * if share < 0.5 { 1.0 } else { -1.0 }, 0.0);
        window.drag_through([start, start.lerp(end, 0.5), end]);
        assert!(window.report().replay.unwrap().time.abs_diff((8000.0 * share) as u64) < 20);
    }
    window.click("Replay speed");
    window.click("4×");
    assert!(window.report().replay.unwrap().clip.abs_diff(1000) < 10);
    window.click("Play or pause");
    window.until(|window| !window.report().playing);
    assert!(window.report().status.generation.abs_diff(120) <= 1);

    window.perform(Action::Export);
    assert!(gif(&export(&mut window, "clip.gif")).1.abs_diff(100) <= 4);
}

//! Exports and benchmarks, and what the window refuses while they run or while it shows a replay.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::{
    app::{action::FilePurpose, jobs::JobKind, permissions::Scope},
    bench_runner::{BenchJob, Engines, Plan},
    engine::EngineChoice,
    render::{HardwareRequest, Look},
};

/// Records one step.
fn record(window: &mut Window) {
    [Action::Record, Action::STEP, Action::Record].into_iter().for_each(|it| window.perform(it));
}

fn is_chosen(window: &Window, label: &str) -> bool {
    window.harness.get_by_label(label).accesskit_node().toggled()
        == Some(egui::accesskit::Toggled::True)
}

/// Starts a benchmark of one small world on the CPU engine.
fn start_benchmark(window: &mut Window, generations: u64) {
    let plan = Plan::Custom { world: testing::soup("40x40", "B3/S23", 30, 1).into(), generations };
    let (hardware, engines) = (HardwareRequest::new(EngineChoice::Cpu, None), Engines::Requested);
    window.app().jobs.benchmark(BenchJob { plan, runs: Some(1), verify: false, hardware, engines });
}

#[test]
fn an_export_is_shown_and_can_be_cancelled_with_its_dialog_closed() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Export);
    window.type_into("Generations", "100000000");
    window.click("Choose a file and export…");
    window.type_into("Path", &window.path("long.gif"));
    window.until(|window| window.shows("Exporting") && !window.shows("Ease flashing"));
    window.perform(Action::AskPath(FilePurpose::Export));
    assert!(window.shows("wait until the export has ended"));
    window.click("Cancel");
    window.until(|window| !window.app().is_exporting());
    assert!(window.shows("cancelled") && !window.folder.path().join("long.gif").exists());
}

#[test]
fn the_export_dialog_names_the_last_recording_and_opens_on_a_replay_from_its_timeline() {
    let mut window = Window::new("B3/S23");
    record(&mut window);
    record(&mut window);
    window.perform(Action::Export);
    assert!(is_chosen(&window, "The last recording: take-2.sporec"));
    window.click("This view, played on from here");
    window.press(Modifiers::NONE, Key::Escape);

    window.perform(Action::open(window.path("recordings/take-1.sporec").into()));
    window.app().export.source = crate::app::export_settings::ExportSource::View;
    window.click("Export GIF or video…");
    assert!(is_chosen(&window, "This replay: take-1.sporec"));
    assert!(!is_chosen(&window, "The last recording: take-2.sporec"));
}

#[test]
fn an_export_has_the_look_on_screen_even_if_that_changes_while_its_dialog_is_open() {
    let mut window = Window::new("B3/S23");
    let exported_look = |window: &mut Window| {
        let (report, app) = (window.report(), window.app());
        let options = app.export.options(&report, &app.appearance);
        options.look.unwrap_or(options.default_look)
    };
    window.perform(Action::Export);
    window.perform(Action::Look(Look::Age));
    assert_eq!(exported_look(&mut window), Look::Age);
    record(&mut window);
    window.click("Replay");
    window.perform(Action::Look(Look::Colorblind));
    assert_eq!(exported_look(&mut window), Look::Colorblind);
    window.click("Close");
    window.click("The last recording: take-1.sporec");
    let (report, app) = (window.report(), window.app());
    assert_eq!(app.export.options(&report, &app.appearance).look, Some(Look::Colorblind));
}

#[test]
fn keys_that_edit_do_nothing_in_a_replay() {
    let mut window = Window::new("B3/S23");
    record(&mut window);
    window.click("Replay");
    window.until(|window| !window.report().playing);
    let state = |window: &mut Window| {
        let tools = &window.app().tools;
        (tools.color, tools.symmetry, tools.selection, window.world())
    };
    let before = state(&mut window);
    let bindings = crate::app::keys::bindings().into_iter();
    let edits = bindings.filter(|it| matches!(it.action.scope(), Scope::Editing | Scope::Starting));
    assert!(!window.harness.get_by_label("Undo").accesskit_node().is_disabled());
    let speed = window.report().speed;
    window.press(Modifiers::NONE, Key::Plus);
    assert_eq!(window.report().speed, speed);
    let keys: Vec<_> =
        edits.filter(|it| it.action != Action::UNDO).flat_map(|it| it.keys).collect();
    assert!(keys.len() > 20);
    for key in keys {
        window.press(key.modifiers, key.logical_key);
        assert!(window.report().replay.is_some() && state(&mut window) == before, "{key:?}");
    }
}

#[test]
fn the_world_stays_paused_until_a_benchmark_ends() {
    let mut window = Window::new("B3/S23");
    start_benchmark(&mut window, 1 << 50);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(!window.report().playing && window.shows("wait until the benchmark has ended"));
    assert!(window.harness.get_by_label("Play or pause").accesskit_node().is_disabled());
    window.until(|window| window.shows("Cancel"));
    window.click("Cancel");
    window.until(|window| !window.app().jobs.is_running(JobKind::Benchmark));
    window.click("Play or pause");
    assert!(window.report().playing);
}

#[test]
fn the_benchmarks_results_are_saved_and_compared_with() {
    let mut window = Window::new("B3/S23");
    start_benchmark(&mut window, 9);
    window.until(|window| window.shows("CPU gens/s"));
    window.settle();
    for button in ["Save the results…", "Compare with…"] {
        assert!(!window.shows("1.00x"));
        window.click(button);
        window.type_into("Path", &window.path("results.json"));
    }
    window.until(|window| window.shows("1.00x"));

    assert!(window.shows("The results as a card"));
    window.click("Save the card…");
    window.type_into("Path", &window.path("card"));
    let card = window.folder.path().join("card.png");
    window.until(|_| card.exists());
    assert_eq!(image::image_dimensions(card).unwrap(), (1600, 900));
}

#[test]
fn a_fault_in_an_export_or_a_benchmark_ends_that_job_and_not_the_window() {
    for (fault, words) in [
        ("error:100", "graphics stack"),
        ("lie:100", "it reported"),
        ("crash:100", "injected panic"),
    ] {
        let hardware = Hardware::all_on(&testing::gpu_with_faults(&format!("pose:gpu,{fault}")));
        let mut window =
            Window::on(hardware, [1280.0, 900.0], "B3/S23", tempfile::tempdir().unwrap());
        window.perform(Action::Export);
        window.click("Choose a file and export…");
        window.type_into("Path", &window.path("demo.gif"));
        window.until(|window| window.shows(words));
        assert!(window.shows("to the CPU engine"));
        window.until(|window| window.shows("Exported 451 frames"));
        window.harness.run_steps(600);
        assert!(window.shows("to the CPU engine") && !window.shows("Exported"), "a warning stays");

        window.perform(Action::Benchmark);
        window.app().toasts = Default::default();
        window.click("Start");
        window.until(|window| window.shows("Dismiss") && window.shows(words));
        window.click("Step");
        assert!(window.shows("Generation 1") && window.app().window_commands.end.is_none());
    }
}

#[test]
fn closing_waits_for_a_file_that_is_being_saved_and_reports_its_failure() {
    let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
    for (name, is_written) in [("a.png", true), ("no such folder/a.png", false)] {
        let mut window =
            Window::on(hardware.clone(), [900.0, 600.0], "B3/S23", tempfile::tempdir().unwrap());
        let path = window.folder.path().join(name);
        window
            .app()
            .perform(Action::Chosen(FilePurpose::Screenshot(Default::default()), path.clone()));
        window.app().close();
        assert_eq!(
            (path.exists(), window.app().window_commands.end.is_none()),
            (is_written, is_written)
        );
    }
}

#[test]
fn an_ordinary_quit_does_not_waive_the_errors_that_come_after_it() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Quit);
    assert!(matches!(window.app().window_commands.end, Some(Ok(()))));
    assert_ne!(window.app().quitting, crate::app::quitting::Quitting::Agreed);
}

#[test]
fn a_search_or_a_paste_that_ends_late_does_not_replace_a_later_choice() {
    let mut window = Window::new("B3/S23");
    let large =
        format!("x = 0, y = 0\n{}!", "bo$".repeat(16_000) + &" ".repeat(crate::platform::HEAVY));
    let preset = Preset::named("microbes").unwrap();
    for action in [
        Action::Surprise,
        Action::Preset(preset),
        Action::PasteText(large),
        Action::PasteText("3o!".into()),
    ] {
        window.app().perform(action);
    }
    window.until(|window| window.app().jobs.progress().count() == 0);
    window.settle();
    assert_eq!(window.report().setup.rule, preset.rule());
    assert!(matches!(window.app().tools.tool(), Tool::Paste(pattern) if pattern.height() == 1));
}

#[test]
fn the_question_about_a_running_export_goes_when_that_ends() {
    let mut window = Window::new("B3/S23");
    let path = window.path("a.gif").into();
    window.app().perform(Action::Chosen(FilePurpose::Export, path));
    window.app().perform(Action::Quit);
    window.until(|window| window.shows("Exported"));
    window.settle();
    assert!(!window.shows("An export is running") && window.app().window_commands.end.is_none());
}

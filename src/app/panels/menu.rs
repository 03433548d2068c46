use std::path::PathBuf;

use egui::{Button, Color32, RadioButton, RichText, Ui};

use super::earlier;
use crate::{
    app::{
        action::{Action, FilePurpose},
        view::View,
        widgets::{annotate, menu, scrolling, target},
    },
    controller::{GpuEngine, Request, StatusReport, Transform},
    engine::EngineChoice,
    export::{FORMATS, FrameSize},
    platform::IS_BROWSER,
    render::Look,
    storage::Favorite,
    world::Preset,
};

/// The width of the Explore button in the compact layout. The Presets menu also opens Explore.
const EXPLORE_WIDTH: f32 = 66.0;
const SMALL_BUTTON_WIDTH: f32 = 32.0;

pub fn show(ui: &mut Ui, view: &View<'_>, shows_settings: bool) -> Vec<Action> {
    use Action as A;
    let mut actions = Vec::new();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = if view.compact { 3.0 } else { 12.0 };
        let square = target(ui, 0.0, 0.0);
        menu(ui, Button::new("File"), |ui| actions.extend(file(ui, view)));
        menu(ui, Button::new("Edit"), |ui| {
            let cells = [A::SelectAll, A::Cut, A::Copy, A::Paste, A::Delete];
            let transforms = [Transform::Clockwise, Transform::LeftToRight, Transform::TopToBottom]
                .map(A::Transform);
            actions.extend(items(
                ui,
                view,
                &[
                    &[A::UNDO, A::REDO, A::BACK_TO_START, A::AskGeneration],
                    &cells,
                    &transforms,
                    &[A::CLEAR, A::RandomFill],
                ],
            ));
        });
        menu(ui, Button::new("View"), |ui| {
            actions.extend(looks(ui, view));
            actions.extend(items(ui, view, &[&[A::EditColors, A::StrobeGuard]]));
            ui.separator();
            ui.menu_button("Frame guide", |ui| actions.extend(frames(ui, view)));
            ui.menu_button("Engine", |ui| actions.extend(engines(ui, view)));
            let camera = [A::ZoomIn, A::ZoomOut, A::Fit, A::Grid];
            actions.extend(items(
                ui,
                view,
                &[&camera, &[A::HideOverlay, A::FullScreen], &[A::Patterns, A::Help]],
            ));
        });
        menu(ui, Button::new("Presets"), |ui| {
            actions.extend(presets(ui, view));
            ui.separator();
            actions.extend(favorites(ui, view));
            let others = [A::ToggleExplorer, A::Surprise, A::Mutate, A::Mandala];
            actions.extend(items(ui, view, &[&[A::AddBoardToFavorites], &others]));
        });
        if !view.compact {
            actions.extend(view.button(ui, Button::new("Patterns"), A::Patterns));
        }
        // A narrow screen leaves out buttons in this order: Record unless it is recording, Explore, and Help.
        let (gap, is_recording) = (ui.spacing().item_spacing.x, view.report.recording);
        let small = square.x.max(SMALL_BUTTON_WIDTH);
        let mut room = ui.available_width() - small;
        let mut fits = |width: f32| {
            room -= width + gap;
            !view.compact || room >= 0.0
        };
        let has_stop = is_recording && fits(small);
        let (has_help, has_explore) = (fits(small), fits(EXPLORE_WIDTH));
        let has_record = has_stop || fits(small);
        if has_help {
            actions.extend(view.button(ui, Button::new("Help").min_size(square), A::Help));
        }
        if has_explore {
            let explore =
                RichText::new(if view.compact { " Explore " } else { "  🔭 Explore  " });
            let explore =
                Button::new(explore.color(Color32::WHITE)).fill(ui.visuals().selection.bg_fill);
            actions.extend(view.button(ui, explore, A::ToggleExplorer));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let settings = Button::selectable(shows_settings, "⚙").min_size(square);
            if view.compact && ui.add(settings).accessible_name("Settings").clicked() {
                actions.push(A::Settings);
            }
            if has_record {
                actions.extend(view.button(ui, record_button(view).min_size(square), A::Record));
            }
            if !view.compact {
                menu(ui, Button::new("Frame"), |ui| actions.extend(frames(ui, view)));
            }
        });
    });
    // egui closes a menu after a click, but not after a screen reader has pressed an entry.
    if actions.iter().any(|action| !matches!(action, A::Request(Request::Thumbnail(_)))) {
        egui::Popup::close_all(ui.ctx());
    }
    actions
}

fn file(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    use Action as A;
    let opened = items(ui, view, &[&[A::AskPath(FilePurpose::Open)]]);
    let opened =
        opened.or((!IS_BROWSER).then(|| files(ui, view, "Open recent", view.recent)).flatten());
    let saving = [A::SAVE, A::AskPath(FilePurpose::Save), A::About(None)];
    let on_the_web = [A::CopyLink, A::AskPath(FilePurpose::Page), A::CopyCommand];
    let (sharing, last): (&[_], &[_]) = match IS_BROWSER {
        true => (&on_the_web, &[A::Benchmark]),
        false => (&[A::CopyLink, A::CopyCommand], &[A::Benchmark, A::Quit]),
    };
    let [recording, screenshot, plot] =
        [FilePurpose::Recording, FilePurpose::Screenshot, FilePurpose::Plot].map(A::AskPath);
    let chosen =
        items(ui, view, &[&saving, sharing, &[A::Record, recording, A::Export, screenshot, plot]]);
    ui.separator();
    let mut actions = earlier::show(ui, view);
    actions.extend(opened.or(chosen).or(files(ui, view, "Recordings", view.recordings)));
    actions.extend(items(ui, view, &[last]));
    actions
}

fn items(ui: &mut Ui, view: &View<'_>, groups: &[&[Action]]) -> Option<Action> {
    let mut chosen = None;
    for (i, group) in groups.iter().enumerate() {
        if i > 0 {
            ui.separator();
        }
        for action in *group {
            let (name, keys) = view.describe(ui.ctx(), action);
            let mark = if view.is_on(action) == Some(true) { "  ✔" } else { "" };
            let button = Button::new(format!("{name}{mark}"));
            let key = keys.into_iter().next().filter(|_| !view.is_touch);
            let button = button.shortcut_text(key.unwrap_or_default());
            let entry = ui.add_enabled(view.can(action), button);
            if let Some(is_on) = view.is_on(action) {
                annotate(&entry, |node| {
                    node.set_label(name);
                    node.set_toggled(is_on.into());
                });
            }
            if entry.clicked() {
                chosen = Some(action.clone());
            }
        }
    }
    chosen
}

fn looks(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let entry = |look: Look| {
        let entry = ui
            .radio(view.is_on(&Action::Look(look)) == Some(true), look.name())
            .on_hover_text(look.summary());
        entry.clicked().then_some(Action::Look(look))
    };
    Look::ALL.into_iter().filter_map(entry).collect()
}

fn engines(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let StatusReport { engine, gpu_engine, .. } = view.report;
    let chosen =
        if *gpu_engine == GpuEngine::Preparing { EngineChoice::Gpu } else { engine.choice() };
    let entry = |name, choice| RadioButton::new(chosen == choice, name);
    let gpu = ui
        .add_enabled(*gpu_engine != GpuEngine::Unavailable, entry("GPU", EngineChoice::Gpu))
        .on_hover_text("The faster on a real GPU")
        .on_disabled_hover_text("The graphics here can draw, but cannot compute");
    let cpu =
        ui.add(entry("CPU", EngineChoice::Cpu)).on_hover_text("The faster on a software driver");
    let choice = gpu
        .clicked()
        .then_some(EngineChoice::Gpu)
        .or(cpu.clicked().then_some(EngineChoice::Cpu))?;
    Some(Action::Request(Request::Engine { choice, is_required: false }))
}

fn frames(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let exact = FORMATS
        .map(|(name, size)| (format!("{}x{} {name}", size.x, size.y), FrameSize::Exactly(size)));
    let entry = |(name, size): (String, FrameSize)| {
        let entry = ui.radio(view.is_on(&Action::Frame(size)) == Some(true), name);
        entry
            .on_hover_text("The shape of the view, and the size of exports")
            .clicked()
            .then_some(Action::Frame(size))
    };
    [("No frame".into(), FrameSize::Automatic)].into_iter().chain(exact).filter_map(entry).collect()
}

fn files(ui: &mut Ui, view: &View<'_>, title: &str, paths: &[PathBuf]) -> Option<Action> {
    let mut chosen = None;
    let entries = |ui: &mut Ui| {
        for path in paths {
            let entry = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
            if entry.on_hover_text(path.to_string_lossy()).clicked() {
                chosen = Some(Action::open(path.clone()));
            }
        }
    };
    ui.add_enabled_ui(!paths.is_empty() && view.can(&Action::AskPath(FilePurpose::Open)), |ui| {
        ui.menu_button(title, |ui| scrolling(ui, entries))
    });
    chosen
}

fn presets(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let button = |preset: &'static Preset| {
        let action = Action::Preset(preset);
        let button = ui.add_enabled(view.can(&action), Button::new(preset.name));
        button
            .on_hover_text(format!("{}\n{}", preset.summary, preset.rule()))
            .clicked()
            .then_some(action)
    };
    Preset::ALL.iter().filter_map(button).collect()
}

fn favorites(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let button = |Favorite { name, recipe }: &Favorite| {
        let action = Action::Start(*recipe);
        let button = ui.add_enabled(view.can(&action), Button::new(format!("★ {name}")));
        button.on_hover_text(recipe.rule.to_string()).clicked().then_some(action)
    };
    view.favorites.iter().filter_map(button).collect()
}

fn record_button(view: &View<'_>) -> Button<'static> {
    let red = Color32::from_rgb(0xd8, 0x28, 0x38);
    let lit = |text: &str| Button::new(RichText::new(text).color(Color32::WHITE)).fill(red);
    match (view.report.recording, view.compact) {
        (true, true) => lit(" ⏹ "),
        (true, false) => lit("  ⏺ Recording: click to stop  "),
        (false, true) => Button::new(RichText::new("⏺").color(red)),
        (false, false) => Button::new((RichText::new("⏺").color(red), "Record")),
    }
}

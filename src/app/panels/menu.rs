use egui::{Button, Color32, RadioButton, RichText, Ui};

use super::earlier;
use crate::{
    app::{
        action::{Action, ExplorerTab, FilePurpose},
        show::Worlds,
        view::View,
        widgets::{annotate, menu, scrolling, target},
    },
    controller::{GpuEngine, Request, StatusReport, Transform},
    engine::EngineChoice,
    export::{FORMATS, FrameSize},
    platform::IS_BROWSER,
    render::Look,
};

/// The width of the Explore button in the compact layout. Presets also opens Explore.
const EXPLORE_WIDTH: f32 = 66.0;
const SHARE_WIDTH: f32 = 54.0;
const SMALL_BUTTON_WIDTH: f32 = 32.0;

pub fn show(ui: &mut Ui, view: &View<'_>, shows_settings: bool) -> Vec<Action> {
    use Action as A;
    let mut actions = Vec::new();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = if view.compact { 3.0 } else { 12.0 };
        let square = target(ui, 0.0, 0.0);
        menu(ui, Button::new("File"), |ui| actions.extend(file(ui, view)));
        menu(ui, Button::new("Edit"), |ui| {
            let cells = [A::SelectAll, A::Cut, A::Copy, A::Paste, A::Delete, A::Identify];
            let transforms = [Transform::Clockwise, Transform::LeftToRight, Transform::TopToBottom]
                .map(A::Transform);
            actions.extend(items(
                ui,
                view,
                &[
                    &[A::UNDO, A::REDO, A::BACK_TO_START, A::AskGeneration],
                    &cells,
                    &transforms,
                    &[A::Surprise, A::Mutate, A::AddBoardToFavorites],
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
            actions.extend(items(ui, view, &[&camera, &[A::HideOverlay, A::FullScreen]]));
            let shows = Worlds::NAMED.map(|(_, worlds)| A::Show(worlds));
            actions.extend(submenu(ui, "Endless show", |ui| items(ui, view, &[&shows])));
            // The compact layout has no room for this button in the bar.
            actions.extend(view.compact.then(|| items(ui, view, &[&[A::Patterns]])).flatten());
        });
        let presets = Button::new("Presets").min_size(square);
        actions.extend(view.text_button(ui, presets, A::Explore(ExplorerTab::Presets)));
        if !view.compact {
            actions.extend(view.button(ui, Button::new("Patterns"), A::Patterns));
        }
        // A narrow screen leaves out buttons in this order: Explore, Record unless it is recording, Share, and Help.
        let (gap, is_recording) = (ui.spacing().item_spacing.x, view.report.recording);
        let small = square.x.max(SMALL_BUTTON_WIDTH);
        let mut room = ui.available_width() - small;
        let mut fits = |width: f32| {
            room -= width + gap;
            !view.compact || room >= 0.0
        };
        let has_stop = is_recording && fits(small);
        let (has_help, has_share) = (fits(small), fits(SHARE_WIDTH));
        let (has_record, has_explore) = (has_stop || fits(small), fits(EXPLORE_WIDTH));
        let accent = ui.visuals().selection.bg_fill;
        let filled = |text: &str| {
            Button::new(RichText::new(text).color(Color32::WHITE)).fill(accent).min_size(square)
        };
        if has_help {
            actions.extend(view.button(ui, Button::new("Help").min_size(square), A::Help));
        }
        if has_explore {
            actions.extend(view.button(
                ui,
                filled(if view.compact { " Explore " } else { "  🔭 Explore  " }),
                A::ToggleExplorer,
            ));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let settings = Button::selectable(shows_settings, "⚙").min_size(square);
            if view.compact && ui.add(settings).accessible_name("Settings").clicked() {
                actions.push(A::Settings);
            }
            if has_record {
                actions.extend(view.button(ui, record_button(view).min_size(square), A::Record));
            }
            if has_share {
                let share = ui.add(filled(if view.compact { " Share " } else { "  🔗 Share  " }));
                let share =
                    share.accessible_name("Share").on_hover_text("Copies a link to this world");
                actions.extend(share.clicked().then_some(A::CopyLink));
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
    let opened = opened.or((!IS_BROWSER).then(|| recent_files(ui, view)).flatten());
    let saving = [A::SAVE, A::AskPath(FilePurpose::Save), A::About(None)];
    let sharing = [A::CopyLink, A::CopyEmbedded, A::CopyCommand, A::AskPath(FilePurpose::Page)];
    let (sharing, last): (&[_], &[_]) = match IS_BROWSER {
        true => (&sharing, &[A::Benchmark]),
        false => (&sharing[..3], &[A::Benchmark, A::Quit]),
    };
    let making = [A::Record, A::AskPath(FilePurpose::Recording), A::Export];
    let chosen = items(ui, view, &[&saving, &[]]);
    let chosen = submenu(ui, "Share", |ui| items(ui, view, &[sharing])).or(chosen);
    // Only a narrow bar may lack the Record button.
    let chosen = items(ui, view, &[&making[usize::from(!view.compact)..]]).or(chosen);
    let screenshot = submenu(ui, "Screenshot", |ui| screenshots(ui, view));
    ui.separator();
    let mut actions = earlier::show(ui, view);
    actions.extend(screenshot);
    actions.extend(opened.or(chosen).or(items(ui, view, &[&[A::Recordings]])));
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

fn submenu(
    ui: &mut Ui,
    title: &str,
    entries: impl FnOnce(&mut Ui) -> Option<Action>,
) -> Option<Action> {
    let mut chosen = None;
    ui.menu_button(title, |ui| scrolling(ui, |ui| chosen = entries(ui)));
    chosen
}

fn screenshots(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let mut chosen = items(ui, view, &[&[Action::SCREENSHOT], &[]]);
    for (size, name) in FrameSize::offered() {
        let action = Action::AskPath(FilePurpose::Screenshot(size));
        chosen = view.text_button(ui, Button::new(format!("{name}…")), action).or(chosen);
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

fn recent_files(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let entries = |ui: &mut Ui| {
        let mut chosen = None;
        for path in view.recent {
            let entry = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
            if entry.on_hover_text(path.to_string_lossy()).clicked() {
                chosen = Some(Action::open(path.clone()));
            }
        }
        chosen
    };
    let is_enabled = !view.recent.is_empty() && view.can(&Action::AskPath(FilePurpose::Open));
    ui.add_enabled_ui(is_enabled, |ui| submenu(ui, "Open recent", entries)).inner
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

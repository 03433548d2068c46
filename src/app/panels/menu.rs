use egui::{Button, Color32, RichText, Ui};

use crate::{
    app::{
        action::{Action, Errand},
        view::View,
        widgets::grouped,
    },
    conductor::{Request, Turn},
    export::{FORMATS, FrameSize},
    render::Look,
    store::{Autosave, Favorite},
    world::Preset,
};

/// And for the buttons after it. The View menu has it too.
const ROOM_FOR_HELP: f32 = 160.0;

pub fn show(ui: &mut Ui, view: &View<'_>, shows_settings: bool) -> Vec<Action> {
    use Action as A;
    let mut actions = Vec::new();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = if view.compact { 6.0 } else { 12.0 };
        ui.menu_button("File", |ui| {
            let files = [A::AskPath(Errand::Open), A::SAVE, A::AskPath(Errand::Save)];
            let pictures =
                [A::Record, A::Export, A::AskPath(Errand::Screenshot), A::AskPath(Errand::Plot)];
            actions.extend(items(ui, view, &[&files, &pictures]));
            ui.separator();
            actions.extend(earlier_worlds(ui, view.autosaves));
            actions.extend(items(ui, view, &[&[A::Benchmark, A::Quit]]));
        });
        ui.menu_button("Edit", |ui| {
            let cells = [A::SelectAll, A::Cut, A::Copy, A::Paste, A::Delete];
            let turns = [Turn::Clockwise, Turn::LeftToRight, Turn::TopToBottom].map(A::Turn);
            actions.extend(items(
                ui,
                view,
                &[
                    &[A::UNDO, A::REDO, A::BACK_TO_START, A::AskGeneration],
                    &cells,
                    &turns,
                    &[A::CLEAR, A::RandomFill],
                ],
            ));
        });
        ui.menu_button("View", |ui| {
            actions.extend(looks(ui, view));
            actions.extend(items(ui, view, &[&[A::CycleLook, A::StrobeGuard]]));
            ui.separator();
            ui.menu_button("Frame guide", |ui| actions.extend(frames(ui, view)));
            let camera = [A::ZoomIn, A::ZoomOut, A::Fit, A::Grid];
            actions.extend(items(
                ui,
                view,
                &[&camera, &[A::HideOverlay, A::FullScreen], &[A::Patterns, A::Help]],
            ));
        });
        ui.menu_button("Presets", |ui| {
            let height = ui.ctx().content_rect().height() - 60.0;
            egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(
                ui,
                |ui| {
                    actions.extend(presets(ui, view));
                    ui.separator();
                    actions.extend(favorites(ui, view));
                    let others = [A::Surprise, A::Mutate, A::Mandala];
                    actions.extend(items(ui, view, &[&[A::StarBoard], &others]));
                },
            );
        });
        if !view.compact {
            actions.extend(view.button(ui, Button::new("Patterns"), A::Patterns));
        }
        if ui.available_width() >= ROOM_FOR_HELP {
            actions.extend(view.button(ui, Button::new("Help"), A::Help));
        }
        let explore = RichText::new(if view.compact { " Explore " } else { "  🔭 Explore  " });
        let explore =
            Button::new(explore.color(Color32::WHITE)).fill(ui.visuals().selection.bg_fill);
        actions.extend(view.button(ui, explore, A::ToggleExplorer));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if view.compact
                && ui.selectable_label(shows_settings, "⚙").accessible_name("Settings").clicked()
            {
                actions.push(A::Settings);
            }
            actions.extend(view.button(ui, record_button(view), A::Record));
            if !view.compact {
                ui.menu_button("Frame", |ui| actions.extend(frames(ui, view)));
            }
        });
    });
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
            let button = button.shortcut_text(keys.into_iter().next().unwrap_or_default());
            if ui.add_enabled(view.can(action), button).clicked() {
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

fn earlier_worlds(ui: &mut Ui, autosaves: &[Autosave]) -> Option<Action> {
    let last = ui.add_enabled(!autosaves.is_empty(), Button::new("Restore the last session"));
    let mut chosen = autosaves.first().filter(|_| last.clicked());
    ui.add_enabled_ui(autosaves.len() > 1, |ui| {
        ui.menu_button("Earlier worlds", |ui| {
            for world @ Autosave { head, is_edited, age, .. } in autosaves {
                let edited = if *is_edited { ", edited" } else { "" };
                let age = age
                    .map(|age| format!("  ({} earlier)", indicatif::HumanDuration(age)))
                    .unwrap_or_default();
                let label =
                    format!("{}, generation {}{edited}{age}", head.size, grouped(head.generation));
                if ui.button(label).on_hover_text(head.rule.to_string()).clicked() {
                    chosen = Some(world);
                }
            }
        })
    });
    chosen.map(|world| Action::Request(Request::Restore(world.fingerprint)))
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
        let button = ui.add_enabled(view.can_edit(), Button::new(format!("★ {name}")));
        button.on_hover_text(recipe.rule.to_string()).clicked().then_some(Action::Start(*recipe))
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

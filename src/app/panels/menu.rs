use egui::{Button, Color32, RichText, Ui};

use crate::{
    app::{actions::Action, driver::Turn, state::App},
    world::Preset,
};

pub fn show(app: &mut App, ui: &mut Ui, compact: bool) {
    use Action::*;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = if compact { 6.0 } else { 12.0 };
        ui.menu_button("File", |ui| {
            items(app, ui, &[&[Open, Save, SaveAs], &[Record, Export, Screenshot]]);
            ui.separator();
            let previous = app.report.previous_session.clone();
            if ui.add_enabled(previous.is_some(), Button::new("Restore the last session")).clicked()
            {
                previous.into_iter().for_each(|path| app.perform(OpenPath(path)));
            }
            items(app, ui, &[&[Benchmark, Quit]]);
        });
        ui.menu_button("Edit", |ui| {
            let turns = [self::Turn::Clockwise, self::Turn::LeftToRight, self::Turn::TopToBottom]
                .map(Action::Turn);
            items(
                app,
                ui,
                &[
                    &[Undo, Redo],
                    &[SelectAll, Cut, Copy, Paste, Delete],
                    &turns,
                    &[Clear, RandomFill],
                ],
            );
        });
        ui.menu_button("View", |ui| {
            items(
                app,
                ui,
                &[&[ZoomIn, ZoomOut, Fit, Grid], &[HideOverlay, FullScreen], &[Patterns, Help]],
            )
        });
        ui.menu_button("Presets", |ui| presets(app, ui));
        if !compact {
            app.button(ui, Button::new("Patterns"), Patterns);
        }
        app.button(ui, Button::new("Help"), Help);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if compact {
                ui.toggle_value(&mut app.drafts.settings_shown, "⚙").accessible_name("Settings");
            }
            record_button(app, ui, compact);
        });
    });
}

fn items(app: &mut App, ui: &mut Ui, groups: &[&[Action]]) {
    for (i, group) in groups.iter().enumerate() {
        if i > 0 {
            ui.separator();
        }
        for action in *group {
            let (name, keys) = app.describe(action);
            let button =
                Button::new(name).shortcut_text(keys.into_iter().next().unwrap_or_default());
            if ui
                .add_enabled(
                    app.can(action),
                    button.selected(*action == Action::Grid && app.viewport.grid),
                )
                .clicked()
            {
                app.perform(action.clone());
            }
        }
    }
}

fn presets(app: &mut App, ui: &mut Ui) {
    for preset in Preset::ALL {
        let action = Action::Preset(preset);
        let tip = format!("{}\n{}", preset.summary, preset.rule());
        if ui.add_enabled(app.can(&action), Button::new(preset.name)).on_hover_text(tip).clicked() {
            app.perform(action);
        }
    }
}

fn record_button(app: &mut App, ui: &mut Ui, compact: bool) {
    let red = Color32::from_rgb(0xd8, 0x28, 0x38);
    let button = match (app.report.recording, compact) {
        (true, true) => Button::new(RichText::new(" ⏹ ").color(Color32::WHITE)).fill(red),
        (true, false) => {
            Button::new(RichText::new("  ⏺ Recording: click to stop  ").color(Color32::WHITE))
                .fill(red)
        }
        (false, true) => Button::new(RichText::new("⏺").color(red)),
        (false, false) => Button::new((RichText::new("⏺").color(red), "Record")),
    };
    app.button(ui, button, Action::Record);
}

//! Colors and tools: a column beside the board, or rows under it in the compact layout.

use egui::{Button, Color32, Sense, Stroke, StrokeKind, Ui, vec2};

use super::swatch;
use crate::{
    app::{actions::Action, driver::Turn, state::App, tools::Tool},
    render::Figure,
    world::Color,
};

pub fn show(app: &mut App, ui: &mut Ui, compact: bool) {
    ui.add_enabled_ui(app.report.replay.is_none(), |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.horizontal_wrapped(|ui| colors(app, ui));
        if compact {
            ui.horizontal_wrapped(|ui| tools(app, ui, true));
        } else {
            ui.add_space(6.0);
            ui.vertical_centered_justified(|ui| tools(app, ui, false));
            ui.add_space(6.0);
        }
        if !compact || app.tools.can_turn() {
            ui.horizontal_wrapped(|ui| edits(app, ui, compact));
        }
    });
}

fn colors(app: &mut App, ui: &mut Ui) {
    for color in Color::LIVING {
        let (response, chosen) =
            (swatch(ui, color, 29.0, Sense::click()), app.tools.color == color);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::RadioButton, true, chosen, color.name())
        });
        if chosen || response.hovered() {
            let ring = Stroke::new(1.5, if chosen { Color32::WHITE } else { Color32::GRAY });
            ui.painter().rect_stroke(response.rect, 6.0, ring, StrokeKind::Inside);
        }
        app.attach(response, Action::Color(color));
    }
}

fn tools(app: &mut App, ui: &mut Ui, compact: bool) {
    let current = app.tools.tool().clone();
    let plain = |icon, label: &str, tool: Tool| {
        (icon, label.to_owned(), current == tool, Action::Tool(tool))
    };
    let eraser = match current {
        Tool::Eraser(diameter) => {
            ("🗑", format!("{diameter}x{diameter}"), true, Action::CycleEraser)
        }
        _ => ("🗑", "Eraser".into(), false, Action::CycleEraser),
    };
    let zoom = match current {
        Tool::ZoomIn => ("🔍", "Zoom in".into(), true, Action::CycleZoom),
        Tool::ZoomOut => ("🔍", "Zoom out".into(), true, Action::CycleZoom),
        _ => ("🔍", "Zoom".into(), false, Action::CycleZoom),
    };
    for (icon, label, chosen, action) in [
        plain("✏", "Pen", Tool::Pen),
        plain("◑", "Toggle", Tool::Toggle),
        eraser,
        plain("📏", "Line", Tool::Figure(Figure::Line)),
        plain("☐", "Rectangle", Tool::Figure(Figure::Rectangle)),
        plain("⭕", "Oval", Tool::Figure(Figure::Oval)),
        plain("⛶", "Select", Tool::Select),
        plain("✋", "Pan", Tool::Pan),
        zoom,
    ] {
        // Icons differ in width, so each gets a slot of the same size and the labels line up.
        let slot = egui::AtomExt::atom_size(icon, vec2(16.0, 16.0));
        let button = match (compact, chosen) {
            (true, false) => Button::new(icon),
            (true, true) => Button::new((icon, label)),
            (false, _) => Button::new((slot, label, egui::Atom::grow())),
        };
        app.button(
            ui,
            button.selected(chosen).frame_when_inactive(chosen).min_size(vec2(29.0, 26.0)),
            action,
        );
    }
}

/// In the compact layout the Edit menu has these, and only a selection brings them out.
fn edits(app: &mut App, ui: &mut Ui, compact: bool) {
    let mut buttons = vec![];
    if !compact {
        buttons.extend([("⮪", Action::Undo), ("⮫", Action::Redo), ("Fit", Action::Fit)]);
    }
    if app.tools.can_turn() {
        buttons.extend(
            [("⟳", Turn::Clockwise), ("⬌", Turn::LeftToRight), ("⬍", Turn::TopToBottom)]
                .map(|(icon, turn)| (icon, Action::Turn(turn))),
        );
        buttons.extend([("✂", Action::Cut), ("🗐", Action::Copy), ("🗙", Action::Delete)]);
    }
    for (icon, action) in buttons {
        app.button(ui, Button::new(icon).min_size(vec2(29.0, 26.0)), action);
    }
}

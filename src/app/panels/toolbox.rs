//! Colors and tools: a column beside the board, or rows under it in the compact layout.

use egui::{Align2, Button, Color32, FontId, Response, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::{
    app::{
        action::Action,
        tools::Tool,
        view::View,
        widgets::{menu, swatch, target},
    },
    compositor::Figure,
    compositor::color32,
    controller::Transform,
    world::{Color, Symmetry},
};

/// Six buttons of this width fit across the narrowest phone.
const CAPTIONED_WIDTH: f32 = 48.0;

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.add_enabled_ui(view.can_edit(), |ui| {
            let has_color_menu = view.compact && view.is_touch;
            if !has_color_menu {
                ui.horizontal_wrapped(|ui| {
                    actions.extend(Color::LIVING.into_iter().filter_map(|it| color(ui, view, it)))
                });
            }
            if view.compact {
                ui.horizontal_wrapped(|ui| {
                    actions.extend(has_color_menu.then(|| color_menu(ui, view)).flatten());
                    actions.extend(tools(ui, view));
                });
            } else {
                ui.add_space(6.0);
                ui.vertical_centered_justified(|ui| actions.extend(tools(ui, view)));
                ui.vertical_centered_justified(|ui| {
                    let mandala = Button::new("Mandala").min_size(vec2(0.0, 26.0));
                    actions.extend(view.button(ui, mandala, Action::Mandala));
                });
                ui.add_space(6.0);
            }
        });
        if !view.compact || view.tools.can_transform() {
            ui.horizontal_wrapped(|ui| actions.extend(edits(ui, view)));
        }
    });
    actions
}

/// The colors are in a menu, because nine buttons that a finger can hit are wider than a phone.
fn color_menu(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let mut action = None;
    let button = Button::new("").fill(color32(view.palette(), view.tools.color)).corner_radius(22);
    let colors = |ui: &mut Ui| {
        for row in Color::LIVING.chunks(3) {
            ui.horizontal(|ui| {
                row.iter().for_each(|&it| action = color(ui, view, it).or(action.take()))
            });
        }
    };
    menu(ui, button, colors).accessible_name("Colors");
    action
}

fn color(ui: &mut Ui, view: &View<'_>, color: Color) -> Option<Action> {
    let (response, chosen) = (
        swatch(ui, view.palette(), color, target(ui, 29.0, 29.0).x, Sense::click()),
        view.tools.color == color,
    );
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::RadioButton, true, chosen, color.name())
    });
    if chosen || response.hovered() || response.has_focus() {
        let ring = Stroke::new(1.5, if chosen { Color32::WHITE } else { Color32::GRAY });
        ui.painter().rect_stroke(response.rect, 6.0, ring, StrokeKind::Inside);
    }
    view.attach(response, Action::Color(color))
}

fn tools(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (current, mut actions) = (view.tools.tool().clone(), Vec::new());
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
    let mirror = match view.tools.symmetry {
        Symmetry::None => ("❄", "Mirror".into(), false, Action::CycleMirror),
        symmetry if view.compact && !view.is_touch => {
            ("", symmetry.to_string(), true, Action::CycleMirror)
        }
        symmetry => ("❄", format!("{symmetry}-fold"), true, Action::CycleMirror),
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
        mirror,
    ] {
        if view.compact && view.is_touch {
            actions.extend(view.attach(captioned(ui, icon, &label, chosen), action));
            continue;
        }
        // Icons differ in width, so each gets a slot of the same size and the labels line up.
        let slot = egui::AtomExt::atom_size(icon, vec2(16.0, 16.0));
        let button = match (view.compact, chosen) {
            (true, false) => Button::new(icon),
            (true, true) if icon.is_empty() => Button::new(label),
            (true, true) => Button::new((icon, label)),
            (false, _) => Button::new((slot, label, egui::Atom::grow())),
        };
        let button =
            button.selected(chosen).frame_when_inactive(chosen).min_size(target(ui, 29.0, 26.0));
        actions.extend(view.button(ui, button, action));
    }
    actions
}

/// A finger brings up no tooltip, so the name stands under the icon.
fn captioned(ui: &mut Ui, icon: &str, name: &str, is_chosen: bool) -> Response {
    let button = Button::new("").selected(is_chosen).frame_when_inactive(is_chosen);
    let response = ui.add(button.min_size(target(ui, CAPTIONED_WIDTH, 0.0)));
    let color = ui.style().interact_selectable(&response, is_chosen).text_color();
    for (text, down, size) in [(icon, -7.0, 19.0), (name, 13.0, 10.0)] {
        let center = response.rect.center() + vec2(0.0, down);
        ui.painter().text(center, Align2::CENTER_CENTER, text, FontId::proportional(size), color);
    }
    response
}

/// Shows Undo, Redo and Fit except in the compact layout, and the selection's buttons when there is one.
fn edits(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let mut buttons = vec![];
    if !view.compact {
        buttons.extend([("⮪", Action::UNDO), ("⮫", Action::REDO), ("Fit", Action::Fit)]);
    }
    if view.tools.can_transform() {
        buttons.extend(
            [
                ("⟳", Transform::Clockwise),
                ("⬌", Transform::LeftToRight),
                ("⬍", Transform::TopToBottom),
            ]
            .map(|(icon, transform)| (icon, Action::Transform(transform))),
        );
        buttons.extend([("✂", Action::Cut), ("🗐", Action::Copy), ("🗙", Action::Delete)]);
    }
    let size = target(ui, 29.0, 26.0);
    let button = |(icon, action)| view.button(ui, Button::new(icon).min_size(size), action);
    buttons.into_iter().filter_map(button).collect()
}

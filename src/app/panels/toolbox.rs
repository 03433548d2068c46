//! Colors and tools: a column beside the board, or rows under it in the compact layout.

use egui::{Align2, Button, Color32, FontId, Response, Sense, Stroke, StrokeKind, Ui, vec2};

use super::tool_options;
use crate::{
    app::{
        action::Action,
        tools::Tool,
        view::View,
        widgets::{menu, swatch, target},
    },
    compositor::{Figure, color32},
    controller::Transform,
    world::{Color, Symmetry},
};

/// Six buttons of this width fit across the narrowest phone.
const CAPTIONED_WIDTH: f32 = 48.0;
const ROOM_FOR_ALL_NAMES: f32 = 630.0;
const FIRST_TOOLS: usize = 4;

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (mut actions, is_low) = (Vec::new(), ui.available_height() < ROOM_FOR_ALL_NAMES);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        if !view.compact {
            let buttons = [("⮪", Action::UNDO), ("⮫", Action::REDO), ("Fit", Action::Fit)];
            actions.extend(ui.horizontal_wrapped(|ui| icon_buttons(ui, view, buttons)).inner);
            ui.add_space(2.0);
        }
        ui.add_enabled_ui(view.can_edit(), |ui| {
            let has_color_menu = view.compact && view.is_touch;
            if !has_color_menu {
                ui.horizontal_wrapped(|ui| {
                    actions.extend(Color::LIVING.into_iter().filter_map(|it| color(ui, view, it)))
                });
            }
            if has_color_menu {
                ui.horizontal(|ui| {
                    actions.extend(color_menu(ui, view));
                    actions.extend(captioned_tools(ui, view));
                });
            } else if view.compact {
                ui.horizontal_wrapped(|ui| actions.extend(tools(ui, view, entries(view), false)));
            } else {
                // In a low window only the first tools have their names, so that the options stay in sight.
                let mut named = entries(view);
                let unnamed = named.split_off(if is_low { FIRST_TOOLS } else { named.len() });
                ui.add_space(4.0);
                ui.vertical_centered_justified(|ui| actions.extend(tools(ui, view, named, true)));
                if is_low {
                    ui.horizontal_wrapped(|ui| actions.extend(tools(ui, view, unnamed, false)));
                }
                ui.separator();
            }
            // A selection's buttons take the place of the options, so that the board keeps its size.
            let below = |ui: &mut Ui| match view.tools.can_transform() {
                true => ui.horizontal_wrapped(|ui| selection_buttons(ui, view)).inner,
                false => tool_options::show(ui, view),
            };
            actions.extend(if view.compact {
                ui.horizontal(below).inner
            } else {
                ui.vertical(below).inner
            });
        });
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

struct Entry {
    icon: &'static str,
    label: String,
    is_chosen: bool,
    action: Action,
}

/// The tools, with those that a newcomer needs first.
fn entries(view: &View<'_>) -> Vec<Entry> {
    let current = view.tools.tool().clone();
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
        symmetry => ("❄", format!("{symmetry}-fold"), true, Action::CycleMirror),
    };
    let all = [
        plain("🖊", "Brush", Tool::Brush),
        ("Aa", "Text".into(), false, Action::AskText),
        plain("🎯", "Spore gun", Tool::Gun),
        eraser,
        plain("💧", "Bucket", Tool::Bucket),
        plain("✨", "Spray", Tool::Spray),
        plain("✏", "Pen", Tool::Pen),
        plain("◑", "Toggle", Tool::Toggle),
        plain("📏", "Line", Tool::Figure(Figure::Line)),
        plain("☐", "Rectangle", Tool::Figure(Figure::Rectangle)),
        plain("⭕", "Oval", Tool::Figure(Figure::Oval)),
        plain("⛶", "Select", Tool::Select),
        plain("✋", "Pan", Tool::Pan),
        zoom,
        mirror,
        ("✿", "Mandala".into(), false, Action::Mandala),
    ];
    all.map(|(icon, label, is_chosen, action)| Entry { icon, label, is_chosen, action }).into()
}

fn tools(ui: &mut Ui, view: &View<'_>, entries: Vec<Entry>, has_names: bool) -> Vec<Action> {
    let button = |Entry { icon, label, is_chosen, action }| {
        // Icons differ in width, so each gets a slot of the same size and the labels line up.
        let slot = egui::AtomExt::atom_size(icon, vec2(16.0, 16.0));
        // An icon cannot tell the states of a tool that cycles apart.
        let cycles = !matches!(action, Action::Tool(_));
        let button = match has_names {
            true => Button::new((slot, label, egui::Atom::grow())),
            false if is_chosen && cycles => Button::new(label),
            false => Button::new(icon),
        };
        let button = button.selected(is_chosen).frame_when_inactive(is_chosen);
        let size = target(ui, 29.0, 22.0);
        view.button(ui, button.min_size(size), action)
    };
    entries.into_iter().filter_map(button).collect()
}

/// Shows as many tools as fit in one row, and a menu with the rest.
fn captioned_tools(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (all, gap) = (entries(view), ui.spacing().item_spacing.x);
    let places = ((ui.available_width() + gap) / (CAPTIONED_WIDTH + gap)) as usize;
    let (first, rest) = all.split_at(places.clamp(1, all.len()) - 1);
    let mut actions = Vec::new();
    let mut show = |ui: &mut Ui, entries: &[Entry]| {
        for Entry { icon, label, is_chosen, action } in entries {
            actions.extend(view.attach(captioned(ui, icon, label, *is_chosen), action.clone()));
        }
    };
    show(ui, first);
    let chosen = rest.iter().find(|entry| entry.is_chosen);
    let more = captioned(ui, chosen.map_or("•••", |it| it.icon), "More", chosen.is_some());
    egui::Popup::menu(&more.accessible_name("More tools")).show(|ui| {
        rest.chunks(4).for_each(|row| _ = ui.horizontal(|ui| show(ui, row)));
    });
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

fn selection_buttons(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let turns =
        [("⟳", Transform::Clockwise), ("⬌", Transform::LeftToRight), ("⬍", Transform::TopToBottom)];
    let turn =
        icon_buttons(ui, view, turns.map(|(icon, transform)| (icon, Action::Transform(transform))));
    let edit =
        icon_buttons(ui, view, [("✂", Action::Cut), ("🗐", Action::Copy), ("🗙", Action::Delete)]);
    // A phone's row has no room for this button, and its Edit menu has the same entry.
    let identify =
        (!view.compact).then(|| view.text_button(ui, Button::new("Identify"), Action::Identify));
    turn.or(edit).or(identify.flatten())
}

fn icon_buttons(ui: &mut Ui, view: &View<'_>, buttons: [(&str, Action); 3]) -> Option<Action> {
    let size = target(ui, 29.0, 26.0);
    let clicked =
        buttons.map(|(icon, action)| view.button(ui, Button::new(icon).min_size(size), action));
    clicked.into_iter().flatten().next()
}

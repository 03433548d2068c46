//! The present tool's options, or a line on how to use it.

use egui::{RichText, Ui};

use crate::{
    app::{
        action::Action,
        inputs::slider,
        tools::{Tool, ToolOptions},
        view::View,
        widgets::annotate,
    },
    compositor::Figure,
};

/// The room for a slider's label, where it stands beside the slider.
const LABEL_WIDTH: f32 = 74.0;

pub fn show(ui: &mut Ui, view: &View<'_>) -> Option<Action> {
    let (old, room) = (view.tools.options, ui.available_width());
    let mut options = old;
    let sliders = if *view.tools.tool() == Tool::Spray { 2.0 } else { 1.0 };
    ui.spacing_mut().slider_width =
        if view.compact { room / sliders - LABEL_WIDTH - 8.0 } else { room };
    let size = |diameter| format!("Size {diameter}");
    match view.tools.tool() {
        Tool::Brush => {
            stops(ui, "Brush size", &mut options.brush_diameter, &ToolOptions::DIAMETERS, size)
        }
        Tool::Spray => {
            stops(ui, "Spray size", &mut options.spray_diameter, &ToolOptions::DIAMETERS, size);
            let percents = [1, 2, 5, 10, 15, 20, 30, 40, 50, 65, 80];
            stops(ui, "Spray density", &mut options.spray_percent, &percents, |it| {
                format!("Density {it}%")
            });
        }
        Tool::Gun if view.report.setup.rule.generations.is_some() => {
            hint(ui, "This kind of rule has no spores.")
        }
        Tool::Gun => {
            stops(ui, "Spores in a shot", &mut options.spores, &ToolOptions::SPORES, |it| {
                format!("Spores: {it}")
            });
            if !view.compact {
                hint(ui, "Drag to aim, or click for a burst.");
            }
        }
        Tool::Figure(Figure::Line) => hint(ui, "Drag, or mark the two ends."),
        Tool::Figure(_) => _ = ui.checkbox(&mut options.fills, "Filled"),
        Tool::Bucket => hint(ui, "Recolors a group, or fills an empty region."),
        Tool::Pen => hint(ui, "Draws single cells."),
        Tool::Toggle => hint(ui, "Turns cells on or off."),
        Tool::Eraser(_) => hint(ui, "Choose it again for the next size."),
        Tool::Select => hint(ui, "Drag out a box, to move, copy, fill or identify it."),
        Tool::Paste(_) | Tool::ZoomIn | Tool::ZoomOut | Tool::Pan => {}
    }
    (options != old).then_some(Action::ToolOptions(options))
}

fn hint(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(11.5).weak());
}

/// A slider among some values, with a label that says which it is at.
fn stops(ui: &mut Ui, name: &str, value: &mut u8, stops: &[u8], label: fn(u8) -> String) {
    let (text, mut index) = (label(*value), stops.partition_point(|stop| stop < value));
    let width = ui.label(text.as_str()).rect.width();
    if ui.layout().is_horizontal() {
        ui.add_space((LABEL_WIDTH - width).max(0.0));
    }
    let slider = slider(ui, &mut index, 0..=stops.len() - 1, true).accessible_name(name);
    annotate(&slider, |node| node.set_value(text));
    if slider.changed() {
        *value = stops[index];
    }
}

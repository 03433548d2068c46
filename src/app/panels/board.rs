//! The board's size, and what a random fill puts on it.

use egui::{Slider, Ui};

use super::widgets::row;
use crate::{
    app::state::App,
    session::Gesture,
    world::{Command, Size},
};

const SIDES: [u32; 11] = [50, 75, 100, 150, 200, 250, 300, 350, 400, 450, 500];

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let [width, height] = &mut app.drafts.size;
        side(ui, "Width", width);
        ui.label(" × ");
        side(ui, "Height", height);
        ui.add_space(4.0);
        let size = Size::clamped(*width, *height);
        if ui.button("Apply Size").on_hover_text("Keeps the cells that still fit").clicked()
            && size != app.report.setup.size
        {
            app.command(Command::Resize(size), Gesture::Begins);
        }
    });
    let soup = &mut app.drafts.soup;
    row(ui, "Fill density", |ui| {
        ui.add(Slider::new(&mut soup.percent, 0..=100).show_value(false).smart_aim(false))
            .accessible_name("Fill percent");
        ui.label(format!("{}%", soup.percent));
    });
    row(ui, "Fill colors", |ui| {
        ui.add(Slider::new(&mut soup.colors, 1..=9).show_value(false))
            .accessible_name("Colors in a fill");
        ui.label(soup.colors.to_string());
    });
}

/// A number to type, with a dropdown of the usual ones.
fn side(ui: &mut Ui, name: &str, value: &mut u32) {
    let field = egui::DragValue::new(value)
        .range(Size::MIN_SIDE..=Size::MAX_SIDE)
        .clamp_existing_to_range(false);
    ui.add(field)
        .accessible_name(name)
        .on_hover_text(format!("{name}: click to type, from 4 to 16384"));
    let dropdown = ui.menu_button("⏷", |ui| {
        for choice in SIDES {
            ui.selectable_value(value, choice, choice.to_string());
        }
    });
    dropdown.response.accessible_name(format!("{name} choices"));
}

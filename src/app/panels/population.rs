//! The counts of each color, with their plot.

use egui::{Button, Sense, Ui};

use super::plot;
use crate::{
    app::{
        action::{Action, FilePurpose},
        view::View,
        widgets::{annotate, counted, grouped, swatch},
    },
    render::{AgeColors, Look},
    world::Color,
};

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (status, population) = (view.report.status, view.report.census.1);
    ui.label(format!(
        "{}, {}",
        counted(population.iter().sum(), "cell"),
        counted(status.movers as u64, "spore")
    ));
    if status.spawn_limited_generations > 0 {
        let generations = grouped(status.spawn_limited_generations);
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("New spores were dropped at their limit in {generations} generations."),
        );
    }
    if view.look() == Look::Age {
        age_key(ui, AgeColors::of(view.palette()));
    }
    egui::Grid::new("legend")
        .min_row_height(20.0)
        .min_col_width((ui.available_width() - 4.0) / 3.0)
        .spacing([0.0, 0.0])
        .show(ui, |ui| {
            for (color, count) in Color::LIVING.into_iter().zip(population) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    swatch(ui, view.palette(), color, 12.0, Sense::hover());
                    let label = ui.label(grouped(count)).on_hover_text(color.name());
                    annotate(&label, |node| node.set_value(format!("{count} {}", color.name())));
                });
                if (color as u8).is_multiple_of(3) {
                    ui.end_row();
                }
            }
        });
    plot::show(ui, view, (ui.available_height() - 36.0).clamp(72.0, 200.0));
    let buttons = [
        ("To the start", Action::BACK_TO_START),
        ("Go to…", Action::AskGeneration),
        ("Export…", Action::AskPath(FilePurpose::Plot)),
    ];
    let row =
        |ui: &mut Ui| buttons.map(|(label, action)| view.button(ui, Button::new(label), action));
    ui.horizontal(row).inner.into_iter().flatten().collect()
}

fn age_key(ui: &mut Ui, colors: AgeColors) {
    let chip = |ui: &mut Ui, [red, green, blue]: [u8; 3]| {
        let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(11.0), Sense::hover());
        ui.painter().rect_filled(rect, 0.0, egui::Color32::from_rgb(red, green, blue));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("young");
        colors.ramp.into_iter().for_each(|color| chip(ui, color));
        ui.label("about to act");
        ui.add_space(12.0);
        chip(ui, colors.idle);
        ui.label("idle").on_hover_text("Stagnant, but it can neither send a spore nor fight");
    });
}

//! The legend and the plot.

use egui::{Sense, Ui};

use super::{counted, grouped, swatch};
use crate::{app::state::App, render::color32, world::Color};

pub fn show(app: &App, ui: &mut Ui) {
    let (status, population) = (app.report.status, app.report.census.1.population);
    ui.label(format!(
        "{}, {}",
        counted(population.iter().sum(), "cell"),
        counted(status.movers as u64, "mover")
    ));
    if status.spawn_limited_generations > 0 {
        let generations = grouped(status.spawn_limited_generations);
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("Spawns dropped at the mover limit in {generations} generations."),
        );
    }
    egui::Grid::new("legend")
        .min_col_width((ui.available_width() - 4.0) / 3.0)
        .spacing([0.0, 0.0])
        .show(ui, |ui| {
            for (color, count) in Color::LIVING.into_iter().zip(population) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    swatch(ui, color, 12.0, Sense::hover());
                    ui.label(grouped(count)).on_hover_text(color.name());
                });
                if (color as u8).is_multiple_of(3) {
                    ui.end_row();
                }
            }
        });
    let plot = egui_plot::Plot::new("population")
        .height((ui.available_height() - 12.0).clamp(90.0, 200.0))
        .include_y(0.0);
    let plot = plot
        .show_axes(true)
        .y_axis_min_width(30.0)
        .x_axis_formatter(whole)
        .y_axis_formatter(whole)
        .set_margin_fraction(egui::vec2(0.0, 0.04))
        .show_grid(false)
        .show_background(false)
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false);
    plot.show(ui, |plot| {
        for (i, color) in Color::LIVING.into_iter().enumerate() {
            if let Some(points) = app.population.series(i) {
                plot.line(egui_plot::Line::new(color.name(), points).color(color32(color)));
            }
        }
    });
}

/// An axis label. Generations and cells do not come in fractions or below zero.
fn whole(mark: egui_plot::GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    if mark.value >= 0.0 && mark.value.fract() == 0.0 {
        grouped(mark.value as u64)
    } else {
        String::new()
    }
}

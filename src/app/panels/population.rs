//! The legend and the plot.

use std::collections::VecDeque;

use egui::{Sense, Ui};

use crate::{
    app::{
        view::View,
        widgets::{counted, grouped, swatch},
    },
    render::{AGE_IDLE, AGE_RAMP, Look},
    world::Color,
};

/// Few points, because a software driver spends more on the plot's thin triangles than on the board.
const KEPT: usize = 40;
const CENSUSES_A_POINT: usize = 4;

#[derive(Default)]
pub struct PopulationPanel {
    points: VecDeque<(u64, [u64; 9])>,
    censuses: usize,
}

impl PopulationPanel {
    /// The last point is always the latest census. Going back in generations drops what is now the future.
    pub fn add(&mut self, generation: u64, population: [u64; 9]) {
        if self.points.len() > 1 && self.points.back().is_some_and(|&(last, _)| last < generation) {
            self.censuses += 1;
            if !self.censuses.is_multiple_of(CENSUSES_A_POINT) {
                self.points.pop_back();
            }
        }
        self.points.truncate(self.points.partition_point(|&(earlier, _)| earlier < generation));
        self.points.push_back((generation, population));
        self.points.drain(..self.points.len().saturating_sub(KEPT));
    }

    /// Generations and counts for one living color, if it has had any cells lately. While the world plays
    /// the last point is left out, so that the plot changes only as it gains one.
    fn series(&self, color_index: usize, is_playing: bool) -> Option<Vec<[f64; 2]>> {
        let points = (self.points.iter().take(self.points.len().saturating_sub(is_playing.into())))
            .map(|(generation, counts)| [*generation as f64, counts[color_index] as f64]);
        self.points.iter().any(|(_, counts)| counts[color_index] > 0).then(|| points.collect())
    }

    pub fn show(&self, ui: &mut Ui, view: &View<'_>) {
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
            age_key(ui);
        }
        egui::Grid::new("legend")
            .min_col_width((ui.available_width() - 4.0) / 3.0)
            .spacing([0.0, 0.0])
            .show(ui, |ui| {
                for (color, count) in Color::LIVING.into_iter().zip(population) {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 3.0;
                        swatch(ui, view.look(), color, 12.0, Sense::hover());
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
                if let Some(points) = self.series(i, view.report.playing) {
                    plot.line(
                        egui_plot::Line::new(color.name(), points)
                            .color(view.look().color32(color)),
                    );
                }
            }
        });
    }
}

fn age_key(ui: &mut Ui) {
    let chip = |ui: &mut Ui, [red, green, blue]: [u8; 3]| {
        let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(11.0), Sense::hover());
        ui.painter().rect_filled(rect, 0.0, egui::Color32::from_rgb(red, green, blue));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("young");
        AGE_RAMP.into_iter().for_each(|color| chip(ui, color));
        ui.label("about to act");
        ui.add_space(12.0);
        chip(ui, AGE_IDLE);
        ui.label("idle").on_hover_text("Stagnant, but it can neither send a spore nor fight");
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

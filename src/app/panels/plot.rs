//! The populations over the generations.

use egui::{Sense, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot, PlotBounds, Points, VLine};

use crate::{
    analysis::ceiling,
    app::{
        view::View,
        widgets::{counted, grouped, swatch},
    },
    compositor::color32,
    controller::PlotData,
    world::{Color, Sample},
};

/// The plot has few points, because a software driver spends more on its thin triangles than on the board.
const MAX_POINTS: usize = 64;
/// Each axis has this share of room beyond its values, so that a label at its end is not cut off.
const PADDING: f64 = 0.1;

/// Splits the samples at the breaks, and thins each part evenly. While the world plays the last samples are
/// left out, so that the plot changes only when it gains a point.
fn stretches(PlotData { samples, breaks }: &PlotData, is_playing: bool) -> Vec<Vec<Sample>> {
    let step = samples.len().div_ceil(MAX_POINTS).next_power_of_two();
    let thinned = |stretch: &[Sample]| {
        let last =
            stretch.last().filter(|_| !is_playing && !(stretch.len() - 1).is_multiple_of(step));
        stretch.iter().step_by(step).chain(last).copied().collect()
    };
    samples.chunk_by(|_, next| !breaks.contains(&next.generation)).map(thinned).collect()
}

pub fn show(ui: &mut Ui, view: &View<'_>, height: f32) {
    let (data, palette) = (&view.report.plot, view.palette());
    let stretches = stretches(data, view.report.playing);
    let peaks = (stretches.iter().flatten())
        .map(|it| (it.generation, it.population.into_iter().max().unwrap_or_default() as f64));
    let [first, last] =
        [peaks.clone().next(), peaks.clone().next_back()].map(|it| it.unwrap_or_default().0 as f64);
    let top = ceiling(peaks);
    let plot = Plot::new("population")
        .height(height)
        .y_axis_min_width(34.0)
        .x_grid_spacer(few_marks)
        .y_grid_spacer(few_marks)
        .x_axis_formatter(whole)
        .y_axis_formatter(whole)
        .show_x(false)
        .show_y(false)
        .show_grid(false)
        .show_background(palette.is_light())
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false);
    // The lines of a light palette would be lost on the panel.
    ui.visuals_mut().extreme_bg_color = color32(palette, Color::Empty);
    let shown = plot.show(ui, |plot| {
        let [(left, right), (bottom, top)] =
            [padded(first, last.max(first + 1.0)), padded(0.0, top)];
        plot.set_plot_bounds(PlotBounds::from_min_max([left, bottom], [right, top]));
        for (stretch, (i, color)) in
            stretches.iter().flat_map(|it| (0..).zip(Color::LIVING).map(move |color| (it, color)))
        {
            let points: Vec<_> =
                stretch.iter().map(|it| [it.generation as f64, it.population[i] as f64]).collect();
            match points[..] {
                _ if points.iter().all(|&[_, count]| count == 0.0) => {}
                [_] => {
                    plot.points(Points::new("", points).radius(1.5).color(color32(palette, color)))
                }
                _ => plot.line(Line::new("", points).color(color32(palette, color))),
            }
        }
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
        let nearest = data
            .samples
            .iter()
            .min_by_key(|it| it.generation.abs_diff(pointer.x.round() as u64))?;
        plot.vline(VLine::new("", nearest.generation as f64).color(egui::Color32::GRAY));
        Some(nearest)
    });
    let response = shown.response.accessible_name("Plot");
    if let Some(sample) = shown.inner {
        response.on_hover_ui_at_pointer(|ui| values(ui, view, sample));
    }
}

fn values(ui: &mut Ui, view: &View<'_>, sample: &Sample) {
    ui.strong(format!("At generation {}", grouped(sample.generation)));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (color, count) in Color::LIVING.into_iter().zip(sample.population).filter(|it| it.1 > 0) {
        ui.horizontal(|ui| {
            swatch(ui, view.palette(), color, 12.0, Sense::hover());
            ui.label(format!("{} {}", grouped(count), color.name()));
        });
    }
    ui.label(counted(sample.movers, "spore"));
}

fn padded(low: f64, high: f64) -> (f64, f64) {
    (low - PADDING * (high - low), high + PADDING * (high - low))
}

/// Chooses one to three round numbers to mark. The plot hides labels that are close, and its own marks are ten
/// times apart.
fn few_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    // Rounding must not lose a mark at either end of the values.
    let margin = 0.999 * PADDING * (high - low) / (1.0 + 2.0 * PADDING);
    let (low, high) = (low + margin, high - margin);
    let most = (0.9 * (high - low)).max(1.0);
    let steps = [5.0, 2.0, 1.0].map(|digit| digit * 10f64.powi(most.log10() as i32));
    let step_size = steps.into_iter().find(|&step| step <= most).unwrap_or(most);
    let values = (0..3).map(|i| ((low / step_size).ceil() + f64::from(i)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

/// An axis label, as short as it can be exactly. Generations and cells do not come in fractions.
fn whole(GridMark { value, .. }: GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    let unit = [(1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value >= unit && value % (unit / 10.0) == 0.0);
    match unit {
        Some((unit, letter)) => format!("{}{letter}", value / unit),
        None if value.fract() == 0.0 => grouped(value as u64),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_axis_has_a_round_mark_besides_zero() {
        let marks = |low, high| {
            let marks = few_marks(GridInput { bounds: padded(low, high), base_step_size: 1.0 });
            Vec::from_iter(marks.iter().map(|mark| mark.value))
        };
        assert_eq!(marks(0.0, 600.0), [0.0, 500.0]);
        assert_eq!(marks(115.0, 157.0), [120.0, 140.0]);
        assert!((1..20_000).all(|top| marks(0.0, top.into()).len() > 1));
    }
}

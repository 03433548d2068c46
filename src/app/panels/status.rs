//! The line of figures at the bottom.

use egui::{RichText, Ui};

use crate::{
    analysis::settling::Outcome,
    app::{view::View, widgets::grouped},
    controller::GpuEngine,
};

pub fn show(ui: &mut Ui, view: &View<'_>) {
    let &View { report, appearance, compact, frames_per_second, web_graphics, .. } = view;
    ui.spacing_mut().interact_size.y = 20.0;
    let generation = format!("Generation {}", grouped(report.status.generation));
    // A huge board can run at less than one generation a second.
    let [generations, frames] = [report.generations_per_second, frames_per_second]
        .map(|rate| format!("{rate:.0$}", usize::from(rate < 9.95)));
    let rates = match (report.playing, compact) {
        (false, _) => "paused".into(),
        (true, true) => format!("{generations} gen/s, {frames} fps"),
        (true, false) => format!("{generations} generations/s, {frames} frames/s"),
    };
    let pointed = report.pointed.filter(|_| !compact).map(|(at, cell)| {
        let timer =
            if cell.color.is_alive() { format!(", timer {}", cell.timer) } else { String::new() };
        format!("{}, {}: {}{timer}", at.x, at.y, cell.color.name())
    });
    let preparing = (report.gpu_engine == GpuEngine::Preparing).then_some("preparing the GPU");
    let engine = [Some(report.engine.title()), preparing, web_graphics];
    let engine = engine.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let world = format!("{}, seed {}, {engine}", report.setup.size, report.setup.seed);
    egui::Sides::new().shrink_right().truncate().show(
        ui,
        |ui| {
            let width = ui.label(RichText::new(generation).strong()).rect.width();
            ui.add_space((120.0 - width).max(0.0));
            ui.label(rates);
            match report.outcome {
                Outcome::Running => {}
                Outcome::Extinct => _ = ui.strong("Extinct"),
                outcome if compact => _ = ui.strong(outcome.to_string()),
                outcome => _ = ui.strong(format!("Settled: {outcome}")),
            }
            if appearance.easing_since.is_some() {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    if compact { "eased" } else { "easing flashes" },
                );
            }
        },
        |ui| {
            if !compact {
                ui.weak(world);
                ui.add_space(12.0);
                pointed.map(|text| ui.label(text));
            } else if web_graphics.is_some() {
                ui.weak(engine);
            }
        },
    );
}

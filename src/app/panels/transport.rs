//! Playing, stepping, speed and rewind; or a replay's timeline.

use egui::{Button, Slider, Ui, vec2};

use super::grouped;
use crate::{
    app::{
        actions::Action,
        driver::{Edit, ReplayReport, Request},
        state::App,
    },
    record::{Millis, Speed},
};

/// The slider's stops: every speed up to 30, then larger steps, then no limit.
fn speeds() -> Vec<Speed> {
    let coarse = [
        40, 50, 60, 80, 100, 150, 200, 300, 500, 750, 1000, 2000, 3000, 5000, 10_000, 20_000,
        50_000,
    ];
    (1..=30).chain(coarse).map(Speed::PerSecond).chain([Speed::Unlimited]).collect()
}

/// About twice or half the speed.
pub fn next_speed(speed: Speed, faster: bool) -> Speed {
    let number =
        |speed| if let Speed::PerSecond(number) = speed { u64::from(number) } else { 100_000 };
    let wanted = if faster { number(speed) * 2 } else { number(speed) / 2 };
    speeds().into_iter().min_by_key(|&stop| number(stop).abs_diff(wanted)).unwrap_or(speed)
}

pub fn show(app: &mut App, ui: &mut Ui, compact: bool) {
    let replay = app.report.replay.clone();
    let sliders = |app: &mut App, ui: &mut Ui| match &replay {
        Some(replay) => timeline(app, ui, replay),
        None => speed_and_rewind(app, ui),
    };
    ui.horizontal(|ui| {
        let button = |label, width| Button::new(label).min_size(vec2(width, 26.0));
        app.button(ui, button("⏮", 30.0), Action::StepBack);
        let play = button(if app.report.playing { "⏸ Pause" } else { "▶ Play" }, 72.0);
        app.button(ui, play.fill(ui.visuals().selection.bg_fill), Action::PlayPause);
        app.button(ui, button("⏭", 30.0), Action::Step);
        if replay.is_some() {
            for (label, request) in
                [("Take over from here", Request::TakeOver), ("Close", Request::CloseReplay)]
            {
                if ui.add(button(label, 0.0)).clicked() {
                    app.pause_and(request);
                }
            }
        } else {
            app.button(ui, button("Clear", 0.0), Action::Clear);
            app.button(
                ui,
                button(if compact { "Fill" } else { "Random fill" }, 0.0),
                Action::RandomFill,
            );
            if compact {
                app.button(ui, button("⮪", 30.0), Action::Undo);
            }
        }
        if !compact {
            ui.separator();
            sliders(app, ui);
        }
    });
    if compact {
        ui.horizontal(|ui| sliders(app, ui));
    }
}

fn speed_and_rewind(app: &mut App, ui: &mut Ui) {
    let stops = speeds();
    let mut stop = stops.iter().position(|&speed| speed == app.report.speed).unwrap_or_default();
    ui.label("Speed");
    ui.spacing_mut().slider_width = ((ui.available_width() - 130.0) * 0.5).clamp(40.0, 260.0);
    let slider =
        ui.add(Slider::new(&mut stop, 0..=stops.len() - 1).show_value(false).smart_aim(false));
    if slider
        .accessible_name("Speed slider")
        .on_hover_text("Generations a second  (+ or -)")
        .changed()
    {
        app.set_speed(stops[stop]);
    }
    let label = ui.label(match app.report.speed {
        Speed::PerSecond(speed) => format!("{}/s", grouped(speed.into())),
        Speed::Unlimited => "max".into(),
    });
    ui.add_space((52.0 - label.rect.width()).max(0.0));

    let (mut step, last) = app.report.rewind;
    ui.label("Rewind");
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider = Slider::new(&mut step, 0..=last.max(1))
        .show_value(false)
        .smart_aim(false)
        .trailing_fill(false);
    if ui.add_enabled(last > 0, slider).accessible_name("Rewind slider").changed() {
        app.pause_and(Request::Edit(Edit::Rewind(step)));
    }
}

fn timeline(app: &mut App, ui: &mut Ui, replay: &ReplayReport) {
    let ReplayReport { mut time, duration, rate, .. } = *replay;
    egui::ComboBox::from_id_salt("replay speed")
        .width(56.0)
        .selected_text(format!("{rate}×"))
        .show_ui(ui, |ui| {
            for choice in [0.25, 0.5, 1.0, 2.0, 4.0, 16.0] {
                if ui.selectable_label(choice == rate, format!("{choice}×")).clicked() {
                    app.link.send(Request::ReplayRate(choice));
                }
            }
        })
        .response
        .accessible_name("Replay speed");
    let clock =
        |time: Millis| format!("{}:{:02}.{}", time / 60_000, time / 1000 % 60, time / 100 % 10);
    ui.monospace(format!("{} / {}", clock(time), clock(duration)));
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    if ui
        .add(Slider::new(&mut time, 0..=duration.max(1)).show_value(false).smart_aim(false))
        .accessible_name("Timeline")
        .changed()
    {
        app.link.send(Request::Seek(time));
    }
}

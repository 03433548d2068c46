//! Playing, stepping, speed and rewind; or a replay's timeline.

use egui::{Button, Ui};

use super::timeline;
use crate::{
    app::{
        action::Action,
        inputs,
        view::View,
        widgets::{grouped, slider_value, target},
    },
    controller::{Edit, Request, speeds},
    record::Speed,
};

/// With less width than this, a timeline gets a row of its own.
const ROOM_FOR_A_TIMELINE: f32 = 1000.0;
/// On a touch screen with less width than this, the Play button has only its symbol.
const ROOM_FOR_PLAYS_NAME: f32 = 330.0;

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (report, mut actions) = (view.report, Vec::new());
    let sliders = |ui: &mut Ui| match &report.replay {
        Some(replay) => timeline::show(ui, view, replay),
        None => speed_and_rewind(ui, view).map(Action::Request).into_iter().collect(),
    };
    let has_two_rows =
        view.compact || report.replay.is_some() && ui.available_width() < ROOM_FOR_A_TIMELINE;
    ui.horizontal(|ui| {
        if view.compact {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 6.0;
        }
        let least = target(ui, 0.0, 26.0);
        let button = |label, width: f32| {
            Button::new(label).min_size(egui::vec2(width.max(least.x), least.y))
        };
        let play = match ui.available_width() < ROOM_FOR_PLAYS_NAME && view.is_touch {
            true => button(if report.playing { "⏸" } else { "▶" }, 56.0),
            false => button(if report.playing { "⏸ Pause" } else { "▶ Play" }, 72.0),
        };
        actions.extend(view.button(ui, button("⏮", 30.0), Action::STEP_BACK));
        actions.extend(view.button(
            ui,
            play.fill(ui.visuals().selection.bg_fill),
            Action::PLAY_OR_PAUSE,
        ));
        actions.extend(view.button(ui, button("⏭", 30.0), Action::STEP));
        if report.replay.is_none() {
            let fill = if view.compact { "Fill" } else { "Random fill" };
            actions.extend(view.button(ui, button("Clear", 0.0), Action::CLEAR));
            actions.extend(view.button(ui, button(fill, 0.0), Action::RandomFill));
            if view.compact {
                actions.extend(view.button(ui, button("⮪", 30.0), Action::UNDO));
            }
        } else {
            let take_over =
                if view.compact && view.is_touch { "Take over" } else { "Take over from here" };
            for (label, request) in
                [(take_over, Request::TakeOver), ("Close", Request::CloseReplay)]
            {
                actions.extend(view.text_button(ui, button(label, 0.0), Action::Request(request)));
            }
        }
        if !has_two_rows {
            ui.separator();
            actions.extend(sliders(ui));
        }
    });
    if has_two_rows {
        actions.extend(ui.horizontal(sliders).inner);
    }
    actions
}

fn speed_and_rewind(ui: &mut Ui, view: &View<'_>) -> Option<Request> {
    let report = view.report;
    let stops = speeds();
    let mut stop = stops.iter().position(|&speed| speed == report.speed).unwrap_or_default();
    ui.label("Speed");
    ui.spacing_mut().slider_width = ((ui.available_width() - 130.0) * 0.5).clamp(40.0, 260.0);
    let slider = inputs::slider(ui, &mut stop, 0..=stops.len() - 1, true);
    let slider =
        slider.accessible_name("Speed slider").on_hover_text("Generations a second  (+ or -)");
    let speed = slider.changed().then_some(Request::Speed(stops[stop]));
    let label = slider_value(
        ui,
        &slider,
        match report.speed {
            Speed::PerSecond(speed) => format!("{}/s", grouped(speed.into())),
            Speed::Unlimited => "max".into(),
        },
    );
    ui.add_space((52.0 - label.rect.width()).max(0.0));

    let (mut step, last) = report.rewind;
    ui.label("Rewind");
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider = |ui: &mut Ui| inputs::slider(ui, &mut step, 0..=last.max(1), false);
    let slider =
        ui.add_enabled(last > 0 && view.can_edit(), slider).accessible_name("Rewind slider");
    // A slider that is held still asks again on every frame until the report has caught up.
    let (asked, is_held) = (slider.changed().then_some(step), slider.is_pointer_button_down_on());
    let asked_before = ui.data_mut(|data| {
        let held = data.get_temp_mut_or_default::<Option<u64>>(slider.id);
        std::mem::replace(held, asked.or(*held).filter(|_| is_held))
    });
    speed.or(asked.filter(|_| asked != asked_before).map(|step| Request::Edit(Edit::Rewind(step))))
}

//! Playing, stepping, speed and rewind; or a replay's timeline.

use egui::{Button, Slider, Ui, vec2};

use crate::{
    app::{action::Action, view::View, widgets::grouped},
    conductor::{Edit, ReplayReport, Report, Request, speeds},
    record::{Millis, Speed},
};

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (report, mut actions) = (view.report, Vec::new());
    let sliders = |ui: &mut Ui| {
        let request = match &report.replay {
            Some(replay) => timeline(ui, replay),
            None => speed_and_rewind(ui, report),
        };
        request.map(Action::Request)
    };
    ui.horizontal(|ui| {
        let button = |label, width| Button::new(label).min_size(vec2(width, 26.0));
        let play = button(if report.playing { "⏸ Pause" } else { "▶ Play" }, 72.0);
        actions.extend(view.button(ui, button("⏮", 30.0), Action::STEP_BACK));
        actions.extend(view.button(
            ui,
            play.fill(ui.visuals().selection.bg_fill),
            Action::PLAY_OR_PAUSE,
        ));
        actions.extend(view.button(ui, button("⏭", 30.0), Action::STEP));
        if view.can_edit() {
            let fill = if view.compact { "Fill" } else { "Random fill" };
            actions.extend(view.button(ui, button("Clear", 0.0), Action::CLEAR));
            actions.extend(view.button(ui, button(fill, 0.0), Action::RandomFill));
            if view.compact {
                actions.extend(view.button(ui, button("⮪", 30.0), Action::UNDO));
            }
        } else {
            for (label, request) in
                [("Take over from here", Request::TakeOver), ("Close", Request::CloseReplay)]
            {
                actions.extend(
                    ui.add(button(label, 0.0)).clicked().then_some(Action::Request(request)),
                );
            }
        }
        if !view.compact {
            ui.separator();
            actions.extend(sliders(ui));
        }
    });
    if view.compact {
        actions.extend(ui.horizontal(sliders).inner);
    }
    actions
}

fn speed_and_rewind(ui: &mut Ui, report: &Report) -> Option<Request> {
    let stops = speeds();
    let mut stop = stops.iter().position(|&speed| speed == report.speed).unwrap_or_default();
    ui.label("Speed");
    ui.spacing_mut().slider_width = ((ui.available_width() - 130.0) * 0.5).clamp(40.0, 260.0);
    let slider =
        ui.add(Slider::new(&mut stop, 0..=stops.len() - 1).show_value(false).smart_aim(false));
    let slider =
        slider.accessible_name("Speed slider").on_hover_text("Generations a second  (+ or -)");
    let speed = slider.changed().then_some(Request::Speed(stops[stop]));
    let label = ui.label(match report.speed {
        Speed::PerSecond(speed) => format!("{}/s", grouped(speed.into())),
        Speed::Unlimited => "max".into(),
    });
    ui.add_space((52.0 - label.rect.width()).max(0.0));

    let (mut step, last) = report.rewind;
    ui.label("Rewind");
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider = Slider::new(&mut step, 0..=last.max(1))
        .show_value(false)
        .smart_aim(false)
        .trailing_fill(false);
    let slider = ui.add_enabled(last > 0, slider).accessible_name("Rewind slider");
    // A slider that is held still asks again on every frame until the report has caught up.
    let (asked, is_held) = (slider.changed().then_some(step), slider.is_pointer_button_down_on());
    let asked_before = ui.data_mut(|data| {
        let held = data.get_temp_mut_or_default::<Option<u64>>(slider.id);
        std::mem::replace(held, asked.or(*held).filter(|_| is_held))
    });
    speed.or(asked.filter(|_| asked != asked_before).map(|step| Request::Edit(Edit::Rewind(step))))
}

fn timeline(ui: &mut Ui, replay: &ReplayReport) -> Option<Request> {
    let (ReplayReport { mut time, duration, rate, .. }, mut request) = (replay.clone(), None);
    let rates =
        egui::ComboBox::from_id_salt("replay speed").width(56.0).selected_text(format!("{rate}×"));
    let rates = rates.show_ui(ui, |ui| {
        for choice in [0.25, 0.5, 1.0, 2.0, 4.0, 16.0] {
            if ui.selectable_label(choice == rate, format!("{choice}×")).clicked() {
                request = Some(Request::ReplayRate(choice));
            }
        }
    });
    rates.response.accessible_name("Replay speed");
    let clock =
        |time: Millis| format!("{}:{:02}.{}", time / 60_000, time / 1000 % 60, time / 100 % 10);
    ui.monospace(format!("{} / {}", clock(time), clock(duration)));
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider =
        ui.add(Slider::new(&mut time, 0..=duration.max(1)).show_value(false).smart_aim(false));
    request.or(slider.accessible_name("Timeline").changed().then_some(Request::Seek(time)))
}

//! A replay's timeline, with the handles and the rate that make a clip of it.

use egui::{Color32, CursorIcon, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use crate::{
    app::{
        action::Action,
        view::View,
        widgets::{clock, target},
    },
    controller::{ReplayReport, Request},
    record::{Millis, Timing},
};

const RATES: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const HANDLE_WIDTH: f32 = 12.0;
const HANDLE_COLOR: Color32 = Color32::from_rgb(0xf0, 0xc0, 0x40);
/// The trim handles leave at least this much between them.
const SHORTEST_CLIP: Millis = 100;

pub fn show(ui: &mut Ui, view: &View<'_>, replay: &ReplayReport) -> Vec<Action> {
    let (mut timing, mut actions) = (view.export.timing(&replay.path), Vec::new());
    let sought = if view.compact {
        // Handles for fingers would leave no track beside the clock.
        ui.vertical(|ui| {
            ui.horizontal(|ui| rate_and_clock(ui, replay, &mut timing));
            track(ui, replay, &mut timing)
        })
    } else {
        rate_and_clock(ui, replay, &mut timing);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let export = egui::Button::new(format!("Export {}…", clock(replay.clip)));
            actions.extend(view.button(
                ui,
                export.min_size(target(ui, 104.0, 26.0)),
                Action::Export,
            ));
            track(ui, replay, &mut timing)
        })
    };
    actions.extend(sought.inner.map(|time| Action::Request(Request::Seek(time))));
    actions.extend((timing != view.export.timing(&replay.path)).then_some(Action::Retime(timing)));
    actions
}

fn rate_and_clock(ui: &mut Ui, replay: &ReplayReport, timing: &mut Timing) {
    let rates = egui::ComboBox::from_id_salt("replay speed").width(56.0);
    let rates = rates.selected_text(format!("{}×", timing.rate)).show_ui(ui, |ui| {
        RATES
            .into_iter()
            .for_each(|rate| _ = ui.selectable_value(&mut timing.rate, rate, format!("{rate}×")))
    });
    rates.response.accessible_name("Replay speed");
    ui.toggle_value(&mut timing.skips_idle, "Skip idle")
        .on_hover_text("Cuts each stretch in which nothing happens down to half a second");
    ui.monospace(format!("{} / {}", clock(replay.time), clock(replay.duration)));
}

/// Returns a time to seek to. While a trim handle is dragged, the board shows the frame at that handle.
fn track(
    ui: &mut Ui,
    &ReplayReport { time, duration, .. }: &ReplayReport,
    timing: &mut Timing,
) -> Option<Millis> {
    let (whole, _) =
        ui.allocate_exact_size(target(ui, ui.available_width().max(60.0), 24.0), Sense::hover());
    let grip = target(ui, HANDLE_WIDTH, 0.0).x;
    let (rail, length) = (whole.shrink2(vec2(grip, 0.0)), duration.max(1) as f32);
    let x_of = |time: Millis| rail.left() + rail.width() * time.min(duration) as f32 / length;
    // `inset` is the distance from a handle's middle to the edge that marks its time.
    let part =
        |rect: Rect, name: &'static str, value: Millis, inset: f32| -> (Response, Option<Millis>) {
            let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::slider(true, value as f64 / 1000.0, name));
            let share = response
                .interact_pointer_pos()
                .map(|at| (at.x + inset - rail.left()) / rail.width());
            let asked =
                share.map(|share| (f64::from(share.clamp(0.0, 1.0)) * duration as f64) as Millis);
            (response, asked.filter(|&asked| asked != value))
        };

    let (from, to) = (timing.from, timing.to.unwrap_or(duration));
    let handle = |left: f32| Rect::from_x_y_ranges(left..=left + grip, whole.y_range());
    let (_, sought) = part(rail, "Timeline", time, 0.0);
    let (start, new_from) = part(handle(x_of(from) - grip), "Clip start", from, grip / 2.0);
    let (end, new_to) = part(handle(x_of(to)), "Clip end", to, -grip / 2.0);
    let new_from = new_from.map(|from| from.min(to.saturating_sub(SHORTEST_CLIP)));
    let new_to = new_to.map(|to| to.max(from + SHORTEST_CLIP));
    timing.from = new_from.unwrap_or(from);
    timing.to = Some(new_to.unwrap_or(to)).filter(|&to| to < duration);

    let (painter, visuals) = (ui.painter(), ui.visuals());
    let bar = |from, to| {
        Rect::from_x_y_ranges(
            x_of(from)..=x_of(to),
            egui::Rangef::point(rail.center().y).expand(4.0),
        )
    };
    painter.rect_filled(bar(0, duration), 2.0, visuals.widgets.inactive.bg_fill);
    painter.rect_filled(bar(from, to), 0.0, visuals.selection.bg_fill);
    for (handle, tip) in
        [(start, "Drag to where the clip begins"), (end, "Drag to where the clip ends")]
    {
        let (rect, middle) = (handle.rect.shrink2(vec2(1.0, 2.0)), handle.rect.center());
        painter.rect_filled(rect, 3.0, HANDLE_COLOR);
        painter.vline(middle.x, middle.y - 4.0..=middle.y + 4.0, Stroke::new(1.5, Color32::BLACK));
        handle.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(tip);
    }
    painter.vline(x_of(time), whole.y_range(), Stroke::new(2.0, Color32::WHITE));
    painter.circle_filled(pos2(x_of(time), whole.center().y), 5.0, Color32::WHITE);
    sought.or(new_from).or(new_to).filter(|&asked| asked != time)
}

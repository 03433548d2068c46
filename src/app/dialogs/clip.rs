//! The export dialog's form for how a clip is finished.

use egui::{ComboBox, Response, Ui};
use glam::UVec2;

use crate::{
    app::inputs::number,
    app::widgets::clock,
    export::{self, CameraMode, FrameSize, Options},
    record::{Millis, Timing},
    render::{Image, Look},
};

/// A row of the form's grid.
pub fn field(ui: &mut Ui, label: &str, widget: impl FnOnce(&mut Ui) -> Response) {
    let label = ui.label(label);
    widget(ui).labelled_by(label.id);
    ui.end_row();
}

/// `clip` is the length that comes of it, if that is known.
pub fn timing(ui: &mut Ui, timing: &mut Timing, duration: Option<Millis>, clip: Option<Millis>) {
    let seconds = |ui: &mut Ui, time: &mut Millis| {
        let mut seconds = *time as f64 / 1000.0;
        let range = 0.0..=duration.map_or(1e7, |duration| duration as f64 / 1000.0);
        let response =
            number(ui, &mut seconds, |it| it.range(range).speed(0.05).max_decimals(2).suffix(" s"));
        if response.changed() {
            *time = (seconds * 1000.0).round() as Millis;
        }
        response
    };
    field(ui, "From", |ui| seconds(ui, &mut timing.from));
    field(ui, "To", |ui| {
        let row = |ui: &mut Ui| {
            let mut to_the_end = timing.to.is_none();
            let response = ui.checkbox(&mut to_the_end, "the end");
            timing.to =
                (!to_the_end).then(|| timing.to.or(duration).unwrap_or(timing.from + 10_000));
            timing.to.as_mut().map_or(response, |to| seconds(ui, to))
        };
        ui.horizontal(row).inner
    });
    field(ui, "Rate", |ui| {
        let row = |ui: &mut Ui| {
            let response = number(ui, &mut timing.rate, |it| {
                it.range(export::RATES).speed(0.02).max_decimals(2).suffix("×")
            });
            ui.checkbox(&mut timing.skips_idle, "Skip idle stretches");
            response
        };
        ui.horizontal(row).inner
    });
    if let Some(clip) = clip {
        field(ui, "Length", |ui| ui.label(clock(clip)));
    }
}

/// `own_look` names the look that the source has.
pub fn picture(ui: &mut Ui, options: &mut Options, own_look: &str) {
    field(ui, "Frames a second", |ui| {
        number(ui, &mut options.fps, |it| it.range(1..=export::MAX_FPS))
    });
    field(ui, "Size", |ui| size_choice(ui, &mut options.size));
    if let FrameSize::Exactly(size) = &mut options.size {
        ui.label("");
        ui.horizontal(|ui| {
            for (side, name) in [(&mut size.x, "Frame width"), (&mut size.y, "Frame height")] {
                number(ui, side, |it| it.range(1..=Image::MAX_SIDE)).accessible_name(name);
            }
            ui.selectable_value(&mut options.fills, false, "Fit")
                .on_hover_text("All of the view, with black bars");
            ui.selectable_value(&mut options.fills, true, "Fill")
                .on_hover_text("Crops the view to fill the frame");
        });
        ui.end_row();
    }
    field(ui, "Camera", |ui| {
        let choices = CameraMode::ALL.map(|work| (work, work.name().into(), work.summary()));
        choice(ui, "camera", &mut options.camera, choices)
    });
    field(ui, "Look", |ui| {
        let looks = Look::ALL.map(|look| (Some(look), look.name().into(), look.summary()));
        choice(
            ui,
            "look",
            &mut options.look,
            [(None, own_look.into(), "")].into_iter().chain(looks),
        )
    });
}

fn size_choice(ui: &mut Ui, size: &mut FrameSize) -> Response {
    let scales =
        [1, 2, 4, 8].map(|scale| (FrameSize::Scale(scale), format!("{scale} px a cell"), ""));
    let others = [[640, 360], [1280, 720], [3840, 2160]].map(|size| ("", UVec2::from(size)));
    let exact = export::FORMATS.into_iter().chain(others).map(|(name, size)| {
        (FrameSize::Exactly(size), format!("{}x{} {name}", size.x, size.y).trim_end().into(), "")
    });
    choice(
        ui,
        "size",
        size,
        [(FrameSize::Automatic, "automatic".into(), "")].into_iter().chain(exact).chain(scales),
    )
}

/// Each choice is a value, its name and any tip.
fn choice<T: PartialEq>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, String, &'static str)>,
) -> Response {
    let choices: Vec<_> = choices.into_iter().collect();
    let chosen = choices.iter().find(|(it, ..)| it == value).map_or("custom", |(_, name, _)| name);
    let list = ComboBox::from_id_salt(id).width(170.0).height(400.0).selected_text(chosen);
    let entries = |ui: &mut Ui| {
        for (choice, name, tip) in choices {
            let entry = ui.selectable_value(value, choice, name);
            if !tip.is_empty() {
                entry.on_hover_text(tip);
            }
        }
    };
    list.show_ui(ui, entries).response
}

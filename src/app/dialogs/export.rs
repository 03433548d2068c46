//! The dialog that sets up an export. The export itself is a job, which does not need the dialog.

use std::path::Path;

use egui::{Button, ComboBox, Response, Ui};

use super::floating::Floating;
use crate::{
    app::{
        action::{Action, FilePurpose},
        export_settings::{ExportSettings, ExportSource},
        inputs::number,
        view::View,
        widgets::clock,
    },
    export::{self, CameraMode, FrameSize},
    record::{Millis, RATES, Timing},
    render::{Image, Look},
};

pub fn show(context: &egui::Context, view: &View<'_>, open: &mut bool) -> Vec<Action> {
    // It opens over the settings and not over the board, which shows what the frame will hold.
    let beside = context.content_rect().right_top() + egui::vec2(-320.0, 40.0);
    let height = if view.is_touch { context.content_rect().height() * 0.5 } else { 0.0 };
    let scrolling = egui::ScrollArea::new([false, view.is_touch]).min_scrolled_height(height);
    let window = Floating::new(context, "Export a GIF or video", 300.0)
        .shaped(|it| it.default_pos(beside).resizable(false));
    window.show(open, |ui| scrolling.show(ui, |ui| form(ui, view)).inner).unwrap_or_default()
}

fn form(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (mut settings, recording) = (view.export.clone(), view.export.recording(view.report));
    source_choice(ui, view, &mut settings.source);
    let grid = egui::Grid::new("export").show(ui, |ui| {
        if let Some(path) = recording {
            let replay = view.report.replay.as_ref().filter(|replay| replay.path == path);
            let (duration, length) = replay.map(|it| (it.duration, it.clip)).unzip();
            timing_fields(ui, settings.timing_mut(path), duration, length);
        } else {
            field(ui, "Generations", |ui| {
                number(ui, &mut settings.generations, |it| it.range(0..=1_000_000_000))
            });
            field(ui, "Generations a second", |ui| {
                number(ui, &mut settings.speed, |it| it.range(1..=1_000_000))
            });
        }
        frame_fields(ui, &mut settings);
        look_field(ui, view, recording)
    });
    ui.checkbox(&mut settings.caption, "Caption: the rule and the generation");
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.calm, "Ease flashing");
        ui.checkbox(&mut settings.loops, "Seamless loop").on_hover_text(
            "One period of a world that settles into a cycle. Any other fades from its end into its start",
        );
    });
    if recording.is_some() {
        ui.checkbox(&mut settings.pointer, "Show the pointer, tools and mirror guides");
    }
    ui.separator();
    let export = view.text_button(
        ui,
        Button::new("Choose a file and export…"),
        Action::AskPath(FilePurpose::Export),
    );
    let changed = (settings != *view.export).then(|| Action::ConfigureExport(settings.into()));
    [changed, grid.inner, export].into_iter().flatten().collect()
}

fn source_choice(ui: &mut Ui, view: &View<'_>, source: &mut ExportSource) {
    let file_of = |source| view.export.file_of(source, view.report);
    let (chosen, replayed) = (file_of(*source), file_of(ExportSource::Replay));
    if ui.radio(chosen.is_none(), "This view, played on from here").clicked() {
        *source = ExportSource::View;
    }
    let last = file_of(ExportSource::LastRecording).filter(|&last| Some(last) != replayed);
    for (title, choice, file) in [
        ("This replay", ExportSource::Replay, replayed),
        ("The last recording", ExportSource::LastRecording, last),
    ] {
        let Some(file) = file else { continue };
        let name = format!("{title}: {}", file.file_name().unwrap_or_default().display());
        if ui.radio(chosen == Some(file), name).on_hover_text(file.to_string_lossy()).clicked() {
            *source = choice;
        }
    }
    if replayed.or(last).is_none() {
        let radio = ui.add_enabled(false, egui::RadioButton::new(false, "The last recording"));
        radio.on_disabled_hover_text("Record something, or open a recording");
    }
}

/// The export has the window's look, so choosing one here changes the board too.
fn look_field(ui: &mut Ui, view: &View<'_>, recording: Option<&Path>) -> Option<Action> {
    let before =
        recording.map_or(Some(view.look()), |path| view.appearance.look_for(path, view.report));
    let is_hidden_by_replay =
        |path: &&Path| view.report.replay.as_ref().is_some_and(|it| it.path != *path);
    let as_recorded = recording
        .filter(|path| !is_hidden_by_replay(path))
        .map(|_| (None, "as recorded".into(), ""));
    let mut look = before;
    let looks = Look::ALL.map(|look| (Some(look), look.name().into(), look.summary()));
    field(ui, "Look", |ui| choice(ui, "look", &mut look, as_recorded.into_iter().chain(looks)));
    (look != before).then(|| look.map_or(Action::RecordedLook, Action::Look))
}

/// A row of the form's grid.
fn field(ui: &mut Ui, label: &str, widget: impl FnOnce(&mut Ui) -> Response) {
    let label = ui.label(label);
    widget(ui).labelled_by(label.id);
    ui.end_row();
}

/// `clip` is the length of the resulting clip, if that is known.
fn timing_fields(ui: &mut Ui, timing: &mut Timing, duration: Option<Millis>, clip: Option<Millis>) {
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
            let response = ui.checkbox(&mut to_the_end, "the end").accessible_name("To the end");
            timing.to =
                (!to_the_end).then(|| timing.to.or(duration).unwrap_or(timing.from + 10_000));
            timing.to.as_mut().map_or(response, |to| seconds(ui, to))
        };
        ui.horizontal(row).inner
    });
    field(ui, "Rate", |ui| {
        let row = |ui: &mut Ui| {
            let response = number(ui, &mut timing.rate, |it| {
                it.range(RATES).speed(0.02).max_decimals(2).suffix("×")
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

fn frame_fields(ui: &mut Ui, options: &mut ExportSettings) {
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
}

fn size_choice(ui: &mut Ui, size: &mut FrameSize) -> Response {
    let sizes =
        [(FrameSize::Automatic, "automatic".into())].into_iter().chain(FrameSize::offered());
    choice(ui, "size", size, sizes.map(|(size, name)| (size, name, "")))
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
            if entry.clicked() {
                ui.close();
            }
            if !tip.is_empty() {
                entry.on_hover_text(tip);
            }
        }
    };
    list.show_ui(ui, entries).response
}

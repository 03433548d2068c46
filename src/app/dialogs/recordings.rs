//! File > Recordings: those in the data folder, each with its picture, date and length.

use std::{collections::HashMap, path::PathBuf};

use egui::{Button, TextureHandle, Ui};

use super::floating::Floating;
use crate::{
    app::{
        action::Action,
        view::View,
        widgets::{clock, menu, thumbnail_atom, thumbnail_texture},
    },
    controller::{ListedRecording, RecordingDetails, RecordingRequest, Request, recording_name},
    platform::local_time,
};

/// What is known of a recording besides its name and its date.
enum Contents {
    Requested,
    Known { length: String, picture: TextureHandle },
    Unreadable(String),
}

#[derive(Default)]
pub struct RecordingsDialog {
    pub open: bool,
    /// This is `None` until the first list arrives.
    listed: Option<Vec<ListedRecording>>,
    contents: HashMap<PathBuf, Contents>,
}

impl RecordingsDialog {
    /// A name may now be that of another recording, so what was known of each is asked for again.
    pub fn set_list(&mut self, listed: Vec<ListedRecording>) {
        self.listed = Some(listed);
        self.contents.clear();
    }

    pub fn set_details(
        &mut self,
        context: &egui::Context,
        path: PathBuf,
        details: Result<RecordingDetails, String>,
    ) {
        let known = |RecordingDetails { duration, clip_length, picture }| Contents::Known {
            length: match clip_length == duration {
                true => clock(duration),
                false => format!("{} of {}", clock(clip_length), clock(duration)),
            },
            picture: thumbnail_texture(context, &picture),
        };
        self.contents.insert(path, details.map_or_else(Contents::Unreadable, known));
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Vec<Action> {
        let (Self { open, listed, contents }, mut actions) = (self, Vec::new());
        let rows = |ui: &mut Ui| {
            if listed.as_ref().is_some_and(Vec::is_empty) {
                ui.label("There are none yet. The Record button makes one.");
            }
            for recording in listed.iter().flatten() {
                let shown =
                    ui.horizontal(|ui| row(ui, view, recording, contents.get(&recording.path)));
                actions.extend(shown.inner);
                // Each picture takes a replay, so only one is made at a time, and only if it is in view.
                if ui.is_rect_visible(shown.response.rect)
                    && !contents.contains_key(&recording.path)
                    && !contents.values().any(|it| matches!(it, Contents::Requested))
                {
                    contents.insert(recording.path.clone(), Contents::Requested);
                    actions.push(request(RecordingRequest::Describe(recording.path.clone())));
                }
            }
        };
        let window = Floating::new(context, "Recordings", 360.0).tall(380.0);
        window.show(open, |ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, rows));
        actions
    }
}

fn request(request: RecordingRequest) -> Action {
    Action::Request(Request::Recordings(request))
}

fn row(
    ui: &mut Ui,
    view: &View<'_>,
    ListedRecording { path, date }: &ListedRecording,
    contents: Option<&Contents>,
) -> Option<Action> {
    let name = recording_name(path);
    let date = date.map(|date| local_time(date).strftime("%-d %b %Y, %H:%M").to_string());
    let (picture, length, tip) = match contents {
        Some(Contents::Known { length, picture }) => (Some(picture), length.as_str(), None),
        Some(Contents::Unreadable(problem)) => (None, "cannot be played", Some(problem.clone())),
        Some(Contents::Requested) | None => (None, "…", None),
    };
    let picture = thumbnail_atom(picture);
    let text = format!("{name}\n{}  ·  {length}", date.unwrap_or_default());
    let mut chosen = None;
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let entries = |ui: &mut Ui| {
            let delete = request(RecordingRequest::Delete(path.clone()));
            for (title, action) in
                [("Rename…", Action::RenameRecording(path.clone())), ("Delete", delete)]
            {
                let entry = ui.add_enabled(!view.report.recording, Button::new(title));
                if entry.on_disabled_hover_text("Stop recording first").clicked() {
                    chosen = Some(action);
                    ui.close();
                }
            }
        };
        menu(ui, Button::new("•••"), entries).accessible_name(format!("Choices for {name}"));
        let (open, width) = (Action::open(path.clone()), ui.available_width());
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let button = Button::new((picture, text, egui::Atom::grow()))
                .gap(10.0)
                .min_size(egui::vec2(width, 0.0));
            let button = ui.add_enabled(view.can(&open), button.wrap());
            if button.on_hover_text(tip.unwrap_or(path.display().to_string())).clicked() {
                chosen = Some(open);
            }
        });
    });
    chosen
}

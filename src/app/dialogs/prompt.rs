//! Asking for a line of text.

use std::path::PathBuf;

use crate::{
    app::{
        action::Action,
        widgets::{self, target},
    },
    controller::{Edit, RecordingRequest, Request, UserDataRequest, recording_name},
    formats::NamedPattern,
    storage::Favorite,
    world::{Recipe, Rule},
};

const LONGEST_NAME: usize = 60;

pub enum Question {
    /// Asks for the name of a new favorite.
    Name(Recipe),
    Generation,
    PatternName(NamedPattern),
    /// Asks for the name of the library's group of this rule.
    GroupName(Rule),
    RecordingName(PathBuf),
}

pub struct Prompt {
    question: Question,
    text: String,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        let text = match &question {
            Question::PatternName(pattern) => pattern.name.clone(),
            Question::RecordingName(path) => recording_name(path),
            _ => String::new(),
        };
        Self { question, text }
    }

    /// Sets `slot` to `None` when the dialog is closed.
    pub fn show(slot: &mut Option<Self>, context: &egui::Context) -> Option<Action> {
        let prompt = slot.as_mut()?;
        let modal = widgets::modal("Text prompt").show(context, |ui| prompt.contents(ui));
        slot.take_if(|_| modal.inner.is_some() || modal.should_close());
        modal.inner?.map(Action::Request)
    }

    fn answer(&self) -> Option<Request> {
        let text = Some(self.text.trim()).filter(|text| !text.is_empty())?;
        Some(match self.question {
            Question::Name(recipe) => Request::UserData(UserDataRequest::AddFavorite(Favorite {
                name: text.into(),
                recipe,
            })),
            Question::PatternName(ref pattern) => {
                Request::UserData(UserDataRequest::Rename(pattern.clone(), text.into()))
            }
            Question::GroupName(rule) => {
                Request::UserData(UserDataRequest::RenameGroup(rule, text.into()))
            }
            Question::RecordingName(ref path) => {
                Request::Recordings(RecordingRequest::Rename(path.clone(), text.into()))
            }
            Question::Generation => {
                Request::Edit(Edit::GoTo(text.replace([',', ' '], "").parse().ok()?))
            }
        })
    }

    /// Returns `None` while the dialog stays open, and then the request that the text leads to, if any.
    fn contents(&mut self, ui: &mut egui::Ui) -> Option<Option<Request>> {
        let (title, field, verb, hint) = match self.question {
            Question::Name(Recipe { rule, soup, .. }) => {
                let (percent, seed) = (soup.percent, soup.seed);
                let kept = format!(
                    "It will start as a {percent}% soup with seed {seed} and walls, under {rule}."
                );
                ("Keep as a favorite", "Name", "Keep", kept)
            }
            Question::PatternName(ref pattern) => {
                ("Rename the pattern", "New name", "Rename", format!("It is for {}.", pattern.rule))
            }
            Question::GroupName(rule) => (
                "Rename the group",
                "New name",
                "Rename",
                format!("It holds your patterns for {rule}."),
            ),
            Question::RecordingName(_) => {
                ("Rename the recording", "New name", "Rename", "Its file gets this name.".into())
            }
            Question::Generation => {
                ("Go to generation", "Generation number", "Go", "A whole number".into())
            }
        };
        ui.set_width(260.0);
        ui.heading(title);
        let edit =
            egui::TextEdit::singleline(&mut self.text).hint_text(field).char_limit(LONGEST_NAME);
        let edit = ui.add(edit.desired_width(f32::INFINITY).min_size(ui.spacing().interact_size));
        if ui.memory(|memory| memory.focused().is_none()) {
            edit.request_focus();
        }
        edit.accessible_name(field);
        ui.weak(hint);
        let (answer, entered) =
            (self.answer(), ui.input(|input| input.key_pressed(egui::Key::Enter)));
        ui.horizontal(|ui| {
            let agree = egui::Button::new(verb).min_size(target(ui, 0.0, 0.0));
            let agreed = ui.add_enabled(answer.is_some(), agree).clicked() || entered;
            if ui.button("Cancel").clicked() {
                Some(None)
            } else {
                answer.filter(|_| agreed).map(Some)
            }
        })
        .inner
    }
}

//! Closes the window once nothing would be lost, or once the user has accepted the loss.

use std::path::PathBuf;

use super::{
    action::{Action, FilePurpose},
    widgets,
};
use crate::controller::Request;

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Quitting {
    #[default]
    No,
    AskingAboutExport,
    /// The controller has been asked whether the window may close. If it is saving `elsewhere`, the user knows
    /// that the autosave fails.
    Waiting {
        elsewhere: bool,
    },
    /// The world could not be saved, for this reason, and the user is being asked what to do.
    AskingAboutWorld(String),
    /// The user knows of all that has failed, so none of it is reported again.
    Agreed,
}

impl Quitting {
    /// Starts waiting, and returns the request to send to the controller.
    pub fn wait_for(&mut self, elsewhere: Option<PathBuf>) -> Request {
        *self = Self::Waiting { elsewhere: elsewhere.is_some() };
        elsewhere.map_or(Request::PrepareToClose, Request::SaveElsewhere)
    }

    /// Shows the question, if there is one.
    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        let (title, text, answers) = match self {
            Self::AskingAboutExport => (
                "An export is running",
                "Quitting cancels it, and leaves no file.".into(),
                vec![("Quit anyway", Action::QuitDespiteExport)],
            ),
            Self::AskingAboutWorld(problem) => (
                "The world could not be saved",
                format!("Quitting now would lose it: {problem}."),
                vec![
                    ("Save it elsewhere…", Action::AskPath(FilePurpose::SaveElsewhere)),
                    ("Quit without saving", Action::QuitUnsaved),
                ],
            ),
            _ => return None,
        };
        let modal = widgets::modal("Question before quitting").show(context, |ui| {
            widgets::set_modal_width(ui, 48.0, 380.0);
            ui.heading(title);
            ui.label(text);
            let answers = answers.into_iter().map(|(label, action)| (label, Some(action)));
            ui.horizontal_wrapped(|ui| {
                let buttons = answers.chain([("Stay", None)]);
                buttons
                    .filter_map(|(label, action)| ui.button(label).clicked().then_some(action))
                    .last()
            })
            .inner
        });
        if modal.inner.is_some() || modal.should_close() {
            *self = Self::No;
        }
        modal.inner?
    }
}

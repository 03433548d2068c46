//! What panels and dialogs may look at. They change none of it.

use std::path::PathBuf;

use egui::{Button, Response, Ui};

use super::{
    action::{Action, FilePurpose},
    appearance::Appearance,
    autosave_list::AutosaveList,
    keys::Binding,
    tools::Tools,
};
use crate::{
    controller::{Edit, Request, StatusReport},
    export::Options,
    render::Look,
    storage::Favorite,
};

pub struct View<'a> {
    pub report: &'a StatusReport,
    /// How many requests have been sent, to compare with [`StatusReport::handled`].
    pub sent: u64,
    pub tools: &'a Tools,
    pub bindings: &'a [Binding],
    pub earlier: &'a AutosaveList,
    pub favorites: &'a [Favorite],
    pub recordings: &'a [PathBuf],
    /// Files that were opened or saved, newest first.
    pub recent: &'a [PathBuf],
    pub is_exploring: bool,
    pub appearance: &'a Appearance,
    /// What an export is set to.
    pub clip: Options,
    pub has_recording: bool,
    pub compact: bool,
    pub is_touch: bool,
    /// What a browser draws through.
    pub web_graphics: Option<&'static str>,
    pub frames_per_second: f64,
}

impl View<'_> {
    /// Whether the world on screen is the user's own, and not a replay.
    pub fn can_edit(&self) -> bool {
        self.report.replay.is_none()
    }

    pub fn look(&self) -> Look {
        self.appearance.look(self.report)
    }

    /// Whether an action's menu entry shows as chosen, if it is one that can be.
    pub fn is_on(&self, action: &Action) -> Option<bool> {
        Some(match *action {
            Action::Grid => self.appearance.grid,
            Action::StrobeGuard => self.appearance.has_strobe_guard,
            Action::Look(look) => look == self.look(),
            Action::Frame(size) => size == self.clip.size,
            _ => return None,
        })
    }

    /// Whether an action's button is enabled.
    pub fn can(&self, action: &Action) -> bool {
        match action {
            Action::Request(Request::Edit(Edit::Undo)) => self.report.can_undo,
            Action::Request(Request::Edit(Edit::Redo)) => self.report.can_redo,
            Action::Request(Request::Step { forward: false }) => {
                !self.can_edit() || self.report.rewind.0 > 0
            }
            Action::Cut | Action::Copy | Action::Delete => {
                self.can_edit() && self.tools.selection.is_some()
            }
            Action::Transform(_) => self.can_edit() && self.tools.can_transform(),
            Action::Request(Request::Edit(_))
            | Action::RandomFill
            | Action::Fill(_)
            | Action::Start(_)
            | Action::Surprise
            | Action::Mutate
            | Action::ToggleExplorer
            | Action::AskGeneration
            | Action::Mandala
            | Action::Paste
            | Action::SelectAll
            | Action::Preset(_)
            | Action::Try(_) => self.can_edit(),
            Action::AskPath(FilePurpose::Recording) => self.has_recording,
            Action::About(None) => {
                self.report.source.as_ref().is_some_and(|it| !it.about.is_empty())
            }
            Action::Record => self.can_edit() || self.report.recording,
            _ => true,
        }
    }

    /// An action's name and its keys.
    pub fn describe(
        &self,
        context: &egui::Context,
        action: &Action,
    ) -> (&'static str, Vec<String>) {
        let binding = self.bindings.iter().find(|binding| binding.action == *action);
        binding.map(|binding| (binding.name, binding.keys_text(context))).unwrap_or_default()
    }

    /// Gives a widget its action's name and a tooltip with the keys. Returns the action on a click.
    pub fn attach(&self, response: Response, action: Action) -> Option<Action> {
        let (name, keys) = self.describe(&response.ctx, &action);
        let tip =
            if keys.is_empty() { name.into() } else { format!("{name}  ({})", keys.join(" or ")) };
        let response =
            response.accessible_name(name).on_hover_text(&tip).on_disabled_hover_text(&tip);
        response.clicked().then_some(action)
    }

    pub fn button(&self, ui: &mut Ui, button: Button<'_>, action: Action) -> Option<Action> {
        self.attach(ui.add_enabled(self.can(&action), button), action)
    }
}

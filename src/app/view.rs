//! The state that panels and dialogs may read. They change none of it.

use std::path::PathBuf;

use egui::{Button, Response, Ui};

use super::{
    action::Action,
    appearance::Appearance,
    autosave_list::AutosaveList,
    export_settings::ExportSettings,
    keys::Binding,
    permissions::{Conditions, Scope},
    tools::Tools,
    widgets::annotate,
};
use crate::{
    controller::{Request, StatusReport},
    render::Look,
    storage::Favorite,
    world::Palette,
};

pub struct View<'a> {
    pub report: &'a StatusReport,
    pub conditions: Conditions,
    /// How many requests have been sent, to compare with [`StatusReport::handled`].
    pub sent: u64,
    pub tools: &'a Tools,
    pub bindings: &'a [Binding],
    pub autosaves: &'a AutosaveList,
    pub favorites: &'a [Favorite],
    /// Files that were opened or saved, newest first.
    pub recent: &'a [PathBuf],
    pub appearance: &'a Appearance,
    pub export: &'a ExportSettings,
    pub compact: bool,
    pub is_touch: bool,
    /// The graphics API that a page draws with.
    pub web_graphics: Option<&'static str>,
    pub frames_per_second: f64,
}

impl View<'_> {
    pub fn can_edit(&self) -> bool {
        self.conditions.check_scope(Scope::Editing).is_ok()
    }

    pub fn look(&self) -> Look {
        self.appearance.look(self.report)
    }

    pub fn palette(&self) -> Palette {
        self.appearance.palette(self.report)
    }

    /// Whether an action's toggle is on or its choice is the present one. It is `None` for any other action.
    pub fn is_on(&self, action: &Action) -> Option<bool> {
        Some(match *action {
            Action::Request(Request::PlayOrPause) => self.report.playing,
            Action::Record => self.report.recording,
            Action::Grid => self.appearance.grid,
            Action::StrobeGuard => self.appearance.has_strobe_guard,
            Action::Look(look) => look == self.look(),
            Action::Frame(size) => size == self.export.size,
            _ => return None,
        })
    }

    pub fn can(&self, action: &Action) -> bool {
        self.conditions.check(action).is_ok()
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
        self.is_on(&action)
            .into_iter()
            .for_each(|is_on| annotate(&response, |node| node.set_toggled(is_on.into())));
        response.clicked().then_some(action)
    }

    /// A button that is named by its own text.
    pub fn text_button(&self, ui: &mut Ui, button: Button<'_>, action: Action) -> Option<Action> {
        ui.add_enabled(self.can(&action), button).clicked().then_some(action)
    }

    /// A button that is named by its action, with the keys in its tooltip.
    pub fn button(&self, ui: &mut Ui, button: Button<'_>, action: Action) -> Option<Action> {
        self.attach(ui.add_enabled(self.can(&action), button), action)
    }
}

//! The controls around the board, one file a panel. Each takes the view and its own state, and
//! returns actions.

mod board;
mod earlier;
mod generations_rule;
mod menu;
mod nine_color_rule;
mod plot;
mod population;
mod rule_controls;
mod rule_in_words;
mod rules;
mod status;
mod timeline;
mod tool_options;
mod toolbox;
mod transport;

use std::collections::BTreeSet;

use egui::{Frame, Margin, Panel, Ui};

use super::{
    action::Action,
    view::View,
    widgets::{section, target},
};
use crate::{
    storage::Favorite,
    world::{Preset, Soup},
};

const PHONE_WIDTH: f32 = 360.0;
const MIN_WIDTH_BESIDE: f32 = 540.0;
/// On a touch screen with less height than this, the tools are hidden while the settings are shown.
const ROOM_FOR_BOTH: f32 = 600.0;

pub struct Panels {
    pub are_hidden: bool,
    /// In the compact layout, whether the settings are unfolded.
    pub shows_settings: bool,
    /// The titles of the sections that are folded.
    pub folded: BTreeSet<String>,
    rules: rules::RulesPanel,
    board: board::BoardPanel,
}

impl Panels {
    pub fn new() -> Self {
        Self {
            are_hidden: false,
            shows_settings: false,
            folded: BTreeSet::new(),
            rules: Default::default(),
            board: board::BoardPanel::new(Preset::DEFAULT.recipe(0).soup),
        }
    }

    /// Returns the soup that the fill controls are set to.
    pub fn soup(&self) -> Soup {
        self.board.soup
    }

    /// Sets the fill controls to a soup, unless that is empty.
    pub fn fill_like(&mut self, Soup { percent, colors, .. }: Soup) {
        if percent > 0 {
            (self.board.soup.percent, self.board.soup.colors) = (percent, colors);
        }
    }

    /// Drops invalid text in the rule field, which then shows the world's rule again.
    pub fn drop_bad_text(&mut self, favorites: &[Favorite]) {
        self.rules.drop_bad_text(favorites);
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
        if self.are_hidden {
            return view.is_touch.then(|| show_controls_button(ui)).flatten().into_iter().collect();
        }
        let frame = Frame::new().inner_margin(Margin::symmetric(8, 5));
        let fixed = |panel: Panel| panel.frame(frame).resizable(false);
        let mut actions = fixed(Panel::top("menu"))
            .show(ui, |ui| menu::show(ui, view, self.shows_settings))
            .inner;
        if view.conditions.is_exploring {
            return actions;
        }
        let room = ui.available_size();
        if view.compact && view.is_touch && room.x > room.y && room.x > MIN_WIDTH_BESIDE {
            // A phone on its side has no height to spare.
            fixed(Panel::right("beside")).exact_size(PHONE_WIDTH.min(0.58 * room.x)).show(
                ui,
                |ui| {
                    actions.extend(match self.shows_settings {
                        true => self.settings(ui, view),
                        false => {
                            egui::ScrollArea::vertical()
                                .show(ui, |ui| controls(ui, view, true))
                                .inner
                        }
                    })
                },
            );
            return actions;
        }
        let bottom = Panel::bottom(if view.compact { "compact controls" } else { "controls" });
        let is_short = view.is_touch && room.y < ROOM_FOR_BOTH;
        let has_tools = view.compact && !(self.shows_settings && is_short);
        fixed(bottom).show(ui, |ui| actions.extend(controls(ui, view, has_tools)));
        let settings = if view.compact {
            let height = (ui.available_height() * 0.55).min(320.0);
            self.shows_settings.then(|| fixed(Panel::bottom("compact settings")).exact_size(height))
        } else {
            fixed(Panel::left("tools")).exact_size(112.0).show(ui, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| actions.extend(toolbox::show(ui, view)));
            });
            Some(fixed(Panel::right("settings")).exact_size(if view.is_touch {
                PHONE_WIDTH
            } else {
                284.0
            }))
        };
        if let Some(panel) = settings {
            panel.show(ui, |ui| actions.extend(self.settings(ui, view)));
        }
        actions
    }

    fn settings(&mut self, ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_enabled_ui(view.can_edit(), |ui| {
                section(ui, "Rules", &mut self.folded, |ui| {
                    actions.extend(self.rules.show(ui, view))
                });
                section(ui, "Board", &mut self.folded, |ui| {
                    actions.extend(self.board.show(ui, view))
                });
            });
            section(ui, "Population", &mut self.folded, |ui| {
                actions.extend(population::show(ui, view))
            });
        });
        actions
    }
}

fn controls(ui: &mut Ui, view: &View<'_>, has_tools: bool) -> Vec<Action> {
    let mut actions = if has_tools { toolbox::show(ui, view) } else { Vec::new() };
    actions.extend(transport::show(ui, view));
    status::show(ui, view);
    actions
}

/// With no keyboard there is no key to bring the controls back.
fn show_controls_button(ui: &Ui) -> Option<Action> {
    let corner =
        egui::Area::new(egui::Id::unique("way back")).anchor(egui::Align2::RIGHT_TOP, [-4.0, 4.0]);
    let button = egui::Button::new("⚙")
        .min_size(target(ui, 0.0, 0.0))
        .fill(egui::Color32::from_black_alpha(120));
    let button = corner.show(ui.ctx(), |ui| ui.add(button)).inner;
    button.accessible_name("Show the controls").clicked().then_some(Action::HideOverlay)
}

//! Pieces that several panels use.

use egui::{Button, Response, RichText, Sense, Ui, Vec2};

use crate::{
    app::{actions::Action, state::App},
    render::color32,
    world::Color,
};

/// Room for the text before a slider, and for the value after it.
const LABEL_WIDTH: f32 = 62.0;
pub const VALUE_WIDTH: f32 = 40.0;

impl App {
    /// An action's name and its keys.
    pub(super) fn describe(&self, action: &Action) -> (&'static str, Vec<String>) {
        let binding = self.bindings.iter().find(|binding| binding.action == *action);
        binding.map(|binding| (binding.name, binding.keys_text(&self.context))).unwrap_or_default()
    }

    /// Gives a widget its action's name, a tooltip with the keys, and the action itself.
    pub(super) fn attach(&mut self, response: Response, action: Action) {
        let (name, keys) = self.describe(&action);
        let tip = format!("{name}  ({})", keys.join(" or "));
        if response.accessible_name(name).on_hover_text(&tip).on_disabled_hover_text(&tip).clicked()
        {
            self.perform(action);
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, button: Button<'_>, action: Action) {
        self.attach(ui.add_enabled(self.can(&action), button), action);
    }
}

pub fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(title).strong().size(14.0))
        .default_open(true)
        .show_unindented(ui, content);
    ui.add_space(4.0);
}

/// A row that begins with a label. Its slider takes what the label and the value leave.
pub fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        let width = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
        content(ui)
    })
    .inner
}

pub fn swatch(ui: &mut Ui, color: Color, side: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), sense);
    ui.painter().rect_filled(rect.shrink(side / 9.0), side / 7.0, color32(color));
    response
}

/// 1234567 as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 cell`, `1,234 cells`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

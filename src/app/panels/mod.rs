//! The controls around the board, one file a panel.

mod board;
mod menu;
mod population;
mod rules;
mod status;
mod toolbox;
mod transport;
mod widgets;

use egui::{Color32, Frame, Margin, Panel, Ui};
pub use transport::next_speed;
use widgets::grouped;
pub use widgets::{counted, swatch};

use super::state::App;
use crate::{
    engine::Setup,
    render::PANEL_COLOR,
    world::{Counts, Rule, Soup},
};

/// What controls hold that is not, or not yet, part of the world.
pub struct Drafts {
    pub soup: Soup,
    pub size: [u32; 2],
    /// The rule's text while it is being edited or is wrong.
    rule_text: Option<String>,
    /// What turning evolution back on restores.
    evolution: Counts,
    /// A slider is being dragged, and its changes are one undo.
    dragging_rule: bool,
    /// In the compact layout, whether the settings are unfolded.
    settings_shown: bool,
}

impl Drafts {
    pub fn new(setup: Setup, soup: Soup) -> Self {
        let size = [setup.size.width(), setup.size.height()];
        Self {
            soup,
            size,
            rule_text: None,
            evolution: Rule::default().evolution,
            dragging_rule: false,
            settings_shown: false,
        }
    }
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(6.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        let [red, green, blue] = PANEL_COLOR;
        visuals.panel_fill = Color32::from_rgb(red, green, blue);
        visuals.window_fill = Color32::from_rgb(0x1e, 0x20, 0x26);
        visuals.selection.bg_fill = Color32::from_rgb(0x5a, 0x3f, 0xb8);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = Color32::from_rgb(0xff, 0x80, 0x78);
        (visuals.window_shadow, visuals.popup_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xc8);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(0xdc);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x2f, 0x31, 0x3a);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x3a, 0x3c, 0x47);
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
    });
}

pub fn show(app: &mut App, ui: &mut Ui, compact: bool) {
    let frame = Frame::new().inner_margin(Margin::symmetric(8, 5));
    let fixed = |panel: Panel| panel.frame(frame).resizable(false);
    fixed(Panel::top("menu")).show(ui, |ui| menu::show(app, ui, compact));
    if compact {
        fixed(Panel::bottom("compact controls")).show(ui, |ui| {
            toolbox::show(app, ui, true);
            transport::show(app, ui, true);
            status::show(app, ui, true);
        });
        if app.drafts.settings_shown {
            let height = (ui.available_height() * 0.55).min(320.0);
            fixed(Panel::bottom("compact settings"))
                .exact_size(height)
                .show(ui, |ui| settings(app, ui));
        }
    } else {
        fixed(Panel::bottom("controls")).show(ui, |ui| {
            transport::show(app, ui, false);
            status::show(app, ui, false);
        });
        fixed(Panel::left("tools")).exact_size(112.0).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| toolbox::show(app, ui, false));
        });
        fixed(Panel::right("settings")).exact_size(284.0).show(ui, |ui| settings(app, ui));
    }
}

fn settings(app: &mut App, ui: &mut Ui) {
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_enabled_ui(app.report.replay.is_none(), |ui| {
            widgets::section(ui, "Rules", |ui| rules::show(app, ui));
            widgets::section(ui, "Board", |ui| board::show(app, ui));
        });
        widgets::section(ui, "Population", |ui| population::show(app, ui));
    });
}

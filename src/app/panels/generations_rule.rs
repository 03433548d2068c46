//! The controls of a two-state or Generations rule.

use egui::Ui;

use super::{
    rule_controls::{meaning, range, range_heading},
    rule_in_words,
};
use crate::{
    app::{
        inputs::slider,
        widgets::{row, slider_value, target},
    },
    world::{
        GenerationsRule,
        generations::{Neighborhood, Notation, Table, Totalistic},
    },
};

pub fn controls(ui: &mut Ui, rule: GenerationsRule) -> GenerationsRule {
    let table = match Notation::of(&rule.table()) {
        Notation::Totalistic(counts) => count_controls(ui, counts, rule.states()),
        Notation::Isotropic { .. } | Notation::Map(_) => {
            ui.label("This rule depends on how the neighbors are arranged. Change it in its text.");
            rule.table()
        }
    };
    let mut states = rule.states();
    ui.add_enabled_ui(!rule.has_birth_on_0(), |ui| {
        row(ui, "States", |ui| {
            let slider =
                slider(ui, &mut states, GenerationsRule::STATES, true).accessible_name("States");
            slider_value(ui, &slider, states.to_string());
        })
    });
    meaning(ui, &rule_in_words::states(rule));
    GenerationsRule::new(table, states).unwrap_or(rule)
}

fn count_controls(ui: &mut Ui, mut counts: Totalistic, states: u8) -> Table {
    let most = counts.neighborhood.size();
    range_heading(ui);
    range(ui, "Birth", &mut counts.birth, u8::from(states > 2)..=most);
    meaning(ui, &rule_in_words::white_birth(counts.birth));
    range(ui, "Survival", &mut counts.survival, 0..=most);
    meaning(ui, &rule_in_words::white_survival(counts.survival));
    row(ui, "Neighbors", |ui| {
        for (choice, name) in Neighborhood::ALL.into_iter().zip(["All 8", "Hex 6", "Sides 4"]) {
            let button = egui::Button::selectable(counts.neighborhood == choice, name);
            if ui.add(button.min_size(target(ui, 0.0, 0.0))).clicked() {
                counts.neighborhood = choice;
            }
        }
    });
    counts.table()
}

//! The controls of a nine-color rule.

use egui::Ui;

use super::{
    rule_controls::{meaning, range, range_heading},
    rule_in_words,
};
use crate::{
    app::{
        inputs::slider,
        widgets::{VALUE_WIDTH, row, slider_value},
    },
    world::{Cell, Counts, Rule},
};

pub fn sliders(ui: &mut Ui, rule: &mut Rule) {
    range_heading(ui);
    range(ui, "Birth", &mut rule.birth, 0..=8);
    meaning(ui, &rule_in_words::birth(rule));
    // If a range now reaches the death threshold, the threshold is raised so that the range has its effect.
    let highest = range(ui, "Survival", &mut rule.survival, 0..=8);
    meaning(ui, &rule_in_words::survival(rule));
    if let Some(highest) = highest.max(range(ui, "Evolution", &mut rule.evolution, 0..=8)) {
        rule.death = rule.death.max(highest + 1);
    }
    meaning(ui, &rule_in_words::evolution(rule));
    row(ui, "Death", |ui| {
        let slider = slider(ui, &mut rule.death, 1..=Rule::NO_DEATH, false)
            .accessible_name("Death threshold");
        slider_value(
            ui,
            &slider,
            if rule.death == Rule::NO_DEATH { "off".into() } else { format!("{}+", rule.death) },
        );
    });
    meaning(ui, &rule_in_words::death(rule));
    ui.label("Color Expansion Rate");
    ui.horizontal(|ui| {
        let mut rate = rule.rate.unwrap_or(Rule::DEFAULT_RATE);
        ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH;
        let slider =
            slider(ui, &mut rate, 1..=Cell::MAX_TIMER, true).accessible_name("Expansion rate");
        if slider.changed() {
            rule.rate = Some(rate);
        }
        slider_value(ui, &slider, rule.rate.map_or("off".into(), |rate| rate.to_string()));
    });
    meaning(ui, &rule_in_words::rate(rule));
}

/// `last_evolution` is what turning evolution back on restores.
pub fn toggles(ui: &mut Ui, rule: &mut Rule, last_evolution: &mut Option<Counts>) {
    if !rule.evolution.is_empty() {
        *last_evolution = Some(rule.evolution);
    }
    let mut evolves = !rule.evolution.is_empty();
    ui.columns_const(|[left, right]| {
        toggle(
            left,
            &mut rule.movers,
            "Moving Cells",
            ["No spores are sent.", "Spores convert groups."],
        );
        toggle(
            right,
            &mut rule.fights,
            "Neighbors Fight",
            ["No cell fights.", "Higher colors win."],
        );
        let meanings = ["Cells keep their color.", "Cells climb the rainbow."];
        if toggle(left, &mut evolves, "Color evolution", meanings) {
            let restored = last_evolution.unwrap_or(Rule::default().evolution);
            rule.evolution = if evolves { restored } else { Counts::default() };
        }
        let meanings = ["Surviving beats evolving.", "Evolving beats surviving."];
        toggle(right, &mut rule.evolution_first, "Evolution first", meanings);
    });
    if rule.movers || rule.fights {
        rule.rate.get_or_insert(Rule::DEFAULT_RATE);
    }
}

/// A checkbox, with what it means when it is off and when it is on. Returns whether it was changed.
fn toggle(ui: &mut Ui, is_on: &mut bool, name: &str, meanings: [&str; 2]) -> bool {
    let has_changed = ui.checkbox(is_on, name).changed();
    meaning(ui, meanings[usize::from(*is_on)]);
    has_changed
}

pub fn warnings(ui: &mut Ui, rule: &Rule) {
    let cut_off = [("survival", rule.survival), ("evolution", rule.evolution)]
        .into_iter()
        .filter_map(|(name, counts)| {
            let lost: Vec<_> = counts
                .iter()
                .filter(|&count| count >= rule.death)
                .map(|count| count.to_string())
                .collect();
            (!lost.is_empty()).then(|| format!("{name} at {}", lost.join(", ")))
        });
    let cut_off: Vec<_> = cut_off.collect();
    if !cut_off.is_empty() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("Death cuts off {}.", cut_off.join(" and ")),
        );
    }
    if rule.flashes() {
        ui.colored_label(ui.visuals().warn_fg_color, "Birth on 0 makes the whole board flash.");
    }
}

//! The rule, as sliders, toggles and text.

use egui::Ui;

use super::rule_in_words;
use crate::{
    app::{
        action::Action,
        inputs::slider,
        view::View,
        widgets::{VALUE_WIDTH, row, slider_value, target},
    },
    formats::rule_syntax,
    session::Gesture,
    storage::Favorite,
    world::{Cell, Command, Counts, Edges, Preset, Rule},
};

#[derive(Default)]
pub struct RulesPanel {
    /// The rule and edges that the controls were last set to, with the number of the request once it is sent.
    /// The controls show these until the report has caught up.
    asked: Option<(Rule, Edges, Option<u64>)>,
    /// The rule's text while it is being edited or is wrong.
    text: Option<String>,
    /// What turning evolution back on restores.
    evolution: Option<Counts>,
    /// A slider is being dragged, and its changes are one undo.
    is_dragging: bool,
}

impl RulesPanel {
    pub fn drop_bad_text(&mut self, favorites: &[Favorite]) {
        self.text.take_if(|text| rule_in(text, favorites).is_err());
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
        self.asked.take_if(|(.., number)| *number.get_or_insert(view.sent) <= view.report.handled);
        let mut old = view.report.setup;
        if let Some((rule, edges, _)) = self.asked {
            (old.rule, old.edges) = (rule, edges);
        }
        let (mut rule, mut edges) = (old.rule, old.edges);
        // First, where it is in sight without scrolling, and above a phone's keyboard.
        if view.is_touch {
            text(ui, &mut self.text, &mut rule, view.favorites);
        }
        let typed = rule;
        sliders(ui, &mut rule);
        let slid = rule != typed;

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
                let restored = self.evolution.unwrap_or(Rule::default().evolution);
                rule.evolution = if evolves { restored } else { Counts::default() };
            }
            let meanings = ["Surviving beats evolving.", "Evolving beats surviving."];
            toggle(right, &mut rule.evolution_first, "Evolution first", meanings);
        });
        row(ui, "Edges", |ui| choose_edges(ui, &mut edges, rule));
        if ui.button("Reset to defaults").clicked() {
            (rule, edges, self.text) = (Rule::default(), Edges::default(), None);
        }
        if !rule.evolution.is_empty() {
            self.evolution = Some(rule.evolution);
        }
        if rule.movers || rule.fights {
            rule.rate.get_or_insert(Rule::DEFAULT_RATE);
        }
        if rule != old.rule {
            self.text = None;
        }
        if !view.is_touch {
            text(ui, &mut self.text, &mut rule, view.favorites);
        }
        warnings(ui, &rule);

        let mut gesture = if self.is_dragging { Gesture::Continues } else { Gesture::Begins };
        self.is_dragging = (slid || self.is_dragging) && ui.input(|input| input.pointer.any_down());
        let mut actions = Vec::new();
        if rule != old.rule {
            actions.push(Action::command(
                Command::SetRule(rule),
                std::mem::replace(&mut gesture, Gesture::Continues),
            ));
        }
        if edges != old.edges {
            actions.push(Action::command(Command::SetEdges(edges), gesture));
        }
        if !actions.is_empty() {
            self.asked = Some((rule, edges.under(rule), None));
        }
        actions
    }
}

/// Says in plain words what the control above does.
fn meaning(ui: &mut Ui, text: &str) {
    ui.add_space(-5.0);
    ui.label(egui::RichText::new(text).size(11.0).color(egui::Color32::from_gray(0x98)));
}

/// A checkbox, with what it means when it is off and when it is on. Returns whether it was changed.
fn toggle(ui: &mut Ui, is_on: &mut bool, name: &str, meanings: [&str; 2]) -> bool {
    let has_changed = ui.checkbox(is_on, name).changed();
    meaning(ui, meanings[usize::from(*is_on)]);
    has_changed
}

fn choose_edges(ui: &mut Ui, edges: &mut Edges, rule: Rule) {
    for (choice, name, summary) in [
        (Edges::Wall, "Walls", "Nothing lies beyond the board"),
        (Edges::Wrap, "Wrap", "Each side joins the opposite one"),
        (
            Edges::Grow,
            "Grow",
            "The board is enlarged as cells come near a side. Spores in flight go",
        ),
    ] {
        let obstacle = choice.check_for_rule(rule).err().map(|error| format!("Not now: {error}"));
        let button =
            egui::Button::selectable(*edges == choice, name).min_size(target(ui, 0.0, 0.0));
        let button = ui.add_enabled(obstacle.is_none(), button).on_hover_text(summary);
        if button.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
            *edges = choice;
        }
    }
}

fn sliders(ui: &mut Ui, rule: &mut Rule) {
    ui.add_space(-10.0);
    row(ui, "", |ui| {
        let width = (ui.spacing().slider_width - ui.spacing().item_spacing.x) / 2.0;
        let half = egui::vec2(width, ui.spacing().interact_size.y);
        for end in ["min", "max"] {
            ui.add_sized(half, egui::Label::new(egui::RichText::new(end).weak()));
        }
    });
    ui.add_space(-8.0);
    range(ui, "Birth", &mut rule.birth);
    meaning(ui, &rule_in_words::birth(rule));
    // If a range now reaches the death threshold, the threshold is raised so that the range has its effect.
    let highest = range(ui, "Survival", &mut rule.survival);
    meaning(ui, &rule_in_words::survival(rule));
    if let Some(highest) = highest.max(range(ui, "Evolution", &mut rule.evolution)) {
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

/// Sliders for a minimum and a maximum. Returns the new maximum if it was raised.
fn range(ui: &mut Ui, label: &str, counts: &mut Counts) -> Option<u8> {
    let old = counts.bounds();
    let (mut low, mut high) = old.clone().map_or((0, 0), |bounds| bounds.into_inner());
    row(ui, label, |ui| {
        ui.spacing_mut().slider_width =
            (ui.spacing().slider_width - ui.spacing().item_spacing.x) / 2.0;
        let mut slider = |value: &mut u8, end: &str| {
            let name = format!("{label} {end}");
            slider(ui, value, 0..=8, false).accessible_name(&name).on_hover_text(name).changed()
        };
        // Each end pushes the other ahead of it.
        let low_moved = slider(&mut low, "minimum");
        high = high.max(low);
        let changed = slider(&mut high, "maximum") || low_moved;
        low = low.min(high);
        if changed {
            *counts = (low..=high).collect();
        }
        ui.add(
            egui::Label::new(match *counts {
                set if set.is_empty() => "none".into(),
                set if set == (low..=high).collect() => format!("{low}–{high}"),
                set => set.iter().map(|count| count.to_string()).collect::<Vec<_>>().join(","),
            })
            .truncate(),
        );
        changed.then_some(high).filter(|high| old.is_none_or(|old| high > old.end()))
    })
}

/// Reads a rule, or the name of a preset or a favorite.
fn rule_in(text: &str, favorites: &[Favorite]) -> Result<Rule, String> {
    let favorite = favorites.iter().find(|it| it.is_called(text)).map(|it| it.recipe.rule);
    let named = favorite.or(Preset::named(text.trim()).map(Preset::rule));
    rule_syntax::rule(text).or_else(|error| named.ok_or(error.to_string()))
}

fn text(ui: &mut Ui, draft: &mut Option<String>, rule: &mut Rule, favorites: &[Favorite]) {
    let mut text = draft.clone().unwrap_or_else(|| rule.to_string());
    let field = ui.add(
        egui::TextEdit::singleline(&mut text)
            .font(egui::TextStyle::Monospace)
            .min_size(target(ui, 0.0, 0.0))
            .align(egui::Align2::LEFT_CENTER)
            .desired_width(f32::INFINITY),
    );
    let field = field
        .accessible_name("Rule text")
        .on_hover_text("Any rule, such as B36/S23, or a preset's name. Enter applies it.");
    if field.changed() {
        *draft = Some(text);
    }
    match draft.as_deref().map(|text| rule_in(text, favorites)) {
        _ if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) => {
            *draft = None
        }
        Some(Ok(typed)) if !field.has_focus() => (*rule, *draft) = (typed, None),
        Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error),
        _ => {}
    }
}

fn warnings(ui: &mut Ui, rule: &Rule) {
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

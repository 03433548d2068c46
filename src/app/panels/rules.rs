//! The rule, as sliders, toggles and text.

use egui::Ui;

use super::{generations_rule, nine_color_rule};
use crate::{
    app::{
        action::Action,
        view::View,
        widgets::{row, target},
    },
    formats::rule_syntax,
    session::Gesture,
    storage::Favorite,
    world::{Command, Counts, Edges, Preset, Rule},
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
        match rule.generations {
            Some(family) => rule = generations_rule::controls(ui, family).into(),
            None => nine_color_rule::sliders(ui, &mut rule),
        }
        let slid = rule != typed;
        if rule.generations.is_none() {
            nine_color_rule::toggles(ui, &mut rule, &mut self.evolution);
        }
        row(ui, "Edges", |ui| choose_edges(ui, &mut edges, rule));
        if ui.button("Reset to defaults").clicked() {
            (rule, edges, self.text) = (Rule::default(), Edges::default(), None);
        }
        if rule != old.rule {
            self.text = None;
        }
        if !view.is_touch {
            text(ui, &mut self.text, &mut rule, view.favorites);
        }
        nine_color_rule::warnings(ui, &rule);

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
    let field = field.accessible_name("Rule text").on_hover_text(
        "Any rule, such as B36/S23 or Star Wars, or a preset's name. Enter applies it.",
    );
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

use egui::{RichText, Sense, Ui};

use super::{floating::Floating, lessons::Lessons};
use crate::{
    app::{action::Action, view::View, widgets::swatch},
    world::{Color, Palette, Preset},
};

const RULES: [(&str, &str); 6] = [
    (
        "Neighbors",
        "A cell counts its eight neighbors one color at a time, so each color lives \
             its own game of Life.",
    ),
    ("Birth", "An empty cell comes alive in the lowest color whose count is in the birth range."),
    (
        "Survival",
        "A living cell stays if the count of its own color is in the survival range. \
             If it is in the evolution range instead, it takes the next color. Otherwise \
             it dies, as it always does at the death threshold.",
    ),
    (
        "Stagnation",
        "A cell that has survived for as many generations as the Color Expansion Rate is stagnant.",
    ),
    (
        "Spores",
        "A stagnant cell with three or more neighbors of its color sends out a spore. \
             After four steps the spore is armed: the first foreign group that it meets \
             takes its color, however large the group is.",
    ),
    (
        "Neighbors Fight",
        "A stagnant cell that sends no spore gives its color to the lower colors beside it.",
    ),
];

/// Each tip, and the preset whose rule and soup show it.
const TIPS: [(&str, &str); 3] = [
    ("Open the birth range for explosive reactions.", "wildfire"),
    ("Open the evolution range for endless color.", "rainbow"),
    ("Lower the survival minimum to 0 for crystals.", "crystals"),
];

pub fn show(
    context: &egui::Context,
    view: &View<'_>,
    lessons: &mut Lessons,
    open: &mut bool,
) -> Option<Action> {
    let window = Floating::new(context, "How it works", 460.0);
    let scrolling = egui::ScrollArea::vertical().auto_shrink(false);
    window
        .tall(f32::INFINITY)
        .show(open, |ui| scrolling.show(ui, |ui| page(ui, view, lessons)).inner)?
}

fn page(ui: &mut Ui, view: &View<'_>, lessons: &mut Lessons) -> Option<Action> {
    let lesson = lessons.show(ui, view);
    ui.weak("Choose a picture to put its world on the board.");
    heading(ui, "Things to try");
    let name = tip(ui, view, "Write your name, and shoot it with spores.", Action::AskText);
    let tried = TIPS.map(|(text, preset)| tip(ui, view, text, Action::Try(Preset::named(preset)?)));
    let mandala = tip(ui, view, "Mirrored rings and boxes grow into mandalas.", Action::Mandala);
    let explore = tip(ui, view, "There are billions of other rules.", Action::ToggleExplorer);
    heading(ui, "The rules in full");
    rules(ui, view.palette());
    heading(ui, "Keys");
    keys(ui, view);
    tried.into_iter().flatten().next().or(lesson).or(name).or(mandala).or(explore)
}

fn tip(ui: &mut Ui, view: &View<'_>, text: &str, action: Action) -> Option<Action> {
    ui.horizontal_wrapped(|ui| {
        let action = view.text_button(ui, egui::Button::new("Try it"), action);
        ui.label(text);
        action
    })
    .inner
}

fn keys(ui: &mut Ui, view: &View<'_>) {
    let context = ui.ctx().clone();
    let listed = view
        .bindings
        .iter()
        .filter(|binding| !binding.keys.is_empty() && !matches!(binding.action, Action::Color(_)));
    let keys = listed.map(|binding| (binding.name, binding.keys_text(&context).join(" or ")));
    let others = [
        ("Colors", "1 to 9"),
        ("Zoom", "Wheel or pinch"),
        ("Pan with any tool", "Right or middle drag, or two fingers"),
    ];
    egui::Grid::new("keys").striped(true).show(ui, |ui| {
        for (name, keys) in others.map(|(name, keys)| (name, keys.into())).into_iter().chain(keys) {
            ui.label(name);
            ui.strong(keys);
            ui.end_row();
        }
    });
}

fn rules(ui: &mut Ui, palette: Palette) {
    ui.scope(|ui| {
        // Otherwise each rule's first line would be as tall as a button.
        ui.spacing_mut().interact_size.y = 0.0;
        for (term, meaning) in RULES {
            ui.horizontal_wrapped(|ui| {
                ui.strong(term);
                ui.label(meaning);
            });
        }
    });
    heading(ui, "The order of the colors");
    egui::Grid::new("colors").show(ui, |ui| {
        for colors in Color::LIVING.chunks(3) {
            for &color in colors {
                ui.horizontal(|ui| {
                    swatch(ui, palette, color, 14.0, Sense::hover());
                    ui.label(format!("{} {}", color as u8, color.name()));
                });
            }
            ui.end_row();
        }
    });
    ui.label("A magenta cell that evolves leaves as a white spore, and it all starts again.");
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).size(15.0).strong());
}

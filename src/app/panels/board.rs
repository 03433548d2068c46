//! The board's size, and what a random fill puts on it.

use egui::Ui;

use crate::{
    app::{
        action::Action,
        inputs::{number, slider},
        view::View,
        widgets::{menu, row, target},
    },
    session::Gesture,
    world::{Command, Size, Soup, Symmetry},
};

const SIDES: [u32; 11] = [50, 75, 100, 150, 200, 250, 300, 350, 400, 450, 500];

pub struct BoardPanel {
    pub soup: Soup,
    /// The sides in the number fields. They are set again whenever the board's size changes.
    sides: [u32; 2],
    board: Option<Size>,
    /// The seed in its field. It is set again whenever the world's seed changes.
    seed: u32,
    world_seed: Option<u32>,
}

impl BoardPanel {
    pub fn new(soup: Soup) -> Self {
        Self { soup, sides: [0; 2], board: None, seed: 0, world_seed: None }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Action> {
        let (board, mut action) = (view.report.setup.size, None);
        if self.board.replace(board) != Some(board) {
            self.sides = [board.width(), board.height()];
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let [width, height] = &mut self.sides;
            side(ui, "Width", width);
            ui.label(" × ");
            side(ui, "Height", height);
            ui.add_space(4.0);
            let size = Size::clamped(*width, *height);
            if ui.button("Apply Size").on_hover_text("Keeps the cells that still fit").clicked()
                && size != board
            {
                action = Some(match size.check_host_limit() {
                    Ok(size) => Action::command(Command::Resize(size), Gesture::Begins),
                    Err(error) => Action::ShowError(error.to_string()),
                });
            }
        });
        let soup = &mut self.soup;
        row(ui, "Fill density", |ui| {
            slider(ui, &mut soup.percent, 0..=100, true).accessible_name("Fill percent");
            ui.label(format!("{}%", soup.percent));
        });
        row(ui, "Fill colors", |ui| {
            slider(ui, &mut soup.colors, 1..=9, true).accessible_name("Colors in a fill");
            ui.label(soup.colors.to_string());
        });
        if self.world_seed.replace(view.report.setup.seed) != Some(view.report.setup.seed) {
            self.seed = view.report.setup.seed;
        }
        row(ui, "Seed", |ui| {
            number(ui, &mut self.seed, |it| it)
                .accessible_name("Seed of a fill")
                .on_hover_text("Click to type");
            if ui.button("Fill with it").clicked() {
                action = Some(Action::Fill(self.seed));
            }
        });
        row(ui, "Symmetry", |ui| {
            for symmetry in Symmetry::ALL {
                let name = if symmetry == Symmetry::None {
                    "none".into()
                } else {
                    format!("×{symmetry}")
                };
                let choice = egui::Button::selectable(symmetry == view.tools.symmetry, name);
                let choice = ui.add(choice.min_size(target(ui, 0.0, 0.0)));
                if choice.on_hover_text("Mirrors a random fill, and what you draw").clicked() {
                    action = Some(Action::Mirror(symmetry));
                }
            }
        });
        action
    }
}

/// A number to type, with a dropdown of the usual ones.
fn side(ui: &mut Ui, name: &str, value: &mut u32) {
    number(ui, value, |it| {
        it.range(Size::MIN_SIDE..=Size::MAX_SIDE).clamp_existing_to_range(false)
    })
    .accessible_name(name)
    .on_hover_text(format!("{name}: click to type, from 4 to 16384"));
    let dropdown = menu(ui, egui::Button::new("⏷"), |ui| {
        for choice in SIDES {
            ui.selectable_value(value, choice, choice.to_string());
        }
    });
    dropdown.accessible_name(format!("{name} choices"));
}

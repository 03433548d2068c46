//! Asking for words to write on the board.

use egui::{Button, Ui};

use crate::{
    app::{
        action::Action,
        inputs::slider,
        widgets::{self, row, target},
    },
    compositor::Lettering,
};

const HEIGHTS: std::ops::RangeInclusive<u32> = 6..=120;

/// It keeps its text while it is closed, so that a word can be stamped again in another size or color.
pub struct TextDialog {
    pub open: bool,
    text: String,
    is_colorful: bool,
    /// The height of a stamp's capitals, in cells.
    height: u32,
}

impl Default for TextDialog {
    fn default() -> Self {
        Self { open: false, text: String::new(), is_colorful: false, height: 20 }
    }
}

impl TextDialog {
    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        if !self.open {
            return None;
        }
        // It is at the top, where a phone's keyboard does not cover it.
        let modal = widgets::modal_at("Text dialog", egui::Align2::CENTER_TOP)
            .show(context, |ui| self.contents(ui));
        self.open = modal.inner.is_none() && !modal.should_close();
        modal.inner?
    }

    /// Returns `None` while the dialog stays open, and then the action, if any.
    fn contents(&mut self, ui: &mut Ui) -> Option<Option<Action>> {
        widgets::set_modal_width(ui, 32.0, 330.0);
        let field = egui::TextEdit::singleline(&mut self.text)
            .hint_text("Your name, or any words")
            .font(egui::FontId::proportional(22.0))
            .align(egui::Align2::LEFT_CENTER)
            .char_limit(Lettering::MAX_CHARACTERS);
        let field = ui.add(field.desired_width(f32::INFINITY).min_size(ui.spacing().interact_size));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        field.accessible_name("Words");

        let (has_words, mut answer) = (!self.text.trim().is_empty(), None);
        let wide = target(ui, ui.available_width(), 30.0);
        let write =
            Button::new("Write it large, on a clear board").fill(ui.visuals().selection.bg_fill);
        if ui.add_enabled(has_words, write.min_size(wide)).clicked() || entered && has_words {
            answer =
                Some(Some(Action::Write(self.text.clone(), if self.is_colorful { 9 } else { 1 })));
        }
        ui.checkbox(&mut self.is_colorful, "Each letter in the next color");
        ui.separator();
        row(ui, "Stamp size", |ui| {
            slider(ui, &mut self.height, HEIGHTS, true).accessible_name("Height of the letters");
            ui.label(self.height.to_string());
        });
        ui.horizontal(|ui| {
            if ui.add_enabled(has_words, Button::new("Stamp it on this world")).clicked() {
                answer = Some(Some(Action::Stamp(self.text.clone(), self.height)));
            }
            if ui.button("Cancel").clicked() {
                answer = Some(None);
            }
        });
        answer
    }
}

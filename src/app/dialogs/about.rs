//! A pattern's name and comments.

use super::floating::Floating;
use crate::formats::PatternInfo;

/// Sets `slot` to `None` when the dialog is closed.
pub fn show(slot: &mut Option<PatternInfo>, context: &egui::Context) {
    let (Some(PatternInfo { name, comments }), mut is_open) = (&slot, true) else { return };
    let height = (context.content_rect().height() - 160.0).clamp(60.0, 420.0);
    Floating::new(context, "About this pattern", 620.0).show(&mut is_open, |ui| {
        name.iter().for_each(|name| _ = ui.heading(name));
        // Comments hold tables and small pictures.
        let text = egui::Label::new(egui::RichText::new(comments.trim_end()).monospace());
        egui::ScrollArea::vertical()
            .max_height(height)
            .show(ui, |ui| ui.add(text.selectable(true)));
    });
    slot.take_if(|_| !is_open);
}

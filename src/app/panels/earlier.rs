//! File > Earlier worlds: the autosaves, each with a picture.

use egui::{Button, Ui};

use crate::{
    app::{
        action::{Action, FilePurpose},
        view::View,
        widgets::{grouped, scrolling, thumbnail_atom},
    },
    controller::Request,
    storage::{Autosave, SlotState},
};

pub fn show(ui: &mut Ui, view: &View<'_>) -> Vec<Action> {
    let (can_open, mut actions) = (view.can(&Action::AskPath(FilePurpose::Open)), Vec::new());
    let entries = |ui: &mut Ui| {
        actions.extend(view.autosaves.all().iter().filter_map(|autosave| entry(ui, view, autosave)))
    };
    ui.add_enabled_ui(!view.autosaves.all().is_empty() && can_open, |ui| {
        ui.menu_button("Earlier worlds", |ui| scrolling(ui, entries))
    });
    actions
}

fn entry(ui: &mut Ui, view: &View<'_>, autosave: &Autosave) -> Option<Action> {
    let Autosave { slot, state, fingerprint, head, age } = *autosave;
    let state_name = match (state, slot.edited) {
        (_, None) => "watched",
        (SlotState::LastSeen, Some(edited)) if edited != fingerprint => "as last seen",
        _ => "as last edited",
    };
    let age = age.map(|age| format!(", {} ago", indicatif::HumanDuration(age))).unwrap_or_default();
    let text = format!("{}, generation {}\n{state_name}{age}", head.size, grouped(head.generation));
    let picture = view.autosaves.picture(fingerprint);
    let image = thumbnail_atom(picture.and_then(Option::as_ref));
    let button = ui.add(Button::new((image, text)).wrap_mode(egui::TextWrapMode::Extend));
    let wants_picture = picture.is_none() && ui.is_rect_visible(button.rect);
    match button.on_hover_text(head.rule.to_string()).clicked() {
        true => Some(Action::restore(autosave)),
        false => wants_picture.then(|| Action::Request(Request::Thumbnail((*autosave).into()))),
    }
}

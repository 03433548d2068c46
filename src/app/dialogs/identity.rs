//! What a selection has turned out to be.

use super::floating::Floating;
use crate::{
    analysis::Identity,
    app::{action::Action, widgets::target},
    controller::{Request, UserDataRequest},
};

#[derive(Default)]
pub struct IdentityDialog {
    pub is_open: bool,
    identity: Option<Identity>,
    /// The name that it would have in the library.
    name: String,
}

impl IdentityDialog {
    pub fn open(&mut self, identity: Identity) {
        *self = Self {
            is_open: true,
            name: format!("My {}", identity.kind()),
            identity: Some(identity),
        };
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        let Self { is_open, identity: Some(identity), name } = self else { return None };
        let added = Floating::new(context, "Identify", 380.0).show(is_open, |ui| {
            ui.weak(format!("Under {}", identity.rule));
            ui.label(identity.to_string());
            identity.repeats().then_some(())?;
            let field = egui::TextEdit::singleline(name)
                .min_size(target(ui, 0.0, 0.0))
                .desired_width(f32::INFINITY);
            ui.add(field).accessible_name("Name in the library");
            let button = egui::Button::new("Add to the library").min_size(target(ui, 0.0, 0.0));
            let is_clicked = ui.add_enabled(!name.trim().is_empty(), button).clicked();
            is_clicked.then(|| identity.named(name.trim().into())).flatten()
        })??;
        self.is_open = false;
        Some(Action::Request(Request::UserData(UserDataRequest::Add(vec![added]))))
    }
}

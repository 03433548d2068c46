//! What the interface knows of the autosaves.

use std::collections::HashMap;

use egui::TextureHandle;

use super::widgets::thumbnail_texture;
use crate::{
    controller::Thumbnail,
    storage::{Autosave, Fingerprint, SlotId},
};

#[derive(Default)]
pub struct AutosaveList {
    /// The autosaves, newest first, once they have been listed.
    all: Option<Vec<Autosave>>,
    /// The slot that was newest when this window opened.
    last_session: Option<SlotId>,
    /// A thumbnail that has been requested and has not arrived is `None`.
    pictures: HashMap<Fingerprint, Option<TextureHandle>>,
}

impl AutosaveList {
    /// Returns whether this is the first list.
    pub fn set(&mut self, all: Vec<Autosave>) -> bool {
        if self.all.is_none() {
            self.last_session = all.first().map(|newest| newest.slot.id);
        }
        self.pictures.retain(|file, _| all.iter().any(|it| it.fingerprint == *file));
        self.all.replace(all).is_none()
    }

    pub fn all(&self) -> &[Autosave] {
        self.all.as_deref().unwrap_or_default()
    }

    pub fn last_session(&self) -> Option<&Autosave> {
        self.all().iter().find(|it| Some(it.slot.id) == self.last_session)
    }

    /// Returns `None` if the thumbnail has not been requested.
    pub fn picture(&self, file: Fingerprint) -> Option<&Option<TextureHandle>> {
        self.pictures.get(&file)
    }

    pub fn await_picture(&mut self, file: Fingerprint) {
        self.pictures.insert(file, None);
    }

    pub fn set_picture(&mut self, context: &egui::Context, file: Fingerprint, picture: Thumbnail) {
        self.pictures.insert(file, Some(thumbnail_texture(context, &picture)));
    }
}

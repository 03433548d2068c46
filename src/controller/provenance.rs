//! Where each line of the history came from.

use std::sync::Arc;

use super::loaded_file::OpenedFrom;
use crate::{
    formats::PatternInfo,
    storage::Slot,
    world::{Origin, Soup},
};

/// What was opened.
#[derive(Debug, PartialEq, Eq)]
pub struct OpenedFile {
    pub from: OpenedFrom,
    pub about: PatternInfo,
}

#[derive(Default)]
pub struct Provenance {
    /// Of a soup or a preset.
    pub origin: Option<Origin>,
    pub source: Option<Arc<OpenedFile>>,
}

impl Provenance {
    pub fn of_soup(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    /// The one that it was restored from.
    fn own_slot(&self) -> Option<Slot> {
        if let OpenedFrom::Autosave(slot) = self.source.as_ref()?.from { Some(slot) } else { None }
    }

    /// The soup that the world began as, however it has been edited or restored since.
    pub fn soup(&self) -> Option<Soup> {
        self.origin.map(|origin| origin.recipe.soup).or_else(|| self.own_slot()?.soup())
    }

    /// Where it is to be autosaved.
    pub fn slot(&self) -> Slot {
        self.own_slot().unwrap_or_else(|| Slot::new(self.soup()))
    }
}

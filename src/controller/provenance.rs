//! Where each lineage came from. A lineage is a world from its start, fill, clear or opening until the next.

use std::sync::Arc;

use super::loaded_file::OpenedFrom;
use crate::{
    formats::PatternInfo,
    storage::Slot,
    world::{Origin, Soup},
};

/// The file or link that a world was opened from.
#[derive(Debug, PartialEq, Eq)]
pub struct OpenedFile {
    pub from: OpenedFrom,
    pub about: PatternInfo,
}

#[derive(Default)]
pub struct Provenance {
    /// The soup or preset that the lineage started from, if it did.
    pub origin: Option<Origin>,
    pub source: Option<Arc<OpenedFile>>,
}

impl Provenance {
    pub fn of_soup(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    /// Returns the autosave slot that the lineage was restored from.
    fn own_slot(&self) -> Option<Slot> {
        if let OpenedFrom::Autosave(slot) = self.source.as_ref()?.from { Some(slot) } else { None }
    }

    /// The soup that the world began as, however it has been edited or restored since.
    pub fn soup(&self) -> Option<Soup> {
        let soup = self.origin.map(|origin| origin.recipe.soup).or_else(|| self.own_slot()?.soup());
        soup.filter(|soup| soup.percent > 0)
    }

    /// Returns the slot that the lineage is to be autosaved in.
    pub fn slot(&self) -> Slot {
        self.own_slot().unwrap_or_else(|| Slot::new(self.soup()))
    }
}

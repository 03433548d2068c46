//! Where each line of the history came from.

use std::{collections::HashMap, sync::Arc};

use super::loaded_file::OpenedFrom;
use crate::{
    formats::PatternInfo,
    session::{Position, Session},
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

    fn soup(&self) -> Option<Soup> {
        self.origin.map(|origin| origin.recipe.soup).or_else(|| self.own_slot()?.soup())
    }

    /// Where it is to be autosaved.
    pub fn slot(&self) -> Slot {
        self.own_slot().unwrap_or_else(|| Slot::new(self.soup()))
    }
}

#[derive(Default)]
pub struct ProvenanceMap {
    /// By the start of the line.
    lineages: HashMap<Position, Provenance>,
}

impl ProvenanceMap {
    /// For the line that the session has just started.
    pub fn note(&mut self, session: &Session, provenance: Provenance) {
        self.lineages.insert(session.lineage().start, provenance);
    }

    /// Present while nothing but generations has changed the world.
    pub fn origin(&self, session: &Session) -> Option<Origin> {
        self.lineages.get(&session.lineage().start)?.origin.filter(|_| !session.lineage().is_edited)
    }

    /// What the world began as, however it has been edited or restored since.
    pub fn soup(&self, session: &Session) -> Option<Soup> {
        self.lineages.get(&session.lineage().start)?.soup()
    }

    pub fn source(&self, session: &Session) -> Option<Arc<OpenedFile>> {
        self.lineages.get(&session.lineage().start)?.source.clone()
    }
}

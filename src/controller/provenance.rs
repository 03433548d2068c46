//! Where each line of the history came from.

use std::{collections::HashMap, sync::Arc};

use super::loaded_file::Provenance;
use crate::{
    formats::About,
    session::{Position, Session},
    storage::Slot,
    world::{Origin, Soup},
};

/// What was opened.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub from: Provenance,
    pub about: About,
}

#[derive(Default)]
pub struct Past {
    /// Of a soup or a preset.
    pub origin: Option<Origin>,
    pub source: Option<Arc<Source>>,
}

impl Past {
    pub fn of_soup(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    /// The one that it was restored from.
    fn own_slot(&self) -> Option<Slot> {
        if let Provenance::Autosave(slot) = self.source.as_ref()?.from { Some(slot) } else { None }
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
pub struct Pasts {
    /// By the start of the line.
    lines: HashMap<Position, Past>,
}

impl Pasts {
    /// For the line that the session has just started.
    pub fn note(&mut self, session: &Session, past: Past) {
        self.lines.insert(session.line().start, past);
    }

    /// Present while nothing but generations has changed the world.
    pub fn origin(&self, session: &Session) -> Option<Origin> {
        self.lines.get(&session.line().start)?.origin.filter(|_| !session.line().is_edited)
    }

    /// What the world began as, however it has been edited or restored since.
    pub fn soup(&self, session: &Session) -> Option<Soup> {
        self.lines.get(&session.line().start)?.soup()
    }

    pub fn source(&self, session: &Session) -> Option<Arc<Source>> {
        self.lines.get(&session.line().start)?.source.clone()
    }
}

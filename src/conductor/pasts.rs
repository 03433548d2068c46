//! Where each line of the history came from.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use crate::{
    formats::About,
    session::{Care, Position, Session},
    world::Origin,
};

/// What was opened.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: Option<PathBuf>,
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
        self.lines
            .get(&session.line().start)?
            .origin
            .filter(|_| session.line().care == Care::Untouched)
    }

    pub fn source(&self, session: &Session) -> Option<Arc<Source>> {
        self.lines.get(&session.line().start)?.source.clone()
    }
}

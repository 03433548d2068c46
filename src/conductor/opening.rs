//! Reading a file into something that the conductor can take in.

use std::path::Path;

use super::messages::Region;
use crate::{
    formats::{Document, FormatError, NamedPattern, Opened, Overrides},
    platform::Disk,
    record::Recording,
    store::{self, StoreError},
    world::{Choices, World},
};

/// A file, read and ready.
pub enum Opening {
    World { world: World, living: Option<Region>, warnings: Vec<String> },
    Soup(Choices),
    Recording(Box<Recording>),
    Library(Vec<NamedPattern>),
}

impl Opening {
    /// Waits for the disk, so it is for the background.
    pub fn read(disk: &dyn Disk, path: &Path, overrides: &Overrides) -> Result<Self, StoreError> {
        Self::of(store::open(disk, path, overrides)?).map_err(StoreError::opening(path))
    }

    pub fn of(document: Document) -> Result<Self, FormatError> {
        Ok(match document {
            Document::World(Opened { world, warnings }) => Self::of_world(world, warnings),
            Document::Soup(choices) => Self::Soup(choices),
            Document::Library(patterns) => Self::Library(patterns),
            Document::Recording(text) => Self::Recording(Recording::parse(&text)?.into()),
        })
    }

    pub fn of_world(world: World, warnings: Vec<String>) -> Self {
        Self::World { living: world.living_bounds(), world, warnings }
    }
}

/// What a file needs that Sporelife lacks, if it would open under another rule or with other edges.
pub fn foreign_need(error: &StoreError) -> Option<String> {
    match error {
        StoreError::Format { cause: FormatError::Rule { rule, reason }, .. } => {
            Some(format!("the rule {rule} ({reason})"))
        }
        StoreError::Format { cause: FormatError::Topology { kind, .. }, .. } => {
            Some((*kind).into())
        }
        _ => None,
    }
}

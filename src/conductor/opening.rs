//! Reading a file into something that the conductor can take in.

use std::path::{Path, PathBuf};

use crate::{
    formats::{self, Document, FormatError, NamedPattern, Opened, Overrides},
    platform::Disk,
    record::Recording,
    store::{self, StoreError},
    world::{Choices, Region, World},
};

/// A file, read and ready.
pub enum Opening {
    /// It has no path if it comes from a link, an autosave or standard input.
    World {
        opened: Opened,
        living: Option<Region>,
        path: Option<PathBuf>,
    },
    Soup(Choices),
    Recording(Box<Recording>),
    Library(Vec<NamedPattern>),
}

impl Opening {
    /// Waits for the disk, so it is for the background.
    pub fn read(disk: &dyn Disk, path: &Path, overrides: &Overrides) -> Result<Self, StoreError> {
        Self::of(store::open(disk, path, overrides)?, path).map_err(StoreError::opening(path))
    }

    pub fn of(document: Document, path: &Path) -> Result<Self, FormatError> {
        let is_file = path.to_str().is_none_or(|text| text != "-" && !formats::is_inline(text));
        Ok(match document {
            Document::World(opened) => Self::World {
                living: opened.world.living_bounds(),
                opened,
                path: is_file.then(|| path.into()),
            },
            Document::Soup(choices) => Self::Soup(choices),
            Document::Library(patterns) => Self::Library(patterns),
            Document::Recording(text) => Self::Recording(Recording::parse(&text)?.into()),
        })
    }

    pub fn of_world(world: World) -> Self {
        Self::World { living: world.living_bounds(), opened: Opened::plain(world), path: None }
    }
}

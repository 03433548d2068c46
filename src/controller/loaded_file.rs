//! Reads a file into something that the controller can open.

use std::path::{Path, PathBuf};

use crate::{
    formats::{self, Document, FormatError, NamedPattern, Opened, Overrides, Script, link},
    platform::Disk,
    record::Recording,
    storage::{self, Slot, StorageError},
    world::{Region, World, WorldOptions},
};

/// Where an opened world came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenedFrom {
    File(PathBuf),
    /// A link, with its URL fragment.
    Link(String),
    Autosave(Slot),
    /// A source with no name, such as standard input or an apgcode.
    Unnamed,
}

impl OpenedFrom {
    fn of(path: &Path) -> Self {
        match path.to_str().filter(|&text| text == "-" || formats::is_inline(text)) {
            Some(text) => link::fragment(text).map_or(Self::Unnamed, |it| Self::Link(it.into())),
            None => Self::File(path.into()),
        }
    }

    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// The parsed contents of a file.
pub enum LoadedFile {
    World { opened: Box<Opened>, living: Option<Region>, from: OpenedFrom },
    Soup(WorldOptions),
    Script(Box<Script>),
    Recording(Box<Recording>, PathBuf),
    Library(Vec<NamedPattern>),
}

impl LoadedFile {
    /// This waits for the disk, so it must be called in the background.
    pub fn read(disk: &dyn Disk, path: &Path, overrides: &Overrides) -> Result<Self, StorageError> {
        Self::of(storage::open(disk, path, overrides)?, path).map_err(StorageError::opening(path))
    }

    pub fn of(document: Document, path: &Path) -> Result<Self, FormatError> {
        Ok(match document {
            Document::World(opened) => Self::World {
                living: opened.world.living_bounds(),
                opened: opened.into(),
                from: OpenedFrom::of(path),
            },
            Document::Soup(choices) => Self::Soup(choices),
            Document::Script(script) => Self::Script(script.into()),
            Document::Library(patterns) => Self::Library(patterns),
            Document::Recording(text) => {
                Self::Recording(Recording::parse(&text)?.into(), path.into())
            }
        })
    }

    pub fn of_autosave((world, slot): (World, Slot)) -> Self {
        let (living, from) = (world.living_bounds(), OpenedFrom::Autosave(slot));
        Self::World { living, opened: Opened::plain(world).into(), from }
    }
}

//! The file system: reading, writing without losing anything, and the user's data folder.

mod atomic;
mod autosave;
mod library;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

pub use atomic::AtomicFile;
pub use autosave::Autosave;
use etcetera::BaseStrategy;
pub use library::{Library, classics};

use crate::{
    formats::{self, Document, FormatError, Output, Overrides},
    world::World,
};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot open {}: {cause}", .path.display())]
    Format { path: PathBuf, cause: FormatError },
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot replace {}: {cause}; the new file is kept as {}", .path.display(), .kept.display())]
    KeptElsewhere { path: PathBuf, cause: io::Error, kept: PathBuf },
}

impl StoreError {
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.into(), cause }
    }

    pub fn opening(path: &Path) -> impl Fn(FormatError) -> Self {
        move |cause| Self::Format { path: path.into(), cause }
    }
}

/// Reads a file of any kind. The path `-` is standard input.
pub fn open(path: &Path, overrides: &Overrides) -> Result<Document, StoreError> {
    formats::read(&read(path)?, overrides).map_err(StoreError::opening(path))
}

fn read(path: &Path) -> Result<Vec<u8>, StoreError> {
    let failed = |cause| StoreError::Read { path: path.into(), cause };
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > formats::MAX_BYTES {
            return Err(StoreError::opening(path)(FormatError::TooManyBytes));
        }
        Box::new(file)
    };
    // A pipe has no length. One byte over the limit is enough to have it refused.
    let mut bytes = Vec::new();
    source.take(formats::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub fn save(world: &World, output: Output, path: &Path) -> Result<(), StoreError> {
    AtomicFile::write(path, |out| output.write(world, out))
}

/// Gives a file the first free name of `NAME.1`, `NAME.2` and so on, if there is one with content.
pub fn move_aside(path: &Path) -> Result<Option<PathBuf>, StoreError> {
    let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
    let free = first_free(|number| path.with_added_extension(number.to_string()));
    has_content
        .then(|| std::fs::rename(path, &free).map(|()| free).map_err(StoreError::writing(path)))
        .transpose()
}

pub fn first_free(name: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|path| !path.exists()).unwrap_or_default()
}

/// Where the pattern library and the autosave live.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("SPORELIFE_DATA").filter(|folder| !folder.is_empty());
    let native = || {
        etcetera::base_strategy::choose_native_strategy()
            .ok()
            .map(|base| base.data_dir().join("sporelife"))
    };
    chosen.map(PathBuf::from).or_else(native)
}

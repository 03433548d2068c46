//! What is kept in storage: worlds, autosaves, patterns, favorites and settings. These calls wait for the disk.

mod autosave;
mod built_in_patterns;
mod favorites;
mod library;
mod list;
mod settings;
mod slot;
mod stored_soup;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

pub use autosave::{Autosave, Autosaves, SlotState};
pub use built_in_patterns::{classics, finds, specimens};
pub use favorites::{Favorite, Favorites};
pub use library::Library;
pub use settings::{Recent, Settings, SettingsFile};
pub use slot::{Slot, SlotId};

use crate::{
    formats::{self, Document, FormatError, Output, Overrides, link},
    platform::{CancelToken, Disk, first_free},
    world::{Palette, World},
};

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("cannot read {}: {cause}", shown(.path))]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot open {}: {cause}", shown(.path))]
    Format { path: PathBuf, cause: FormatError },
    #[error("cannot write {}: {cause}", shown(.path))]
    Write { path: PathBuf, cause: io::Error },
}

/// Formats a path for a message. Even a line feed in it is spelled out.
pub fn shown(path: &Path) -> String {
    formats::escaped(&path.to_string_lossy())
}

impl StorageError {
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.into(), cause }
    }

    pub fn opening(path: &Path) -> impl Fn(FormatError) -> Self {
        move |cause| Self::Format { path: path.into(), cause }
    }
}

/// Tells one save from another, whatever it is called: its length and its checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Fingerprint(u64, u32);

impl Fingerprint {
    pub fn of_file(disk: &dyn Disk, path: &Path) -> io::Result<Self> {
        disk.read_end(path, size_of::<u32>() as u64).map(|(length, end)| Self::new(length, &end))
    }

    fn of(bytes: &[u8]) -> Self {
        Self::new(bytes.len() as u64, bytes)
    }

    fn new(length: u64, end: &[u8]) -> Self {
        Self(length, u32::from_le_bytes(end.last_chunk().copied().unwrap_or_default()))
    }
}

/// Reads a file of any kind. The path `-` is standard input, and a link or an apgcode that names no file is
/// read as itself.
pub fn open(disk: &dyn Disk, path: &Path, overrides: &Overrides) -> Result<Document, StorageError> {
    match path.to_str().filter(|text| formats::is_inline(text) && !disk.exists(path)) {
        Some(text) => formats::read(text.as_bytes(), overrides).map_err(StorageError::opening(
            link::fragment(text).map_or(path, |_| Path::new("the link")),
        )),
        None => formats::read(&read(disk, path)?, overrides).map_err(StorageError::opening(path)),
    }
}

pub fn read(disk: &dyn Disk, path: &Path) -> Result<Vec<u8>, StorageError> {
    disk.read(path, formats::MAX_BYTES).map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => StorageError::opening(path)(FormatError::TooManyBytes),
        _ => StorageError::Read { path: path.into(), cause },
    })
}

pub fn write(disk: &dyn Disk, path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    disk.replace(path, &mut |out| out.write_all(bytes)).map_err(StorageError::writing(path))
}

/// If it is cancelled, the file stays as it was.
pub fn save(
    disk: &dyn Disk,
    world: &World,
    output: Output,
    palette: Palette,
    path: &Path,
    cancel: &CancelToken,
) -> Result<(), StorageError> {
    let mut fill =
        |out: &mut dyn Write| output.write_in(palette, world, &mut Cancellable(out, cancel));
    disk.replace(path, &mut fill).map_err(StorageError::writing(path))
}

struct Cancellable<'a>(&'a mut dyn Write, &'a CancelToken);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_requested() {
            Err(io::Error::other("it was cancelled"))
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a file. Any non-empty file of that name is kept as the first free one of `NAME.1`, `NAME.2` and so
/// on, and that name is returned. A symbolic link is followed first.
pub fn write_keeping_old(
    disk: &dyn Disk,
    path: &Path,
    bytes: &[u8],
) -> Result<Option<PathBuf>, StorageError> {
    let real = disk.resolve(path).map_err(StorageError::writing(path))?;
    if !disk.read_end(&real, 0).is_ok_and(|(length, _)| length > 0) {
        return write(disk, path, bytes).map(|()| None);
    }
    let numbered = |number: u32| real.with_added_extension(number.to_string());
    let aside = first_free(|path| disk.exists(path), numbered);
    disk.rename(&real, &aside).map_err(StorageError::writing(path))?;
    write(disk, path, bytes).inspect_err(|_| _ = disk.rename(&aside, &real)).map(|()| Some(aside))
}

//! A list of the user's in a JSON file: `{"version": 1, FIELD: [...]}`.

use std::{
    error::Error,
    io,
    marker::PhantomData,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize, Serializer, de::DeserializeOwned, ser::SerializeMap};

use super::StorageError;
use crate::{
    formats::{FormatError, text},
    platform::{Disk, first_free},
};

pub trait Listed: Sized {
    const FILE: &str;
    /// What messages call the file.
    const KIND: &str;
    const FIELD: &str;
    const VERSION: u64;
    type Stored: Serialize + DeserializeOwned;

    fn store(self) -> Self::Stored;
    fn load(stored: Self::Stored) -> Result<Self, Box<dyn Error>>;
}

#[derive(Clone)]
pub struct ListFile<T> {
    disk: Arc<dyn Disk>,
    path: PathBuf,
    items: PhantomData<T>,
}

impl<T: Listed> ListFile<T> {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        Self { disk, path: folder.join(T::FILE), items: PhantomData }
    }

    pub fn read(&self) -> Result<Vec<T>, StorageError> {
        match super::read(&*self.disk, &self.path) {
            Err(StorageError::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                Ok(Vec::new())
            }
            bytes => parse(&bytes?).map_err(StorageError::opening(&self.path)),
        }
    }

    /// Renames a damaged file, and returns its new name. A file from a newer release does not count as damaged.
    pub fn set_aside_if_damaged(&self) -> Result<Option<PathBuf>, StorageError> {
        let is_damaged = || matches!(self.read(), Err(StorageError::Format { cause, .. }) if !matches!(cause, FormatError::Newer { .. }));
        // Another window may be doing the same at this moment.
        let lock =
            is_damaged().then(|| self.disk.lock_folder(self.path.parent().unwrap_or(&self.path)));
        if lock.is_none() || !is_damaged() {
            return Ok(None);
        }
        let name = |number| self.path.with_added_extension(format!("damaged-{number}"));
        let aside = first_free(|path| self.disk.exists(path), name);
        self.disk
            .rename(&self.path, &aside)
            .map(|()| Some(aside))
            .map_err(StorageError::writing(&self.path))
    }

    /// Reads the file again first, so that another window's additions stay, and a file that cannot
    /// be read is never replaced.
    pub fn change<R>(&self, change: impl FnOnce(&mut Vec<T>) -> R) -> Result<R, StorageError> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let _lock = self.disk.lock_folder(folder).map_err(StorageError::writing(&self.path))?;
        let mut items = self.read()?;
        let outcome = change(&mut items);
        let stored: Vec<_> = items.into_iter().map(T::store).collect();
        let mut fill = |out: &mut dyn io::Write| {
            let mut json = serde_json::Serializer::pretty(&mut *out);
            let mut fields = json.serialize_map(None)?;
            fields.serialize_entry("version", &T::VERSION)?;
            fields.serialize_entry(T::FIELD, &stored)?;
            fields.end()?;
            writeln!(out)
        };
        self.disk.replace(&self.path, &mut fill).map_err(StorageError::writing(&self.path))?;
        Ok(outcome)
    }
}

pub fn parse<T: Listed>(bytes: &[u8]) -> Result<Vec<T>, FormatError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
        #[serde(flatten)]
        rest: serde_json::Value,
    }
    let damaged =
        |error: &dyn Error| FormatError::Damaged(format!("the {} is damaged: {error}", T::KIND));
    let Versioned { version, rest } =
        serde_json::from_str(&text::decoded(bytes)).map_err(|it| damaged(&it))?;
    if version > T::VERSION {
        return Err(FormatError::Newer { kind: T::KIND, found: version, known: T::VERSION });
    }
    let stored = Vec::deserialize(&rest[T::FIELD]).map_err(|error| damaged(&error))?;
    stored.into_iter().map(|item| T::load(item).map_err(|error| damaged(&*error))).collect()
}

/// A name, and then the same with (2), (3) and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.into()).chain((2..).map(move |number| format!("{name} ({number})")))
}

//! How the user likes the window, in one JSON file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    StoreError,
    list::{ListFile, Listed},
};
use crate::platform::Disk;

/// Values by name. Those that this release does not know stay in the file.
pub type Settings = BTreeMap<String, String>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Setting {
    name: String,
    value: String,
}

impl Listed for Setting {
    const FILE: &str = "settings.json";
    const KIND: &str = "list of settings";
    const FIELD: &str = "settings";
    const VERSION: u64 = 1;
    type Stored = Self;

    fn store(self) -> Self {
        self
    }

    fn load(stored: Self) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(stored)
    }
}

#[derive(Clone)]
pub struct SettingsFile(ListFile<Setting>);

impl SettingsFile {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        Self(ListFile::new(disk, folder))
    }

    pub fn read(&self) -> Result<Settings, StoreError> {
        Ok(self.0.read()?.into_iter().map(|Setting { name, value }| (name, value)).collect())
    }

    /// A damaged file is renamed, to make way for a new one. Returns its new name, and nothing if it is sound.
    pub fn set_aside_if_damaged(&self) -> Result<Option<PathBuf>, StoreError> {
        self.0.set_aside_if_damaged()
    }

    /// The others stay as they are, because another window may have changed them.
    pub fn set(&self, changes: Settings) -> Result<(), StoreError> {
        self.0.change(|settings| {
            settings.retain(|setting| !changes.contains_key(&setting.name));
            settings.extend(changes.into_iter().map(|(name, value)| Setting { name, value }));
        })
    }
}

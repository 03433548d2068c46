//! The user's preferences, in one JSON file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    StorageError,
    list::{ListFile, Listed},
};
use crate::platform::Disk;

/// Values by name. Those that this release does not know stay in the file.
pub type Settings = BTreeMap<String, String>;

const RECENT: &str = "recent";
const MAX_RECENT: usize = 10;

/// The recent files, newest first.
#[derive(Default, Serialize, Deserialize)]
pub struct Recent(Vec<PathBuf>);

impl Recent {
    pub fn of(settings: &Settings) -> Self {
        settings.get(RECENT).and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default()
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    pub fn add(&mut self, path: PathBuf) {
        self.0.retain(|other| *other != path);
        self.0.insert(0, path);
        self.0.truncate(MAX_RECENT);
    }
}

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

    pub fn read(&self) -> Result<Settings, StorageError> {
        self.0.read().map(by_name)
    }

    /// A damaged file is renamed, to make way for a new one. Returns its new name, and nothing if it is sound.
    pub fn set_aside_if_damaged(&self) -> Result<Option<PathBuf>, StorageError> {
        self.0.set_aside_if_damaged()
    }

    /// Changes these settings. The others stay as they are stored, because another window may have changed
    /// them.
    pub fn set(&self, changes: Settings) -> Result<(), StorageError> {
        self.change(|settings| settings.extend(changes))
    }

    /// Puts a file in front of the recent files as they are stored, which another window may have changed.
    pub fn add_recent(&self, path: PathBuf) -> Result<(), StorageError> {
        self.change(|settings| {
            let mut recent = Recent::of(settings);
            recent.add(path);
            settings.extend(serde_json::to_string(&recent).map(|list| (RECENT.into(), list)));
        })
    }

    fn change(&self, change: impl FnOnce(&mut Settings)) -> Result<(), StorageError> {
        self.0.change(|list| {
            let mut settings = by_name(std::mem::take(list));
            change(&mut settings);
            list.extend(settings.into_iter().map(|(name, value)| Setting { name, value }));
        })
    }
}

fn by_name(list: Vec<Setting>) -> Settings {
    list.into_iter().map(|Setting { name, value }| (name, value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Platform;

    #[test]
    fn two_windows_keep_each_others_recent_files() {
        let folder = tempfile::tempdir().unwrap();
        let windows = [(); 2].map(|()| SettingsFile::new(Platform::system().disk, folder.path()));
        for (window, name) in windows.iter().cycle().zip(["a", "b", "c", "a"]) {
            window.add_recent(name.into()).unwrap();
        }
        assert_eq!(
            Recent::of(&windows[0].read().unwrap()).paths(),
            ["a", "c", "b"].map(PathBuf::from)
        );
    }
}

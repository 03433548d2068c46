//! The autosave files.
//!
//! Each world has one slot, which holds it as last seen and as last edited, and stays its own when it is
//! restored. Edited worlds and worlds that were only watched each have a quota of bytes, beyond which the
//! oldest are removed. A world that is open in any window is never removed.
//!
//! Windows share the folder and rename its files, so the index identifies those by their [`Fingerprint`]s.

use std::{
    any::Any,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{
    Fingerprint, StorageError,
    slot::{Slot, SlotId, enforce_quota},
};
use crate::{
    formats::{FormatError, spore},
    platform::{self, Disk, first_free},
    world::World,
};

const INDEX_VERSION: u64 = 2;
/// The name of the world that was seen last.
const NEWEST: &str = "autosave.spore";

/// `autosaves.json`. A file that it does not list counts as an edited world, so losing it loses nothing.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Index {
    version: u64,
    /// The slots, newest first.
    worlds: Vec<Slot>,
    /// The files that nobody edited. An index of version 1 has only this field.
    #[serde(skip_serializing)]
    unedited: Vec<Fingerprint>,
}

/// One of the two states that a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotState {
    LastSeen,
    LastEdited,
}

/// An autosave that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Autosave {
    pub slot: Slot,
    pub state: SlotState,
    pub fingerprint: Fingerprint,
    pub head: spore::Head,
    /// The file's age when it was listed.
    pub age: Option<Duration>,
}

/// The autosave files, in the order of their numbers.
type Files = Vec<(Fingerprint, PathBuf)>;

/// One window's view of the autosaves.
pub struct Autosaves {
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    /// The quota for edited worlds, in bytes.
    quota: u64,
    /// The slot that was saved to last, with the lock that tells other windows that it is open.
    open: Option<(SlotId, Box<dyn Any + Send>)>,
    /// The headers of the files in the last list, so that each is read only once. A damaged file has `None`.
    heads: HashMap<Fingerprint, Option<spore::Head>>,
}

impl Autosaves {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        let quota = platform::host_limits().autosave_bytes;
        Self { disk, folder: folder.into(), quota, open: None, heads: HashMap::new() }
    }

    #[cfg(test)]
    pub fn with_room(self, quota: u64) -> Self {
        Self { quota, ..self }
    }

    /// Lists the autosaves newest first, without the damaged ones.
    pub fn list(&mut self) -> Vec<Autosave> {
        let _lock = self.lock_for_reading();
        let (files, known) = (self.files().unwrap_or_default(), std::mem::take(&mut self.heads));
        for (file, path) in &files {
            let read = || spore::head(&super::read(&*self.disk, path).ok()?).ok();
            self.heads.insert(*file, known.get(file).copied().unwrap_or_else(read));
        }
        let describe = |slot: Slot, fingerprint| {
            let is_seen = slot.seen == Some(fingerprint);
            Some(Autosave {
                slot,
                state: if is_seen { SlotState::LastSeen } else { SlotState::LastEdited },
                fingerprint,
                head: (*self.heads.get(&fingerprint)?)?,
                age: self.disk.age(path_of(&files, fingerprint)?),
            })
        };
        let slots = self.slots(&files).into_iter();
        slots.flat_map(|slot| slot.files().filter_map(move |file| describe(slot, file))).collect()
    }

    /// Returns the slot as it is stored now.
    #[cfg(target_family = "wasm")]
    pub fn slot(&self, id: SlotId) -> Option<Slot> {
        let _lock = self.lock_for_reading();
        self.slots(&self.files().ok()?).into_iter().find(|slot| slot.id == id)
    }

    #[cfg(target_family = "wasm")]
    pub fn newest(&self) -> Option<Slot> {
        self.slots(&self.files().ok()?).first().copied()
    }

    pub fn open(&self, id: SlotId, state: SlotState) -> Result<(World, Slot), StorageError> {
        let lock = self.lock_for_reading();
        let files = self.files().unwrap_or_default();
        let find = |slot: Slot| {
            let file = if state == SlotState::LastSeen { slot.seen } else { slot.edited };
            Some((slot, path_of(&files, file?)?))
        };
        let found = self.slots(&files).into_iter().find(|slot| slot.id == id).and_then(find);
        let gone = || FormatError::Damaged("newer worlds have taken that one's place".into());
        let (slot, path) = found.ok_or_else(|| StorageError::opening(&self.folder)(gone()))?;
        let bytes = super::read(&*self.disk, path)?;
        drop(lock);
        Ok((spore::read(&bytes).map_err(StorageError::opening(path))?, slot))
    }

    /// Takes a slot as this window last knew it, and the `.spore`s to put in it. Returns the slot that they
    /// went to, which is a new one if another window has that one open or has changed it.
    pub fn save(
        &mut self,
        slot: Slot,
        seen: &[u8],
        edited: Option<&[u8]>,
    ) -> Result<Slot, StorageError> {
        self.try_save(slot, seen, edited).map_err(StorageError::writing(&self.folder.join(NEWEST)))
    }

    /// Nothing is moved or removed until the new files and the index are whole on the disk.
    fn try_save(&mut self, mut slot: Slot, seen: &[u8], edited: Option<&[u8]>) -> io::Result<Slot> {
        let _lock = self.disk.lock_folder(&self.folder)?;
        let mut files = self.files()?;
        let mut slots = self.slots(&files);
        let stored = slots.iter().find(|stored| stored.id == slot.id);
        if stored.is_some_and(|stored| *stored != slot) || self.is_open_elsewhere(slot.id) {
            slot = Slot::new(slot.soup());
        }
        slot.seen = Some(Fingerprint::of(seen));
        slot.edited = edited.map(Fingerprint::of).or(slot.edited);
        slots.retain(|other| other.id != slot.id);
        slots.insert(0, slot);
        enforce_quota(&mut slots, self.quota, |id| id == slot.id || self.is_open_elsewhere(id));

        let older = files.len();
        let written = self.write([Some(seen), edited].into_iter().flatten(), &slots, &mut files);
        written.inspect_err(|_| {
            files[older..].iter().for_each(|(_, new)| _ = self.disk.remove(new))
        })?;
        if self.open.as_ref().is_none_or(|(id, _)| *id != slot.id) {
            self.open = Some((slot.id, self.disk.hold(&self.lock_path(slot.id))));
        }
        // The world is safe by now. If the cleanup fails, a leftover file only shows as one more autosave.
        _ = self.remove_unused(&slots, &files);
        Ok(slot)
    }

    /// Writes the saves that are not among the `files`, to which it adds them, and then the index.
    fn write<'a>(
        &self,
        saves: impl Iterator<Item = &'a [u8]>,
        slots: &[Slot],
        files: &mut Files,
    ) -> io::Result<()> {
        for save in saves {
            if path_of(files, Fingerprint::of(save)).is_none() {
                let path = self.free_path();
                self.disk.replace(&path, &mut |out| out.write_all(save))?;
                files.push((Fingerprint::of(save), path));
            }
        }
        let index = Index { version: INDEX_VERSION, worlds: slots.into(), ..Index::default() };
        self.disk
            .replace(&self.index_path(), &mut |out| out.write_all(&serde_json::to_vec(&index)?))
    }

    /// Removes the files that no slot needs, and gives the newest its name.
    fn remove_unused(&self, slots: &[Slot], files: &Files) -> io::Result<()> {
        let needed: Vec<_> = slots.iter().flat_map(|slot| slot.files()).collect();
        let mut needless = files.iter().filter(|(file, _)| !needed.contains(file));
        needless.try_for_each(|(_, path)| self.disk.remove(path))?;
        let name = self.folder.join(NEWEST);
        let Some(newest) = path_of(files, needed[0]).filter(|&path| path != name) else {
            return Ok(());
        };
        if self.disk.exists(&name) {
            self.disk.rename(&name, &self.free_path())?;
        }
        self.disk.rename(newest, &name)
    }

    /// A folder that is not there is not made, and one that is read-only can still be read.
    fn lock_for_reading(&self) -> Option<Box<dyn Any>> {
        self.disk.exists(&self.folder).then(|| self.disk.lock_folder(&self.folder).ok())?
    }

    fn is_open_elsewhere(&self, id: SlotId) -> bool {
        self.open.as_ref().is_none_or(|(own, _)| *own != id)
            && self.disk.is_held(&self.lock_path(id))
    }

    /// Newest first. Files that the index lacks come before the others, as they were written after it.
    fn slots(&self, files: &Files) -> Vec<Slot> {
        let bytes = super::read(&*self.disk, &self.index_path()).unwrap_or_default();
        let index = serde_json::from_slice::<Index>(&bytes).ok();
        let Index { mut worlds, unedited, .. } =
            index.filter(|index| index.version <= INDEX_VERSION).unwrap_or_default();
        worlds.retain(|slot| slot.files().any(|file| path_of(files, file).is_some()));
        let mut listed: Vec<_> = worlds.iter().flat_map(|slot| slot.files()).collect();
        let mut unlisted = Vec::new();
        for &(file, _) in files {
            if !listed.contains(&file) {
                listed.push(file);
                let mut slot = Slot::of_file(file, !unedited.contains(&file));
                // A slot that began as this file may still exist with other files, and ids must stay unique.
                slot.id ^= u64::from(worlds.iter().any(|other| other.id == slot.id));
                unlisted.push(slot);
            }
        }
        [unlisted, worlds].concat()
    }

    /// Lists the autosave files that can be read.
    fn files(&self) -> io::Result<Files> {
        let number_of = |name: &str| match name.strip_prefix("autosave")?.strip_suffix(".spore")? {
            // A window of index version 1 that was killed in mid-save left its newest world here.
            "-new" => Some(0),
            "" => Some(1),
            rest => (rest.strip_prefix('-')?.parse::<u16>().ok())
                .filter(|&number| self.numbered_path(number.into()).ends_with(name))
                .map(|number| u32::from(number) + 1),
        };
        let names = self.disk.names_in(&self.folder)?.into_iter();
        let mut numbered: Vec<_> =
            names.filter_map(|name| Some((number_of(&name)?, name))).collect();
        numbered.sort_unstable();
        let identify = |(_, name)| {
            let path = self.folder.join(name);
            Some((Fingerprint::of_file(&*self.disk, &path).ok()?, path))
        };
        Ok(numbered.into_iter().filter_map(identify).collect())
    }

    fn free_path(&self) -> PathBuf {
        first_free(|path| self.disk.exists(path), |number| self.numbered_path(number))
    }

    fn numbered_path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("autosave-{number}.spore"))
    }

    fn lock_path(&self, id: SlotId) -> PathBuf {
        self.folder.join(format!(".open-{id}"))
    }

    fn index_path(&self) -> PathBuf {
        self.folder.join("autosaves.json")
    }
}

fn path_of(files: &Files, wanted: Fingerprint) -> Option<&Path> {
    files.iter().find(|(file, _)| *file == wanted).map(|(_, path)| &**path)
}

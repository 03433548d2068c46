//! The pattern library, the favorites, the settings and the list of recordings,
//! read and changed in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    messages::{Notice, Shelving},
    outbox::Outbox,
    recording_writer,
};
use crate::{
    platform::{Disk, Platform, Queue},
    storage::{Favorites, Library, SettingsFile, StoreError},
};

pub struct Shelf {
    queue: Queue,
    library: Library,
    favorites: Favorites,
    settings: SettingsFile,
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    outbox: Outbox,
}

impl Shelf {
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        Self {
            queue: Queue::default(),
            library: Library::new(platform.disk.clone(), folder),
            favorites: Favorites::new(platform.disk.clone(), folder),
            settings: SettingsFile::new(platform.disk.clone(), folder),
            disk: platform.disk.clone(),
            folder: folder.into(),
            outbox,
        }
    }

    /// Tells what was done, and what the list then holds.
    pub fn change(&self, change: Shelving) {
        let (library, favorites) = (self.library.clone(), self.favorites.clone());
        let (settings, disk, folder) =
            (self.settings.clone(), self.disk.clone(), self.folder.clone());
        let activity = self.outbox.begin_in_background("Reading the library");
        let cancel = activity.progress.cancel.clone();
        self.outbox.delegate(&self.queue, Some(activity), move |outbox| {
            let is_of_patterns =
                matches!(change, Shelving::List | Shelving::Add(_) | Shelving::Remove(_));
            let confirm = |notice: Notice, list: &'static str| {
                let outbox = outbox.clone();
                let tell = move |is_stored| match is_stored {
                    true => outbox.tell(notice),
                    false => outbox.tell_error(format!(
                        "the browser did not store it, so it is in {list} only until this tab closes"
                    )),
                };
                disk.when_stored(&folder, Box::new(tell));
            };
            match change {
                _ if cancel.is_raised() => return Ok(()),
                Shelving::List | Shelving::ListFavorites => {}
                Shelving::ListRecordings => {
                    outbox.tell(Notice::Recordings(recording_writer::list(&*disk, &recording_writer::folder_in(&folder))));
                    return Ok(());
                }
                Shelving::Remember(changes) => return settings.set(changes),
                Shelving::RememberFile(path) => return settings.add_recent(path),
                Shelving::Add(patterns) => {
                    let (offered, added) = (patterns.len(), library.add(patterns)?);
                    confirm(Notice::Added { added, known: offered - added }, "the library");
                }
                Shelving::Remove(pattern) => {
                    library.remove(&pattern)?;
                    outbox.tell(Notice::Removed(pattern));
                }
                Shelving::Star(favorite) => confirm(Notice::Starred(favorites.add(favorite)?), "the presets"),
                Shelving::Unstar(favorite) => {
                    favorites.remove(&favorite)?;
                    outbox.tell(Notice::Unstarred(favorite));
                }
            }
            outbox.tell(match is_of_patterns {
                true => Notice::Patterns(library.patterns()?),
                false => Notice::Favorites(favorites.all()?),
            });
            Ok::<_, StoreError>(())
        });
    }

    pub async fn flush(&self) {
        self.queue.flush().await;
    }
}

//! The pattern library, the favorites, the settings and the list of recordings,
//! read and changed in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    messages::{Notice, Shelving},
    outbox::Outbox,
    take,
};
use crate::{
    platform::{Disk, Platform, Queue},
    store::{Favorites, Library, SettingsFile, StoreError},
};

pub struct Shelf {
    queue: Queue,
    library: Library,
    favorites: Favorites,
    settings: SettingsFile,
    recordings: (Arc<dyn Disk>, PathBuf),
    outbox: Outbox,
}

impl Shelf {
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        Self {
            queue: Queue::default(),
            library: Library::new(platform.disk.clone(), folder),
            favorites: Favorites::new(platform.disk.clone(), folder),
            settings: SettingsFile::new(platform.disk.clone(), folder),
            recordings: (platform.disk.clone(), take::folder_in(folder)),
            outbox,
        }
    }

    /// Tells what was done, and what the list then holds.
    pub fn change(&self, change: Shelving) {
        let (library, favorites) = (self.library.clone(), self.favorites.clone());
        let (settings, (disk, recordings)) = (self.settings.clone(), self.recordings.clone());
        let activity = self.outbox.begin_in_background("Reading the library");
        let cancel = activity.progress.cancel.clone();
        self.outbox.delegate(&self.queue, Some(activity), move |outbox| {
            let is_of_patterns =
                matches!(change, Shelving::List | Shelving::Add(_) | Shelving::Remove(_));
            match change {
                _ if cancel.is_raised() => return Ok(()),
                Shelving::List | Shelving::ListFavorites => {}
                Shelving::ListRecordings => {
                    outbox.tell(Notice::Recordings(take::list(&*disk, &recordings)));
                    return Ok(());
                }
                Shelving::Remember(changes) => return settings.set(changes),
                Shelving::RememberFile(path) => return settings.add_recent(path),
                Shelving::Add(patterns) => {
                    let (offered, added) = (patterns.len(), library.add(patterns)?);
                    outbox.tell(Notice::Added { added, known: offered - added });
                }
                Shelving::Remove(pattern) => {
                    library.remove(&pattern)?;
                    outbox.tell(Notice::Removed(pattern));
                }
                Shelving::Star(favorite) => outbox.tell(Notice::Starred(favorites.add(favorite)?)),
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

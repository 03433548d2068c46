//! The pattern library, the favorites, the settings and the finished recordings, read and changed in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    messages::{Notice, RecordingRequest, UserDataRequest},
    outbox::Outbox,
    recording_files::RecordingFiles,
};
use crate::{
    platform::{Disk, Platform, Queue},
    storage::{Favorites, Library, SettingsFile, StorageError},
};

pub struct UserData {
    queue: Queue,
    library: Library,
    favorites: Favorites,
    settings: SettingsFile,
    recordings: RecordingFiles,
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    outbox: Outbox,
}

impl UserData {
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        Self {
            queue: Queue::default(),
            library: Library::new(platform.disk.clone(), folder),
            favorites: Favorites::new(platform.disk.clone(), folder),
            settings: SettingsFile::new(platform.disk.clone(), folder),
            recordings: RecordingFiles::new(platform, folder),
            disk: platform.disk.clone(),
            folder: folder.into(),
            outbox,
        }
    }

    /// Makes the change, and reports it together with the new contents of the list.
    pub fn change(&self, change: UserDataRequest) {
        let (library, favorites) = (self.library.clone(), self.favorites.clone());
        let (settings, disk, folder) =
            (self.settings.clone(), self.disk.clone(), self.folder.clone());
        let activity = self.outbox.begin_in_background("Reading the library");
        let cancel = activity.progress.cancel.clone();
        self.outbox.run_in_background(&self.queue, Some(activity), move |outbox| {
            let is_of_favorites = matches!(
                change,
                UserDataRequest::ListFavorites | UserDataRequest::AddFavorite(_) | UserDataRequest::RemoveFavorite(_)
            );
            let confirm = |notice: Notice, list: &'static str| {
                let outbox = outbox.clone();
                let notify = move |is_stored| match is_stored {
                    true => outbox.notify(notice),
                    false => outbox.notify_error(format!(
                        "the browser did not store it, so it is in {list} only until this tab closes"
                    )),
                };
                disk.when_stored(&folder, Box::new(notify));
            };
            match change {
                _ if cancel.is_requested() => return Ok(()),
                UserDataRequest::List | UserDataRequest::ListFavorites => {}
                UserDataRequest::SaveSettings(changes) => return settings.set(changes),
                UserDataRequest::AddRecentFile(path) => return settings.add_recent(path),
                UserDataRequest::Add(patterns) => {
                    let (offered, added) = (patterns.len(), library.add(patterns)?);
                    confirm(Notice::Added { added, known: offered - added }, "the library");
                }
                UserDataRequest::Remove(patterns) => {
                    library.remove(&patterns)?;
                    outbox.notify(Notice::Removed(patterns));
                }
                UserDataRequest::Rename(pattern, name) => library.rename(&pattern, &name)?,
                UserDataRequest::RenameGroup(rule, name) => library.rename_group(rule, &name)?,
                UserDataRequest::AddFavorite(favorite) => confirm(Notice::FavoriteAdded(favorites.add(favorite)?), "the presets"),
                UserDataRequest::RemoveFavorite(favorite) => {
                    favorites.remove(&favorite)?;
                    outbox.notify(Notice::FavoriteRemoved(favorite));
                }
            }
            outbox.notify(match is_of_favorites {
                true => Notice::Favorites(favorites.all()?),
                false => Notice::Patterns(library.patterns()?),
            });
            Ok::<_, StorageError>(())
        });
    }

    pub fn handle_recordings(&self, request: RecordingRequest) {
        let (recordings, activity) =
            (self.recordings.clone(), self.outbox.begin_in_background("Reading the recordings"));
        let handle = move |outbox: &Outbox| recordings.handle(request, outbox);
        self.outbox.run_in_background(&self.queue, Some(activity), handle);
    }

    pub async fn flush(&self) {
        self.queue.flush().await;
    }
}

//! Lists, describes, renames and deletes finished recordings. These calls wait for the disk.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;

use super::{
    loaded_file::LoadedFile,
    messages::{ListedRecording, Notice, RecordingDetails, RecordingRequest},
    outbox::Outbox,
    thumbnail::Thumbnail,
};
use crate::{
    engine::Processor,
    formats::Overrides,
    platform::{Platform, first_free, spawn_future},
    record::{self, ClipSettings, Header, Millis, Replay, Retiming},
    storage::{self, StorageError},
};

/// A recording's picture is of the middle of its clip, or of as far as it can be played in this time.
const PICTURE_EFFORT: Duration = Duration::from_secs(2);
/// Windows allows none of these in a file's name, and a recording may be copied there.
const RESERVED_CHARACTERS: &str = "/\\:*?\"<>|";

pub fn folder_in(data_folder: &Path) -> PathBuf {
    data_folder.join("recordings")
}

/// Returns the name that a window [holds](crate::platform::Disk::hold) while it makes this recording.
pub fn lock_of(recording: &Path) -> PathBuf {
    recording.with_added_extension("lock")
}

#[derive(Clone)]
pub struct RecordingFiles {
    platform: Platform,
    folder: PathBuf,
}

impl RecordingFiles {
    pub fn new(platform: &Platform, data_folder: &Path) -> Self {
        Self { platform: platform.clone(), folder: folder_in(data_folder) }
    }

    pub fn handle(&self, request: RecordingRequest, outbox: &Outbox) -> Result<(), StorageError> {
        let disk = &*self.platform.disk;
        match request {
            RecordingRequest::Rename(path, _) | RecordingRequest::Delete(path)
                if disk.is_held(&lock_of(&path)) =>
            {
                return Err(StorageError::writing(&path)(io::Error::other(
                    "it is still being recorded",
                )));
            }
            RecordingRequest::List => {}
            RecordingRequest::Describe(path) => {
                let (files, outbox) = (self.clone(), outbox.clone());
                spawn_future(move || async move {
                    let details = files.details(&path).await;
                    outbox.notify(Notice::RecordingDetails(path, details));
                });
                return Ok(());
            }
            RecordingRequest::KeepClip(path, clip) => return self.keep_clip(&path, clip),
            RecordingRequest::Rename(from, name) => {
                let to = self.rename(&from, &name)?;
                outbox.notify(Notice::RecordingRenamed { from, to });
            }
            RecordingRequest::Delete(path) => {
                let contents = storage::read(disk, &path)?.into();
                disk.remove(&path).map_err(StorageError::writing(&path))?;
                outbox.notify(Notice::RecordingDeleted(path, contents));
            }
            // A new recording may have taken the name meanwhile.
            RecordingRequest::PutBack(path, contents) => {
                let numbered = |number: u32| match number {
                    1 => path.clone(),
                    _ => self.path_of(&format!("{} ({number})", recording_name(&path))),
                };
                let free = first_free(|path| disk.exists(path), numbered);
                storage::write(disk, &free, &contents)?;
            }
        }
        outbox.notify(Notice::Recordings(self.list()));
        Ok(())
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.{}", record::EXTENSION))
    }

    /// Returns the recordings, newest first. One that cannot be read is listed too, so that it can be deleted.
    fn list(&self) -> Vec<ListedRecording> {
        let names = self.platform.disk.names_in(&self.folder).unwrap_or_default();
        let paths = names.into_iter().map(|name| self.folder.join(name));
        let mut listed: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|it| it == record::EXTENSION))
            .map(|path| ListedRecording {
                date: self.date(&path, self.text(&path).as_deref()),
                path,
            })
            .collect();
        listed.sort_by_key(|recording| std::cmp::Reverse(recording.date));
        listed
    }

    fn text(&self, path: &Path) -> Option<String> {
        String::from_utf8(storage::read(&*self.platform.disk, path).ok()?).ok()
    }

    /// A recording without a date of its own has that of its file.
    fn date(&self, path: &Path, text: Option<&str>) -> Option<Timestamp> {
        let written = || self.platform.clock.date().checked_sub(self.platform.disk.age(path)?).ok();
        text.and_then(|text| Header::of(text).ok()?.date).or_else(written)
    }

    async fn details(&self, path: &Path) -> Result<RecordingDetails, String> {
        let loaded = LoadedFile::read(&*self.platform.disk, path, &Overrides::default());
        let LoadedFile::Recording(recording, _) = loaded.map_err(|error| error.to_string())? else {
            return Err("it is not a recording".into());
        };
        let (clip, duration) = (recording.header.clip, recording.timeline.duration());
        let retiming = Retiming::new(clip.timing, duration as f64, &recording.timeline.idle());
        let middle = retiming.source_time(retiming.length() / 2.0) as Millis;
        let clock = &self.platform.clock;
        let picture = async {
            let mut replay = Replay::new(*recording, &Processor::cpu(), clock.clone()).await?;
            let started = clock.now();
            while !replay.approach(middle, PICTURE_EFFORT / 20).await?
                && clock.since(started) < PICTURE_EFFORT
            {
                futures_lite::future::yield_now().await;
            }
            anyhow::Ok(Thumbnail::of(&replay.session.simulation().await?.snapshot().await?))
        };
        let picture = picture.await.map_err(|error| error.to_string())?;
        Ok(RecordingDetails { duration, clip_length: retiming.length() as Millis, picture })
    }

    fn keep_clip(&self, path: &Path, clip: ClipSettings) -> Result<(), StorageError> {
        let Some(text) = self.text(path) else { return Ok(()) };
        if Header::of(&text).is_ok_and(|old| old.clip == clip) {
            return Ok(());
        }
        let changed = Header { date: self.date(path, Some(&text)), clip }.replacing_that_of(&text);
        changed.map_or(Ok(()), |text| storage::write(&*self.platform.disk, path, text.as_bytes()))
    }

    fn rename(&self, from: &Path, name: &str) -> Result<PathBuf, StorageError> {
        let name = name.strip_suffix(&format!(".{}", record::EXTENSION)).unwrap_or(name);
        let (disk, to) = (&*self.platform.disk, self.path_of(name));
        let renamed = || {
            let _lock = disk.lock_folder(&self.folder)?;
            if name.is_empty()
                || name.contains(|c: char| c.is_control() || RESERVED_CHARACTERS.contains(c))
            {
                Err(io::Error::other(format!(
                    "a name cannot be empty or have any of {RESERVED_CHARACTERS}"
                )))
            } else if to != from && disk.exists(&to) {
                Err(io::Error::other("another recording has that name"))
            } else if to != from {
                disk.rename(from, &to)
            } else {
                Ok(())
            }
        };
        renamed().map_err(StorageError::writing(Path::new(name))).map(|()| to)
    }
}

/// Returns what the user calls a recording.
pub fn recording_name(recording: &Path) -> String {
    recording.file_stem().unwrap_or_default().to_string_lossy().into()
}

//! A recording being made: its recorder, and the file that its lines go to in the background.

use std::{
    any::Any,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{
    error::ControllerResult,
    messages::Notice,
    outbox::{Activity, Outbox},
    recording_files::lock_of,
};
use crate::{
    platform::{AppendFile, CancelToken, Clock, Disk, Instant, Platform, Queue, first_free, lock},
    record::{self, Entry, Header, Millis, Recorder},
    session::Session,
    storage::{self, StorageError},
};

pub enum Target {
    File(PathBuf),
    /// A new file in this folder.
    Folder(PathBuf),
}

struct File {
    path: PathBuf,
    open_file: Box<dyn AppendFile>,
    /// This keeps other windows from renaming or deleting a recording in the data folder.
    _hold: Option<Box<dyn Any + Send>>,
}

pub struct RecordingWriter {
    pub recorder: Recorder,
    started: Instant,
    clock: Arc<dyn Clock>,
    /// Only the background queue's work locks this. It is `None` before the file is made, and after a failure.
    file: Arc<Mutex<Option<File>>>,
    /// This is set when a write fails. What was written before that still plays.
    failed: CancelToken,
    outbox: Outbox,
}

impl RecordingWriter {
    pub async fn start(
        target: Target,
        session: &mut Session,
        queue: &Queue,
        platform: &Platform,
        outbox: &Outbox,
    ) -> ControllerResult<Self> {
        let header = Header { date: Some(platform.clock.date()), ..Header::default() };
        let mut recording = Self {
            recorder: Recorder::start(header, session).await?,
            started: platform.clock.now(),
            clock: platform.clock.clone(),
            file: Arc::default(),
            failed: CancelToken::default(),
            outbox: outbox.clone(),
        };
        let (file, disk, loaded) =
            (recording.file.clone(), platform.disk.clone(), recording.recorder.take_entries());
        recording.on_file(queue, None, move |outbox| {
            // An existing file is replaced only once the new one holds the starting world.
            *lock(&file) = Some(create(&*disk, target, &text_of(loaded), outbox)?);
            Ok(())
        });
        Ok(recording)
    }

    pub fn time(&self) -> Millis {
        self.clock.since(self.started).as_millis() as Millis
    }

    pub fn has_failed(&self) -> bool {
        self.failed.is_requested()
    }

    fn on_file(
        &self,
        queue: &Queue,
        activity: Option<Activity>,
        work: impl FnOnce(&Outbox) -> Result<(), StorageError> + Send + 'static,
    ) {
        let failed = self.failed.clone();
        self.outbox.run_in_background(queue, activity, move |outbox| match failed.is_requested() {
            true => Ok(()),
            false => work(outbox)
                .inspect_err(|_| failed.request())
                .map_err(|error| format!("the recording stopped: {error}")),
        });
    }

    /// Queues the recorder's new lines for writing. They are whole lines, so a killed process leaves a valid
    /// file.
    pub fn write(&mut self, queue: &Queue) {
        let (entries, file) = (self.recorder.take_entries(), self.file.clone());
        if !entries.is_empty() {
            self.on_file(queue, None, move |_| {
                on_open_file(&file, |open_file| open_file.write_all(&text_of(entries))).map(drop)
            });
        }
    }

    /// Writes the remaining lines, and reports the recording's path.
    pub fn close(mut self, queue: &Queue) {
        self.write(queue);
        let (file, activity) =
            (self.file.clone(), self.outbox.begin_in_background("Finishing the recording"));
        self.on_file(queue, Some(activity), move |outbox| {
            if let Some(path) = on_open_file(&file, |open_file| open_file.sync())? {
                *lock(&file) = None;
                outbox.notify(Notice::Recorded(path));
            }
            Ok(())
        });
    }
}

fn text_of(entries: Vec<Entry>) -> Vec<u8> {
    entries.into_iter().map(|entry| entry()).collect::<String>().into()
}

/// Returns the file's path.
fn on_open_file(
    file: &Mutex<Option<File>>,
    work: impl FnOnce(&mut dyn AppendFile) -> io::Result<()>,
) -> Result<Option<PathBuf>, StorageError> {
    let done = |File { path, open_file, .. }: &mut File| {
        work(&mut **open_file).map(|()| path.clone()).map_err(StorageError::writing(path))
    };
    lock(file).as_mut().map(done).transpose()
}

fn create(
    disk: &dyn Disk,
    target: Target,
    loaded: &[u8],
    outbox: &Outbox,
) -> Result<File, StorageError> {
    let (path, folder_lock) = match target {
        Target::File(path) => (path, None),
        Target::Folder(folder) => {
            let lock = disk.lock_folder(&folder).map_err(StorageError::writing(&folder))?;
            let name = |number| folder.join(format!("take-{number}.{}", record::EXTENSION));
            (first_free(|path: &Path| disk.exists(path), name), Some(lock))
        }
    };
    let hold = folder_lock.as_ref().map(|_| disk.hold(&lock_of(&path)));
    if let Some(old) = storage::write_keeping_old(disk, &path, loaded)? {
        outbox
            .notify(Notice::Info(format!("The file that had this name is now {}", old.display())));
    }
    let open_file = disk.append_to(&path).map_err(StorageError::writing(&path))?;
    Ok(File { path, open_file, _hold: hold })
}

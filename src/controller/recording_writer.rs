//! A recording being made: its recorder, and the file that its lines go to in the background.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{
    error::Outcome,
    messages::Notice,
    outbox::{Activity, Outbox, lock},
};
use crate::{
    platform::{Clock, Disk, Instant, Platform, Queue, Stop, Tape, first_free},
    record::{self, Entry, Millis, Recorder},
    session::Session,
    storage::{self, StoreError},
};

pub fn folder_in(data_folder: &Path) -> PathBuf {
    data_folder.join("recordings")
}

/// The takes in a folder, newest first.
pub fn list(disk: &dyn Disk, folder: &Path) -> Vec<PathBuf> {
    let paths = disk.names_in(folder).unwrap_or_default().into_iter().map(|name| folder.join(name));
    let mut takes: Vec<_> =
        paths.filter(|it| it.extension().is_some_and(|it| it == record::EXTENSION)).collect();
    takes.sort_by_cached_key(|path| disk.age(path));
    takes
}

pub enum Target {
    File(PathBuf),
    /// A new file in this folder.
    Folder(PathBuf),
}

type File = (PathBuf, Box<dyn Tape>);

pub struct Take {
    pub recorder: Recorder,
    started: Instant,
    clock: Arc<dyn Clock>,
    /// Only the queue's work locks it. Absent before the file is made, and after a failure.
    file: Arc<Mutex<Option<File>>>,
    /// What was written before a failure still plays.
    failed: Stop,
    outbox: Outbox,
}

impl Take {
    pub async fn start(
        target: Target,
        session: &mut Session,
        queue: &Queue,
        platform: &Platform,
        outbox: &Outbox,
    ) -> Outcome<Self> {
        let mut take = Self {
            recorder: Recorder::start(session).await?,
            started: platform.clock.now(),
            clock: platform.clock.clone(),
            file: Arc::default(),
            failed: Stop::default(),
            outbox: outbox.clone(),
        };
        let (file, disk, opening) =
            (take.file.clone(), platform.disk.clone(), take.recorder.take_entries());
        take.on_file(queue, None, move |outbox| {
            // An old file gives way only to one that holds the starting world.
            *lock(&file) = Some(create(&*disk, target, &text_of(opening), outbox)?);
            Ok(())
        });
        Ok(take)
    }

    pub fn time(&self) -> Millis {
        self.clock.since(self.started).as_millis() as Millis
    }

    pub fn has_failed(&self) -> bool {
        self.failed.is_raised()
    }

    fn on_file(
        &self,
        queue: &Queue,
        activity: Option<Activity>,
        work: impl FnOnce(&Outbox) -> Result<(), StoreError> + Send + 'static,
    ) {
        let failed = self.failed.clone();
        self.outbox.delegate(queue, activity, move |outbox| match failed.is_raised() {
            true => Ok(()),
            false => work(outbox)
                .inspect_err(|_| failed.raise())
                .map_err(|error| format!("the recording stopped: {error}")),
        });
    }

    /// Sends the recorder's new lines on their way, whole, so a killed process loses none before them.
    pub fn write(&mut self, queue: &Queue) {
        let (entries, file) = (self.recorder.take_entries(), self.file.clone());
        if !entries.is_empty() {
            self.on_file(queue, None, move |_| {
                on_tape(&file, |tape| tape.write_all(&text_of(entries))).map(drop)
            });
        }
    }

    /// Writes what is left, and tells where the recording is.
    pub fn close(mut self, queue: &Queue) {
        self.write(queue);
        let (file, activity) =
            (self.file.clone(), self.outbox.begin_in_background("Finishing the recording"));
        self.on_file(queue, Some(activity), move |outbox| {
            if let Some(path) = on_tape(&file, |tape| tape.sync())? {
                outbox.tell(Notice::Recorded(path));
            }
            Ok(())
        });
    }
}

fn text_of(entries: Vec<Entry>) -> Vec<u8> {
    entries.into_iter().map(|entry| entry()).collect::<String>().into()
}

/// Returns the file's path.
fn on_tape(
    file: &Mutex<Option<File>>,
    work: impl FnOnce(&mut dyn Tape) -> io::Result<()>,
) -> Result<Option<PathBuf>, StoreError> {
    let done = |(path, tape): &mut File| {
        work(&mut **tape).map(|()| path.clone()).map_err(StoreError::writing(path))
    };
    lock(file).as_mut().map(done).transpose()
}

fn create(
    disk: &dyn Disk,
    target: Target,
    opening: &[u8],
    outbox: &Outbox,
) -> Result<File, StoreError> {
    let (path, _turn) = match target {
        Target::File(path) => (path, None),
        Target::Folder(folder) => {
            let turn = disk.claim(&folder).map_err(StoreError::writing(&folder))?;
            let name = |number| folder.join(format!("take-{number}.{}", record::EXTENSION));
            (first_free(|path: &Path| disk.exists(path), name), Some(turn))
        }
    };
    if let Some(old) = storage::write_keeping_old(disk, &path, opening)? {
        outbox.tell(Notice::Info(format!("The file that had this name is now {}", old.display())));
    }
    let tape = disk.append_to(&path).map_err(StoreError::writing(&path))?;
    Ok((path, tape))
}

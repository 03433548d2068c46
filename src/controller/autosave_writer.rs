//! The autosaves on the disk, written and read in the background.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{messages::Notice, outbox::Outbox, thumbnail::Thumbnail};
use crate::{
    platform::{Disk, Platform, Queue, Task, lock},
    storage::{Autosave, Autosaves, Slot, SlotId, SlotState, StorageError},
    world::World,
};

pub struct AutosaveWriter {
    queue: Queue,
    /// Only the background queue's work locks this.
    writer: Arc<Mutex<Storage>>,
    /// This task ends when the last write has succeeded or failed.
    attempt: Option<Task<()>>,
    outbox: Outbox,
}

struct Storage {
    autosaves: Autosaves,
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    /// The generation of the last world that was written.
    written: Option<u64>,
    has_complained: bool,
}

impl AutosaveWriter {
    /// Also sends the list of earlier sessions' autosaves.
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        let (disk, autosaves) =
            (platform.disk.clone(), Autosaves::new(platform.disk.clone(), folder));
        let writer = Storage {
            autosaves,
            disk,
            folder: folder.into(),
            written: None,
            has_complained: false,
        };
        let writer = Arc::new(Mutex::new(writer));
        let writer = Self { queue: Queue::default(), writer, attempt: None, outbox };
        writer.list();
        writer
    }

    fn push<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Storage, &Outbox) -> T + Send + 'static,
    ) -> Task<T> {
        let (writer, outbox) = (self.writer.clone(), self.outbox.clone());
        self.queue.push(move || work(&mut lock(&writer), &outbox))
    }

    pub fn list(&self) {
        self.push(|writer, outbox| outbox.notify(Notice::Autosaves(writer.autosaves.list())));
    }

    /// Sends nothing if the autosave is gone or cannot be read.
    pub fn make_thumbnail(&self, Autosave { slot, state, fingerprint, .. }: Autosave) {
        self.push(move |writer, outbox| {
            if let Ok((world, _)) = writer.autosaves.open(slot.id, state) {
                outbox.notify(Notice::Thumbnail(fingerprint, Thumbnail::of(&world)));
            }
        });
    }

    pub async fn open(&self, id: SlotId, state: SlotState) -> Result<(World, Slot), StorageError> {
        let loaded = self.push(move |writer, _| writer.autosaves.open(id, state));
        loaded.outcome().await.unwrap_or_else(|panic| panic.resume())
    }

    pub fn is_writing(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.is_done())
    }

    /// Writes the queued worlds. A failure is reported once, and not again until a write has worked.
    pub fn write(&mut self) {
        let writer = self.writer.clone();
        self.outbox.run_in_background(&self.queue, None, move |outbox| {
            let mut writer = lock(&writer);
            let written = writer.write_queued(outbox);
            outbox.notify(Notice::Autosaves(writer.autosaves.list()));
            let has_changed = !std::mem::replace(&mut writer.has_complained, written.is_err());
            written.or_else(|error| if has_changed { Err(error) } else { Ok(()) })
        });
        self.attempt = Some(self.queue.push(|| ()));
    }

    /// Writes the queued worlds and waits for that. Returns the generation of the last one that was written.
    pub async fn flush(&self) -> Result<Option<u64>, String> {
        let flushed =
            self.push(|writer, outbox| writer.write_queued(outbox).map(|()| writer.written));
        let written =
            flushed.outcome().await.map_err(|panic| format!("the autosave ended with {panic}"));
        written?.map_err(|error| error.to_string())
    }
}

impl Storage {
    /// A world that fails to be written does not stop the others.
    fn write_queued(&mut self, outbox: &Outbox) -> Result<(), StorageError> {
        let (worlds, mut outcome) = (outbox.autosave_queue().worlds.clone(), Ok(()));
        for world in worlds {
            let slot = *outbox.autosave_queue().slot(world.lineage);
            let (seen, edited) = world.encoded();
            match self.autosaves.save(slot, &seen, edited.as_deref()) {
                Ok(slot) => *outbox.autosave_queue().slot(world.lineage) = slot,
                Err(error) => {
                    outcome = Err(error);
                    continue;
                }
            }
            self.written = Some(world.seen.generation);
            let outbox = outbox.clone();
            let note = move |is_stored| {
                if is_stored {
                    outbox.autosave_queue().remove(&world);
                    outbox.wake();
                }
            };
            self.disk.when_stored(&self.folder, Box::new(note));
        }
        outcome
    }
}

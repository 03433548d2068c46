//! The autosaves on the disk, written and read in the background.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{
    messages::Notice,
    outbox::{Outbox, lock},
    thumbnail::Thumbnail,
};
use crate::{
    platform::{Disk, Platform, Queue, Task},
    storage::{Autosave, Autosaves, Moment, Slot, SlotId, StoreError},
    world::World,
};

pub struct Archive {
    queue: Queue,
    /// Only the queue's work locks it.
    writer: Arc<Mutex<Writer>>,
    /// Ends when the last write has been dealt with.
    attempt: Option<Task<()>>,
    outbox: Outbox,
}

struct Writer {
    autosaves: Autosaves,
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    /// The generation of the last world that was written.
    written: Option<u64>,
    has_complained: bool,
}

impl Archive {
    /// Also tells what earlier sessions kept.
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        let (disk, autosaves) =
            (platform.disk.clone(), Autosaves::new(platform.disk.clone(), folder));
        let writer =
            Writer { autosaves, disk, folder: folder.into(), written: None, has_complained: false };
        let writer = Arc::new(Mutex::new(writer));
        let archive = Self { queue: Queue::default(), writer, attempt: None, outbox };
        archive.list();
        archive
    }

    fn push<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer, &Outbox) -> T + Send + 'static,
    ) -> Task<T> {
        let (writer, outbox) = (self.writer.clone(), self.outbox.clone());
        self.queue.push(move || work(&mut lock(&writer), &outbox))
    }

    pub fn list(&self) {
        self.push(|writer, outbox| outbox.tell(Notice::Autosaves(writer.autosaves.list())));
    }

    /// Tells nothing if the autosave is gone or cannot be read.
    pub fn make_thumbnail(&self, Autosave { slot, moment, fingerprint, .. }: Autosave) {
        self.push(move |writer, outbox| {
            if let Ok((world, _)) = writer.autosaves.open(slot.id, moment) {
                outbox.tell(Notice::Thumbnail(fingerprint, Thumbnail::of(&world)));
            }
        });
    }

    pub async fn open(&self, id: SlotId, moment: Moment) -> Result<(World, Slot), StoreError> {
        let opening = self.push(move |writer, _| writer.autosaves.open(id, moment));
        opening.outcome().await.unwrap_or_else(|panic| panic.resume())
    }

    pub fn is_writing(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.is_done())
    }

    /// Writes the backlog. A failure is told once, and not again until a write has worked.
    pub fn write(&mut self) {
        let writer = self.writer.clone();
        self.outbox.delegate(&self.queue, None, move |outbox| {
            let mut writer = lock(&writer);
            let written = writer.write_backlog(outbox);
            outbox.tell(Notice::Autosaves(writer.autosaves.list()));
            let is_news = !std::mem::replace(&mut writer.has_complained, written.is_err());
            written.or_else(|error| if is_news { Err(error) } else { Ok(()) })
        });
        self.attempt = Some(self.queue.push(|| ()));
    }

    /// Writes the backlog and waits for that. Returns the generation of the last world that was written.
    pub async fn flush(&self) -> Result<Option<u64>, String> {
        let flushed =
            self.push(|writer, outbox| writer.write_backlog(outbox).map(|()| writer.written));
        let written =
            flushed.outcome().await.map_err(|panic| format!("the autosave ended with {panic}"));
        written?.map_err(|error| error.to_string())
    }
}

impl Writer {
    /// One world that fails does not keep the others out.
    fn write_backlog(&mut self, outbox: &Outbox) -> Result<(), StoreError> {
        let (worlds, mut outcome) = (outbox.backlog().worlds.clone(), Ok(()));
        for world in worlds {
            let slot = *outbox.backlog().slot(world.line);
            let (seen, edited) = world.encoded();
            match self.autosaves.save(slot, &seen, edited.as_deref()) {
                Ok(slot) => *outbox.backlog().slot(world.line) = slot,
                Err(error) => {
                    outcome = Err(error);
                    continue;
                }
            }
            self.written = Some(world.seen.generation);
            let outbox = outbox.clone();
            let note = move |is_stored| {
                if is_stored {
                    outbox.backlog().remove(&world);
                    outbox.wake();
                }
            };
            self.disk.when_stored(&self.folder, Box::new(note));
        }
        outcome
    }
}

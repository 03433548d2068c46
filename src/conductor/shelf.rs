//! The pattern library, read and changed in the background.

use std::path::Path;

use super::{
    messages::{Notice, Shelving},
    outbox::Outbox,
};
use crate::{
    platform::{Platform, Queue},
    store::{Library, StoreError},
};

pub struct Shelf {
    queue: Queue,
    library: Library,
    outbox: Outbox,
}

impl Shelf {
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        Self {
            queue: Queue::default(),
            library: Library::new(platform.disk.clone(), folder),
            outbox,
        }
    }

    /// Tells what was done, and what the library then holds.
    pub fn change(&self, change: Shelving) {
        let (library, activity) =
            (self.library.clone(), self.outbox.begin_in_background("Reading the library"));
        let cancel = activity.progress.cancel.clone();
        self.outbox.delegate(&self.queue, Some(activity), move |outbox| {
            match change {
                _ if cancel.is_raised() => return Ok(()),
                Shelving::List => {}
                Shelving::Add(patterns) => {
                    let (offered, added) = (patterns.len(), library.add(patterns)?);
                    outbox.tell(Notice::Added { added, known: offered - added });
                }
                Shelving::Remove(pattern) => {
                    library.remove(&pattern)?;
                    outbox.tell(Notice::Removed(pattern));
                }
            }
            outbox.tell(Notice::Patterns(library.patterns()?));
            Ok::<_, StoreError>(())
        });
    }

    pub async fn flush(&self) {
        self.queue.flush().await;
    }
}

//! Saves worlds in the background, and tracks which file belongs to which lineage.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use super::{messages::Notice, outbox::Outbox};
use crate::{
    formats::Output,
    platform::{Disk, Queue, lock},
    session::Position,
    storage::{self, Fingerprint, StorageError},
    world::{PackedWorld, Palette},
};

/// Each lineage's file and the fingerprint of what was last written to it. The key is the lineage's start.
type Files = HashMap<Position, (PathBuf, Fingerprint)>;

pub struct Saver {
    queue: Queue,
    files: Arc<Mutex<Files>>,
    disk: Arc<dyn Disk>,
    outbox: Outbox,
}

pub enum Destination {
    /// The file of the lineage that starts at this position.
    Again(Position),
    /// A chosen file. It becomes the lineage's file, if a lineage is given and the format keeps everything.
    Chosen(PathBuf, Output, Option<Position>),
}

impl Saver {
    pub fn new(disk: Arc<dyn Disk>, outbox: Outbox) -> Self {
        Self { queue: Queue::default(), files: Arc::default(), disk, outbox }
    }

    pub fn file_of(&self, lineage: Position) -> Option<PathBuf> {
        lock(&self.files).get(&lineage).map(|(path, _)| path.clone())
    }

    pub fn save(&self, world: Arc<PackedWorld>, palette: Palette, destination: Destination) {
        let (files, disk, activity) =
            (self.files.clone(), self.disk.clone(), self.outbox.begin_in_background("Saving"));
        let cancel = activity.progress.cancel.clone();
        self.outbox.run_in_background(&self.queue, Some(activity), move |outbox| {
            // This is decided only now, because an earlier save in the queue may have taken the file.
            let (path, output, lineage) = match resolve_destination(destination, &files, &*disk) {
                Ok(settled) => settled,
                Err(reason) => {
                    outbox.notify(Notice::NeedsPath(reason));
                    return Ok(());
                }
            };
            let world = world.unpacked();
            match storage::save(&*disk, &world, output, palette, &path, &cancel) {
                Err(_) if cancel.is_requested() => {
                    outbox.notify(Notice::Info(format!(
                        "Cancelled; {} is as it was.",
                        path.display()
                    )));
                    return Ok(());
                }
                saved => saved?,
            }
            let own = lineage
                .filter(|_| output == Output::Spore)
                .zip(Fingerprint::of_file(&*disk, &path).ok());
            let mut files = lock(&files);
            files.retain(|_, (other, _)| *other != path);
            files.extend(own.map(|(lineage, fingerprint)| (lineage, (path.clone(), fingerprint))));
            drop(files);
            outbox.notify(Notice::Info(format!("Saved {}", path.display())));
            if let Some(losses) = output.losses(&world) {
                outbox.notify(Notice::Info(losses));
            }
            Ok::<_, StorageError>(())
        });
    }

    pub async fn flush(&self) {
        self.queue.flush().await;
    }
}

/// Returns where to write, or else why the user must be asked. A lineage's file is overwritten without asking
/// only while it holds what that lineage wrote.
fn resolve_destination(
    destination: Destination,
    files: &Mutex<Files>,
    disk: &dyn Disk,
) -> Result<(PathBuf, Output, Option<Position>), Option<String>> {
    let lineage = match destination {
        Destination::Chosen(path, output, lineage) => return Ok((path, output, lineage)),
        Destination::Again(lineage) => lineage,
    };
    let (path, written) = lock(files).get(&lineage).cloned().ok_or(None)?;
    if Fingerprint::of_file(disk, &path).is_ok_and(|now| now != written) {
        lock(files).remove(&lineage);
        return Err(Some(format!(
            "Something else has written {} since your last save.",
            path.display()
        )));
    }
    Ok((path, Output::Spore, Some(lineage)))
}

//! Making sure, while the window is still open, that closing it will lose nothing.

use std::path::{Path, PathBuf};

use super::{
    autosave_queue::QueuedAutosave,
    error::{ControllerResult, NO_DATA_FOLDER},
    messages::Notice,
    state::Controller,
};
use crate::{
    platform::{Disk, HEAVY, first_free, offload},
    storage::{self, StorageError},
};

impl Controller {
    pub async fn prepare_to_close(&mut self) -> ControllerResult {
        self.play(false);
        self.saver.flush().await;
        let workspace = &mut self.foreground.workspace;
        let kept = match &mut workspace.autosaver {
            Some(autosaver) => {
                autosaver.read_now(&mut workspace.session).await?;
                autosaver.writer.flush().await.map(drop)
            }
            None if workspace.session.lineage().is_edited => {
                let world = workspace.session.capture().await?;
                self.outbox.autosave_queue().add(workspace.session.lineage(), world, false);
                Err(NO_DATA_FOLDER.to_string())
            }
            None => Ok(()),
        };
        self.outbox.notify(Notice::Closable(kept));
        Ok(())
    }

    pub async fn save_elsewhere(&mut self, path: PathBuf) -> ControllerResult {
        let (disk, worlds) =
            (self.platform.disk.clone(), self.outbox.autosave_queue().worlds.clone());
        let written = offload(HEAVY, move || write_beside(&*disk, &path, &worlds)).await;
        if written.is_ok() {
            self.outbox.autosave_queue().worlds.clear();
        }
        self.outbox.notify(Notice::Closable(written.map_err(|error| error.to_string())));
        Ok(())
    }
}

/// Writes the newest world to the path, and each other one to the first free `NAME-1.spore` and so on.
fn write_beside(
    disk: &dyn Disk,
    path: &Path,
    worlds: &[QueuedAutosave],
) -> Result<(), StorageError> {
    let saves = worlds.iter().rev().flat_map(|world| {
        let (seen, edited) = world.encoded();
        [edited.filter(|edited| *edited != seen), Some(seen)].into_iter().rev().flatten()
    });
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}.spore"));
        path.with_file_name(name)
    };
    saves.enumerate().try_for_each(|(i, save)| {
        let path = if i == 0 { path.into() } else { first_free(|it| disk.exists(it), numbered) };
        storage::write(disk, &path, &save)
    })
}

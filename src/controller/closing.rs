//! Making sure, while the window is still open, that closing it will lose nothing.

use std::path::{Path, PathBuf};

use super::{
    autosave_queue::Unwritten,
    error::{NO_DATA_FOLDER, Outcome},
    messages::Notice,
    state::Conductor,
};
use crate::{
    platform::{Disk, HEAVY, first_free, offload},
    storage::{self, StoreError},
};

impl Conductor {
    pub async fn prepare_to_close(&mut self) -> Outcome {
        self.play(false);
        self.saver.flush().await;
        let workspace = &mut self.screen.workspace;
        let kept = match &mut workspace.autosaver {
            Some(autosaver) => {
                autosaver.read_now(&mut workspace.session).await?;
                autosaver.archive.flush().await.map(drop)
            }
            None if workspace.session.line().is_edited => {
                let world = workspace.session.capture().await?;
                self.outbox.backlog().add(workspace.session.line(), world, false);
                Err(NO_DATA_FOLDER.to_string())
            }
            None => Ok(()),
        };
        self.outbox.tell(Notice::Closable(kept));
        Ok(())
    }

    pub async fn keep_elsewhere(&mut self, path: PathBuf) -> Outcome {
        let (disk, worlds) = (self.platform.disk.clone(), self.outbox.backlog().worlds.clone());
        let written = offload(HEAVY, move || write_beside(&*disk, &path, &worlds)).await;
        if written.is_ok() {
            self.outbox.backlog().worlds.clear();
        }
        self.outbox.tell(Notice::Closable(written.map_err(|error| error.to_string())));
        Ok(())
    }
}

/// The newest world gets the path, and each other state the first free one of `NAME-1.spore` and so on.
fn write_beside(disk: &dyn Disk, path: &Path, worlds: &[Unwritten]) -> Result<(), StoreError> {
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

//! Passing a world on: as a link, a command, a page, a picture or a clip.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    action::{Action, FilePurpose},
    job::Job,
    screenshot,
    state::App,
};
use crate::{
    controller::{Delivery, Request, StatusReport},
    formats::{page, spore},
    platform::{self, Disk, HEAVY, IS_BROWSER},
    storage::{self, StorageError},
    world::PackedWorld,
};

impl App {
    pub fn share(&mut self, delivery: Delivery, report: &StatusReport) {
        match (delivery, report.origin, self.replayed().cloned()) {
            (Delivery::ShareFormat(share_format), Some(origin), _) => {
                self.hand_over(share_format.to_soup(origin), "this world from its start")
            }
            (Delivery::Page(path), _, Some(recording)) => {
                self.save_page(path, move |disk| storage::read(disk, &recording))
            }
            (delivery, ..) => {
                if matches!(delivery, Delivery::ShareFormat(_)) {
                    platform::reserve_clipboard();
                }
                self.request(Request::Snapshot(delivery))
            }
        }
    }

    pub fn deliver(&mut self, world: Arc<PackedWorld>, delivery: Delivery) {
        match delivery {
            Delivery::Export(path, view_state) => {
                self.dialogs.export.export_view(world, view_state, path)
            }
            Delivery::Page(path) => {
                self.save_page(path, move |_| Ok(spore::to_bytes(&world.unpacked())))
            }
            Delivery::ShareFormat(share_format) => {
                let write = move |_: &_| Ok(share_format.to_world(&world.unpacked()));
                self.jobs.share_format = Some(Job::start("Copying", HEAVY, write));
            }
            Delivery::Screenshot(path) => {
                if let Some((gpu, scene)) = self.environment.gpu.as_ref().zip(self.scene()) {
                    let disk = self.environment.platform.disk.clone();
                    self.jobs.files.push(screenshot::start(gpu, (scene, world), disk, path));
                }
            }
        }
    }

    pub fn take_invitation(&mut self) {
        match Job::finished(&mut self.jobs.share_format) {
            Some(Ok(Some(text))) => self.hand_over(text, "the world as it is now"),
            Some(Ok(None)) => {
                let (button, purpose) = if IS_BROWSER {
                    ("Save as a page", FilePurpose::Page)
                } else {
                    ("Save it", FilePurpose::Save)
                };
                let text = "This world is too large to copy as text. A file holds it.";
                self.toasts.offer(text, button, Action::AskPath(purpose));
            }
            Some(Err(error)) => self.toasts.error(error),
            None => {}
        }
    }

    fn hand_over(&mut self, text: String, what: &str) {
        let caveat = match text.starts_with("file:") {
            true => " It leads to a file on this device: to send a world, save it as a page.",
            false => "",
        };
        self.toasts.replace("copied", format!("Copied. It opens {what}.{caveat}"));
        self.environment.context.copy_text(text);
    }

    pub fn save_recording(&mut self, path: PathBuf) {
        let Some(recording) = self.dialogs.export.recording.clone() else { return };
        self.save_file(path, move |disk, path| {
            storage::write(disk, path, &storage::read(disk, &recording)?)
        });
    }

    fn save_page(
        &mut self,
        path: PathBuf,
        contents: impl FnOnce(&dyn Disk) -> Result<Vec<u8>, StorageError> + Send + 'static,
    ) {
        self.save_file(path, |disk, path| {
            let (own, file) = (platform::own_page().unwrap_or_default(), contents(disk)?);
            disk.replace(path, &mut |out| page::write(&own, &file, out))
                .map_err(StorageError::writing(path))
        });
    }

    fn save_file(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&dyn Disk, &Path) -> Result<(), StorageError> + Send + 'static,
    ) {
        let disk = self.environment.platform.disk.clone();
        self.jobs.files.push(Job::start("Saving", HEAVY, move |_| {
            write(&*disk, &path).map_err(|error| error.to_string())?;
            Ok(format!("Saved {}", path.display()))
        }));
    }
}

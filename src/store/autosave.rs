use std::{
    fs,
    path::{Path, PathBuf},
};

use super::StoreError;
use crate::{formats::Output, world::World};

/// Earlier sessions' last worlds that are kept beside the current one's.
const KEPT: usize = 4;

/// The window's own copy of the world, for the next start.
pub struct Autosave {
    folder: PathBuf,
    started: bool,
}

impl Autosave {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), started: false }
    }

    fn path(&self, sessions_ago: usize) -> PathBuf {
        self.folder.join(match sessions_ago {
            0 => "autosave.spore".into(),
            _ => format!("autosave-{sessions_ago}.spore"),
        })
    }

    /// The world that the session before this one ended with.
    pub fn previous(&self) -> Option<PathBuf> {
        Some(self.path(self.started.into())).filter(|path| path.is_file())
    }

    /// The first save of a session moves the earlier ones back, so that a mere look at the program
    /// cannot cost anyone their last world.
    pub fn save(&mut self, world: &World) -> Result<(), StoreError> {
        let path = self.path(0);
        fs::create_dir_all(&self.folder).map_err(StoreError::writing(&path))?;
        if !self.started && path.exists() {
            for age in (1..KEPT).rev().filter(|&age| self.path(age).exists()) {
                fs::rename(self.path(age), self.path(age + 1))
                    .map_err(StoreError::writing(&path))?;
            }
            fs::copy(&path, self.path(1)).map_err(StoreError::writing(&path))?;
        }
        self.started = true;
        super::save(world, Output::Spore, &path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::spore, testing::soup};

    #[test]
    fn the_previous_session_stays_on_offer_while_this_one_saves() {
        let folder = tempfile::tempdir().unwrap();
        let world = |session| soup("8x8", "B3/S23", session * 10, 1);
        for session in 0..8u8 {
            let mut autosave = Autosave::new(folder.path());
            for _ in 0..3 {
                let offered =
                    autosave.previous().map(|path| spore::read(&fs::read(path).unwrap()).unwrap());
                assert_eq!(offered, session.checked_sub(1).map(world));
                autosave.save(&world(session)).unwrap();
            }
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), KEPT + 1);
    }
}

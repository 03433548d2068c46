//! The worlds that windows keep for later, newest first: `autosave.spore`, `autosave-1.spore` and so
//! on. Several windows may share them, so each knows its own by their [`Fingerprint`]s and not their names.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{Fingerprint, StoreError};
use crate::{
    formats::{FormatError, spore},
    platform::{Disk, IS_BROWSER},
    session::{Care, Line},
    world::World,
};

/// One session keeps its last few drawings, and beside them one world that it only adjusted.
const KEPT_DRAWINGS: usize = 3;
/// Worlds that somebody edited, from the last five sessions at least, and worlds that nobody did.
/// Neither kind pushes out the other.
const KEPT_EDITED: usize = 5 * (KEPT_DRAWINGS + 1);
/// More in a browser, where every open tab needs its own for a reload.
const KEPT_UNEDITED: usize = if IS_BROWSER { 10 } else { 2 };
const INDEX_VERSION: u64 = 1;

/// `autosaves.json`. A world that it does not list counts as edited, so losing it loses nothing.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u64,
    unedited: Vec<Fingerprint>,
}

/// An autosave that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Autosave {
    pub fingerprint: Fingerprint,
    pub head: spore::Head,
    pub is_edited: bool,
    /// When it was listed.
    pub age: Option<Duration>,
}

/// A place in the order. Place 0 comes before the newest, and is where a new one is written.
type Place = usize;

/// One session's view of the autosaves.
pub struct Autosaves {
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    /// Oldest first, each with the line of the history that it is from.
    own: Vec<(Fingerprint, Line)>,
}

impl Autosaves {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        Self { disk, folder: folder.into(), own: Vec::new() }
    }

    /// Newest first, without the damaged ones.
    pub fn list(&self) -> Vec<Autosave> {
        // A folder that is not there is not made, and one that is read-only can still be read.
        let _turn = self.disk.exists(&self.folder).then(|| self.disk.claim(&self.folder));
        let (files, unedited) = (self.files().unwrap_or_default(), self.unedited());
        let describe = |(place, fingerprint): (Place, Option<Fingerprint>)| {
            let head = spore::head(&super::read(&*self.disk, &self.path(place)).ok()?).ok()?;
            fingerprint.map(|fingerprint| Autosave {
                fingerprint,
                head,
                is_edited: !unedited.contains(&fingerprint),
                age: self.disk.age(&self.path(place)),
            })
        };
        files.into_iter().filter_map(describe).collect()
    }

    pub fn open(&self, fingerprint: Fingerprint) -> Result<World, StoreError> {
        let _turn = self.disk.claim(&self.folder);
        let file =
            self.files().unwrap_or_default().into_iter().find(|file| file.1 == Some(fingerprint));
        let gone = || FormatError::Damaged("newer worlds have taken that one's place".into());
        let path = self.path(file.ok_or_else(|| StoreError::opening(&self.folder)(gone()))?.0);
        spore::read(&super::read(&*self.disk, &path)?).map_err(StoreError::opening(&path))
    }

    /// Nothing is moved or removed until the new world is whole on the disk.
    pub fn save(&mut self, world: &World, line: Line) -> Result<Fingerprint, StoreError> {
        self.try_save(&spore::to_bytes(world), line).map_err(StoreError::writing(&self.path(1)))
    }

    fn try_save(&mut self, bytes: &[u8], line: Line) -> io::Result<Fingerprint> {
        let _turn = self.disk.claim(&self.folder)?;
        if self.disk.exists(&self.path(0)) {
            self.renumber()?;
        }
        let (new, older) = (Fingerprint::new(bytes.len() as u64, bytes), self.files()?);
        let is_there = |wanted| older.iter().any(|file| file.1 == Some(wanted));
        let mut unedited = self.unedited();
        // The same world may be there already, and then stays someone's work.
        let is_edited = line.care > Care::Untouched || (is_there(new) && !unedited.contains(&new));
        unedited.retain(|&other| other != new && is_there(other));
        unedited.extend((!is_edited).then_some(new));

        self.disk.replace(&self.path(0), &mut |out| out.write_all(bytes))?;
        let index =
            serde_json::to_vec(&Index { version: INDEX_VERSION, unedited: unedited.clone() })?;
        let indexed = self.disk.replace(&self.index_path(), &mut |out| out.write_all(&index));
        indexed.inspect_err(|_| _ = self.disk.remove(&self.path(0)))?;

        let mut replaced = vec![new];
        // A world that is on the disk already takes no other's place, and keeps its owner.
        if !is_there(new) {
            replaced.extend(self.replace_own(new, line, &unedited));
        }
        let surplus = surplus(&older, &replaced, &unedited, is_edited);
        surplus.into_iter().try_for_each(|place| self.disk.remove(&self.path(place)))?;
        self.renumber().map(|()| new)
    }

    /// Returns those of this session's worlds that a new one makes needless.
    fn replace_own(
        &mut self,
        new: Fingerprint,
        line: Line,
        unedited: &[Fingerprint],
    ) -> Vec<Fingerprint> {
        // Another window may have come to the same world by hand.
        self.own
            .retain(|(old, old_line)| old_line.care > Care::Untouched || unedited.contains(old));
        let mut needless: Vec<_> =
            self.own.extract_if(.., |(_, old)| replaces(line, *old)).collect();
        self.own.push((new, line));
        let is_drawing = |own: &(_, Line)| own.1.care == Care::DrawnOn;
        if self.own.iter().filter(|own| is_drawing(own)).count() > KEPT_DRAWINGS {
            needless
                .extend(self.own.iter().position(is_drawing).map(|oldest| self.own.remove(oldest)));
        }
        needless.into_iter().map(|(old, _)| old).collect()
    }

    /// Moves the files to places 1, 2, 3 and so on, in an order in which none lands on another.
    fn renumber(&self) -> io::Result<()> {
        let moves: Vec<_> = self.files()?.into_iter().map(|file| file.0).zip(1..).collect();
        let later = moves.iter().rev().filter(|(from, to)| from < to);
        let earlier = moves.iter().filter(|(from, to)| from > to);
        later
            .chain(earlier)
            .try_for_each(|&(from, to)| self.disk.rename(&self.path(from), &self.path(to)))
    }

    /// In order, each with its fingerprint if it can be read.
    fn files(&self) -> io::Result<Vec<(Place, Option<Fingerprint>)>> {
        let place_of = |name: String| {
            let number =
                name.strip_prefix("autosave")?.strip_suffix(".spore")?.trim_start_matches('-');
            let guess = number.parse::<u16>().map_or(1, |number| Place::from(number) + 1);
            [guess, 0].into_iter().find(|&place| self.path(place).ends_with(&name))
        };
        let mut places: Vec<_> =
            self.disk.names_in(&self.folder)?.into_iter().filter_map(place_of).collect();
        places.sort_unstable();
        let fingerprint = |place| Fingerprint::of_file(&*self.disk, &self.path(place)).ok();
        Ok(places.into_iter().map(|place| (place, fingerprint(place))).collect())
    }

    fn path(&self, place: Place) -> PathBuf {
        self.folder.join(match place {
            0 => "autosave-new.spore".into(),
            1 => "autosave.spore".into(),
            _ => format!("autosave-{}.spore", place - 1),
        })
    }

    fn index_path(&self) -> PathBuf {
        self.folder.join("autosaves.json")
    }

    fn unedited(&self) -> Vec<Fingerprint> {
        let bytes = super::read(&*self.disk, &self.index_path()).unwrap_or_default();
        let index = serde_json::from_slice::<Index>(&bytes).unwrap_or_default();
        if index.version == INDEX_VERSION { index.unedited } else { Vec::new() }
    }
}

/// Whether a session's newer world stands for its older one. Only a drawing is never stood for by
/// another line's.
pub fn replaces(new: Line, old: Line) -> bool {
    new.care >= old.care && (old.care < Care::DrawnOn || new.start == old.start)
}

/// The files that go when a new one comes: those that it replaces, and the oldest beyond the limits.
fn surplus(
    files: &[(Place, Option<Fingerprint>)],
    replaced: &[Fingerprint],
    unedited: &[Fingerprint],
    new_is_edited: bool,
) -> Vec<Place> {
    let mut room = [KEPT_UNEDITED, KEPT_EDITED];
    room[usize::from(new_is_edited)] -= 1;
    let goes = |&&(_, file): &&(Place, Option<Fingerprint>)| {
        let is_among = |these: &[Fingerprint]| file.is_some_and(|file| these.contains(&file));
        let room = &mut room[usize::from(!is_among(unedited))];
        let goes = is_among(replaced) || *room == 0;
        *room -= usize::from(!goes);
        goes
    };
    files.iter().filter(goes).map(|&(place, _)| place).collect()
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, fs};

    use super::*;
    use crate::{
        platform::fake::{Faults, FaultyDisk},
        testing::soup,
    };

    const DRAWN: Line = Line { start: 0, care: Care::DrawnOn };
    const UNTOUCHED: Line = Line { start: 0, care: Care::Untouched };

    struct Folder(tempfile::TempDir, Arc<FaultyDisk>);

    impl Folder {
        fn new() -> Self {
            Self(tempfile::tempdir().unwrap(), Arc::default())
        }

        fn session(&self) -> Autosaves {
            Autosaves::new(self.1.clone(), self.0.path())
        }

        /// Each world is known by its generation.
        fn worlds(&self) -> Vec<u64> {
            self.session().list().iter().map(|kept| kept.head.generation).collect()
        }

        fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
            let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
            paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
        }
    }

    fn world(generation: u64) -> World {
        let mut world = soup("8x8", "B3/S23", 50, 1);
        world.generation = generation;
        world
    }

    #[test]
    fn unedited_worlds_never_push_out_an_edited_one() {
        let folder = Folder::new();
        folder.session().save(&world(0), DRAWN).unwrap();
        (1..30).for_each(|look| _ = folder.session().save(&world(look), UNTOUCHED).unwrap());
        assert_eq!(folder.worlds(), [29, 28, 0]);
        // Restoring it and leaving at once does not make it unedited.
        folder.session().save(&world(0), UNTOUCHED).unwrap();
        (30..33).for_each(|look| _ = folder.session().save(&world(look), UNTOUCHED).unwrap());
        assert_eq!(folder.worlds(), [32, 31, 0]);
    }

    #[test]
    fn a_session_replaces_only_its_own_and_keeps_its_last_three_drawings() {
        let folder = Folder::new();
        let (mut first, mut second) = (folder.session(), folder.session());
        first.save(&world(1), DRAWN).unwrap();
        second.save(&world(10), UNTOUCHED).unwrap();
        first.save(&world(2), DRAWN).unwrap();
        second.save(&world(11), DRAWN).unwrap();
        assert_eq!(folder.worlds(), [11, 2]);
        (1..5).for_each(|start| {
            _ = second.save(&world(20 + start), Line { start, ..DRAWN }).unwrap()
        });
        (5..9).for_each(|start| {
            second.save(&world(20 + start), Line { start, care: Care::Adjusted }).unwrap();
        });
        second.save(&world(29), UNTOUCHED).unwrap();
        assert_eq!(folder.worlds(), [29, 28, 24, 23, 22, 2]);
        // Restoring another session's world costs this one nothing.
        second.save(&world(2), UNTOUCHED).unwrap();
        assert_eq!(folder.worlds(), [2, 29, 28, 24, 23, 22]);
        (100..130).for_each(|drawing| _ = folder.session().save(&world(drawing), DRAWN).unwrap());
        assert_eq!(folder.worlds(), (110..130).rev().chain([29]).collect::<Vec<_>>());
    }

    #[test]
    fn a_full_disk_changes_nothing_and_a_fault_at_any_step_loses_nothing() {
        for fails_after in 0..9 {
            let folder = Folder::new();
            (0..3).for_each(|drawing| _ = folder.session().save(&world(drawing), DRAWN).unwrap());
            let before = folder.contents();
            let mut session = folder.session();
            folder.1.set(Faults { is_full: true, ..Default::default() });
            assert!(session.save(&world(7), DRAWN).is_err() && folder.contents() == before);

            folder.1.set(Faults { fails_after: Some(fails_after), ..Default::default() });
            assert_eq!(session.save(&world(8), DRAWN).is_ok(), fails_after >= 6);
            assert!(folder.worlds().ends_with(&[2, 1, 0]));
            folder.1.set(Faults::default());
            session.save(&world(9), DRAWN).unwrap();
            assert_eq!(folder.worlds(), [9, 2, 1, 0]);
        }
    }

    #[test]
    fn the_released_files_count_as_edited_and_a_damaged_one_is_passed_over() {
        let (folder, save) = (Folder::new(), include_bytes!("../../tests/data/world-v1.spore"));
        fs::write(folder.0.path().join("autosave.spore"), &save[..save.len() / 2]).unwrap();
        fs::write(folder.0.path().join("autosave-4.spore"), save).unwrap();
        fs::write(folder.0.path().join("autosave-04.spore"), "not ours").unwrap();
        (0..5).for_each(|look| _ = folder.session().save(&world(look), UNTOUCHED).unwrap());
        let kept = folder.session().list();
        assert_eq!(folder.worlds(), [4, 3, 40]);
        assert_eq!(folder.session().open(kept[2].fingerprint).ok(), spore::read(save).ok());
        assert!(folder.0.path().join("autosave-04.spore").exists());
    }
}

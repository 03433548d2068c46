//! Where a show's worlds come from. The next one is made ready while the present one plays.

use std::{path::PathBuf, sync::Arc};

use crate::{
    controller::LoadedFile,
    formats::Overrides,
    platform::{CancelToken, Cores, Platform, Task, random_seed, start_future},
    search::{Finder, SearchGoal},
    storage::Favorites,
    world::{Preset, PresetChoice, Size, WorldOptions},
};

/// A surprise is the best of this many rules.
const SURPRISE_EFFORT: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Worlds {
    #[default]
    Presets,
    Favorites,
    Surprises,
    Files(Arc<[PathBuf]>),
}

impl Worlds {
    pub const NAMED: [(&str, Self); 3] = [
        ("presets", Self::Presets),
        ("favorites", Self::Favorites),
        ("surprises", Self::Surprises),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|&(other, _)| other == name).map(|(_, worlds)| worlds)
    }
}

/// A world, and how many entries of the list it took to find one that opens.
type Found = (LoadedFile, usize);

pub struct Playlist {
    pub worlds: Worlds,
    platform: Platform,
    data_folder: Option<PathBuf>,
    /// The number of the next entry. It counts on past the end of the list, which then repeats.
    position: usize,
    next: Option<Task<Option<Found>>>,
    stop: CancelToken,
}

fn soup_of(preset: PresetChoice) -> LoadedFile {
    LoadedFile::Soup(WorldOptions { preset: Some(preset), ..WorldOptions::default() })
}

fn preset_at(position: usize) -> LoadedFile {
    let lively: Vec<_> = Preset::lively().collect();
    soup_of(PresetChoice::Preset(lively[position % lively.len()]))
}

pub fn any_preset() -> LoadedFile {
    preset_at(random_seed() as usize)
}

impl Playlist {
    pub fn new(worlds: Worlds, platform: Platform, data_folder: Option<PathBuf>) -> Self {
        // Each show of the presets begins with another, so that people see them all.
        let position = if worlds == Worlds::Presets { random_seed() as usize >> 16 } else { 0 };
        Self { worlds, platform, data_folder, position, next: None, stop: CancelToken::default() }
    }

    /// Begins to read or search for the next world, unless that has begun. A picture is fitted to `board`.
    pub fn prepare(&mut self, board: Size) {
        if self.next.is_some() {
            return;
        }
        let (worlds, position, stop) = (self.worlds.clone(), self.position, self.stop.clone());
        let (disk, folder) = (self.platform.disk.clone(), self.data_folder.clone());
        self.next = Some(start_future(move || async move {
            match worlds {
                Worlds::Presets => Some((preset_at(position), 1)),
                Worlds::Favorites => {
                    let favorites = Favorites::new(disk, &folder?).all().ok()?;
                    let favorite = &favorites[position.checked_rem(favorites.len())?];
                    Some((soup_of(PresetChoice::Favorite(favorite.recipe)), 1))
                }
                Worlds::Surprises => {
                    // The search takes one core, so that the world on screen keeps its speed.
                    let (mut finder, core) =
                        (Finder::new(SearchGoal::Surprises, random_seed()), Cores::with_threads(1));
                    let found = finder.next(SURPRISE_EFFORT, &core, &stop).await?;
                    Some((soup_of(PresetChoice::Favorite(found.recipe)), 1))
                }
                Worlds::Files(paths) => {
                    (0..paths.len()).take_while(|_| !stop.is_requested()).find_map(|skipped| {
                        let overrides =
                            Overrides { picture_board: Some(board), ..Overrides::default() };
                        let file = LoadedFile::read(
                            &*disk,
                            &paths[(position + skipped) % paths.len()],
                            &overrides,
                        );
                        let file = file.inspect_err(|error| log::warn!("{error}")).ok()?;
                        (!matches!(file, LoadedFile::Library(_))).then_some((file, skipped + 1))
                    })
                }
            }
        }));
    }

    /// Returns the next world if it is ready. A preset stands in if the list has none that opens, or if a show
    /// that `is_overdue` is still waiting for a search.
    pub fn take(&mut self, is_overdue: bool) -> Option<LoadedFile> {
        let Some(task) = self.next.take_if(|task| task.is_done()) else {
            return (is_overdue && self.worlds == Worlds::Surprises).then(any_preset);
        };
        let (file, entries) =
            task.try_take().and_then(Result::ok).flatten().unwrap_or((any_preset(), 0));
        self.position += entries;
        Some(file)
    }
}

impl Drop for Playlist {
    fn drop(&mut self) {
        self.stop.request();
    }
}

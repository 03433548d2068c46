//! The worlds that the user has starred, in one JSON file.

use std::{path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    StorageError,
    list::{ListFile, Listed, numbered},
    stored_soup::StoredSoup,
};
use crate::{
    platform::Disk,
    world::{Preset, Recipe},
};

/// A named recipe. The name is only ever a value in the file, and never part of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Favorite {
    pub name: String,
    /// The recipe is always that of a soup.
    pub recipe: Recipe,
}

impl Favorite {
    /// As with presets, case does not matter.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Stored {
    name: String,
    rule: String,
    #[serde(flatten)]
    soup: StoredSoup,
}

impl Listed for Favorite {
    const FILE: &str = "favorites.json";
    const KIND: &str = "list of favorites";
    const FIELD: &str = "favorites";
    const VERSION: u64 = 2;
    type Stored = Stored;

    fn store(self) -> Stored {
        let Self { name, recipe: Recipe { rule, soup, .. } } = self;
        Stored { name, rule: rule.to_string(), soup: StoredSoup::of(soup) }
    }

    fn load(Stored { name, rule, soup }: Stored) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(Self { name, recipe: Recipe::of_soup(rule.parse()?, soup.soup()?) })
    }
}

#[derive(Clone)]
pub struct Favorites(ListFile<Favorite>);

impl Favorites {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        Self(ListFile::new(disk, folder))
    }

    pub fn all(&self) -> Result<Vec<Favorite>, StorageError> {
        self.0.read()
    }

    /// Adds a favorite, and returns its name. A name that a preset or another favorite has gets a number.
    pub fn add(&self, new: Favorite) -> Result<String, StorageError> {
        self.0.change(|favorites| {
            let holder = |name: &str| favorites.iter().find(|other| other.is_called(name));
            let suits = |name: &String| {
                Preset::named(name).is_none()
                    && holder(name).is_none_or(|it| it.recipe == new.recipe)
            };
            let name = numbered(new.name.trim()).find(suits).unwrap_or_default();
            if holder(&name).is_none() {
                favorites.push(Favorite { name: name.clone(), ..new });
            }
            name
        })
    }

    pub fn remove(&self, favorite: &Favorite) -> Result<(), StorageError> {
        self.0.change(|favorites| favorites.retain(|other| other != favorite))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::platform::Platform;

    #[test]
    fn names_stay_text_and_never_replace_a_preset_or_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let favorites = Favorites::new(Platform::system().disk, &folder.path().join("data"));
        let add = |name: &str, seed| {
            favorites
                .add(Favorite { name: name.into(), recipe: Preset::DEFAULT.recipe(seed) })
                .unwrap()
        };
        let names = [add("../É\"", 1), add(" ../é\"", 2), add("../É\"", 1), add("Mazes", 1)];
        assert_eq!(names, ["../É\"", "../é\" (2)", "../É\"", "Mazes (2)"]);
        let kept = favorites.all().unwrap();
        assert_eq!((kept.len(), kept[1].recipe), (3, Preset::DEFAULT.recipe(2)));
        favorites.remove(&kept[0]).unwrap();
        assert_eq!(favorites.all().unwrap(), kept[1..]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_cannot_be_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (favorites, path) = (
            Favorites::new(Platform::system().disk, folder.path()),
            folder.path().join(Favorite::FILE),
        );
        let too_full = include_str!("../../tests/data/favorites-v1.json").replace(": 45", ": 145");
        for (content, words) in
            [("{\"version\": 3}", "newer"), ("[", "damaged"), (&too_full, "0 to 100")]
        {
            fs::write(&path, content).unwrap();
            let refusal =
                favorites.add(Favorite { name: "a".into(), recipe: Preset::DEFAULT.recipe(1) });
            assert!(refusal.unwrap_err().to_string().contains(words), "{words}");
            assert_eq!(fs::read_to_string(&path).unwrap(), content);
        }
    }
}

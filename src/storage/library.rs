//! The user's pattern library, in one JSON file.

use std::{collections::HashMap, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    StorageError,
    list::{ListFile, Listed, numbered},
};
use crate::{formats::NamedPattern, platform::Disk, world::Rule};

#[derive(Serialize, Deserialize)]
pub struct Stored {
    name: String,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    cells: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

impl Listed for NamedPattern {
    const FILE: &str = "library.json";
    const KIND: &str = "pattern library";
    const FIELD: &str = "patterns";
    const VERSION: u64 = 2;
    type Stored = Stored;

    fn store(self) -> Stored {
        Stored {
            name: self.name,
            rule: self.rule.to_string(),
            group: self.group,
            cells: self.cells,
            description: self.description,
        }
    }

    fn load(
        Stored { name, rule, group, cells, description }: Stored,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(Self { name, rule: rule.parse()?, group, cells, description })
    }
}

/// The user's patterns. Names are only ever values in the file, never parts of a path.
#[derive(Clone)]
pub struct Library(ListFile<NamedPattern>);

impl Library {
    pub fn new(disk: Arc<dyn Disk>, folder: &Path) -> Self {
        Self(ListFile::new(disk, folder))
    }

    pub fn patterns(&self) -> Result<Vec<NamedPattern>, StorageError> {
        self.0.read()
    }

    /// Adds patterns, and returns how many were new. A name that its rule already has for other
    /// cells gets a number. A group keeps its name, if it has one.
    pub fn add(&self, new: Vec<NamedPattern>) -> Result<usize, StorageError> {
        self.0.change(|patterns| {
            let before = patterns.len();
            let key = |name: &str, rule: Rule| (name.to_owned(), rule.to_string());
            let mut taken: HashMap<_, _> =
                (0..).zip(&*patterns).map(|(i, p)| (key(&p.name, p.rule), i)).collect();
            for pattern in new {
                let holder =
                    |name: &str| taken.get(&key(name, pattern.rule)).map(|&i: &usize| &patterns[i]);
                let name = numbered(&pattern.name)
                    .find(|name| holder(name).is_none_or(|old| old.cells == pattern.cells));
                if let Some(name) = name.filter(|name| holder(name).is_none()) {
                    taken.insert(key(&name, pattern.rule), patterns.len());
                    patterns.push(NamedPattern { name, ..pattern });
                }
            }
            let mut groups = HashMap::new();
            for (rule, name) in patterns.iter().filter_map(|it| Some((it.rule, it.group.clone()?)))
            {
                groups.entry(rule.to_string()).or_insert(name);
            }
            patterns.iter_mut().for_each(|it| it.group = groups.get(&it.rule.to_string()).cloned());
            patterns.len() - before
        })
    }

    pub fn remove(&self, unwanted: &[NamedPattern]) -> Result<(), StorageError> {
        self.0.change(|patterns| {
            patterns.retain(|pattern| !unwanted.iter().any(|it| is_same(it, pattern)))
        })
    }

    /// A name that another pattern of the group has gets a number.
    pub fn rename(&self, pattern: &NamedPattern, name: &str) -> Result<(), StorageError> {
        self.0.change(|patterns| {
            let others =
                patterns.iter().filter(|it| it.rule == pattern.rule && !is_same(it, pattern));
            let name = numbered(name).find(|name| others.clone().all(|other| other.name != *name));
            if let Some((own, name)) = patterns.iter_mut().find(|it| is_same(it, pattern)).zip(name)
            {
                own.name = name;
            }
        })
    }

    pub fn rename_group(&self, rule: Rule, name: &str) -> Result<(), StorageError> {
        self.0.change(|patterns| {
            patterns
                .iter_mut()
                .filter(|it| it.rule == rule)
                .for_each(|it| it.group = Some(name.into()))
        })
    }
}

/// The group's name is left out, because another window may have changed it.
fn is_same(a: &NamedPattern, b: &NamedPattern) -> bool {
    (&a.name, a.rule, &a.cells) == (&b.name, b.rule, &b.cells)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::platform::Platform;

    fn named(name: &str, cells: &str) -> NamedPattern {
        NamedPattern::new(name, Rule::default(), cells)
    }

    #[test]
    fn adding_never_overwrites_a_name_and_never_repeats_a_pattern() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::new(Platform::system().disk, &folder.path().join("new"));
        let both = vec![named("../a", "o!"), named("../a", "2o!")];
        assert_eq!([library.add(both.clone()).unwrap(), library.add(both).unwrap()], [2, 0]);
        assert_eq!(library.patterns().unwrap(), [named("../a", "o!"), named("../a (2)", "2o!")]);
        library.remove(&[named("../a", "o!")]).unwrap();
        assert_eq!(library.patterns().unwrap(), [named("../a (2)", "2o!")]);
    }

    #[test]
    fn renaming_overwrites_nothing_and_a_new_pattern_joins_its_rule_s_group() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::new(Platform::system().disk, folder.path());
        library.add(vec![named("a", "o!"), named("b", "2o!")]).unwrap();
        library.rename_group(Rule::default(), "Mine").unwrap();
        library.rename(&named("b", "2o!"), "a").unwrap();
        library
            .add(vec![NamedPattern { group: Some("Theirs".into()), ..named("c", "3o!") }])
            .unwrap();
        let mine =
            |(name, cells)| NamedPattern { group: Some("Mine".into()), ..named(name, cells) };
        assert_eq!(
            library.patterns().unwrap(),
            [("a", "o!"), ("a (2)", "2o!"), ("c", "3o!")].map(mine)
        );
    }

    #[test]
    fn a_version_1_library_opens() {
        let patterns: Vec<NamedPattern> =
            crate::storage::list::parse(include_bytes!("../../tests/data/library-v1.json"))
                .unwrap();
        assert_eq!(patterns, [named("Two colors / два", "A$2.E!")]);
    }

    #[test]
    fn a_library_that_cannot_be_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::new(Platform::system().disk, folder.path());
        for (content, words) in [("{\"version\": 3}", "newer"), ("{\"vers", "damaged")] {
            fs::write(folder.path().join(NamedPattern::FILE), content).unwrap();
            assert!(library.add(vec![named("a", "o!")]).unwrap_err().to_string().contains(words));
            assert_eq!(
                fs::read_to_string(folder.path().join(NamedPattern::FILE)).unwrap(),
                content
            );
        }
    }
}

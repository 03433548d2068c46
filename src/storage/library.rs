//! The pattern library: built-in classics, and the user's own in one JSON file.

use std::{collections::HashMap, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    StorageError,
    list::{ListFile, Listed, numbered},
};
use crate::{formats::NamedPattern, platform::Disk, world::Rule};

/// Well-known patterns of Conway's Life.
pub fn classics() -> Vec<NamedPattern> {
    [
        ("Glider", "bo$2bo$3o!"),
        ("Lightweight spaceship", "bo2bo$o$o3bo$4o!"),
        ("Middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!"),
        ("Heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!"),
        ("Gosper glider gun", "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
        ("Pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
        ("Pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
        ("Toad", "b3o$3o!"),
        ("Beacon", "2o$2o$2b2o$2b2o!"),
        ("R-pentomino", "b2o$2o$bo!"),
        ("Acorn", "bo$3bo$2o2b3o!"),
        ("Diehard", "6bo$2o$bo3b3o!"),
    ]
    .map(|(name, cells)| NamedPattern { name: name.into(), rule: Rule::CONWAY, group: None, cells: cells.into() })
    .into()
}

/// Patterns of the nine colors, sorted by rule.
pub fn specimens() -> Vec<NamedPattern> {
    let (full, timeless, rosette) = ("B3/S23/E4/D5/R100/M/F", "B3/S23/E4/D5", "B345/S23456/E37/P");
    let specimens = [
        ("Firework", full, "3A$3A$3A!"),
        ("Spore nest", full, "2E$2E!"),
        ("Duel", full, "2B12.2G$2B12.2G!"),
        ("Color wheel", timeless, "3A$3A$3A!"),
        ("Slow wheel", rosette, ".2A$4A$4A$.2A!"),
    ];
    let named = |(name, rule, cells): (&str, &str, &str)| {
        Some(NamedPattern {
            name: name.into(),
            rule: rule.parse().ok()?,
            group: None,
            cells: cells.into(),
        })
    };
    specimens.into_iter().filter_map(named).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Stored {
    name: String,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    cells: String,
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
        }
    }

    fn load(
        Stored { name, rule, group, cells }: Stored,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(Self { name, rule: rule.parse()?, group, cells })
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
    use crate::{
        engine::Engine,
        formats::{Overrides, read_world},
        platform::Platform,
        world::{Command, Size, World},
    };

    fn named(name: &str, cells: &str) -> NamedPattern {
        NamedPattern { name: name.into(), rule: Rule::default(), group: None, cells: cells.into() }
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

    #[test]
    fn the_specimens_do_what_their_names_say() {
        let lives: Vec<Vec<_>> = (specimens().iter())
            .map(|NamedPattern { rule, cells, .. }| {
                let (size, rule) = (Some(Size::clamped(40, 40)), Some(*rule));
                let overrides = Overrides { size, rule, ..Default::default() };
                let mut engine =
                    Engine::on_reference(read_world(cells.as_bytes(), &overrides).unwrap().world);
                let step = |_| {
                    engine.apply(&Command::Advance(1)).and_then(|()| engine.snapshot()).unwrap()
                };
                (0..400).map(step).collect()
            })
            .collect();
        let [firework, nest, duel, wheel, slow_wheel] = &lives[..] else {
            panic!("a rule is misspelled")
        };
        let has_every_color =
            |life: &[World]| (0..9).all(|i| life.iter().any(|it| it.population()[i] > 0));
        assert!(has_every_color(&firework[..50]) && firework[50].movers().len() >= 8);
        assert_eq!([98, 99].map(|i| nest[i].movers().len()), [0, 4]);
        assert!(duel.iter().any(|world| world.population()[1].min(world.population()[6]) == 0));
        for (life, period) in [(wheel, 36), (slow_wheel, 117)] {
            let returns = (1..200).find(|later| life[10 + later].colors() == life[10].colors());
            assert!(has_every_color(life) && returns == Some(period));
        }
    }

    #[test]
    fn the_classics_do_what_they_are_known_for() {
        // Each entry is a number of generations and the population then. The first nine patterns repeat with
        // that period, and the last three end there: the R-pentomino and the acorn settle, with their gliders
        // still in flight.
        let known = [
            (4, 5),
            (4, 9),
            (4, 11),
            (4, 13),
            (30, 41),
            (3, 48),
            (15, 12),
            (2, 6),
            (2, 8),
            (1103, 116),
            (5206, 633),
            (130, 0),
        ];
        for (pattern, (generations, population)) in classics().iter().zip(known) {
            // A glider goes a cell in four generations, and must not reach a wall.
            let side = 100 + generations as u32 / 2;
            let overrides =
                Overrides { size: Some(Size::clamped(side, side)), ..Default::default() };
            let start = read_world(pattern.cells.as_bytes(), &overrides).unwrap().world;
            let mut engine = Engine::on_gpu(crate::testing::gpu(), &start).unwrap();
            engine.apply(&Command::Advance(generations)).unwrap();
            assert_eq!(engine.census(None).unwrap().population[0], population, "{}", pattern.name);
        }
    }
}

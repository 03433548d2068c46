//! The shape that docs/architecture.md describes, checked on the source's text.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use crate::support::in_project;

/// Each layer imports only from those before it.
const LAYERS: [&str; 19] = [
    "platform",
    "world",
    "bench",
    "engine",
    "formats",
    "render",
    "job",
    "compositor",
    "analysis",
    "search",
    "session",
    "storage",
    "record",
    "export",
    "bench_runner",
    "controller",
    "app",
    "cli",
    "web",
];

/// Each module's path and code, without tests and comments.
fn modules(layer: &str) -> BTreeMap<Vec<String>, String> {
    let (root, mut found) = (PathBuf::from(in_project("src")), BTreeMap::new());
    let mut waiting = vec![root.join(layer), root.join(layer).with_extension("rs")];
    while let Some(path) = waiting.pop() {
        if path.file_stem().is_some_and(|name| name == "tests") {
        } else if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
            found.insert(module_at(path.strip_prefix(&root).unwrap()), code.join("\n"));
        }
    }
    assert!(!found.is_empty(), "{layer}");
    found
}

fn module_at(path: &Path) -> Vec<String> {
    let parts = path.with_extension("");
    parts.iter().map(|part| part.to_str().unwrap().into()).filter(|part| part != "mod").collect()
}

/// The paths from the crate's root of all that a module's `use` declarations bring in from the crate.
fn imports(module: &[String], code: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for declaration in code.split(';').filter_map(|statement| statement.split_once("use ")) {
        let (mut groups, mut path) = (Vec::new(), Vec::<String>::new());
        let spaced = declaration
            .1
            .replace("::", " ")
            .replace('{', " { ")
            .replace('}', " , } ")
            .replace(',', " , ");
        for token in spaced.split_whitespace().chain([","]) {
            match token {
                "{" => groups.push(path.clone()),
                "}" => path = groups.pop().and(groups.last().cloned()).unwrap_or_default(),
                "," => {
                    let prefix = groups.last().cloned().unwrap_or_default();
                    paths.extend(
                        Some(std::mem::replace(&mut path, prefix.clone()))
                            .filter(|it| *it != prefix),
                    );
                }
                "super" => path = [&["crate".into()], &module[..module.len() - 1]].concat(),
                name => path.push(name.into()),
            }
        }
    }
    paths
        .into_iter()
        .filter_map(|path| Some(path.strip_prefix(&["crate".into()])?.into()))
        .collect()
}

#[test]
fn layers_import_only_from_those_below() {
    for (height, layer) in LAYERS.into_iter().enumerate() {
        for (module, code) in modules(layer) {
            for path in imports(&module, &code) {
                assert!(LAYERS[..=height].contains(&path[0].as_str()), "{module:?} uses {path:?}");
            }
        }
    }
}

/// A module may use what its parent defines or exports again, except in `app` and `controller`.
#[test]
fn no_layer_has_a_circle_of_imports() {
    let all: BTreeMap<_, _> = LAYERS.into_iter().flat_map(modules).collect();
    let owner = |path: Vec<String>| all.keys().filter(|module| path.starts_with(module)).max();
    let needs = |(module, code): (&Vec<String>, &String)| {
        let is_strict = ["app", "controller"].contains(&module[0].as_str());
        let counts =
            |other: &&Vec<String>| *other != module && (is_strict || !module.starts_with(other));
        let children = all.keys().filter(|other| other.split_last().unwrap().1 == *module);
        let used = imports(module, code).into_iter().filter_map(owner);
        (module.clone(), used.chain(children).filter(counts).cloned().collect())
    };
    let mut left: BTreeMap<_, BTreeSet<_>> = all.iter().map(needs).collect();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 2 * all.len());
    // A module cannot be on a circle if it needs none of those that are left, or none of them needs it.
    while let Some((free, _)) = left.iter().find(|(module, needs)| {
        needs.iter().all(|it| !left.contains_key(it))
            || left.values().all(|needs| !needs.contains(*module))
    }) {
        left.remove(&free.clone());
    }
    assert!(left.is_empty(), "a circle among {:?}", left.keys());
}

#[test]
fn the_core_never_blocks_and_meets_the_machine_only_through_the_platform() {
    let forbidden = [
        "block_on",
        "pollster",
        "thread::spawn",
        "thread::sleep",
        "Instant::now",
        "elapsed()",
        "fs::",
        "File::open",
        "PollType",
        "_blocking(",
        "Platform::system",
    ];
    for (module, code) in ["engine", "analysis", "session", "record", "storage", "controller"]
        .into_iter()
        .flat_map(modules)
    {
        let found: Vec<_> = forbidden.iter().filter(|word| code.contains(**word)).collect();
        let allowed: &[&&str] = if module == ["engine", "blocking"] { &[&"block_on"] } else { &[] };
        assert_eq!(found, allowed, "{module:?}");
    }
}

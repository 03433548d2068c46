//! Golly as an independent engine, and its pattern collection as real input.

use std::path::{Path, PathBuf};

use sporelife::formats::{FormatError, Overrides, read_world};

use crate::support::*;

fn collection() -> PathBuf {
    std::env::var_os("GOLLY_PATTERNS").map_or("/usr/share/golly/Patterns".into(), PathBuf::from)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).expect("Golly's patterns; scripts/test installs them");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_file_of_the_collection_opens_or_is_refused_for_what_it_is() {
    let mut opened = 0;
    for path in files_under(&collection()) {
        let is_pattern = [".rle", ".rle.gz", ".lif", ".mc", ".mc.gz"]
            .iter()
            .any(|end| path.to_string_lossy().ends_with(end));
        match read_world(&std::fs::read(&path).unwrap(), &Overrides::default()) {
            Ok(_) if is_pattern => opened += 1,
            Err(
                FormatError::Rule { .. }
                | FormatError::Topology { .. }
                | FormatError::TooWide { .. },
            ) if is_pattern => {}
            Err(FormatError::Damaged(why)) if is_pattern && why.contains("far beyond a board") => {}
            Err(FormatError::Foreign(_)) if !is_pattern => {}
            other => panic!("{}: {other:?}", path.display()),
        }
    }
    assert!(opened >= 140, "{opened} opened");
}

#[test]
fn a_sample_of_the_collection_has_bgollys_population_after_64_generations() {
    let desk = Desk::new();
    let mut paths = files_under(&collection());
    paths.sort();
    let is_plain = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        // bgolly counts the trail of a History rule among the living.
        !text(&bytes).contains("= LifeHistory")
            && read_world(&bytes, &Overrides::default()).is_ok_and(|opened| {
                opened.world.size().cells() <= 1 << 20
                    && !opened.world.rule.to_string().starts_with("B0")
            })
    };
    let sample: Vec<_> = paths.into_iter().step_by(3).filter(is_plain).collect();
    assert!(sample.len() >= 30);
    for path in sample {
        let ours = cells(&desk.sporelife("run --generations 64 --json").arg(&path).json());
        let algorithm = if text(&std::fs::read(&path).unwrap()).starts_with("[M2]") {
            "HashLife"
        } else {
            "QuickLife"
        };
        let log = text(
            &desk
                .program("bgolly", &format!("-a {algorithm} -m 64 -i 1"))
                .arg(&path)
                .succeeds()
                .stdout,
        );
        let theirs =
            log.lines().find_map(|line| line.strip_prefix("64: ")).unwrap().replace(',', "");
        assert_eq!(ours.to_string(), theirs, "{}", path.display());
    }
}

/// Our RLE goes to bgolly, and bgolly's comes back. `rename` names the rule for it.
fn compare_with_bgolly(desk: &Desk, world: &str, rule: &str, bgolly: &str, rename: &str) {
    desk.run(&format!("{world} --rule {rule} --generations 0 --out start.rle"));
    desk.write("start.rle", text(&desk.read("start.rle")).replace(rule, rename));
    desk.program("bgolly", &format!("{bgolly} -m 150 -q -q -o end.rle start.rle")).succeeds();
    desk.run(&format!("{world} --rule {rule} --generations 150 --out ours.rle"));
    // bgolly does not write a position, so both results are compared by their cells alone.
    let [ours, theirs] = ["ours.rle", "end.rle"].map(|name| {
        let cells: String =
            text(&desk.read(name)).lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
        read_world(cells.as_bytes(), &Overrides::default()).unwrap().world
    });
    assert!(ours.population().iter().sum::<u64>() > 100);
    assert_eq!(ours, theirs);
}

#[test]
fn golly_continues_our_white_life_identically() {
    for edges in ["wall", "wrap"] {
        compare_with_bgolly(
            &Desk::new(),
            &format!("--size 101x76 --soup 35 --edges {edges}"),
            "B36/S23",
            "",
            "B36/S23",
        );
    }
}

#[test]
fn a_nine_color_soup_matches_gollys_rule_tree() {
    let (desk, rule) = (Desk::new(), "B3/S23/E4/D5");
    desk.write(
        "NineColor.rule",
        desk.program("python3", "")
            .args([&in_project("scripts/make_rule.py"), rule])
            .succeeds()
            .stdout,
    );
    for edges in ["wall", "wrap"] {
        compare_with_bgolly(
            &desk,
            &format!("--size 200x151 --soup 95 --colors 9 --edges {edges}"),
            rule,
            "-a RuleLoader -s ./",
            "NineColor",
        );
    }
}

#[test]
fn on_a_bounded_board_every_format_is_placed_as_golly_places_it() {
    let desk = Desk::new();
    for pattern in [
        "x = 7, y = 4, rule = B3/S23:P21,20\n$4b2o$3b2o$4bo!\n",
        "x = 0, y = 0, rule = B3/S23:P21,20\n$4b2o$3b2o$4bo!\n",
        "#Life 1.05\n#R B3/S23:P21,20\n#P -7 3\n.**\n**\n.*\n",
        "[M2] (golly)\n#R B3/S23:P21,20\n$$...**$..**$...*$\n4 0 1 0 0\n",
    ] {
        desk.write("a.txt", pattern);
        let log = text(&desk.program("bgolly", "-a HashLife -m 60 -i 1 a.txt").succeeds().stdout);
        for generation in [20, 40, 60] {
            let ours = cells(&desk.run(&format!("a.txt --engine cpu --generations {generation}")));
            assert!(log.lines().any(|line| line == format!("{generation}: {ours}")), "{pattern}");
        }
    }
}

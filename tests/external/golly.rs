//! Golly as an independent engine, and its pattern collection as real input.

use std::path::{Path, PathBuf};

use sporelife::{
    formats::{FormatError, Opened, Overrides, read_world},
    world::World,
};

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
        let is_pattern = [".rle", ".rle.gz", ".lif", ".mc", ".mc.gz", ".mcl"]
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

/// The cells of an RLE without their place, which bgolly does not write.
fn shape_in(sandbox: &Sandbox, name: &str) -> World {
    let cells: String =
        text(&sandbox.read(name)).lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
    read_world(cells.as_bytes(), &Overrides::default()).unwrap().world
}

/// Checks that `ours.rle` and `theirs.rle` have the same cells. A failure names the case, and prints no whole worlds.
#[track_caller]
fn assert_same_shape(sandbox: &Sandbox, case: impl std::fmt::Display) {
    assert!(shape_in(sandbox, "ours.rle") == shape_in(sandbox, "theirs.rle"), "{case}");
}

#[test]
fn a_sample_of_the_collection_has_bgollys_cells_after_2000_generations_with_no_option() {
    let sandbox = Sandbox::new();
    let mut paths = files_under(&collection());
    paths.sort();
    let is_plain = |path: &PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        let is_small =
            |opened: Opened| opened.world.size().cells() <= 1 << 20 && opened.world.generation == 0;
        // bgolly counts the trail of a History rule among the living.
        !text(&bytes).contains("= LifeHistory")
            && !path.starts_with(collection().join("Generations"))
            && read_world(&bytes, &Overrides::default()).is_ok_and(is_small)
    };
    let sample: Vec<_> = paths.into_iter().step_by(3).filter(is_plain).collect();
    assert!(sample.len() >= 30);
    let mut grown = 0;
    for path in sample {
        let size = |generations| {
            let run = format!("run --engine cpu --json --out ours.rle --generations {generations}");
            let report = sandbox.sporelife(&run).arg(&path).json();
            [report["width"].clone(), report["height"].clone()]
        };
        grown += usize::from(size(0) != size(2000));
        let is_macrocell = text(&std::fs::read(&path).unwrap()).starts_with("[M2]");
        let algorithm = if is_macrocell { "HashLife" } else { "QuickLife" };
        sandbox
            .program("bgolly", &format!("-a {algorithm} -m 2000 -q -q -o theirs.rle"))
            .arg(&path)
            .succeeds();
        assert_same_shape(&sandbox, path.display());
    }
    assert!(grown >= 5, "{grown}");
}

/// Our RLE goes to bgolly, and bgolly's comes back. `rename` names the rule for it.
fn compare_with_bgolly(sandbox: &Sandbox, world: &str, rule: &str, bgolly: &str, rename: &str) {
    sandbox.run(&format!("{world} --rule {rule} --generations 0 --out start.rle"));
    sandbox.write("start.rle", text(&sandbox.read("start.rle")).replace(rule, rename));
    sandbox.program("bgolly", &format!("{bgolly} -m 150 -q -q -o end.rle start.rle")).succeeds();
    sandbox.run(&format!("{world} --rule {rule} --generations 150 --out ours.rle"));
    let [ours, theirs] = ["ours.rle", "end.rle"].map(|name| shape_in(sandbox, name));
    assert!(ours.population().iter().sum::<u64>() > 100);
    assert_eq!(ours, theirs);
}

#[test]
fn golly_continues_our_white_life_identically() {
    for edges in ["wall", "wrap", "grow"] {
        compare_with_bgolly(
            &Sandbox::new(),
            &format!("--size 101x76 --soup 35 --edges {edges}"),
            "B36/S23",
            "",
            "B36/S23",
        );
    }
}

#[test]
fn golly_continues_two_state_and_generations_rules_identically_from_an_odd_generation() {
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAA+/AAAA";
    for (rule, algorithm, edges) in [
        ("B2/S345/C4", "Generations", "grow"),
        ("B2ce3-jr/S12-a3/C10", "Generations", "wrap"),
        ("B2/S134/C3H", "Generations", "wall"),
        ("B36/S23/C2", "Generations", "wrap"),
        ("B2-ak3ceijn4kqtwy5ar6n/S1e2-i3-y4aijrz5ckq7c", "QuickLife", "wall"),
        ("B13/S012V", "QuickLife", "wrap"),
        ("B017/S1/C2", "QuickLife", "wrap"),
        ("B0123478/S01234678/C2", "QuickLife", "grow"),
        (map, "QuickLife", "grow"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!(
            "--size 101x76 --soup 35 --edges {edges} --rule {rule} --generations 7 --out start.rle"
        ));
        let last = 7 + 60;
        sandbox
            .program("bgolly", &format!("-a {algorithm} -m {last} -q -q -o theirs.rle start.rle"))
            .succeeds();
        let ours = sandbox.run("start.rle --generations 60 --out ours.rle");
        assert!(ours["rule"] == rule && cells(&ours) > 50, "{ours}");
        assert_same_shape(&sandbox, rule);
    }
}

#[test]
fn gollys_generations_folder_runs_as_in_golly_up_to_10_states() {
    let (sandbox, mut opened) = (Sandbox::new(), 0);
    for path in files_under(&collection().join("Generations")) {
        if let Err(error) = read_world(&std::fs::read(&path).unwrap(), &Overrides::default()) {
            assert!(
                error.to_string().contains("more than 10 states"),
                "{}: {error}",
                path.display()
            );
            continue;
        }
        sandbox
            .sporelife("run --engine cpu --generations 120 --out ours.rle")
            .arg(&path)
            .succeeds();
        sandbox
            .program("bgolly", "-a Generations -m 120 -q -q -o theirs.rle")
            .arg(&path)
            .succeeds();
        assert_same_shape(&sandbox, path.display());
        opened += 1;
    }
    assert!(opened >= 13, "{opened}");
}

#[test]
fn a_nine_color_soup_matches_gollys_rule_tree() {
    let (sandbox, rule) = (Sandbox::new(), "B3/S23/E4/D5");
    sandbox.write(
        "NineColor.rule",
        sandbox
            .program("python3", "")
            .args([&in_project("scripts/make_rule.py"), rule])
            .succeeds()
            .stdout,
    );
    for edges in ["wall", "wrap"] {
        compare_with_bgolly(
            &sandbox,
            &format!("--size 200x151 --soup 95 --colors 9 --edges {edges}"),
            rule,
            "-a RuleLoader -s ./",
            "NineColor",
        );
    }
}

#[test]
fn on_a_bounded_board_every_format_is_placed_as_golly_places_it() {
    let sandbox = Sandbox::new();
    for pattern in [
        "x = 7, y = 4, rule = B3/S23:P21,20\n$4b2o$3b2o$4bo!\n",
        "x = 0, y = 0, rule = B3/S23:P21,20\n$4b2o$3b2o$4bo!\n",
        "#Life 1.05\n#R B3/S23:P21,20\n#P -7 3\n.**\n**\n.*\n",
        "[M2] (golly)\n#R B3/S23:P21,20\n$$...**$..**$...*$\n4 0 1 0 0\n",
    ] {
        sandbox.write("a.txt", pattern);
        let log =
            text(&sandbox.program("bgolly", "-a HashLife -m 60 -i 1 a.txt").succeeds().stdout);
        for generation in [20, 40, 60] {
            let ours =
                cells(&sandbox.run(&format!("a.txt --engine cpu --generations {generation}")));
            assert!(log.lines().any(|line| line == format!("{generation}: {ours}")), "{pattern}");
        }
    }
}

#[test]
fn a_pattern_has_its_plane_in_a_run_a_resumed_save_and_a_sweep_unless_a_board_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("r.rle", "b2o$2o$bo!");
    let run = |arguments: &str| cells(&sandbox.run(&format!("{arguments} --engine cpu")));
    assert_eq!(run("r.rle --generations 1200"), 116);
    assert_eq!(run("r.rle --generations 2000 --edges wall"), 110);
    for half in ["half.spore", "half.rle", "half.png"] {
        run(&format!("r.rle --generations 600 --out {half}"));
        assert_eq!(run(&format!("{half} --generations 600")), 116, "{half}");
    }
    let sweep = sandbox.sporelife("sweep r.rle --seeds 1 --generations 1200").succeeds();
    assert!(text(&sweep.stdout).contains("116"), "{}", text(&sweep.stdout));
    for board in ["--size 90x90", "--preset conway", "--rule B3/S23/R9/M"] {
        assert_eq!(
            sandbox.run(&format!("r.rle {board} --generations 0 --engine cpu"))["edges"],
            "wall"
        );
    }
    sandbox.sporelife("run --edges grow --generations 1").fails(2, "spores would fly on");
}

#[test]
fn golly_refuses_our_nine_color_birth_on_0() {
    let sandbox = Sandbox::new();
    let ours =
        sandbox.run("--size 20x20 --rule B017/S1 --generations 1 --engine cpu --out ours.rle");
    assert_eq!(sandbox.run("ours.rle --generations 0 --engine cpu")["digest"], ours["digest"]);
    let golly = sandbox.program("bgolly", "-m 1 ours.rle").output().unwrap();
    assert!(!golly.status.success(), "{}", text(&golly.stdout));
}

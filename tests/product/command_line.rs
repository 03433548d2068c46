use serde_json::json;
use sporelife::{
    formats::Output,
    world::{Color, Edges, Heading, Mover, Point, Size, Soup, World},
};

use crate::support::*;

#[test]
fn the_report_has_every_field_and_the_defaults_hold() {
    let report = Sandbox::new().run("--generations 3");
    let expected = json!({
        "generation": 3, "width": 500, "height": 500, "rule": "B3/S23/E4/D5/R100/M/F", "edges": "wall", "seed": 0,
        "movers": 0, "spawn_limited_generations": 0, "engine": "gpu", "interrupted": false,
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(&report[field], value));
    assert!(report["adapter"].is_string() && report["digest"].is_string() && cells(&report) > 0);
    let product =
        report["seconds"].as_f64().unwrap() * report["generations_per_second"].as_f64().unwrap();
    assert!((product - 3.0).abs() < 1e-6);
}

#[test]
fn options_override_a_preset_which_overrides_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "x = 2, y = 1, rule = B2/S:T20,10\n2o!");
    let setup = |options: &str| {
        let report = sandbox.run(&format!("{options} --generations 0 --engine cpu"));
        json!([report["rule"], report["width"], report["edges"], cells(&report)])
    };
    assert_eq!(setup("a.rle"), json!(["B2/S", 20, "wrap", 2]));
    assert_eq!(setup("a.rle --preset conway"), json!(["B3/S23", 60, "wall", 2]));
    assert_eq!(
        setup("a.rle --preset conway --rule 1/1 --size 9x9 --edges wrap"),
        json!(["B1/S1", 9, "wrap", 2])
    );
    assert_eq!(setup("--preset conway"), json!(["B3/S23", 60, "wall", 3]));
    assert_eq!(setup("--preset conway --soup 100"), json!(["B3/S23", 60, "wall", 2400]));
}

#[test]
fn a_bad_argument_names_its_range_and_exits_with_2() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "9o!");
    for (arguments, words) in [
        ("run", "--generations"),
        ("run --generations -1", "from 0 to"),
        ("run --generations 1 --soup -5", "from 0 to 100"),
        ("run --generations 1 --colors 10", "from 1 to 9"),
        ("run --generations 1 --seed 4294967296", "from 0 to 4294967295"),
        ("run --generations 1 --size 500", "from 4 to 16384"),
        ("run --generations 1 --edges klein", "`wall`, `wrap` or `grow`"),
        ("run --generations 1 --preset none", "conway"),
        ("run --generations 1 --scale 200 --out a.png", "from 1 to 131"),
        ("run --generations 1 --out a.txt", ".spore, .rle, .cells, .png, .csv or .svg"),
        ("run --generations 1 --adapter 99", "the choices are: 0"),
        ("run a.rle --generations 1 --soup 5", "FILE"),
        ("run a.rle --generations 1 --size 8x8", "do not fit"),
        ("--size 9x9 run --generations 1", "after the command"),
        ("export --out a.avi", ".gif, .mp4, .webm, .png or .rgba"),
        ("export --out a.gif --fps 0", "from 1 to 120"),
        ("export --out a.gif --speed NaN", "from 0.01"),
        ("export --out a.gif --generations 18446744073709551615", "at most 1000000000"),
        ("export --out a.gif --scale 17", "from 1 to 8192"),
        ("bench --workload wars --seed 1", "fixed"),
        ("--engine cpu run --generations 1", "goes after the command"),
    ] {
        sandbox.sporelife(arguments).fails(2, words);
    }
    assert_eq!(sandbox.names(), ["a.rle"]);
}

#[test]
fn an_adapter_is_picked_by_index_or_name_before_or_after_the_command() {
    let sandbox = Sandbox::new();
    let list = text(&sandbox.sporelife("adapters").succeeds().stdout);
    let name = sandbox.sporelife("--adapter 0 run --generations 0 --json").json()["adapter"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(list.starts_with(&format!("0: {name}")));
    let report = sandbox
        .sporelife("run --generations 0 --json --adapter")
        .arg(name[..5].to_uppercase())
        .json();
    assert_eq!(report["adapter"], name);
}

#[test]
fn without_an_adapter_run_falls_back_and_says_so_unless_the_gpu_was_asked_for() {
    let sandbox = Sandbox::new();
    let output = sandbox.sporelife("run --generations 1 --json").without_adapters().succeeds();
    assert!(
        text(&output.stderr).contains("falling back to the CPU")
            && text(&output.stdout).contains(r#""engine":"cpu""#)
    );
    for arguments in ["run --generations 1 --engine gpu", "adapters", "bench"] {
        sandbox.sporelife(arguments).without_adapters().fails(1, "mesa-vulkan-drivers");
    }
}

#[test]
fn completions_name_the_commands_and_presets() {
    for shell in ["bash", "zsh", "fish"] {
        let script = text(&Sandbox::new().sporelife("completions").arg(shell).succeeds().stdout);
        assert!(script.contains("export") && script.contains("crystals"));
    }
}

#[test]
fn no_control_character_from_an_argument_a_name_or_a_file_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("rule.rle", "x = 1, y = 1, rule = \x1b[2J\no!");
    sandbox.write("cell.cells", "!\n.\u{9b}2J");
    sandbox.write("take", "sporelife recording 1\n0 0 \x1b[2J\n");
    sandbox.write("game", r#"{"gridWidth": "\u001b[2J", "grid": []}"#);
    for arguments in [
        "#rule=%1b[2J",
        "#preset=%1b[2J",
        "#seed=1&\x1b[2J=1",
        "\x1b[2J.rle",
        "rule.rle",
        "cell.cells",
        "take",
        "game",
        "--rule \x1b[2J",
        "--\x1b[2J",
        "--size 9x9 --out \x1b[2J/a.rle",
        "--adapter \x1b[2J",
    ] {
        let output =
            sandbox.sporelife(&format!("run --generations 0 {arguments}")).output().unwrap();
        let said = text(&[output.stdout, output.stderr].concat());
        assert!(said.contains("\\u{"), "{arguments:?}: {said:?}");
        assert!(!said.contains(|c: char| c.is_control() && c != '\n'), "{said:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_board_that_does_not_fit_in_memory_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "x = 1, y = 1, rule = B3/S23:P16384,16384\no!");
    sandbox.write("take", "sporelife recording 1\n0 0 size 16384x16384\n");
    for arguments in [
        "run --size 16384x16384 --generations 1 --engine cpu",
        "run a.rle --generations 1 --engine cpu",
        "run take --engine reference",
        "sweep --size 16384x16384 --seeds 1 --generations 1",
        "export --size 16384x16384 --engine cpu --resolution 64x64 --out a.gif",
    ] {
        let mut limited = sandbox.program("sh", "-c");
        limited.args([r#"ulimit -d 400000; exec "$0" "$@""#, env!("CARGO_BIN_EXE_sporelife")]);
        limited.args(arguments.split(' ')).fails(1, "memory");
    }
}

#[test]
fn every_command_tells_of_the_mover_limit() {
    let (sandbox, size) = (Sandbox::new(), Size::new(64, 64).unwrap());
    let rule = "B/S012345678/R1/M".parse().unwrap();
    let mut world = World::soup(size, rule, Edges::Wall, Soup::new(30, 1, 1).unwrap());
    // As many as the limit allows fly in a clear corner, so no cell can spawn one more.
    for (x, y) in (0..9).flat_map(|x| (0..9).map(move |y| (x, y))) {
        world.set_cell(Point::new(x, y), Default::default());
    }
    let mover =
        Mover { at: Point::new(4, 4), heading: Heading::N, color: Color::Red, age: 0, id: 0 };
    world.set_movers(vec![mover; size.mover_limit()]);
    let mut save = Vec::new();
    Output::Spore.write(&world, &mut save).unwrap();
    sandbox.write("a.spore", save);
    for command in ["run --engine cpu", "sweep --seeds 1", "export --engine cpu --out a.gif"] {
        let output = sandbox.sporelife(&format!("{command} a.spore --generations 3")).succeeds();
        assert!(text(&output.stderr).contains("spores were dropped"), "{command}");
    }
}

#[test]
fn a_show_is_refused_before_it_starts_if_it_would_have_nothing_to_play() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("folder")).unwrap();
    sandbox.write("folder/notes.txt", "These are only notes.");
    sandbox.sporelife("show --text Hello folder").fails(1, "no file in folder holds a world");
    sandbox.sporelife("show missing.rle").fails(1, "missing.rle");
    sandbox.sporelife("show --worlds favorites").fails(2, "no favorites yet");
    sandbox.sporelife("show --each 0").fails(2, "from 1 to");
}

use std::{fs::File, io::Cursor, process::Stdio};

use crate::support::*;

const WORLD: &str = "--size 97x61 --rule B3/S23/E4/D5/R9/M/F --edges wrap --soup 30 --seed 5";

#[test]
fn saving_and_continuing_equals_never_stopping_across_engines() {
    let sandbox = Sandbox::new();
    let whole = sandbox.run(&format!("{WORLD} --generations 90"));
    for [first, second] in [["gpu", "cpu"], ["cpu", "gpu"]] {
        sandbox.run(&format!("{WORLD} --generations 40 --engine {first} --out half.spore"));
        let continued = sandbox.run(&format!("half.spore --generations 50 --engine {second}"));
        assert_eq!(
            (&continued["digest"], &continued["generation"]),
            (&whole["digest"], &whole["generation"])
        );
    }
}

#[test]
fn a_version_1_save_opens_for_ever() {
    let sandbox = Sandbox::new();
    let save = File::open(in_project("tests/data/world-v1.spore")).unwrap();
    let report = sandbox.sporelife("run - --generations 0 --json").stdin(save).json();
    let made = sandbox.run(&format!("{WORLD} --generations 40"));
    for field in ["digest", "generation", "rule", "edges", "seed", "width", "height"] {
        assert_eq!(report[field], made[field]);
    }
    assert!(report["movers"].as_u64() > Some(0));
}

#[test]
fn a_recording_of_each_version_replays_for_ever() {
    for (version, digest) in [
        (1, "0d644d2ea51bf448-4862d2a1cfa00ea7-91fa26887338084e"),
        (2, "170dd20ff102298d-2ee524409f28c452-777aef89557262c8"),
    ] {
        for engine in ENGINES {
            let sample = in_project(&format!("tests/data/session-v{version}.sporec"));
            let report =
                Sandbox::new().sporelife("run --json --engine").args([engine, &sample]).json();
            assert_eq!(report["digest"], digest);
            assert!(report["digests_checked"].as_u64() > Some(0));
        }
    }
}

#[test]
fn a_replay_that_differs_says_so_and_fails() {
    let sandbox = Sandbox::new();
    let recording = std::fs::read_to_string(in_project("tests/data/session-v1.sporec")).unwrap();
    sandbox.write("changed", recording.replace("oval green", "oval blue"));
    sandbox.sporelife("run changed").fails(1, "the replay differs");
    sandbox
        .sporelife("export changed --out a.gif --fps 1 --scale 1")
        .fails(1, "the replay differs");
}

#[test]
fn a_picture_shows_cells_and_movers_in_the_palette_at_any_scale() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "x = 2, y = 2, rule = B3/S23/R1/M:P4,4\n2C$2C!");
    for scale in [1, 3] {
        let output = sandbox
            .sporelife(&format!(
                "run a.rle --generations 1 --out a.png --out b.cells --scale {scale}"
            ))
            .succeeds();
        assert!(text(&output.stderr).contains("b.cells: .cells drops colors, spores"));
        let mut decoder = png::Decoder::new(Cursor::new(sandbox.read("a.png")));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        assert_eq!(reader.next_frame(&mut pixels).unwrap().width as usize, 4 * scale);
        let count = |color: [u8; 3]| {
            pixels.chunks(3).filter(|&pixel| pixel == color).count() / (scale * scale)
        };
        assert!((6..=8).contains(&count([0xff, 0x88, 0])), "a block and its movers");
        assert_eq!(count([0xff, 0x88, 0]) + count([0; 3]), 16);
    }
}

#[test]
fn outputs_and_inputs_are_checked_before_any_work() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("folder.rle")).unwrap();
    File::create(sandbox.path("huge")).unwrap().set_len(513 << 20).unwrap();
    for (arguments, words) in [
        ("--out nowhere/a.spore", "does not exist"),
        ("--out folder.rle", "not a regular file"),
        ("missing.rle", "cannot read missing.rle"),
        ("huge", "limit of 512 MiB"),
    ] {
        sandbox.sporelife(&format!("run --generations 99999999999 {arguments}")).fails(1, words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spore", "old");
    let script =
        r#"trap "" XFSZ; ulimit -f 4; exec "$0" run --generations 0 --engine cpu --out a.spore"#;
    sandbox
        .program("sh", "-c")
        .args([script, env!("CARGO_BIN_EXE_sporelife")])
        .fails(1, "cannot write a.spore: File too large");
    assert_eq!((sandbox.read("a.spore"), sandbox.names().len()), (b"old".into(), 1));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_writes_the_outputs_at_the_generation_reached() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.sporelife(&format!("run {WORLD} --generations 99999999999 --out a.spore --json"));
    let output = Logging::until(&mut command, "advancing").signal("INT");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["interrupted"]), (Some(130), &true.into()));
    assert_eq!(sandbox.run("a.spore --generations 0")["digest"], report["digest"]);
    assert_eq!(
        sandbox.run(&format!("{WORLD} --generations {} --engine cpu", report["generation"]))["digest"],
        report["digest"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_process_s_draft_goes_with_the_next_file_written_beside_it() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.sporelife("export --out a.gif --generations 99999999");
    let mut export = Logging::until(&mut command, "writing");
    sandbox.run("--size 9x9 --generations 0 --engine cpu --out b.spore");
    assert_eq!(sandbox.names().len(), 2, "a draft that is in use stays");
    export.child.kill().and_then(|()| export.child.wait()).unwrap();
    sandbox.run("--size 9x9 --generations 0 --engine cpu --out b.spore");
    assert_eq!(sandbox.names(), ["b.spore"]);
}

#[cfg(target_os = "linux")]
#[test]
fn one_signal_ends_a_wait_for_input_and_a_replay_of_any_length() {
    let sandbox = Sandbox::new();
    let scribble: String =
        (0..2000).map(|i| format!(" {},{}", i % 2 * 16383, (i * 7919) % 16384)).collect();
    let lines = format!("0 0 erase 255{scribble}\n").repeat(500);
    sandbox.write("long", format!("sporelife recording 1\n0 0 size 16384x2048\n{lines}"));
    for (arguments, words) in [
        ("run - --generations 1 --engine cpu", "handling Ctrl-C"),
        ("run long --engine cpu", "replaying"),
    ] {
        let run = Logging::until(sandbox.sporelife(arguments).stdin(Stdio::piped()), words);
        assert_eq!(run.signal("TERM").status.code(), Some(130));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn far_scribbles_and_vast_pastes_take_little_time_and_memory() {
    let sandbox = Sandbox::new();
    let scribble = " -32767,-32767 32767,32767".repeat(1000);
    let pastes = "0 0 paste 0,0 16384x16384 o!\n".repeat(5);
    sandbox.write(
        "script",
        format!("sporelife recording 1\n0 0 fill 50 9 1\n0 0 erase 255{scribble}\n{pastes}"),
    );
    // The limits are on the process's own seconds and memory, far above what it needs.
    let script = r#"ulimit -t 10; ulimit -d 500000; exec "$0" run script --engine cpu --json"#;
    let report = sandbox.program("sh", "-c").args([script, env!("CARGO_BIN_EXE_sporelife")]).json();
    assert_eq!(report["digest"], "ab9feebd059e43e0-ed0fae7324e709a5-cbf29ce484222325");
}

#[test]
fn a_history_rule_on_the_command_line_says_how_to_read_a_pattern_without_a_header() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "BAB$2BA$3A!");
    let run =
        |rule| cells(&sandbox.run(&format!("a.rle --rule {rule} --engine cpu --generations 0")));
    assert_eq!(["LifeHistory", "B3/S23Super", "Life"].map(run), [5, 5, 9]);
    sandbox.sporelife("run --rule random --generations 0").fails(2, "`random` is not a rule");
}

#[test]
fn out_writes_over_the_input_only_if_that_loses_nothing_but_its_generation() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.rle", "#C Found in a soup.\n3o!");
    sandbox.write("marks.rle", "x = 3, y = 1, rule = LifeHistory\nBAC!");
    sandbox.write("plain.rle", "3o!");
    sandbox.write("take.spore", "sporelife recording 1\n0 0 size 9x9\n");
    sandbox.run("--size 9x9 --generations 0 --engine cpu --out a.spore --out a.png");
    for name in ["notes.rle", "marks.rle", "take.spore", "a.png"] {
        let before = sandbox.read(name);
        sandbox
            .sporelife(&format!("run {name} --generations 1 --out ./{name}"))
            .fails(2, "also the input");
        assert!(sandbox.read(name) == before);
    }
    for name in ["plain.rle", "a.spore"] {
        sandbox.run(&format!("{name} --generations 1 --engine cpu --out {name}"));
        assert_eq!(sandbox.run(&format!("{name} --generations 0 --engine cpu"))["generation"], 1);
    }
}

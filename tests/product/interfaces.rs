//! The flags, presets and JSON fields that the manual shows, and that users' scripts rely on.

use serde_json::Value;

use crate::support::*;

#[test]
fn the_commands_and_their_flags() {
    let world = "--size --rule --preset --edges --soup --colors --seed";
    for (command, flags) in [
        ("", format!("{world} --version")),
        ("run", format!("{world} --generations --engine --out --scale --json")),
        ("record", format!("{world} --out")),
        (
            "export",
            format!("{world} --out --generations --fps --speed --scale --resolution --no-pointer"),
        ),
        ("bench", format!("{world} --workload --generations --runs --verify --json")),
        ("adapters", "--adapter".into()),
        ("completions", "--adapter bash zsh fish elvish powershell".into()),
    ] {
        let help = text(&Sandbox::new().sporelife(command).arg("--help").succeeds().stdout);
        let words: Vec<_> = help.split([' ', '\n', ',', ']']).collect();
        flags.split(' ').for_each(|flag| assert!(words.contains(&flag), "{command} {flag}"));
    }
}

#[test]
fn the_presets_keep_their_worlds() {
    for (preset, digest) in [
        ("default", "031dcd7f37579f7a-635e7148fcd7e94e-16aec67d08d8cea1"),
        ("conway", "6c8d1d3324c9da78-6df0de0551480325-cbf29ce484222325"),
        ("crystals", "1da10253a714eecd-7fff58708e269821-b1f2acc578b4436f"),
        ("wildfire", "73ca0be8af31723c-7361fe66ad006475-cbf29ce484222325"),
        ("rainbow", "863914e5ea51cc6f-71cbaa39277992b3-41bf853ac9f19621"),
        ("mazes", "514e13617f3f22d8-66463afa853df44d-8329f8d787fd6aa0"),
        ("territories", "94f1df7fbd44b224-0b1a50c5f9db55cc-cbf29ce484222325"),
        ("swarm", "35f8b071d9dccfad-f84a890184700c27-9bc48a87fa1bbc66"),
        ("microbes", "279583f284f54ecd-8ce127a47c2e8dfd-cbf29ce484222325"),
    ] {
        let report = Sandbox::new()
            .run(&format!("--preset {preset} --size 64x48 --generations 120 --engine cpu"));
        assert_eq!(report["digest"], digest, "{preset}");
    }
}

#[test]
fn the_json_fields() {
    let has = |object: &Value, fields: &str| {
        fields.split_whitespace().for_each(|field| assert!(object.get(field).is_some(), "{field}"));
    };
    let sandbox = Sandbox::new();
    let mut replay = sandbox.sporelife("run --json");
    has(
        &replay.arg(in_project("tests/data/session-v1.sporec")).json(),
        "generation width height rule edges seed population movers spawn_limited_generations digest \
         engine adapter seconds generations_per_second interrupted digests_checked",
    );
    let bench = sandbox.sporelife("bench --size 40x40 --generations 9 --json").json();
    has(&bench, "adapter workloads sweep passes frames notes");
    has(&bench["adapter"], "name backend driver kind software");
    has(
        &bench["workloads"][0],
        "name rule width height generations seconds generations_per_second spread \
         cell_updates_per_second digest verified",
    );
    for pass in bench["passes"].as_array().unwrap() {
        has(pass, "workload pass microseconds_per_generation");
    }
}

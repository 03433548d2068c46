//! Two independent drivers, and what happens when one goes wrong. The faults are injected.

use std::process::Command;

use serde_json::{Value, json};

use crate::{driver_choice::*, support::*};

const BOTH: &[Driver] = &[Driver::Lavapipe, Driver::SwiftShader];
/// This world needs few stages, because SwiftShader compiles them anew for every process.
const WORLD: &str = "--size 70x50 --rule B3/S23/E4/D5 --generations 3000";

fn with_faults(sandbox: &Sandbox, arguments: &str, faults: &str) -> Command {
    let mut command = sandbox.sporelife(arguments);
    command.on_drivers(BOTH).with_faults(faults);
    command
}

fn adapter_names(sandbox: &Sandbox) -> Vec<String> {
    let list = text(&with_faults(sandbox, "adapters", "").succeeds().stdout);
    list.lines().map(|line| line[3..line.find(" [").unwrap()].into()).collect()
}

#[test]
fn the_default_world_has_one_digest_on_both_drivers_and_nothing_is_said_beside_it() {
    let sandbox = Sandbox::new();
    let [first, second] = [Driver::Lavapipe, Driver::SwiftShader].map(|driver| {
        let mut command = sandbox.sporelife("run --generations 1000 --engine gpu --json");
        let output = command.on_drivers(&[driver]).succeeds();
        assert_eq!(text(&output.stderr), "");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    });
    assert!(first["digest"] == second["digest"] && first["adapter"] != second["adapter"]);
}

#[test]
fn opengl_computes_the_same_world() {
    let sandbox = Sandbox::new();
    let arguments = "run --generations 130 --json --engine";
    let on_gl = sandbox.sporelife(arguments).arg("gpu").env("WGPU_BACKEND", "gl").json();
    assert_eq!(on_gl["digest"], sandbox.sporelife(arguments).arg("cpu").json()["digest"]);
}

#[test]
fn every_kind_of_fault_leads_to_the_next_adapter_and_then_the_cpu_in_one_line() {
    let sandbox = Sandbox::new();
    let (names, right) = (adapter_names(&sandbox), sandbox.run(&format!("{WORLD} --engine cpu")));
    for (fault, words) in [
        ("skip:colors", "gave wrong colors"),
        ("garble:colors", "garbled"),
        ("panic:colors", "injected panic"),
        ("lie:0", "it reported"),
        ("noise:200", "cells that cannot exist"),
    ] {
        for (faults, adapter) in
            [(format!("{fault}@0"), json!(names[1])), (fault.into(), json!(null))]
        {
            let output = with_faults(&sandbox, &format!("run --json {WORLD}"), &faults).succeeds();
            let (report, said) =
                (serde_json::from_slice::<Value>(&output.stdout), text(&output.stderr));
            let report = report.unwrap();
            assert_eq!((&report["adapter"], &report["digest"]), (&adapter, &right["digest"]));
            assert!(said.starts_with("note: falling back to") && said.contains(words), "{said}");
            assert_eq!(said.lines().count(), 1, "{said}");
        }
    }
}

#[test]
fn a_device_that_fails_in_mid_run_hands_the_run_to_the_next() {
    let sandbox = Sandbox::new();
    let (names, right) = (adapter_names(&sandbox), sandbox.run(&format!("{WORLD} --engine cpu")));
    for fault in ["lie:100@0", "error:100@0", "crash:100@0"] {
        let report =
            with_faults(&sandbox, &format!("run --json {WORLD} --engine gpu"), fault).json();
        assert_eq!((&report["adapter"], &report["digest"]), (&json!(names[1]), &right["digest"]));
    }
}

#[test]
fn what_was_asked_for_is_never_replaced() {
    let sandbox = Sandbox::new();
    with_faults(&sandbox, &format!("run {WORLD} --engine gpu"), "skip:colors")
        .fails(1, "; nor can ");
    for command in ["run", "export --out a.gif", "bench"] {
        with_faults(&sandbox, &format!("{command} {WORLD} --adapter 0"), "skip:colors@0")
            .fails(1, "cannot run the simulation: the `default-colors` check");
    }
}

#[test]
fn an_export_is_the_same_after_any_fall_back() {
    let sandbox = Sandbox::new();
    let export = "export --size 70x50 --rule B3/S23/E4/D5 --generations 120 --out a.gif";
    with_faults(&sandbox, export, "").succeeds();
    let right = sandbox.read("a.gif");
    for fault in ["skip:draw@0", "garble:draw", "crash:100"] {
        let said = text(&with_faults(&sandbox, export, fault).succeeds().stderr);
        assert!(said.contains("falling back") && sandbox.read("a.gif") == right, "{fault}: {said}");
    }
    assert_eq!(sandbox.names(), ["a.gif"]);
}

#[test]
fn every_engine_is_drawn_by_the_renderer_and_plain_opengl_can_draw() {
    let sandbox = Sandbox::new();
    // Only the renderer mixes cells at such a scale.
    let export =
        "export --size 70x50 --rule B3/S23/R3/M --generations 9 --resolution 100x90 --out a.gif";
    let exported =
        |command: &mut Command| (text(&command.succeeds().stderr), sandbox.read("a.gif"));
    let (_, right) = exported(&mut sandbox.sporelife(export));
    for engine in ENGINES {
        assert!(
            exported(sandbox.sporelife(export).args(["--engine", engine]))
                == (String::new(), right.clone()),
            "{engine}"
        );
    }
    let (said, on_opengl) = exported(sandbox.sporelife(export).on_plain_opengl());
    assert!(said.contains("falling back to the CPU engine") && on_opengl == right, "{said}");
    sandbox.sporelife(export).args(["--engine=cpu", "--adapter=0"]).on_plain_opengl().succeeds();
    let drawer = &sandbox.sporelife("doctor --json").on_plain_opengl().json()["opengl"][0];
    assert_eq!((&drawer["backend"], &drawer["verdict"]), (&json!("gl"), &json!("ok")));
    let (said, plain) = exported(sandbox.sporelife(export).arg("--engine=cpu").without_adapters());
    assert!(said.contains("without camera or pointer") && plain != right, "{said}");
    sandbox.sporelife(export).arg("--engine=gpu").on_plain_opengl().fails(1, "no graphics adapter");
}

#[test]
fn a_software_adapter_computes_only_when_it_is_asked_to_and_nothing_is_said() {
    let sandbox = Sandbox::new();
    let engine = |arguments: &str| {
        let mut command = sandbox.sporelife(&format!("run --json {WORLD} {arguments}"));
        let output = command.on_drivers(BOTH).env_remove("SPORELIFE_FAULTS").succeeds();
        assert_eq!(text(&output.stderr), "");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["engine"].clone()
    };
    assert_eq!(["", "--engine gpu", "--adapter 0"].map(engine), ["cpu", "gpu", "gpu"]);
    assert_eq!(sandbox.run(WORLD)["engine"], "gpu", "it poses as a real GPU");

    let export = "export --size 70x50 --generations 9 --resolution 100x90 --out a.gif";
    with_faults(&sandbox, export, "").succeeds();
    let right = sandbox.read("a.gif");
    // The GPU engine would fail its check, and say so.
    let output =
        sandbox.sporelife(export).on_drivers(BOTH).env("SPORELIFE_FAULTS", "skip:live").succeeds();
    assert!(!text(&output.stderr).contains("falling back") && sandbox.read("a.gif") == right);
}

#[test]
fn late_answers_change_no_result_and_an_unknown_fault_is_refused() {
    let sandbox = Sandbox::new();
    let world = "--size 70x50 --rule B3/S23/E4/D5/R9/M/F --generations 900";
    let late = with_faults(&sandbox, &format!("run --json {world}"), "latency:30").json();
    let right = sandbox.run(&format!("{world} --engine cpu"));
    assert_eq!((&late["engine"], &late["digest"]), (&json!("gpu"), &right["digest"]));
    with_faults(&sandbox, &format!("run {world} --engine cpu"), "latncy:30")
        .fails(2, "`latncy:30`");
}

#[test]
fn the_doctor_describes_the_machine_and_gives_each_adapter_its_verdict() {
    let sandbox = Sandbox::new();
    let output =
        with_faults(&sandbox, "doctor --json", "skip:stagnate@0,panic:conway@0").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), text(&output.stderr).as_str()), (Some(1), ""));
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(report["data_folder"], sandbox.path("data").to_str().unwrap());
    for (field, words) in
        [("os", "Linux"), ("cpu", "threads"), ("ffmpeg", "version"), ("cpu_engine", "ok")]
    {
        assert!(report[field].as_str().unwrap().contains(words), "{field}");
    }
    let failed = |adapter: &Value| {
        let checks = adapter["checks"].as_array().unwrap();
        assert!(checks.len() == 11 && adapter["driver"].is_string());
        assert!(adapter["largest_board"].as_str().unwrap().contains('x'));
        let failed = checks.iter().filter(|check| check["problem"].is_string());
        json!([adapter["verdict"], failed.map(|check| &check["name"]).collect::<Vec<_>>()])
    };
    assert_eq!(
        failed(&report["adapters"][0]),
        json!(["failed", ["spores", "default", "fights", "conway", "traces"]])
    );
    assert_eq!(failed(&report["adapters"][1]), json!(["ok", []]));

    let bare = sandbox.sporelife("doctor").without_adapters().env("PATH", "").succeeds();
    assert!(
        ["not found", "Only the CPU engine"].iter().all(|words| text(&bare.stdout).contains(words))
    );
}

#[test]
fn soups_on_swiftshader() {
    check_soups("gpu", |command| command.on_drivers(&[Driver::SwiftShader]));
}

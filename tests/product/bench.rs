//! `sporelife bench`: what it checks, tells, saves and compares. No test here looks at a speed.

use serde_json::{Value, json};

use crate::support::*;

const SMALL: &str = "bench --size 70x50 --generations 30";

#[test]
fn the_benchmark_verifies_named_and_custom_workloads() {
    let sandbox = Sandbox::new();
    let named = sandbox.sporelife("bench --workload colors --workload wars --runs 2 --json").json();
    assert!(named["adapter"]["software"].is_boolean() && named["adapter"]["driver"].is_string());
    for score in [&named["workloads"][0], &named["workloads"][1]] {
        assert_eq!(
            (&score["verified"], score["seconds"].as_array().unwrap().len()),
            (&json!("stored"), 2)
        );
    }
    let custom = &sandbox.sporelife("bench --size 70x50 --generations 30 --verify --json").json()["workloads"]
        [0];
    assert_eq!(
        (&custom["verified"], &custom["digest"]),
        (&json!("cpu"), &sandbox.run("--size 70x50 --generations 30")["digest"])
    );
    assert!(
        text(&sandbox.sporelife("bench --size 70x50 --generations 30").succeeds().stdout)
            .contains("unchecked")
    );
}

#[test]
fn both_engines_stand_side_by_side_under_a_description_of_the_machine() {
    let sandbox = Sandbox::new();
    let shown = text(&sandbox.sporelife(SMALL).arg("--out=a.json").succeeds().stdout);
    let saved: Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert!(sandbox.read("a.json").starts_with(br#"{"sporelife_bench":1,"#));
    for field in ["date", "version", "os", "cpu", "cpu_setup"] {
        assert!(shown.contains(saved[field].as_str().unwrap()), "{field} in {shown}");
    }
    assert!(shown.lines().any(|line| line.contains("GPU gens/s") && line.contains("CPU gens/s")));
    let rows = [&saved["workloads"][0], &saved["cpu_engine"]["workloads"][0]];
    assert_eq!(rows[0]["digest"], rows[1]["digest"]);
    let noisy = rows.map(|row| row["spread"].as_f64().unwrap() > 0.2);
    assert_eq!(rows.map(|row| row["noisy"] == true), noisy);
    assert_eq!(shown.contains("! noisy"), noisy.contains(&true));
    assert!(saved["score"].is_null(), "one world makes no score");
}

#[test]
fn the_cpu_engine_needs_no_adapter_and_is_scored_against_the_first_saved_format() {
    let (sandbox, sample) = (Sandbox::new(), in_project("tests/data/bench-v1.json"));
    let earlier: Value = serde_json::from_slice(&std::fs::read(&sample).unwrap()).unwrap();
    let all =
        sporelife::bench::Workload::NAMED.iter().map(|it| format!("--workload={}", it.name()));
    let mut command = sandbox.sporelife("bench --engine cpu --runs 1 --json --compare");
    let report = command.arg(sample).args(all).without_adapters().json();
    assert!(report["adapter"].is_null() && report["workloads"] == json!([]));

    let (now, then) = (&report["cpu_engine"], &earlier["cpu_engine"]);
    let rate =
        |of: &Value, i: usize| of["workloads"][i]["generations_per_second"].as_f64().unwrap();
    let is_near =
        |value: &Value, expected: f64| (value.as_f64().unwrap() / expected - 1.0).abs() < 1e-9;
    let score = (0..6).map(|i| rate(now, i)).product::<f64>().powf(1.0 / 6.0);
    assert!(is_near(&now["score"], score));
    assert!(is_near(&now["score_ratio"], score / then["score"].as_f64().unwrap()));
    assert!((0..6).all(|i| is_near(&now["workloads"][i]["ratio"], rate(now, i) / rate(then, i))));
}

#[test]
fn only_the_same_work_has_a_ratio_and_an_unversioned_report_will_do() {
    let sandbox = Sandbox::new();
    let mut whole = sandbox.sporelife(SMALL).arg("--json").json();
    let released = ["adapter", "workloads", "sweep", "passes", "frames", "notes"];
    whole.as_object_mut().unwrap().retain(|field, _| released.contains(&field.as_str()));
    sandbox.write("old.json", whole.to_string());
    let compared =
        |more: &str| sandbox.sporelife(&format!("{SMALL} --compare old.json --json {more}")).json();
    let same = compared("");
    assert!(
        same["workloads"][0]["ratio"].is_f64()
            && same["cpu_engine"]["workloads"][0]["ratio"].is_null()
    );
    let other = compared("--seed 5");
    assert!(
        other["workloads"][0]["ratio"].is_null()
            && other["notes"].to_string().contains("no ratios")
    );
}

#[test]
fn a_file_that_cannot_be_used_is_refused_before_anything_is_measured() {
    let sandbox = Sandbox::new();
    sandbox.write("newer.json", r#"{"sporelife_bench":2}"#);
    sandbox.write("other.json", "[1, 2]");
    for (arguments, words) in [
        ("--compare newer.json", "from a newer Sporelife"),
        ("--compare other.json", "not a report"),
        ("--compare none.json", "cannot read"),
        ("--out none/a.json", "cannot write"),
    ] {
        sandbox.sporelife(&format!("bench {arguments}")).without_adapters().fails(1, words);
    }
}

#[test]
fn one_run_has_no_spread() {
    let sandbox = Sandbox::new();
    let shown =
        text(&sandbox.sporelife(SMALL).args(["--runs=1", "--out=a.json"]).succeeds().stdout);
    let saved: Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert!(saved["workloads"][0]["spread"].is_null() && !shown.contains('%'), "{shown}");
}

#[test]
fn the_quick_benchmark_writes_a_report_a_card_and_a_table() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.sporelife("bench --quick --runs 1 --out a.json --out a.PNG --out a.md");
    let shown = text(&command.without_adapters().succeeds().stdout);
    let saved: Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    let results = &saved["cpu_engine"];
    let names: Vec<_> = sporelife::bench::Workload::NAMED.iter().map(|it| it.name()).collect();
    assert!(results["score"].is_f64() && results["score_workloads"] == json!(names));
    assert_eq!((results["sweep"].as_array().unwrap().len(), &results["steady"]), (4, &json!([])));
    assert!(sandbox.read("a.PNG").starts_with(b"\x89PNG"));
    for output in [shown, text(&sandbox.read("a.md"))] {
        for words in [&names.join(", "), "This machine: CPU engine", "GPU engine, software driver"]
        {
            assert!(output.contains(words), "{words} in {output}");
        }
    }
    sandbox.sporelife("bench --history --out a.md").fails(2, "no card");
    sandbox.sporelife("bench --quick --workload wars").fails(2, "cannot be used with");
}

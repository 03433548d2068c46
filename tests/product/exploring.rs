//! `search`, `sweep`, favorites, and the numbers of `run`.

use serde_json::{Value, json};

use crate::support::*;

const COLUMNS: &str = "generation,white,red,orange,yellow,green,cyan,blue,purple,magenta,movers";
const WORLD: &str = "--size 50x40 --soup 30 --colors 2";

/// A table's row, from the report of a run that ended there.
fn row(report: &Value) -> String {
    let counts = report["population"].as_array().unwrap();
    let fields = [&report["generation"]].into_iter().chain(counts).chain([&report["movers"]]);
    fields.map(Value::to_string).collect::<Vec<_>>().join(",")
}

#[test]
fn a_table_has_the_reference_engines_counts_on_every_engine() {
    let (sandbox, world) = (Sandbox::new(), format!("{WORLD} --rule B3/S23/E4/D5/R5/M/F"));
    let counted = |generation| {
        row(&sandbox.run(&format!("{world} --engine reference --generations {generation}")))
    };
    for (every, generations) in [(7, vec![0, 7, 14, 21, 28, 30]), (20, vec![0, 20, 30])] {
        let rows: Vec<_> = generations.into_iter().map(counted).collect();
        for engine in ["gpu", "cpu", "reference"] {
            sandbox.run(&format!(
                "{world} --engine {engine} --generations 30 --every {every} --out a.csv --out a.SVG"
            ));
            assert_eq!(text(&sandbox.read("a.csv")), format!("{COLUMNS}\n{}\n", rows.join("\n")));
            assert!(text(&sandbox.read("a.SVG")).matches("<polyline").count() > 3);
        }
    }
    sandbox.sporelife("run --generations 1 --out no/a.csv").fails(1, "does not exist");
    sandbox.sporelife("run --generations 1 --every 0").fails(2, "from 1 to");
}

#[test]
fn until_settled_stops_early_and_says_how_the_world_ended() {
    let sandbox = Sandbox::new();
    sandbox.write("diehard.rle", "x = 8, y = 3, rule = B3/S23:P80,80\n6bo$2o$bo3b3o!");
    for (world, expected) in [
        ("--preset conway", json!(["cycle", 2, 0, true])),
        ("diehard.rle", json!(["extinct", 1, 130, true])),
        ("--size 60x60", json!(["running", null, null, false])),
    ] {
        let report = sandbox.run(&format!("{world} --generations 500 --until-settled --out a.csv"));
        let is_early = report["generation"].as_u64() < Some(500);
        assert_eq!(
            json!([report["outcome"], report["period"], report["settled_at"], is_early]),
            expected
        );
        let plain = sandbox.run(&format!("{world} --generations {}", report["generation"]));
        assert!(plain["digest"] == report["digest"] && plain.get("outcome").is_none());
        assert_eq!(text(&sandbox.read("a.csv")).lines().last(), Some(&*row(&plain)));
    }
}

#[test]
fn a_sweep_is_every_combination_as_run_gives_it() {
    let sandbox = Sandbox::new();
    let options = format!("{WORLD} --edges wrap --generations 400 --every 150");
    let sweep = format!(
        "sweep --rule B3/S23{{/E4/R5/M,}} --seeds 1-2,9 {options} --out all.csv --out all.svg"
    );
    let printed = text(&sandbox.sporelife(&sweep).without_adapters().succeeds().stdout);
    let mut expected = format!("rule,seed,{COLUMNS}\n");
    for (rule, line) in ["B3/S23/E4/R5/M", "B3/S23"].into_iter().zip(printed.lines().skip(1)) {
        let outcomes = [1, 2, 9].map(|seed| {
            let run = format!("--engine cpu --rule {rule} --seed {seed} {options}");
            sandbox.run(&format!("{run} --out one.csv"));
            expected.extend(
                text(&sandbox.read("one.csv"))
                    .lines()
                    .skip(1)
                    .map(|it| format!("{rule},{seed},{it}\n")),
            );
            sandbox.run(&format!("{run} --until-settled"))["outcome"].clone()
        });
        let counts = ["extinct", "cycle", "running"]
            .map(|it| outcomes.iter().filter(|&own| own == it).count().to_string());
        let words: Vec<_> = line.split_whitespace().collect();
        assert!(words[0] == rule && words[words.len() - 3..] == counts, "{printed}");
    }
    assert_eq!(text(&sandbox.read("all.csv")), expected);
    assert!(text(&sandbox.read("all.svg")).contains("<polygon"));

    for (arguments, words) in [
        ("--rule B3/S23/R{1-300} --seeds 1-4000", "million runs"),
        ("--seeds 0-4294967295", "million runs"),
        ("--rule B3/S{2,9}", "B3/S9"),
        ("--out a.png", ".csv or .svg"),
        ("--seeds 1 --seed 2", "--seeds"),
    ] {
        sandbox.sporelife(&format!("sweep --generations 1 {arguments}")).fails(2, words);
    }
}

#[test]
fn run_reproduces_what_a_search_finds() {
    let sandbox = Sandbox::new();
    for options in ["--seed 4", "--around B3/S23/E4/D5/R20/M/F --edges wrap"] {
        let search = format!(
            "search --count 150 --top 3 --size 64x64 --generations 150 --out sheet.png --json {options}"
        );
        let report = sandbox.sporelife(&search).without_adapters().json();
        let results = report["results"].as_array().unwrap();
        assert!(results.len() == 3 && report["rules_per_second"].as_f64() > Some(0.0));
        assert!(results.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
        assert!(sandbox.read("sheet.png").starts_with(b"\x89PNG"));
        for result in results {
            let option = |name| format!("--{name} {}", result[name].to_string().trim_matches('"'));
            let names = ["rule", "soup", "colors", "seed", "size", "edges", "generations"];
            assert_eq!(sandbox.run(&names.map(option).join(" "))["digest"], result["digest"]);
        }
    }
    sandbox.sporelife("search --out sheet.jpg").fails(2, ".png");
}

#[test]
fn a_version_1_favorite_is_a_preset_for_ever() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("data")).unwrap();
    sandbox.write("data/favorites.json", include_bytes!("../data/favorites-v1.json"));
    let run = "run --size 40x30 --generations 20 --json";
    let spelled_out =
        "--rule B3456/S012345/E67/D7/R3/M/F --soup 45 --colors 2 --symmetry 4 --seed 7";
    let favorite = sandbox.sporelife(run).args(["--preset", "foam / ПЕНА"]).json();
    assert_eq!(
        favorite["digest"],
        sandbox.sporelife(&format!("{run} {spelled_out}")).json()["digest"]
    );
    sandbox.sporelife(&format!("{run} --preset foam")).fails(2, "Foam / пена");
    sandbox.write("data/favorites.json", "{");
    sandbox.sporelife(&format!("{run} --preset foam")).fails(2, "damaged");
    sandbox.sporelife(&format!("{run} --preset reef")).succeeds();
}

#[test]
fn a_sweep_reads_its_file_as_run_does() {
    let sandbox = Sandbox::new();
    sandbox.write("trail.rle", "2BA2B$B2.AB$.3A$4B!");
    for (file, rule) in [("trail.rle", "LifeHistory"), ("#size=40x30&soup=30&seed=9", "B3/S23")] {
        let options = format!("{file} --rule {rule} --generations 4");
        sandbox.sporelife(&format!("sweep {options} --seeds 1,2 --out all.csv")).succeeds();
        let mut expected = format!("rule,seed,{COLUMNS}\n");
        for seed in [1, 2] {
            sandbox.run(&format!("{options} --engine cpu --seed {seed} --out one.csv"));
            let table = text(&sandbox.read("one.csv"));
            expected.extend(table.lines().skip(1).map(|row| format!("B3/S23,{seed},{row}\n")));
        }
        assert_eq!(text(&sandbox.read("all.csv")), expected, "{file}");
    }
}

#[test]
fn identify_tells_what_a_pattern_is_and_adds_it_to_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    let facts = |arguments: &str| {
        let report = sandbox.sporelife(&format!("identify --json {arguments}")).json();
        serde_json::json!(
            ["kind", "period", "dx", "dy", "speed", "cells"].map(|field| report[field].clone())
        )
        .to_string()
    };
    assert_eq!(facts("glider.rle"), r#"["spaceship",4,1,1,"c/4",5]"#);
    assert_eq!(facts("glider.rle --generations 3"), r#"["unsettled",null,null,null,null,5]"#);
    assert_eq!(facts("xs4_33"), r#"["still life",1,0,0,null,4]"#);
    assert_eq!(facts("xs4_33 --rule B3/S"), r#"["dies",null,null,null,null,0]"#);

    let data = sandbox.path("identified");
    let mut command = sandbox.sporelife("identify glider.rle --rule B3/S23/E4/D5/M --add Mine");
    let said = text(&command.env("SPORELIFE_DATA", &data).succeeds().stdout);
    assert!(said.contains("6 cells") && said.contains("were left out"), "{said}");
    assert!(text(&sandbox.read("identified/library.json")).contains(said.lines().next().unwrap()));
    sandbox.sporelife("identify glider.rle --rule B03/S23").fails(2, "birth on 0");
}

//! What the window gets of an engine's speed, and what a device that answers late costs.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use crate::{
    ROUNDS, alternate, median, print,
    window::{self, PRESSES_TO_MAX, Play},
};

const LATE: &str = "latency:100";

/// Returns the generations a second.
fn run(arguments: &[&str], generations: u64, faults: &str) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sporelife"));
    command.args(["run", "--json", "--generations", &generations.to_string()]).args(arguments);
    let output = command.env("SPORELIFE_FAULTS", faults).output()?;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    report["generations_per_second"].as_f64().context("the report has no rate")
}

/// The world plays at 40 generations a second, so at most 40 frames a second can show a new one.
pub fn frame_rates() -> Result<()> {
    // The default soup has its first spores after 100 generations.
    let play = Play { presses: 1, lead_in: Duration::from_secs(4), ..Play::USUAL };
    let rate = |look| Ok(window::measure(Play { look, ..play })?.frames_per_second);
    let [glow, flat] = alternate([&|| rate("glow"), &|| rate("flat")])?;
    print("window", &format!("frames a second with glow (flat: {flat:.1})"), glow);
    Ok(())
}

/// Compares the window at full speed with `run` over the same generations.
pub fn at_max() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let start = folder.path().join("start.spore");
    let start = start.to_str().context("the temporary folder's name is not text")?;
    for engine in ["gpu", "cpu"] {
        let (mut shares, mut frames) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let played = window::measure(Play { engine, presses: PRESSES_TO_MAX, ..Play::USUAL })?;
            let (first, last) = (played.generations.start, played.generations.end);
            run(&["--seed", "1", "--engine", "cpu", "--out", start], first, "")?;
            shares.push(
                played.generations_per_second
                    / run(&[start, "--engine", engine], last - first, "")?,
            );
            frames.push(played.frames_per_second);
        }
        print("max", &format!("the window's speed over `run`'s, on {engine}"), median(shares));
        print("max", "its frames a second", median(frames));
    }
    Ok(())
}

/// Compares a device whose every result arrives 100 ms late with one that has no such delay.
pub fn with_latency() -> Result<()> {
    let (folder, on_gpu) = (tempfile::tempdir()?, ["--seed", "1", "--engine", "gpu"]);
    let table = folder.path().join("counts.csv");
    let table = table.to_str().context("the temporary folder's name is not text")?;
    for (what, more) in
        [("", &[][..]), (", sampled every 100", &["--every", "100", "--out", table])]
    {
        let rate = |faults| run(&[&on_gpu, more].concat(), 2000, faults);
        let [late, prompt] = alternate([&|| rate(LATE), &|| rate("")])?;
        print("latency", &format!("share of its speed that `run` keeps{what}"), late / prompt);
    }

    let mut starts = [Vec::new(), Vec::new()];
    for (speed, presses) in [("20", 0), ("300", 4), ("max", PRESSES_TO_MAX)] {
        let mut rates = [Vec::new(), Vec::new()];
        for (i, faults) in [LATE, ""].into_iter().enumerate().cycle().take(2 * ROUNDS) {
            let played = window::measure(Play { engine: "gpu", faults, presses, ..Play::USUAL })?;
            rates[i].push(played.generations_per_second);
            starts[i].push(played.seconds_to_start);
        }
        let [late, prompt] = rates.map(median);
        let what = format!("the same of the window at {speed} ({late:.0} of {prompt:.0})");
        print("latency", &what, late / prompt);
    }

    let launch = |faults| {
        let started = Instant::now();
        run(&on_gpu, 1, faults).map(|_| started.elapsed().as_secs_f64())
    };
    let launches = alternate([&|| launch(LATE), &|| launch("")])?;
    let start =
        |i: usize| starts.each_ref().map(|all| median(all.iter().map(|it| it[i]).collect()));
    for (what, [late, prompt]) in [
        ("the window's first frame", start(0)),
        ("its first from the GPU engine", start(1)),
        ("one generation of `run`", launches),
    ] {
        print("latency", &format!("more seconds to {what}"), late - prompt);
    }
    Ok(())
}

//! Runs bgolly on our worlds.

use std::{fs, process::Command, time::Instant};

use anyhow::{Result, ensure};
use sporelife::{
    formats::{Output, Overrides, read_world},
    world::{Rule, World},
};

pub const BRIANS_BRAIN: &str = "B2/S/C3";

pub fn is_installed() -> bool {
    Command::new("bgolly").output().is_ok()
}

/// Centers a world's living cells on a board of their own, because bgolly does not write a position.
fn cells_alone(rle: &str) -> Result<World> {
    let cells: String = rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
    Ok(read_world(cells.as_bytes(), &Overrides::default())?.world)
}

fn rle(world: &World) -> Result<String> {
    let mut bytes = Vec::new();
    Output::Rle.write(world, &mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

/// Returns a function that gives bgolly's generations a second, without its start-up time. It fails unless bgolly ends
/// with `end`'s cells. Two-state rules run unbounded and in one step, which is QuickLife's fastest mode, so there the
/// results differ at the edges and are not compared.
pub fn runner(start: &World, end: &World) -> Result<impl Fn() -> Result<f64> + use<>> {
    let folder = tempfile::tempdir()?;
    let (rule, generations, size) = (start.rule.to_string(), end.generation, start.size());
    let (text, mode, expected) = if start.rule == Rule::CONWAY || start.rule.states() == Some(2) {
        let unbounded = rle(start)?.replace(&format!(":P{},{}", size.width(), size.height()), "");
        (
            unbounded,
            vec!["-a".into(), "QuickLife".into(), "-i".into(), generations.to_string()],
            None,
        )
    } else if rule == BRIANS_BRAIN {
        // On a soup this algorithm is many times as fast as the one for Generations rules.
        let text = rle(start)?.replace("/2/3", "R1,C3,M1,S0..0,B2..2,NM");
        (text, vec!["-a".into(), "Larger than Life".into()], Some(cells_alone(&rle(end)?)?))
    } else {
        let tree = Command::new("python3")
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/make_rule.py"), &rule])
            .output()?;
        fs::write(folder.path().join("NineColor.rule"), tree.stdout)?;
        (
            rle(start)?.replace(&rule, "NineColor"),
            ["-a", "RuleLoader", "-s", "./"].map(String::from).into(),
            Some(cells_alone(&rle(end)?)?),
        )
    };
    fs::write(folder.path().join("start.rle"), text)?;

    Ok(move || {
        // Both runs read and write a pattern, so the difference is the generations alone.
        let output = if expected.is_some() { "-o end.rle" } else { "" };
        let seconds = |generations: u64| {
            let arguments = format!("-m {generations} -q -q {output} start.rle");
            let started = Instant::now();
            let run = Command::new("bgolly")
                .args(&mode)
                .args(arguments.split_whitespace())
                .current_dir(&folder)
                .output()?;
            ensure!(
                run.status.success(),
                "bgolly failed: {}",
                String::from_utf8_lossy(&run.stderr)
            );
            Ok(started.elapsed().as_secs_f64())
        };
        let (start_up, whole) = (seconds(0)?, seconds(generations)?);
        if let Some(expected) = &expected {
            let theirs = cells_alone(&fs::read_to_string(folder.path().join("end.rle"))?)?;
            ensure!(theirs == *expected, "bgolly's result differs from ours");
        }
        Ok(generations as f64 / (whole - start_up))
    })
}

//! Results that were computed elsewhere: exact digests, and the browser game's statistics.

use serde_json::Value;
use sporelife::{engine::Engine, world::*};

use crate::support::*;

fn cases(json: &str) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_str(json).unwrap();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn soups_on_the_gpu() {
    check_soups("gpu", |command| command);
}

#[test]
fn soups_on_the_cpu() {
    check_soups("cpu", |command| command);
}

#[test]
fn soups_on_the_reference() {
    check_soups("reference", |command| command);
}

#[test]
fn means_match_the_browser_game_to_four_standard_errors() {
    const SEEDS: u32 = 32;
    for case in cases(include_str!("../data/browser-statistics.json")) {
        let number = |field: &str| case[field].as_u64().unwrap();
        let (size, rule) = (case["size"].as_str().unwrap(), case["rule"].as_str().unwrap());
        let run = |seed| {
            let soup = Soup::new(number("soup") as u8, number("colors") as u8, seed).unwrap();
            let mut engine = Engine::on_cpu(World::soup(
                size.parse().unwrap(),
                rule.parse().unwrap(),
                Edges::Wall,
                soup,
            ));
            engine.apply(&Command::Advance(number("generations"))).unwrap();
            let world = engine.snapshot().unwrap();
            let live = world.population().iter().sum::<u64>() as f64;
            let color_sum: f64 = world.colors().iter().map(|&color| f64::from(color as u8)).sum();
            [live, world.movers().len() as f64, color_sum / live.max(1.0)]
        };
        let runs: Vec<_> = (1..=SEEDS).map(run).collect();

        for (i, measure) in ["live", "movers", "mean_color"].into_iter().enumerate() {
            let count = f64::from(SEEDS);
            let mean = runs.iter().map(|run| run[i]).sum::<f64>() / count;
            let variance =
                runs.iter().map(|run| (run[i] - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let [theirs, deviation] =
                ["mean", "sd"].map(|field| case[measure][field].as_f64().unwrap());
            let error = (variance / count + deviation.powi(2) / number("runs") as f64).sqrt();
            assert!(
                (mean - theirs).abs() <= 4.0 * error,
                "{measure} under {rule}: {mean} against {theirs}"
            );
        }
    }
}

//! Runs a rule on the best engine that this machine has, and prints what it does and how fast.
//!
//! ```sh
//! cargo run --release --no-default-features --example measure_rule -- B3/S23/E4/D5/R20/M/F
//! ```

use std::{error::Error, time::Instant};

use sporelife::{
    engine::Engine,
    world::{Command, Edges, Rule, Size, Soup, World},
};

const GENERATIONS: u64 = 1000;
const SAMPLES: u64 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let rule = std::env::args().nth(1).map_or(Ok(Rule::default()), |text| text.parse())?;
    let (percent, colors, seed) = (30, 1, 7);
    let soup = Soup::new(percent, colors, seed)?;
    let mut engine = Engine::best(World::soup(Size::new(500, 500)?, rule, Edges::Wrap, soup));
    println!("{rule} on the {} engine, with spores: {}", engine.name(), rule.has_movers());

    let started = Instant::now();
    for _ in 0..SAMPLES {
        engine.apply(&Command::Advance(GENERATIONS / SAMPLES))?;
        let status = engine.finish()?;
        let population = engine.census(None)?.population;
        println!(
            "generation {:4}: {:5} spores, cells by color {population:?}",
            status.generation, status.movers
        );
    }
    println!("{:.0} generations a second", GENERATIONS as f64 / started.elapsed().as_secs_f64());
    println!("digest {}", engine.snapshot()?.digest());
    Ok(())
}

//! Worlds in which most of the board is empty or has calmed down.

use anyhow::{Result, ensure};
use sporelife::{
    engine::{Engine, Gpu},
    formats::{Overrides, read_world},
    world::{Edges, Point, Rule, Size, Soup, World},
};

use crate::{alternate, golly, print_comparison, timed};

/// A Conway soup on 2048x2048 from generation 20,000 to 40,000.
pub fn ash(gpu: &Gpu) -> Result<()> {
    let soup = World::soup(Size::new(2048, 2048)?, Rule::CONWAY, Edges::Wall, Soup::new(15, 1, 1)?);
    let (_, mut start) = timed(Engine::on_cpu(soup), 20_000)?;
    start.generation = 0;
    against_golly("ash", gpu, &start, 20_000)
}

/// The acorn on a growing board, until it has settled.
pub fn acorn(gpu: &Gpu) -> Result<()> {
    let start =
        read_world(b"x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!", &Overrides::default())?.world;
    ensure!(start.edges == Edges::Grow, "the acorn's board does not grow");
    against_golly("acorn", gpu, &start, 5206)
}

pub fn against_golly(name: &str, gpu: &Gpu, start: &World, generations: u64) -> Result<()> {
    if !golly::is_installed() {
        println!("{name:<15}not measured: bgolly is not installed");
        return Ok(());
    }
    let (_, end) = timed(Engine::on_cpu(start.clone()), generations)?;
    let [theirs, rates @ ..] = alternate([
        &golly::runner(start, &end)?,
        &|| rate(Engine::on_gpu(gpu, start)?, &end),
        &|| rate(Engine::on_cpu(start.clone()), &end),
    ])?;
    print_comparison(name, "bgolly", theirs, rates);
    Ok(())
}

/// A 128x128 soup under the default rule on 4096x4096, against the same soup on 512x512 on the same engine.
pub fn island(gpu: &Gpu) -> Result<()> {
    let soup =
        World::soup(Size::new(128, 128)?, Rule::default(), Edges::Wall, Soup::new(15, 1, 1)?);
    let worlds = |side: u32| {
        let (mut start, corner) =
            (World::empty(Size::new(side, side)?, soup.rule, soup.edges), side as i32 / 2 - 64);
        start.seed = soup.seed;
        for (x, y) in (0..128 * 128).map(|i| (i % 128, i / 128)) {
            start.set_cell(
                Point::new(corner + x, corner + y),
                soup.cell(Point::new(x, y)).unwrap_or_default(),
            );
        }
        anyhow::Ok((timed(Engine::on_cpu(start.clone()), 300)?.1, start))
    };
    let (large, small) = (worlds(4096)?, worlds(512)?);
    let on_gpu = |(end, start): &(World, World)| rate(Engine::on_gpu(gpu, start)?, end);
    let on_cpu = |(end, start): &(World, World)| rate(Engine::on_cpu(start.clone()), end);
    let rates = alternate([&|| on_gpu(&large), &|| on_gpu(&small), &|| on_cpu(&large), &|| {
        on_cpu(&small)
    }])?;
    print!("{:<15}{:<18}", "island", "itself on 512x512");
    rates.chunks(2).for_each(|pair| print!("{:>9.0}{:>7.2}x", pair[0], pair[0] / pair[1]));
    println!();
    Ok(())
}

/// Returns the generations a second of an engine at generation 0, which must come to `end`.
fn rate(engine: Engine, end: &World) -> Result<f64> {
    let (seconds, reached) = timed(engine, end.generation)?;
    ensure!(reached == *end, "the engines do not agree");
    Ok(end.generation as f64 / seconds)
}

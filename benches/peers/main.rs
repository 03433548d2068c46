//! Measures Sporelife against its peers, and against itself under other conditions. `cargo bench -- NAME...`
//! runs only the lines with those names.
mod baseline;
mod generations;
mod golly;
mod playing;
mod quiet;
mod window;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use baseline::Baseline;
use sporelife::{
    bench::Workload,
    engine::{Engine, Gpu},
    world::{Cell, Color, Command, Edges, Heading, Mover, Point, Rule, Size, Soup, World},
};

/// Sporelife and its peer take turns this many times, so that a busy machine slows both alike.
const ROUNDS: usize = 5;

enum Peer {
    Baseline,
    Golly,
}

const COMPARISONS: [(&str, Peer); 6] = [
    ("default", Peer::Baseline),
    ("default-large", Peer::Baseline),
    ("wars", Peer::Baseline),
    ("colors", Peer::Golly),
    ("colors-large", Peer::Golly),
    ("conway", Peer::Golly),
];

fn main() -> Result<()> {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |name: &str| chosen.is_empty() || chosen.iter().any(|choice| choice == name);
    let gpu = Gpu::open(None)?;
    let baseline = Baseline::on(&gpu.summary())?;
    println!("{}\n\nGenerations a second, the median of {ROUNDS} alternating runs", gpu.summary());
    let heading = |engine| format!("{engine:>9}{:>8}", "ratio");
    println!("{:<15}{:>18}{}{}", "workload", "peer", heading("GPU"), heading("CPU"));

    for (name, peer) in COMPARISONS.into_iter().filter(|(name, ..)| wanted(name)) {
        let workload = Workload::NAMED
            .iter()
            .find(|workload| workload.name() == name)
            .context("no such workload")?;
        let start = workload.world();
        let ours = |engine| {
            let (seconds, end) = timed(engine, workload.generations())?;
            ensure!(end.digest().to_string() == workload.digest(), "{name} has the wrong result");
            Ok((workload.generations() as f64 / seconds, end))
        };
        let on_gpu = || Ok(ours(Engine::on_gpu(&gpu, &start)?)?.0);
        let on_cpu = || Ok(ours(Engine::on_cpu(start.clone()))?.0);
        let (_, end) = ours(Engine::on_gpu(&gpu, &start)?)?;
        let (peer, [theirs, rates @ ..]) = match peer {
            Peer::Baseline => {
                ("baseline", alternate([&baseline.runner(&start)?, &on_gpu, &on_cpu])?)
            }
            Peer::Golly if golly::is_installed() => {
                ("bgolly", alternate([&golly::runner(&start, &end)?, &on_gpu, &on_cpu])?)
            }
            Peer::Golly => {
                println!("{name:<15}not measured: bgolly is not installed");
                continue;
            }
        };
        print_comparison(name, peer, theirs, rates);
    }
    type Comparison = fn(&Gpu) -> Result<()>;
    let others: [(&str, Comparison); 5] = [
        ("ash", quiet::ash),
        ("acorn", quiet::acorn),
        ("island", quiet::island),
        ("brain", generations::brain),
        ("letters", generations::letters),
    ];
    others
        .into_iter()
        .filter(|(name, _)| wanted(name))
        .try_for_each(|(_, compare)| compare(&gpu))?;

    println!();
    type Measure = fn(&Gpu) -> Result<f64>;
    let on_gpu = |gpu: &Gpu| scaling(0, |world| Ok(Engine::on_gpu(gpu, world)?));
    let measures: [(&str, &str, Measure); 14] = [
        ("threads", "CPU speed of `default`, two threads over one", |_| two_threads()),
        ("reference", "the default workload's time, GPU over reference", against_reference),
        ("scaling", "GPU time a cell, 8192x8192 over 2048x2048", on_gpu),
        ("scaling", "CPU time a cell, 8192x8192 over 2048x2048", |_| scaling(0, cpu_engine)),
        ("scaling", "the same in the steady state", |_| scaling(250, cpu_engine)),
        ("snake", "seconds to convert a 500x500 snake along rows", |gpu| snake(gpu, false)),
        ("snake", "seconds to convert a 500x500 snake along columns", |gpu| snake(gpu, true)),
        ("gif", "seconds to export 300 generations of 500x500", |_| program("export --out a.gif")),
        ("launch", "seconds from launch to exit for one generation", |_| {
            program("run --generations 1")
        }),
        ("check", "seconds for the default world's self-check", |_| self_check()),
        ("glow", "time to export 1920x1080 video, glow over flat", |_| glow_export()),
        ("search", "rules a second at 128x128 and 500 generations", |_| search()),
        ("csv", "GPU speed with every generation sampled", |_| sampled("gpu", 1000)),
        ("csv", "CPU speed with every generation sampled", |_| sampled("cpu", 5000)),
    ];
    for (name, what, measure) in measures.into_iter().filter(|(name, ..)| wanted(name)) {
        print(name, what, measure(&gpu)?);
    }
    type Group = fn() -> Result<()>;
    let groups: [(&str, Group); 4] = [
        ("window", playing::frame_rates),
        ("max", playing::at_max),
        ("latency", playing::with_latency),
        ("history", history),
    ];
    groups.into_iter().filter(|(name, _)| wanted(name)).try_for_each(|(_, group)| group())
}

fn report_of(arguments: &str) -> Result<serde_json::Value> {
    report_with(arguments, &[])
}

fn report_with(arguments: &str, environment: &[(&str, &str)]) -> Result<serde_json::Value> {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sporelife"));
    command.envs(environment.iter().copied());
    let folder = tempfile::tempdir()?;
    command.args(arguments.split(' ')).arg("--json").current_dir(&folder);
    Ok(serde_json::from_slice(&command.output()?.stdout)?)
}

/// Times the self-check. Compiling its shaders is left out, because the world needs them in any case.
fn self_check() -> Result<f64> {
    let seconds = |_| {
        let report = report_of("doctor --adapter 0")?;
        report["adapters"][0]["checks"][0]["seconds"].as_f64().context("the report has no checks")
    };
    (0..ROUNDS).map(seconds).collect::<Result<_>>().map(median)
}

fn glow_export() -> Result<f64> {
    let export = |look: &str| {
        let clip = "--resolution landscape --fill --generations 220 --from 6 --out clip.mp4";
        program(&format!("export --look {look} {clip}"))
    };
    alternate([&|| export("glow"), &|| export("flat")]).map(|[glow, flat]| glow / flat)
}

fn two_threads() -> Result<f64> {
    let rate = |threads| {
        let arguments = "run --engine cpu --seed 1 --generations 1000";
        let report = report_with(arguments, &[("RAYON_NUM_THREADS", threads)])?;
        report["generations_per_second"].as_f64().context("the report has no rate")
    };
    alternate([&|| rate("2"), &|| rate("1")]).map(|[two, one]| two / one)
}

fn search() -> Result<f64> {
    report_of("search --count 2000")?["rules_per_second"].as_f64().context("the report has no rate")
}

/// Returns the default world's speed while it is sampled, as a share of its speed without samples.
fn sampled(engine: &str, generations: u64) -> Result<f64> {
    let rate = |out: &str| {
        let report = report_of(&format!("run --engine {engine} --generations {generations}{out}"))?;
        report["generations_per_second"].as_f64().context("the report has no rate")
    };
    alternate([&|| rate(" --out a.csv"), &|| rate("")]).map(|[sampled, plain]| sampled / plain)
}

fn history() -> Result<()> {
    let report = report_of("bench --history")?;
    for board in [&report["history"][0], &report["history"][1]] {
        for (field, what) in
            [("undo_seconds", "an undo"), ("step_back_seconds", "the slowest step back")]
        {
            let value = board[field].as_f64().context("the report has no history")?;
            let what = format!("seconds for {what} at {}x{}", board["width"], board["height"]);
            print("history", &what, value);
        }
    }
    Ok(())
}

/// Prints a peer's rate, and those of the GPU and CPU engines.
fn print_comparison(name: &str, peer: &str, theirs: f64, ours: [f64; 2]) {
    print!("{name:<15}{peer:<10}{theirs:>8.0}");
    ours.iter().for_each(|rate| print!("{rate:>9.0}{:>7.2}x", rate / theirs));
    println!();
}

fn print(name: &str, what: &str, value: f64) {
    println!("{name:<11}{what:<51}{value:>7.2}");
}

fn timed(mut engine: Engine, generations: u64) -> Result<(f64, World)> {
    let started = Instant::now();
    engine.apply(&Command::Advance(generations))?;
    engine.finish()?;
    Ok((started.elapsed().as_secs_f64(), engine.snapshot()?))
}

/// Runs the measurements in turn, and returns the median of each.
fn alternate<const N: usize>(measures: [&dyn Fn() -> Result<f64>; N]) -> Result<[f64; N]> {
    let mut values = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (measure, values) in measures.iter().zip(&mut values) {
            values.push(measure()?);
        }
    }
    Ok(values.map(median))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn soup(side: u32) -> Result<World> {
    Ok(World::soup(Size::new(side, side)?, Rule::default(), Edges::Wall, Soup::new(15, 1, 1)?))
}

fn against_reference(gpu: &Gpu) -> Result<f64> {
    let world = soup(500)?;
    Ok(timed(Engine::on_gpu(gpu, &world)?, 1000)?.0 / timed(Engine::on_reference(world), 1000)?.0)
}

fn cpu_engine(world: &World) -> Result<Engine> {
    Ok(Engine::on_cpu(world.clone()))
}

/// Measures the 16 generations that follow `lead_in` others.
fn scaling(lead_in: u64, engine: impl Fn(&World) -> Result<Engine>) -> Result<f64> {
    let time_a_cell =
        |world: &World| Ok(timed(engine(world)?, 16)?.0 / world.size().cells() as f64);
    let start = |side| anyhow::Ok(timed(cpu_engine(&soup(side)?)?, lead_in)?.1);
    let (large, small) = (start(8192)?, start(2048)?);
    alternate([&|| time_a_cell(&large), &|| time_a_cell(&small)])
        .map(|[large, small]| large / small)
}

fn snake(gpu: &Gpu, along_columns: bool) -> Result<f64> {
    let point = |along, across| {
        if along_columns { Point::new(across, along) } else { Point::new(along, across) }
    };
    let mut world = World::empty(Size::new(500, 500)?, "B/S012345678".parse()?, Edges::Wall);
    for (along, across) in (0..500 * 500).map(|i| (i % 500, i / 500)) {
        if across % 2 == 0 || along == if across % 4 == 1 { 499 } else { 0 } {
            world.set_cell(point(along, across), Cell::fresh(Color::White));
        }
    }
    world.set_movers(vec![Mover {
        at: point(0, 1),
        heading: Heading::S,
        color: Color::Red,
        age: Mover::ARMED_AGE,
        id: 0,
    }]);
    let (seconds, end) = timed(Engine::on_gpu(gpu, &world)?, 1)?;
    ensure!(end.population()[0] == 0, "the snake did not convert whole");
    Ok(seconds)
}

/// The time of the second run, when the driver's shader cache is warm.
fn program(arguments: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let run = || {
        let started = Instant::now();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sporelife"));
        ensure!(
            command.args(arguments.split(' ')).current_dir(&folder).output()?.status.success(),
            "`{arguments}` failed"
        );
        Ok(started.elapsed().as_secs_f64())
    };
    run().and_then(|_| run())
}

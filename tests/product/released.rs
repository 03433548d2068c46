//! A program written against release 0.1.0. It uses all that the release made public, and must keep
//! compiling and passing: add to this file, and never change what is in it.

use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    path::Path,
    sync::Arc,
};

use serde_json::Value;
use sporelife::{
    bench::Workload,
    engine::{AdapterSummary, Census, Engine, EngineError, Gpu, Setup, Status},
    formats::{FormatError, MAX_BYTES, Opened, Output, Overrides, read_world},
    world::{
        Cell, Color, Command, Counts, Digest, Edges, Heading, Mover, Pattern, Point, Rule,
        RuleError, Shape, Size, Soup, ValueError, World,
    },
};

use crate::support::*;

macro_rules! implements {
    ($($($type:ty),+ => { $($bounds:tt)+ })+) => {$({
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    })+};
}

/// This one is the compiler's to fail.
const _: fn() = || {
    implements! {
        Cell, Color, Counts, Digest, Edges, Heading, Mover, Point, Rule, Size, Soup, Census, Setup,
        Status, Output, Overrides => { Copy + Debug + Eq + Send + Sync }
        Command, Pattern, Shape, World, AdapterSummary => { Clone + Debug + Eq + Send + Sync }
        Command, Pattern, World => { std::panic::UnwindSafe + std::panic::RefUnwindSafe + Unpin }
        EngineError, FormatError, RuleError, ValueError => { Clone + Eq + Error + Send + Sync }
        Cell, Color, Counts, Edges, Pattern, Point, Rule, Size, Census, Status, Overrides => { Default }
        Counts, Digest, Edges, Rule, Size, AdapterSummary => { Display }
        Digest, Edges, Size => { std::str::FromStr<Err = ValueError> }
        Rule => { std::str::FromStr<Err = RuleError> }
        Color, Heading => { Ord }
        Color => { Hash + bytemuck::NoUninit }
        AdapterSummary => { serde::Serialize }
        Workload => { Copy + Debug + Send + Sync }
        Opened => { Debug + Send + Sync }
        Gpu => { Clone + Send + Sync }
        Engine => { Send }
    }
    let _: fn() -> std::process::ExitCode = sporelife::cli::main;
};

#[test]
fn the_worlds_data() -> Result<(), Box<dyn Error>> {
    use Color::*;
    use Heading::*;
    let (Empty | White | Red | Orange | Yellow | Green | Cyan | Blue | Purple | Magenta) = Red;
    let (N | NE | E | SE | S | SW | W | NW) = N;
    // The changelog gives the upgrade step for a match on the edges, which are no longer only two.
    assert!(matches!("wrap".parse()?, Edges::Wall | Edges::Wrap));
    assert_eq!((Color::LIVING[8], Color::from_number(2), Red as u8), (Magenta, Some(Red), 2));
    assert_eq!((Red.is_alive(), Red.name(), Red.srgb()), (true, "red", [255, 0, 0]));
    assert_eq!((Heading::ALL[2], E.offset(), E as u8), (E, (1, 0), 2));

    let counts: Counts = [2, 3].into_iter().collect();
    assert!(counts.contains(2) && !counts.is_empty() && counts.iter().rev().eq([3, 2]));
    assert_eq!(Rule::life_like(Counts::from_iter([3]), counts), Rule::CONWAY);
    assert_eq!(Rule::default().to_string(), "B3/S23/E4/D5/R100/M/F");

    let size = Size::new(8, Size::MIN_SIDE)?;
    assert_eq!((size.width(), size.height(), size.cells(), size.mover_limit()), (8, 4, 32, 65_536));
    let point = Point::new(1, 2);
    assert_eq!((point.x(), point.y(), size.index(point)), (1, 2, Some(17)));
    assert_eq!((Size::MAX_SIDE, Point::REACH), (16384u32, 32767i32));
    assert_eq!((Cell::MAX_TIMER, Mover::ARMED_AGE), (300u16, 4u8));

    let mut world = World::empty(size, Rule::CONWAY, Edges::Wall);
    (world.rule, world.edges, world.seed, world.generation) =
        (Rule::default(), Edges::Wrap, 1u32, 2u64);
    let mover = Mover { at: point, heading: S, color: Red, age: 0u8, id: 7u32 };
    world.set_cell(point, Cell { color: Red, timer: 5u16 });
    world.set_movers(vec![mover]);
    assert_eq!((world.size(), world.colors()[17], world.timers()[17]), (size, Red, 5));
    assert_eq!((world.movers(), world.population()[1]), (&[mover][..], 1u64));
    assert_eq!(world.cell(Point::default()), Some(Cell::fresh(Empty)));
    assert_eq!(world.digest().to_string().parse::<Digest>()?, world.digest());

    let pattern = Pattern::from_fn(2, 1, |x: u32, _: u32| if x == 0 { Empty } else { Blue });
    let colors: &[Color] = pattern.colors();
    assert_eq!((pattern.width(), pattern.height(), colors), (2, 1, &[Empty, Blue][..]));
    Ok(())
}

#[test]
fn the_engines() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::open(None)?;
    let AdapterSummary { name, backend, driver, kind, software, .. } = gpu.summary();
    let described: (String, String, String, &'static str, bool) =
        (name, backend, driver, kind, software);
    assert!(Gpu::adapters().iter().any(|adapter| adapter.name == described.0));

    let (a, b, soup) = (Point::new(1, 1), Point::new(30, 20), Soup::new(30, 3, 7)?);
    let world = World::soup("40x30".parse()?, "B3/S23/R2/M".parse()?, Edges::Wall, soup);
    let shapes =
        [Shape::Block(a, b), Shape::Oval(a, b), Shape::Rectangle(a, b), Shape::Path(vec![a, b])];
    let mut commands = vec![
        Command::Clear,
        Command::Load(Arc::new(world.clone())),
        Command::Fill(soup),
        Command::Resize("50x40".parse()?),
        Command::SetEdges(Edges::Wrap),
        Command::SetRule("B3/S23/R1/M/F".parse()?),
        Command::Paste { pattern: Arc::new(Pattern::from_fn(3, 3, |_, _| Color::Red)), at: b },
    ];
    commands.extend(shapes.map(|shape| Command::Paint { shape, color: Color::Green }));
    commands.extend([Command::Advance(5), Command::Erase { path: vec![a, b], diameter: 25u8 }]);

    let mut digests = Vec::new();
    for mut engine in [Engine::on_gpu(&gpu, &world)?, Engine::on_reference(world)] {
        commands.iter().try_for_each(|command| engine.apply(command))?;
        let movers_left = engine.status().movers;
        let end = engine.snapshot()?;
        assert_eq!(movers_left, end.movers().len(), "the status is exact right after an edit");
        let Setup { size, rule, edges, seed, .. } = engine.setup();
        assert_eq!((size, rule, edges, seed), (end.size(), end.rule, end.edges, 7));
        let Census { population, probed, .. } = engine.census(Some(b))?;
        assert_eq!((population, probed), (end.population(), end.cell(b)));
        digests.push(end.digest().to_string());

        engine.apply(&Command::Advance(3))?;
        while engine.poll()?.is_busy() {}
        engine.apply(&Command::Advance(3))?;
        engine.wait()?;
        let Status { generation, target, spawn_limited_generations, .. } = engine.finish()?;
        assert_eq!((generation, target, spawn_limited_generations), (11u64, 11u64, 0u64));
        engine.apply(&Command::Advance(1 << 40))?;
        assert!(!engine.halt()?.is_busy());
    }
    assert_eq!(digests, ["cf4c3cb7dff26623-94eb5aa73e186ba5-654146e151a4a8a0"; 2]);

    let workload = Workload::NAMED[0];
    assert_eq!((workload.generations(), workload.world().size()), (1000u64, Size::default()));
    assert!(workload.digest().starts_with("c84f2581af6bb0cc"));
    let names = Workload::NAMED.iter().map(Workload::name).take(6);
    assert!(names.eq(["default", "default-large", "wars", "colors", "colors-large", "conway"]));
    Ok(())
}

#[test]
fn the_formats() -> Result<(), Box<dyn Error>> {
    let mut overrides = Overrides::default();
    (overrides.size, overrides.rule) = (Some("9x9".parse()?), Some(Rule::default()));
    (overrides.edges, overrides.seed) = (Some(Edges::Wrap), Some(3));
    let Opened { world, warnings, .. } = read_world(b"3o!", &overrides)?;
    assert_eq!((warnings, MAX_BYTES), (Vec::<String>::new(), 512u64 << 20));
    let outputs = [Output::Spore, Output::Rle, Output::Cells, Output::Png { scale: 1u32 }];
    for (output, name) in outputs.into_iter().zip(["a.spore", "a.rle", "a.cells", "a.png"]) {
        assert_eq!(Output::for_path(Path::new(name)), Some(output));
        let mut bytes = Vec::new();
        output.write(&world, &mut bytes)?;
        let is_whole = read_world(&bytes, &Overrides::default()).is_ok_and(|it| it.world == world);
        assert_eq!(is_whole, matches!(output, Output::Spore | Output::Png { .. }));
    }
    assert!(Output::Spore.losses(&world).is_none() && Output::Cells.losses(&world).is_some());
    Ok(())
}

#[test]
fn the_errors() {
    let (text, size) = (String::new, Size::default());
    let errors: [&dyn Error; 23] = [
        &EngineError::NoAdapter,
        &EngineError::UnknownAdapter { wanted: text(), choices: text() },
        &EngineError::Unsuitable { adapter: text(), reason: text() },
        &EngineError::TooLarge { size, needed: text(), available: text() },
        &EngineError::OutOfMemory { size, mebibytes: 1u64 },
        &EngineError::DeviceLost(text()),
        &EngineError::EndOfTime,
        &FormatError::Empty,
        &FormatError::TooManyBytes,
        &FormatError::Foreign(""),
        &FormatError::Line { line: 1usize, problem: text() },
        &FormatError::Damaged("damaged".into()),
        &FormatError::Newer { kind: "", found: 2u64, known: 1u64 },
        &FormatError::Rule { rule: text(), reason: text() },
        &FormatError::Topology { suffix: text(), kind: "" },
        &FormatError::TooWide { width: 1u64, height: 1u64 },
        &FormatError::Cropped { width: 1u32, height: 1u32, placed: true, board: size },
        &RuleError::UnknownPart(text()),
        &RuleError::Repeated('B'),
        &RuleError::Missing('S'),
        &RuleError::BadCounts(text()),
        &RuleError::BadDeath(text()),
        &RuleError::BadRate(text()),
    ];
    assert!(errors.iter().all(|error| !error.to_string().is_empty()));
}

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
        let help = text(&Desk::new().sporelife(command).arg("--help").succeeds().stdout);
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
        let report = Desk::new()
            .run(&format!("--preset {preset} --size 64x48 --generations 120 --engine cpu"));
        assert_eq!(report["digest"], digest, "{preset}");
    }
}

#[test]
fn the_json_fields() {
    let has = |object: &Value, fields: &str| {
        fields.split_whitespace().for_each(|field| assert!(object.get(field).is_some(), "{field}"));
    };
    let desk = Desk::new();
    let mut replay = desk.sporelife("run --json");
    has(
        &replay.arg(in_project("tests/data/session-v1.sporec")).json(),
        "generation width height rule edges seed population movers spawn_limited_generations digest \
         engine adapter seconds generations_per_second interrupted digests_checked",
    );
    let bench = desk.sporelife("bench --size 40x40 --generations 9 --json").json();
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

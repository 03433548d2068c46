//! What the unit tests share.

mod late;

use std::sync::{Arc, OnceLock};

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

#[cfg(feature = "app")]
use crate::session::{Gesture, Session};
use crate::{
    engine::{Gpu, Processor, gpu::fault_injection::InjectedFaults},
    platform::fake::FakeClock,
    world::*,
};

pub use crate::platform::block_on;
pub use late::LateDevice;

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x5b0e);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

/// The tests' device. Without an adapter they fail.
pub fn gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    GPU.get_or_init(|| {
        Gpu::open(None).expect("the tests need an adapter; scripts/test installs one")
    })
}

/// A device of its own, with these faults.
pub fn gpu_with_faults(faults: &str) -> Gpu {
    let mut gpu = block_on(Gpu::on(&gpu().adapter)).unwrap();
    gpu.adapter.faults = InjectedFaults::parse(faults).unwrap();
    gpu
}

pub fn on_gpu(gpu: &Gpu) -> Processor {
    Processor::Gpu(gpu.clone())
}

/// Makes a session on the CPU engine, with a clock that stands still.
#[cfg(feature = "app")]
pub fn session_of(world: World) -> Session {
    block_on(Session::new(&Processor::cpu(), world.into(), FakeClock::still())).unwrap()
}

#[cfg(feature = "app")]
impl Session {
    pub fn does(&mut self, command: &Command, gesture: Gesture) -> bool {
        let did = block_on(self.apply(command, gesture)).unwrap();
        block_on(self.maintain()).unwrap();
        did
    }

    pub fn world(&mut self) -> World {
        block_on(async { self.simulation().await.unwrap().snapshot().await.unwrap() })
    }
}

pub fn at(x: i32, y: i32) -> Point {
    Point::new(x, y)
}

/// A walled world from rows of color digits, with `.` for empty.
pub fn drawn(rule: &str, rows: &[&str]) -> World {
    let size = Size::new(rows[0].len() as u32, rows.len() as u32).unwrap();
    let mut world = World::empty(size, rule.parse().unwrap(), Edges::Wall);
    for (i, digit) in rows.concat().bytes().enumerate().filter(|&(_, digit)| digit != b'.') {
        world.set_cell(size.point(i), Cell::fresh(Color::from_number(digit - b'0').unwrap()));
    }
    world
}

/// The reverse of [`drawn`].
pub fn picture(world: &World) -> Vec<String> {
    let digit =
        |&color: &Color| if color.is_alive() { char::from(b'0' + color as u8) } else { '.' };
    world
        .colors()
        .chunks(world.size().width() as usize)
        .map(|row| row.iter().map(digit).collect())
        .collect()
}

pub fn soup(size: &str, rule: &str, percent: u8, colors: u8) -> World {
    World::soup(
        size.parse().unwrap(),
        rule.parse().unwrap(),
        Edges::Wall,
        Soup::of(percent, colors, 1),
    )
}

pub fn any_color() -> impl Strategy<Value = Color> {
    (0..=9u8).prop_map(|number| Color::from_number(number).unwrap())
}

/// Sides cluster around whole words and whole tiles, where the special cases are.
pub fn any_size() -> impl Strategy<Value = Size> {
    let width = prop_oneof![
        4..140u32,
        (1..5u32, 0..3u32).prop_map(|(words, extra)| words * 32 - 1 + extra)
    ];
    let height = prop_oneof![4..80u32, 29..34u32, 59..66u32];
    (width, height).prop_map(|(width, height)| Size::clamped(width, height))
}

pub fn any_edges() -> impl Strategy<Value = Edges> {
    prop_oneof![Just(Edges::Wall), Just(Edges::Wrap)]
}

pub fn any_counts() -> impl Strategy<Value = Counts> {
    vec(0..=8u8, 0..7).prop_map(Counts::from_iter)
}

pub fn any_life_like_rule() -> impl Strategy<Value = Rule> {
    let birth = vec(1..=8u8, 0..4).prop_map(Counts::from_iter);
    prop_oneof![Just(Rule::CONWAY), (birth, any_counts()).prop_map(|(b, s)| Rule::life_like(b, s))]
}

pub fn any_nine_color_rule() -> impl Strategy<Value = Rule> {
    let rate =
        proptest::option::weighted(0.8, prop_oneof![3 => 1..8u16, 1 => 8..35u16, 1 => 1..=300u16]);
    let wild = (any_counts(), any_counts(), any_counts(), 1..=12u8).prop_map(
        |(b, s, evolution, death)| Rule {
            evolution,
            death: death.min(Rule::NO_DEATH),
            ..Rule::life_like(b, s)
        },
    );
    let known = Preset::ALL.iter().map(Preset::rule).filter(|rule| rule.generations.is_none());
    let known = proptest::sample::select(known.collect::<Vec<_>>());
    let full = (prop_oneof![wild, known], rate, 0..4u8, any::<[bool; 2]>()).prop_map(
        |(rule, rate, movers, [fights, evolution_first])| Rule {
            rate,
            movers: movers > 0 && rate.is_some(),
            fights: fights && rate.is_some(),
            evolution_first,
            ..rule
        },
    );
    prop_oneof![4 => full, 1 => any_life_like_rule()]
}

/// Totalistic rules on each neighborhood, rules with letters, and tables with no symmetry.
pub fn any_generations_rule() -> impl Strategy<Value = Rule> {
    use crate::world::generations::*;
    let totalistic = (proptest::sample::select(&Neighborhood::ALL), any_counts(), any_counts())
        .prop_map(|(neighborhood, birth, survival)| {
            Totalistic { neighborhood, birth, survival }.table()
        });
    let some_arrangements = || proptest::sample::subsequence(arrangements(), 0..40);
    let isotropic = [some_arrangements(), some_arrangements()].prop_map(|halves| {
        Table::from_fn(|block| {
            halves[usize::from(block & CENTER != 0)].contains(&Arrangement::of(block))
        })
    });
    let tables = prop_oneof![totalistic, isotropic, any::<[u8; 64]>().prop_map(Table)];
    (tables, prop_oneof![Just(2), GenerationsRule::STATES]).prop_map(|(table, states)| {
        GenerationsRule::new(table, if table.makes_white(0) { 2 } else { states }).unwrap().into()
    })
}

/// The GPU engine compiles shaders for each table, so tests with many cases keep to these few.
pub fn any_common_generations_rule() -> impl Strategy<Value = Rule> {
    let rules = [
        "B2/S345/C4",
        "B2/S345/C10",
        "B2n3/S23-q",
        "B2n3/S23-q/C3",
        "B03/S23/C2",
        "B0123478/S01234678/C2",
    ];
    proptest::sample::select(rules.map(|text| text.parse().unwrap()).to_vec())
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![6 => any_nine_color_rule(), 1 => any_common_generations_rule()]
}

pub fn any_symmetry() -> impl Strategy<Value = Symmetry> {
    proptest::sample::select(&Symmetry::ALL)
}

pub fn any_soup() -> impl Strategy<Value = Soup> {
    let (percent, colors) = (prop_oneof![0..=100u8, 3..40u8], prop_oneof![Just(1), 1..=9u8]);
    let symmetry = prop_oneof![3 => Just(Symmetry::None), 1 => any_symmetry()];
    let color = prop_oneof![2 => Just(Color::White), 1 => any_color()];
    (percent, colors, color, any::<u32>(), symmetry).prop_map(
        |(percent, colors, color, seed, symmetry)| {
            Soup::of(percent, colors, seed).with_first_color(color).with_symmetry(symmetry)
        },
    )
}

pub fn any_point() -> impl Strategy<Value = Point> {
    (-10..100, -10..70).prop_map(|(x, y)| at(x, y))
}

/// A soup, sometimes with timers, movers, and a generation about to pass 32 bits.
pub fn any_world() -> impl Strategy<Value = World> {
    let mover = (any_point(), 0..8, any_color(), 0..6u8, any::<u32>()).prop_map(
        |(at, turns, color, age, id)| Mover {
            at,
            heading: Heading::N.turned(turns),
            color,
            age,
            id,
        },
    );
    let movers = prop_oneof![Just(vec![]), vec(mover, 0..200)];
    let generation = prop_oneof![Just(0), (1u64 << 32) - 20..1 << 32];
    (any_size(), any_rule(), any_edges(), any_soup(), movers, generation, 0..2usize).prop_map(
        |(size, rule, edges, soup, movers, generation, timed)| {
            let mut world = World::soup(size, rule, edges, soup);
            world.generation = generation;
            world.set_movers(movers);
            for i in 0..size.cells() * timed {
                world.set_cell(
                    size.point(i),
                    Cell { color: world.colors()[i], timer: (i * 37 % 320) as u16 },
                );
            }
            world
        },
    )
}

pub fn any_pattern() -> impl Strategy<Value = Pattern> {
    (1..40u32, 1..8u32, vec(prop_oneof![Just(Color::Empty), any_color()], 320))
        .prop_map(|(w, h, colors)| Pattern::from_fn(w, h, |x, y| colors[(y * 40 + x) as usize]))
}

pub fn any_command() -> impl Strategy<Value = Command> {
    let corners = || (any_point(), any_point());
    let shape = prop_oneof![
        vec(any_point(), 1..4).prop_map(Shape::Path),
        corners().prop_map(|(a, b)| Shape::Rectangle(a, b)),
        corners().prop_map(|(a, b)| Shape::Oval(a, b)),
        corners().prop_map(|(a, b)| Shape::Block(a, b)),
        corners().prop_map(|(a, b)| Shape::Disc(a, b)),
        (vec(any_point(), 1..3), 1..30u8).prop_map(|(path, diameter)| Shape::Brush(path, diameter)),
    ];
    let scatter = proptest::option::weighted(0.2, (0..=100u8, any::<u32>()));
    let shape = (shape, scatter).prop_map(|(shape, scatter)| match scatter {
        Some((percent, seed)) => shape.scattered(percent, seed),
        None => shape,
    });
    let shot = (corners(), any::<bool>(), any_color(), 0..40u8, any::<u32>()).prop_map(
        |((from, to), is_aimed, color, count, seed)| Shot {
            from,
            to: if is_aimed { to } else { from },
            color,
            count,
            seed,
        },
    );
    let drawing = prop_oneof![
        1 => (any_point(), any_color()).prop_map(|(at, color)| Command::Bucket { at, color }),
        1 => shot.prop_map(Command::Shoot),
        3 => (shape, any_color()).prop_map(|(shape, color)| Command::Paint { shape, color }),
        1 => (vec(any_point(), 1..3), 1..52u8).prop_map(|(path, diameter)| Command::Erase { path, diameter }),
        1 => (any_pattern(), any_point()).prop_map(|(pattern, at)| Command::Paste { pattern: Arc::new(pattern), at }),
    ];
    let symmetry = prop_oneof![Just(Symmetry::None), any_symmetry()];
    prop_oneof![
        24 => prop_oneof![0..4u64, 4..40u64].prop_map(Command::Advance),
        15 => (drawing, symmetry).prop_map(|(edit, symmetry)| edit.mirrored(symmetry)),
        6 => any_rule().prop_map(Command::SetRule),
        2 => any_edges().prop_map(Command::SetEdges),
        2 => any_size().prop_map(Command::Resize),
        2 => any_soup().prop_map(Command::Fill),
        1 => Just(Command::Clear),
        1 => any_world().prop_map(|world| Command::Load(Arc::new(world))),
    ]
}

/// Parses and validates WGSL, with no optional capability. Needs no GPU.
pub fn validated(source: &str) -> naga::Module {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let verdict = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    verdict.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

/// A WGSL struct's size, and its members with their offsets.
pub fn wgsl_layout(module: &naga::Module, name: &str) -> (usize, Vec<(String, usize)>) {
    let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &ty.inner else {
        panic!("{name} is not a struct")
    };
    (*span as usize, members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize)).collect())
}

macro_rules! assert_same_layout {
    ($module:expr, $name:literal, $type:ident { $($field:ident),+ }) => {
        let fields = vec![$((stringify!($field).to_string(), std::mem::offset_of!($type, $field))),+];
        assert_eq!($crate::testing::wgsl_layout(&$module, $name), (size_of::<$type>(), fields));
    };
}
pub(crate) use assert_same_layout;

/// How long a test waits for an event. It only ends a test that would otherwise hang.
pub const HANG_LIMIT: std::time::Duration = std::time::Duration::from_secs(90);

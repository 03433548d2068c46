//! What is quiet costs nothing. These tests read the notes, because a board gives the same results awake or asleep.

use super::*;
use crate::{
    engine::gpu::{Readback, notes, tuning::Tuning},
    testing::*,
    world::{Soup, World},
};

fn backend_of(world: &World) -> GpuBackend {
    let mut gpu = gpu().clone();
    gpu.tuning = Tuning { invocations: 1, max_strip_rows: 32, ..gpu.tuning };
    block_on(GpuBackend::new(&gpu, &PackedWorld::of(world))).unwrap()
}

fn advance(backend: &mut GpuBackend, generations: u64) {
    let target = backend.status().generation + generations;
    backend.set_target(target, target).unwrap();
    while !backend.is_at_rest() {
        block_on(backend.work(true)).unwrap();
    }
}

fn read_notes(GpuBackend { gpu, resources, .. }: &GpuBackend, kind: u32) -> Vec<u32> {
    let [start, end] = [kind, kind + 1].map(|kind| resources.note_offset(kind, 0));
    let notes = Readback::of_buffer(gpu, gpu.encoder(), &resources.notes, start, end - start);
    block_on(notes.values(gpu)).unwrap()
}

/// Counts the word-wide strips that the next generation would compute.
fn awake_strips(backend: &GpuBackend) -> usize {
    let notes = read_notes(backend, notes::ASLEEP_ROWS + u32::from(backend.resources.is_swapped));
    notes.into_iter().filter(|&asleep| asleep != u32::MAX).count()
}

/// A board of 1,024 strips with one glider.
fn glider() -> GpuBackend {
    let mut world = World::empty(Size::clamped(1024, 1024), Rule::CONWAY, Edges::Wall);
    for (x, y) in [(501, 500), (502, 501), (500, 502), (501, 502), (502, 502)] {
        world.set_cell(at(x, y), Cell::fresh(Color::Red));
    }
    backend_of(&world)
}

#[test]
fn stagnant_cells_with_no_room_to_spawn_sleep() {
    let rule = "B/S012345678/R4/M".parse().unwrap();
    let mut backend =
        backend_of(&World::soup(Size::clamped(128, 128), rule, Edges::Wall, Soup::of(100, 1, 0)));
    advance(&mut backend, 9);
    assert_eq!(awake_strips(&backend), 0);
}

#[test]
fn leaving_fused_generations_wakes_only_the_strips_near_changes() {
    let mut backend = glider();
    [3, 40].into_iter().for_each(|generations| advance(&mut backend, generations));
    assert!(matches!(backend.sleep_notes, SleepNotes::Of(Strips::Fused, _)));
    block_on(backend.write(vec![Span { y: 9, start: 9, end: 10, color: Color::Red }], false))
        .unwrap();
    assert!((2..=25).contains(&awake_strips(&backend)), "{}", awake_strips(&backend));
}

#[test]
fn a_picture_gets_only_the_blocks_that_changed() {
    let (mut backend, mut pool) = (glider(), BoardTexturePool::default());
    block_on(backend.keep_traces(true)).unwrap();
    let mut picture = |backend: &mut GpuBackend| {
        advance(backend, 60);
        block_on(block_on(backend.board(gpu(), &mut pool, DrawDetail::Traces))).unwrap();
        backend.stamps.now()
    };
    let since = picture(&mut backend);
    let now = picture(&mut backend);
    assert_eq!(u64::from(backend.stamps.max_age(since)), now - since);
    let stamps = read_notes(&backend, notes::STAMPS);
    let changed = stamps.into_iter().filter(|&stamp| u64::from(stamp) >= since).count();
    assert!((1..=4).contains(&changed), "{changed}");
}

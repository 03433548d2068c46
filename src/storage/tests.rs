//! The autosaves, on a disk that can fail.

use std::{collections::BTreeMap, fs, path::PathBuf, sync::Arc};

use super::*;
use crate::{
    formats::spore,
    platform::fake::{Faults, FaultyDisk},
    testing::soup,
    world::random::{Rng, Stream},
};

struct Folder(tempfile::TempDir, Arc<FaultyDisk>);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), Arc::default())
    }

    fn window(&self) -> Autosaves {
        Autosaves::new(self.1.clone(), self.0.path())
    }

    /// Each world is known by its generation.
    fn worlds(&self) -> Vec<u64> {
        self.window().list().iter().map(|kept| kept.head.generation).collect()
    }

    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }
}

fn sized(size: &str, generation: u64) -> Vec<u8> {
    let mut world = soup(size, "B3/S23", 50, 9);
    world.generation = generation;
    spore::to_bytes(&world)
}

impl Autosaves {
    fn draws(&mut self, slot: Slot, generation: u64) -> Slot {
        let save = sized("8x8", generation);
        self.save(slot, &save, Some(&save)).unwrap()
    }

    fn watches(&mut self, slot: Slot, generation: u64) -> Slot {
        self.save(slot, &sized("8x8", generation), None).unwrap()
    }
}

fn new() -> Slot {
    Slot::new(None)
}

#[test]
fn a_world_keeps_one_slot_through_any_number_of_windows() {
    let folder = Folder::new();
    let first = folder.window().draws(new(), 0);
    for generation in 1..5 {
        let (_, slot) = folder.window().open(first.id, SlotState::LastSeen).unwrap();
        assert_eq!(folder.window().watches(slot, generation).id, first.id);
    }
    assert_eq!(folder.worlds(), [4, 0]);
    assert_eq!(fs::read(folder.0.path().join("autosave.spore")).unwrap(), sized("8x8", 4));
    assert_eq!(folder.contents().len(), 3);
}

#[test]
fn a_slot_that_another_window_has_open_or_has_changed_is_left_to_it() {
    let folder = Folder::new();
    let (mut first, mut second) = (folder.window(), folder.window());
    let shared = first.draws(new(), 1);
    let copy = second.watches(shared, 1);
    first.draws(shared, 2);
    assert_eq!((folder.worlds(), copy.edited), (vec![2, 1], None));
    drop(first);
    assert_ne!(second.draws(shared, 3).id, shared.id);
    assert_eq!(folder.worlds(), [3, 2, 1]);
}

#[test]
fn each_kind_pushes_out_only_its_own_oldest_and_never_an_open_world() {
    let folder = Folder::new();
    let mut open = [folder.window(), folder.window()];
    open[0].draws(new(), 1000);
    open[1].watches(new(), 2000);
    folder.window().draws(new(), 3000);
    (0..70).for_each(|generation| _ = folder.window().watches(new(), generation));
    assert_eq!(folder.worlds(), (6..70).rev().chain([3000, 2000, 1000]).collect::<Vec<_>>());

    (100..360).for_each(|generation| _ = folder.window().draws(new(), generation));
    let kept = (104..360).rev().chain((6..70).rev()).chain([2000, 1000]);
    assert_eq!(folder.worlds(), kept.collect::<Vec<_>>());
}

#[test]
fn room_is_counted_in_bytes_and_a_world_beyond_it_costs_no_other() {
    let folder = Folder::new();
    let quota = 3 * sized("100x100", 0).len() as u64 + 100;
    for (generation, size) in (0..).zip(["100x100"; 4].into_iter().chain(["300x300"])) {
        let save = sized(size, generation);
        folder.window().with_room(quota).save(new(), &save, Some(&save)).unwrap();
    }
    assert_eq!(folder.worlds(), [4, 3, 2, 1]);
}

#[test]
fn a_browser_has_room_for_fifty_dense_worlds_of_500x500_in_both_their_states() {
    let folder = Folder::new();
    let mut world = soup("500x500", "B3/S23/R300", 100, 9);
    let timers = world.board_mut().1.iter_mut().zip(0..);
    timers.for_each(|(timer, i)| {
        *timer = (Rng { seed: 1, generation: 0 }.draw(Stream::Explore, i) % 301) as u16
    });
    for number in 0..50 {
        let [seen, edited] = [1, 0].map(|later| {
            world.generation = 2 * number + later;
            spore::to_bytes(&world)
        });
        let mut window = folder.window().with_room(crate::platform::MIN_AUTOSAVE_BYTES);
        window.save(new(), &seen, Some(&edited)).unwrap();
    }
    assert_eq!(folder.worlds().len(), 100);
}

#[test]
fn a_full_disk_changes_nothing_and_a_fault_at_any_step_loses_nothing() {
    for fails_after in 0..7 {
        let folder = Folder::new();
        (0..2).for_each(|drawing| _ = folder.window().draws(new(), drawing));
        let mut window = folder.window();
        let (slot, before) = (window.draws(new(), 2), folder.contents());
        let [seen, edited] = [8, 7].map(|generation| sized("8x8", generation));
        folder.1.set(Faults { is_full: true, ..Default::default() });
        assert!(window.save(slot, &seen, Some(&edited)).is_err() && folder.contents() == before);

        folder.1.set(Faults { fails_after: Some(fails_after), ..Default::default() });
        let saved = window.save(slot, &seen, Some(&edited));
        assert_eq!(saved.is_ok(), fails_after >= 3);
        assert!(folder.worlds().ends_with(if saved.is_ok() { &[8, 7, 1, 0] } else { &[2, 1, 0] }));
        folder.1.set(Faults::default());
        window.draws(saved.unwrap_or(slot), 9);
        assert!(folder.worlds().starts_with(&[9]) && folder.worlds().ends_with(&[1, 0]));
    }
}

#[test]
fn files_without_an_index_count_as_edited_and_a_damaged_one_is_passed_over() {
    let (folder, save) = (Folder::new(), include_bytes!("../../tests/data/world-v1.spore"));
    fs::write(folder.0.path().join("autosave.spore"), &save[..save.len() / 2]).unwrap();
    fs::write(folder.0.path().join("autosave-4.spore"), save).unwrap();
    fs::write(folder.0.path().join("autosave-04.spore"), "not ours").unwrap();
    (100..170).for_each(|generation| _ = folder.window().watches(new(), generation));
    let oldest = folder.window().list().pop().unwrap();
    let (world, _) = folder.window().open(oldest.slot.id, SlotState::LastEdited).unwrap();
    assert_eq!((Ok(world), folder.worlds().len()), (spore::read(save), 65));
    assert!(folder.0.path().join("autosave-04.spore").exists());
}

#[test]
fn autosaves_with_an_index_of_version_1_keep_their_order_and_which_were_edited() {
    let folder = Folder::new();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/autosaves-v1");
    for entry in fs::read_dir(sample).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    let kept = || {
        let describe = |Autosave { slot, state, .. }| {
            let (world, _) = folder.window().open(slot.id, state).unwrap();
            (world.generation, world.population()[0], slot.edited.is_some())
        };
        folder.window().list().into_iter().map(describe).collect::<Vec<_>>()
    };
    let stored = [(3, 3, false), (0, 12, true), (0, 8, true)];
    assert_eq!(kept(), stored);
    folder.window().draws(new(), 7);
    assert_eq!(kept()[1..], stored);
    (0..70).for_each(|generation| _ = folder.window().watches(new(), generation));
    assert!(kept().ends_with(&stored[1..]) && !kept().contains(&stored[0]));
}

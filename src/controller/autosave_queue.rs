//! The worlds that have been read for an autosave and are not yet safe in storage.

use std::{collections::HashMap, sync::Arc};

use crate::{
    formats::spore,
    session::{Lineage, Position},
    storage::Slot,
    world::PackedWorld,
};

/// If the disk keeps failing, the oldest worlds beyond this many cells are dropped.
const MAX_CELLS: usize = 1 << 28;

#[derive(Clone)]
pub struct QueuedAutosave {
    pub lineage: Lineage,
    pub seen: Arc<PackedWorld>,
    /// The world as last edited, if there has been an edit since its lineage was last written.
    pub edited: Option<Arc<PackedWorld>>,
}

impl QueuedAutosave {
    /// Encodes the world as last seen and as last edited, each as a `.spore`.
    pub fn encoded(&self) -> (Vec<u8>, Option<Vec<u8>>) {
        let encode = |world: &PackedWorld| spore::to_bytes(&world.unpacked());
        let seen = encode(&self.seen);
        let edited = (self.edited.as_ref()).map(|edited| {
            if Arc::ptr_eq(edited, &self.seen) { seen.clone() } else { encode(edited) }
        });
        (seen, edited)
    }
}

#[derive(Default)]
pub struct AutosaveQueue {
    /// The worlds are oldest first, and there is at most one of each lineage.
    pub worlds: Vec<QueuedAutosave>,
    /// Each lineage's slot as this window last knew it. The key is the lineage's start.
    slots: HashMap<Position, Slot>,
    /// The lineage of the last world that was added.
    pub newest: Option<Lineage>,
    /// There has been an edit whose world has not been added yet.
    pub lacks_edit: bool,
}

impl AutosaveQueue {
    pub fn slot(&mut self, lineage: Lineage) -> &mut Slot {
        self.slots.entry(lineage.start).or_insert_with(|| Slot::new(None))
    }

    /// Gives a lineage a new slot. The old slot still gets the worlds that were queued for it.
    pub fn detach(&mut self, lineage: Lineage) {
        // No real lineage starts this late, so the key is unique.
        let key = Position::MAX - self.slots.len() as Position;
        let old = *self.slot(lineage);
        self.slots.extend([(key, old), (lineage.start, Slot::new(old.soup()))]);
        let unwritten = self.worlds.iter_mut().filter(|world| world.lineage.start == lineage.start);
        unwritten.for_each(|world| world.lineage.start = key);
    }

    pub fn add(&mut self, lineage: Lineage, seen: Arc<PackedWorld>, is_edit: bool) {
        let earlier = self.worlds.extract_if(.., |it| it.lineage.start == lineage.start).last();
        let edited = is_edit.then(|| seen.clone()).or(earlier.and_then(|it| it.edited));
        // A world that was only watched, and then left at once, is not worth a slot.
        let is_edited = |it: &QueuedAutosave| {
            it.edited.is_some()
                || self.slots.get(&it.lineage.start).is_some_and(|it| it.edited.is_some())
        };
        self.worlds.retain(is_edited);
        self.worlds.push(QueuedAutosave { lineage, seen, edited });
        self.newest = Some(lineage);
        while self.worlds.iter().rev().skip(1).map(|it| it.seen.size.cells()).sum::<usize>()
            > MAX_CELLS
        {
            self.worlds.remove(0);
        }
    }

    /// Removes a world that is now in storage. Anything added to its lineage since then stays.
    pub fn remove(&mut self, written: &QueuedAutosave) {
        self.worlds.retain(|it| !Arc::ptr_eq(&it.seen, &written.seen));
        for world in &mut self.worlds {
            world
                .edited
                .take_if(|it| written.edited.as_ref().is_some_and(|old| Arc::ptr_eq(it, old)));
        }
    }
}

//! Worlds that a tab had not yet autosaved as it closed. They wait in `localStorage` for the next start.

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::{
    controller::ControllerHandle,
    platform::{self, Platform, Queue},
    storage::{Autosaves, Slot, SlotId},
};

const VERSION: u64 = 1;
/// A larger world would hold up the closing, and seldom fit.
const MAX_CELLS: usize = 1 << 22;

#[wasm_bindgen(raw_module = "#dom")]
extern "C" {
    #[wasm_bindgen(js_name = setStashed)]
    fn set_stashed(name: &str, text: Option<String>) -> bool;
    #[wasm_bindgen(js_name = allStashed)]
    fn all_stashed() -> Vec<String>;
}

/// The worlds are `.spore`s in Base64.
#[derive(Serialize, Deserialize)]
struct Stashed {
    version: u64,
    slot: Slot,
    seen: String,
    edited: Option<String>,
}

/// The slots that this tab has stashed.
#[derive(Default)]
pub struct Stash(Vec<SlotId>);

impl Stash {
    /// Stashes the autosave queue. Returns whether every edit would now outlast the tab.
    pub fn fill(&mut self, controller: &ControllerHandle) -> bool {
        let (is_under_way, mut autosave_queue) =
            (controller.has_pending_edit(), controller.autosave_queue());
        let mut is_safe = !(is_under_way || autosave_queue.lacks_edit);
        for world in autosave_queue.worlds.clone() {
            let slot = *autosave_queue.slot(world.lineage);
            let is_stashed = world.seen.size.cells() <= MAX_CELLS && {
                let (seen, edited) = world.encoded();
                let (seen, edited) = (BASE64.encode(seen), edited.map(|it| BASE64.encode(it)));
                let text = serde_json::to_string(&Stashed { version: VERSION, slot, seen, edited });
                set_stashed(&slot.id.to_string(), text.ok())
            };
            self.0.push(slot.id);
            is_safe &= is_stashed || world.edited.is_none();
        }
        is_safe
    }

    /// Removes the stash once its worlds are autosaved, so that an old stash never replaces a newer autosave.
    pub fn empty_if_saved(&mut self, controller: &ControllerHandle) {
        if controller.autosave_queue().worlds.is_empty() {
            self.0.drain(..).for_each(|id| _ = set_stashed(&id.to_string(), None));
        }
    }
}

/// Moves what closed tabs have stashed into the autosaves. Returns the slot that `own` has become.
pub async fn recover(own: Option<SlotId>) -> Option<SlotId> {
    let stashed = all_stashed().into_iter().filter_map(|text| serde_json::from_str(&text).ok());
    let stashed: Vec<Stashed> = stashed.filter(|it: &Stashed| it.version == VERSION).collect();
    if stashed.is_empty() {
        return own;
    }
    let recovery = Queue::default().push(move || {
        let (disk, folder) = (Platform::system().disk, platform::data_folder()?);
        let (mut autosaves, mut own) = (Autosaves::new(disk.clone(), &folder), own);
        for Stashed { slot, seen, edited, .. } in stashed {
            let (id, edited) = (slot.id, edited.and_then(|it| BASE64.decode(it).ok()));
            let Ok(seen) = BASE64.decode(seen) else { continue };
            let slot = autosaves.slot(id).unwrap_or(slot);
            let Ok(saved) = autosaves.save(slot, &seen, edited.as_deref()) else { continue };
            own = own.map(|own| if own == id { saved.id } else { own });
            let remove = move |is_stored: bool| _ = is_stored && set_stashed(&id.to_string(), None);
            disk.when_stored(&folder, Box::new(remove));
        }
        own
    });
    recovery.outcome().await.unwrap_or(own)
}

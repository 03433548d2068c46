//! A world's slot among the autosaves, and the quotas that limit the slots.

use serde::{Deserialize, Serialize};

use super::{Fingerprint, stored_soup::StoredSoup};
use crate::{platform, world::Soup};

/// However small its files, a world counts for one part in this many of the quota, which bounds the number of
/// worlds.
const MAX_EDITED: u64 = 256;
/// Worlds that were only watched have a quota of their own, this many times smaller.
const WATCHED_SHARE: u64 = 4;

/// An id is below 2^53, so that any reader of JSON keeps it exact.
pub type SlotId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub id: SlotId,
    /// The world as it was last seen. It is absent until the first save.
    pub seen: Option<Fingerprint>,
    /// The world just after its last edit, if it has had one.
    pub edited: Option<Fingerprint>,
    soup: Option<StoredSoup>,
}

impl Slot {
    /// Makes the slot of a new world, with the soup that it began as.
    pub fn new(soup: Option<Soup>) -> Self {
        let id = u64::from(platform::random_seed()) << 21 ^ u64::from(platform::random_seed());
        Self { id, seen: None, edited: None, soup: soup.map(StoredSoup::of) }
    }

    /// Makes a slot for a file that no slot lists. Its id is the same each time that the file is found.
    pub(super) fn of_file(
        file @ Fingerprint(length, checksum): Fingerprint,
        is_edited: bool,
    ) -> Self {
        let id = (length % (1 << 21)) << 32 | u64::from(checksum);
        Self { id, seen: Some(file), edited: is_edited.then_some(file), soup: None }
    }

    pub fn soup(&self) -> Option<Soup> {
        self.soup?.soup().ok()
    }

    /// Yields the slot's distinct files, the last seen first.
    pub(super) fn files(self) -> impl Iterator<Item = Fingerprint> {
        self.seen.into_iter().chain(self.edited.filter(|&edited| Some(edited) != self.seen))
    }
}

/// Drops the oldest slots of the first slot's kind, edited or watched, that exceed that kind's quota. `quota` is
/// the quota for edited worlds. The slots are newest first.
pub(super) fn enforce_quota(slots: &mut Vec<Slot>, quota: u64, is_open: impl Fn(SlotId) -> bool) {
    let is_edited = slots.first().is_some_and(|slot| slot.edited.is_some());
    let mut left = if is_edited { quota } else { quota / WATCHED_SHARE };
    slots.retain(|slot| {
        if slot.edited.is_some() != is_edited {
            return true;
        }
        let bytes = slot.files().map(|Fingerprint(length, _)| length).sum::<u64>();
        let rest = left.checked_sub(bytes.max(quota / MAX_EDITED));
        left = rest.unwrap_or(left);
        rest.is_some() || is_open(slot.id)
    });
}

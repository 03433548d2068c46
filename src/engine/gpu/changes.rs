//! Numbers the moments at which something catches up with a board's changes. See shaders/shared/changes.wgsl.

#[derive(Default)]
pub struct Stamps {
    /// The stamp that a block gets if it changes now.
    now: u64,
    /// The last stamp under which the board changed without its blocks being stamped.
    all_changed: u64,
}

impl Stamps {
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Moves on, and returns a stamp that later changes have and earlier ones do not.
    pub fn next(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    pub fn note_all_changed(&mut self) {
        self.all_changed = self.now;
    }

    /// Returns the greatest age of the changes from a stamp on. Every block is within `u32::MAX`.
    pub fn max_age(&self, since: u64) -> u32 {
        match since > self.all_changed {
            true => u32::try_from(self.now - since).unwrap_or(u32::MAX),
            false => u32::MAX,
        }
    }
}

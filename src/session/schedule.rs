//! When to take a keyframe, and compressing those that were taken.

use std::{sync::Arc, time::Duration};

use super::{
    history::{History, Position},
    keyframe::{Compressed, Keyframe},
};
use crate::{
    platform::{self, Task},
    world::PackedWorld,
};

/// A keyframe is taken after this much work, which is then the most that an undo repeats. Within these bounds
/// the interval is several times what a keyframe costs.
const INTERVALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(1200)];
const WORK_PER_COST: u32 = 8;
/// Keyframes do not count toward the budget until they are compressed, so their number is limited.
const MAX_UNCOMPRESSED: usize = 2;

pub struct KeyframeSchedule {
    work: Duration,
    pub interval: Duration,
    compressing: Vec<(Position, Task<Compressed>)>,
}

impl Default for KeyframeSchedule {
    fn default() -> Self {
        Self { work: Duration::ZERO, interval: INTERVALS[0], compressing: Vec::new() }
    }
}

impl KeyframeSchedule {
    pub fn worked(&mut self, time: Duration) {
        self.work += time;
    }

    pub fn reset_work(&mut self) {
        self.work = Duration::ZERO;
    }

    pub fn is_due(&self) -> bool {
        self.work >= self.interval && self.compressing.len() < MAX_UNCOMPRESSED
    }

    pub fn learn_cost(&mut self, cost: Duration) {
        self.interval = (cost * WORK_PER_COST).clamp(INTERVALS[0], INTERVALS[1]);
    }

    /// Starts compressing a world that has just become the history's keyframe at `position`.
    pub fn compress(&mut self, position: Position, world: Arc<PackedWorld>) {
        let task = platform::start(world.size.cells(), move || Compressed::of(&world));
        self.compressing.push((position, task));
    }

    /// Puts the keyframes that have been compressed in place of their packed worlds.
    pub fn collect(&mut self, history: &mut History) {
        for (position, task) in self.compressing.extract_if(.., |(_, task)| task.is_done()) {
            if let Some(Ok(compressed)) = task.try_take().filter(|_| history.has_keyframe(position))
            {
                history.set_keyframe(position, Keyframe::Compressed(compressed.into()));
            }
        }
    }
}

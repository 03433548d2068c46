//! Looks at a show's world now and then, to find where its action is and whether any is left.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
};

use glam::IVec2;

use crate::{
    analysis::settling::{self, Outcome},
    engine::{Simulation, cpu::Tuning},
    export::{ActionFinder, CameraSpring, Target},
    world::{PackedWorld, World},
};

/// The share of the board's shorter side that the camera moves in on.
const CLOSE_UP: f64 = 0.6;
/// This covers the periods of all common oscillators together. The controller finds longer ones, but later.
const LONGEST_PERIOD: u64 = 120;
/// The colors of this many samples are remembered.
const REMEMBERED: usize = 16;
/// A world is stale once its colors have repeated for this many generations more than its timers take to run.
const STALE_GENERATIONS: u64 = 40;

pub struct Observation {
    pub target: Target,
    /// The world has died or repeats itself, or its spores no longer change anything.
    pub has_settled: bool,
}

pub struct Observer {
    finder: ActionFinder,
    /// Hashes of the colors in the last samples.
    recent: VecDeque<u64>,
    /// The generation of the last sample whose colors were new.
    last_change: u64,
}

impl Observer {
    pub fn new() -> Self {
        Self { finder: ActionFinder::new(CLOSE_UP), recent: VecDeque::new(), last_change: 0 }
    }

    pub async fn observe(
        &mut self,
        packed: &PackedWorld,
        offset: IVec2,
        camera: CameraSpring,
    ) -> Observation {
        let world = packed.unpacked();
        let mut copy = Simulation::on_cpu(packed, Tuning::single_threaded());
        let outcome = settling::look_ahead(&mut copy, LONGEST_PERIOD).await;
        Observation {
            target: self.finder.sample(&world, offset, camera),
            has_settled: self.is_stale(&world) || outcome.is_ok_and(|it| it != Outcome::Running),
        }
    }

    /// Still cells can send spores for ever, so such a world never repeats exactly, although its colors do.
    fn is_stale(&mut self, world: &World) -> bool {
        let mut hasher = DefaultHasher::new();
        world.colors().hash(&mut hasher);
        let colors = hasher.finish();
        if !self.recent.contains(&colors) {
            self.last_change = world.generation;
        }
        self.recent.push_front(colors);
        self.recent.truncate(REMEMBERED);
        let timers = world.rule.rate.map_or(0, u64::from);
        world.generation.saturating_sub(self.last_change) > timers + STALE_GENERATIONS
    }
}

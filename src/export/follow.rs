//! A camera that follows the activity on the board. An [`ActionFinder`] chooses where it should go, and a
//! [`CameraSpring`] takes it there.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::activity::Activity;
use crate::{
    render::Framing,
    world::{Edges, World},
};

/// If the activity spans this share of the board, the camera picks a part of it.
const EVERYWHERE: f64 = 0.8;
/// The fewest cells across the view's shorter side.
const MIN_CELLS: f64 = 48.0;

/// A view's center on the plane, and the logarithm of the cells across its shorter side.
type Aim = DVec3;

pub struct Target {
    goal: Aim,
    /// Where the camera is to be at once, on a board that it has not seen before.
    start: Option<Aim>,
}

/// A critically damped spring that pulls the camera toward a goal.
#[derive(Clone, Copy)]
pub struct CameraSpring {
    /// The frame's sides, divided by its shorter one.
    shape: DVec2,
    /// The natural frequency, in radians a millisecond.
    stiffness: f64,
    place: Aim,
    velocity: Aim,
    goal: Aim,
}

impl CameraSpring {
    pub fn new(frame: DVec2, stiffness: f64) -> Self {
        let shape = frame / frame.min_element();
        Self { shape, stiffness, place: Aim::ZERO, velocity: Aim::ZERO, goal: Aim::ZERO }
    }

    pub fn aim_at(&mut self, Target { goal, start }: Target) {
        self.goal = goal;
        if let Some(start) = start {
            (self.place, self.velocity) = (start, Aim::ZERO);
        }
    }

    /// Returns the spring as it is this many milliseconds later.
    pub fn after(self, time: f64) -> Self {
        let (offset, decay) = (self.place - self.goal, (-self.stiffness * time).exp());
        let drift = self.velocity + offset * self.stiffness;
        Self {
            place: self.goal + (offset + drift * time) * decay,
            velocity: (self.velocity - drift * self.stiffness * time) * decay,
            ..self
        }
    }

    /// Returns the view, in the plane's coordinates.
    pub fn framing(&self) -> Framing {
        Framing::Part { center: self.place.xy(), extent: self.shape * self.place.z.exp() }
    }
}

pub struct ActionFinder {
    /// The share of the board's shorter side that is shown when there is activity everywhere.
    close_up: f64,
    activity: Option<Activity>,
}

impl ActionFinder {
    pub fn new(close_up: f64) -> Self {
        Self { close_up, activity: None }
    }

    /// Compares the world with the last one, and returns where the camera should go. `offset` is the board's.
    pub fn sample(&mut self, world: &World, offset: IVec2, camera: CameraSpring) -> Target {
        let old = self.activity.take_if(|it| (it.size, it.offset) != (world.size(), offset));
        let has_grown = old.is_some() && world.edges == Edges::Grow;
        let is_first = self.activity.is_none() && !has_grown;
        let activity = self.activity.get_or_insert_with(|| Activity::blank(world.size(), offset));
        activity.compare(world);
        if has_grown {
            // Against a blank board every living cell looks new, so the camera keeps its goal for now.
            activity.forget();
            return Target { goal: camera.goal, start: None };
        }

        let board = DVec2::new(world.size().width().into(), world.size().height().into());
        let offset = offset.as_dvec2();
        let aim = |center: DVec2, extent: DVec2| {
            (center + offset)
                .extend((extent.min(board) / camera.shape).max_element().max(MIN_CELLS).ln())
        };
        let start = is_first.then(|| aim(board / 2.0, board));
        let old_goal = start.unwrap_or(camera.goal);
        match activity.bounds() {
            None => Target { goal: old_goal, start },
            Some((low, high)) if ((high - low) / board).max_element() < EVERYWHERE => {
                // The camera lags behind what moves, so the view is widened to keep that in it.
                let center = low.midpoint(high);
                let lag = (center + offset - camera.place.xy()).abs().max_element();
                let goal = aim(center, (high - low) * 1.5 + if is_first { 0.0 } else { 4.0 * lag });
                Target { goal, start: is_first.then_some(goal) }
            }
            Some(_) => {
                let extent = camera.shape * (board.min_element() * self.close_up).max(MIN_CELLS);
                let center = activity.liveliest(extent.min(board), old_goal.xy() - offset);
                Target { goal: aim(center, extent), start }
            }
        }
    }
}

/// A clip's following camera. It samples the world at fixed times, so it takes the same path at any frame rate.
/// Its times are in milliseconds.
pub struct FollowCamera {
    pub next_sample: f64,
    finder: ActionFinder,
    /// The spring as it was at the last sample.
    spring: CameraSpring,
}

impl FollowCamera {
    const INTERVAL: f64 = 250.0;
    const CLOSE_UP: f64 = 0.3;
    const STIFFNESS: f64 = 0.0022;

    pub fn new(frame: DVec2) -> Self {
        let spring = CameraSpring::new(frame, Self::STIFFNESS);
        Self { next_sample: 0.0, finder: ActionFinder::new(Self::CLOSE_UP), spring }
    }

    /// Samples the world, which must be as it is at [`next_sample`](Self::next_sample). `offset` is its board's.
    pub fn sample_world(&mut self, world: &World, offset: IVec2) {
        self.spring = self.spring.after(Self::INTERVAL);
        self.spring.aim_at(self.finder.sample(world, offset, self.spring));
        self.next_sample += Self::INTERVAL;
    }

    /// Returns the view on the plane, for a time between the last sample and the next.
    pub fn framing(&self, time: f64) -> Framing {
        self.spring.after(time - (self.next_sample - Self::INTERVAL)).framing()
    }
}

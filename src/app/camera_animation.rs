//! Animates the window's camera smoothly toward a goal.

use glam::DVec2;

use crate::{render::Camera, world::Size};

/// In this many seconds the camera covers about two thirds of the remaining distance.
const TIME_CONSTANT: f64 = 0.075;

pub struct CameraAnimation {
    /// The camera that is on screen, which also decides which cell the pointer is over.
    pub shown: Camera,
    /// Changing this starts an animation.
    pub goal: Camera,
}

impl CameraAnimation {
    pub fn new(board: Size) -> Self {
        let camera = Camera::fitting(board, DVec2::ONE);
        Self { shown: camera, goal: camera }
    }

    /// Applies a change at once, to both the shown camera and its goal.
    pub fn jump(&mut self, change: impl Fn(&mut Camera)) {
        change(&mut self.shown);
        change(&mut self.goal);
    }

    pub fn is_animating(&self) -> bool {
        self.shown != self.goal
    }

    pub fn animate(&mut self, seconds: f64) {
        self.shown = self.shown.toward(self.goal, 1.0 - (-seconds / TIME_CONSTANT).exp());
    }
}

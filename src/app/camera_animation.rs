//! The window's camera, which glides to where it is sent.

use glam::DVec2;

use crate::{render::Camera, world::Size};

/// The time in which a glide goes about two thirds of the way that is left.
const TIME_CONSTANT: f64 = 0.075;

pub struct CameraAnimation {
    /// What is on screen, and so what the pointer points at.
    pub shown: Camera,
    /// Change this to glide.
    pub goal: Camera,
}

impl CameraAnimation {
    pub fn new(board: Size) -> Self {
        let camera = Camera::fitting(board, DVec2::ONE);
        Self { shown: camera, goal: camera }
    }

    /// Changes the view at once, and any glide with it.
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

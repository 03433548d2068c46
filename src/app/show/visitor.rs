//! Lets whoever walks up to a show draw on it.

use std::time::Duration;

use egui::{CursorIcon, Event, PointerButton};

use super::slide::Slide;
use crate::{
    app::{tools::Tools, widgets::to_pixels},
    compositor::cell_at,
    controller::Request,
    render::Camera,
};

/// The world is paused for this long after a stroke, because under most rules it would die as it is drawn.
const PLAY_WAIT: Duration = Duration::from_millis(1500);
/// The camera stands still for this long after a stroke.
const CAMERA_WAIT: Duration = Duration::from_secs(4);
/// The show does not go to its next world for this long after a stroke.
const NEXT_WORLD_WAIT: Duration = Duration::from_secs(15);
/// The pointer disappears this long after it last moved.
const POINTER_WAIT: Duration = Duration::from_secs(2);
/// Each stroke's color is this many steps further on in the rainbow, which visits all nine.
const COLOR_STEP: u32 = 2;

/// Its times are by the show's clock.
pub struct Visitor {
    tools: Tools,
    drew_at: Option<Duration>,
    pointed_at: Option<Duration>,
}

impl Visitor {
    pub fn new() -> Self {
        Self { tools: Tools::new(), drew_at: None, pointed_at: None }
    }

    pub fn pauses_world(&self, now: Duration) -> bool {
        self.drew_at.is_some_and(|then| now < then + PLAY_WAIT)
    }

    pub fn stops_camera(&self, now: Duration) -> bool {
        self.drew_at.is_some_and(|then| now < then + CAMERA_WAIT)
    }

    pub fn delays_next_world(&self, now: Duration) -> bool {
        self.drew_at.is_some_and(|then| now < then + NEXT_WORLD_WAIT)
    }

    pub fn has_pointed_lately(&self, now: Duration) -> bool {
        self.pointed_at.is_some_and(|then| now < then + CAMERA_WAIT)
    }

    pub fn cursor(&self, now: Duration) -> CursorIcon {
        let is_pointing = self.pointed_at.is_some_and(|then| now < then + POINTER_WAIT);
        if is_pointing { CursorIcon::Crosshair } else { CursorIcon::None }
    }

    /// Drops any stroke, so that it neither continues on the next world nor delays that.
    pub fn reset(&mut self) {
        self.tools.end_drag();
        self.tools.take_requests();
        self.drew_at = None;
    }

    /// Turns this frame's pointer events into strokes on the slide's world.
    pub fn draw_on(&mut self, slide: &mut Slide, camera: Camera, ui: &egui::Ui, now: Duration) {
        let cell = |at| cell_at(camera.to_board(to_pixels(at, ui)));
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    let is_on_button =
                        ui.ctx().layer_id_at(pos).is_some_and(|it| it != ui.layer_id());
                    if pressed && !is_on_button {
                        self.tools.color = self.tools.color.after(COLOR_STEP);
                        self.tools.press(cell(pos));
                    } else {
                        self.tools.release(cell(pos), camera.board());
                    }
                }
                Event::PointerMoved(at) => {
                    self.pointed_at = Some(now);
                    self.tools.drag_to(cell(at), camera.board());
                }
                _ => {}
            }
        }
        self.tools.flush(0.0);
        let (requests, Some(report)) = (self.tools.take_requests(), &slide.report) else { return };
        // A button that is stuck down draws nothing more, and so does not hold the show up.
        if !requests.is_empty() && report.replay.is_none() {
            slide.controller.send(Request::Offset(report.setup_on_screen().offset));
            slide.play(false);
            requests.into_iter().for_each(|request| slide.controller.send(request));
            (self.drew_at, slide.settled_at) = (Some(now), None);
        }
    }
}

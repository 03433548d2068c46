//! The part of the window that shows the board: its camera, and the pointer on it.

use egui::{CursorIcon, Event, PointerButton, Pos2, Rect};
use glam::{DVec2, UVec2};

use super::tools::{Tool, Tools};
use crate::{
    conductor::Region,
    record::Shot,
    render::{Camera, Framing, Overlay, cell_at, place_of},
    world::{Point, Size},
};

/// A stroke may stray this many pixels from the points that the pointer reported.
const STROKE_TOLERANCE: f64 = 1.5;
/// Pieces of a stroke go out no faster than this, however fast the display is.
const STROKE_SECONDS: f64 = 0.015;
/// Cells of room around an opened pattern, for it to grow into.
const FOCUS_MARGIN: f64 = 80.0;
const CLICK_ZOOM: f64 = 2.0;
const WHEEL_POINTS_TO_DOUBLE: f64 = 120.0;

pub struct Viewport {
    pub camera: Camera,
    /// The top-left pixel in the window.
    pub corner: UVec2,
    pub rect: Rect,
    pub grid: bool,
    /// A menu or a modal dialog was open as the frame began, so keys and clicks are its own.
    pub is_covered: bool,
    /// Cells to bring into view, once the viewport's size is known.
    pub focus: Option<Region>,
    /// Where the pointer is, in the viewport's pixels, if it is over the board's area.
    pointer: Option<DVec2>,
    /// The button that went down here and is still down.
    held: Option<PointerButton>,
    flushed: f64,
    /// The cell under the pointer and the shot, as they were last told.
    look: (Option<Point>, Shot),
    /// The camera that a replay last asked for. Until it asks for another, the viewer may look around.
    replay_framing: Option<Framing>,
}

impl Viewport {
    pub fn new(board: Size) -> Self {
        let camera = Camera::fitting(board, DVec2::ONE);
        Self {
            camera,
            corner: UVec2::ZERO,
            rect: Rect::NOTHING,
            grid: false,
            is_covered: false,
            focus: None,
            pointer: None,
            held: None,
            flushed: 0.0,
            look: Default::default(),
            replay_framing: None,
        }
    }

    /// The place on the board under the pointer.
    pub fn place(&self) -> Option<DVec2> {
        self.pointer.map(|pixel| self.camera.to_board(pixel))
    }

    /// Zooms about the pointer, or else the middle.
    pub fn zoom_by(&mut self, factor: f64) {
        self.camera.zoom_by(factor, self.pointer.unwrap_or(self.camera.viewport() / 2.0));
    }

    /// Takes the room that is left in `ui`, and the pointer's events there. Without tools, every
    /// drag pans.
    pub fn interact(&mut self, ui: &mut egui::Ui, board: Size, mut tools: Option<&mut Tools>) {
        self.rect = ui.available_rect_before_wrap();
        let response = ui
            .allocate_rect(self.rect, egui::Sense::CLICK | egui::Sense::DRAG)
            .accessible_name("Board");
        let scale = f64::from(ui.pixels_per_point());
        let to_pixels = |point: Pos2| DVec2::new(point.x.into(), point.y.into()) * scale;
        let corner = to_pixels(self.rect.min).round();
        self.corner = corner.as_uvec2();
        self.camera.adapt(board, to_pixels(self.rect.max).round() - corner);

        if let Some((low, high)) = self.focus.take() {
            let [low, high] = [low, high].map(place_of);
            let (center, extent) = ((low + high + 1.0) / 2.0, (high - low) * 1.5 + FOCUS_MARGIN);
            self.camera =
                Camera::showing(board, self.camera.viewport(), Framing::Part { center, extent });
            self.camera.zoom_by(1.0, self.camera.viewport() / 2.0);
        }

        // Events one by one, and not the frame's summary, so that a slow frame loses no corner.
        let context = ui.ctx();
        let is_free = |at: Pos2| {
            self.rect.contains(at)
                && context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        let (events, now, touches) =
            context.input(|input| (input.events.clone(), input.time, input.multi_touch()));
        let events: Vec<_> = events
            .into_iter()
            .filter_map(|event| match event {
                Event::PointerMoved(at) => Some((Some(at), is_free(at), None)),
                Event::PointerButton { pos, button, pressed, .. } => {
                    Some((Some(pos), is_free(pos), Some((button, pressed))))
                }
                Event::PointerGone => Some((None, false, None)),
                _ => None,
            })
            .collect();
        for (at, is_free, button) in events {
            let pixel = at
                .map(|at| to_pixels(at) - corner)
                .filter(|_| self.held.is_some() || (is_free && !self.is_covered));
            self.pointer_event(pixel, button, tools.as_deref_mut());
        }

        if let Some(touches) = touches.filter(|touches| self.rect.contains(touches.start_pos)) {
            self.held = None;
            tools.as_deref_mut().map(Tools::end_drag);
            self.camera.pan(to_pixels(touches.translation_delta.to_pos2()));
            self.camera.zoom_by(touches.zoom_delta.into(), to_pixels(touches.center_pos) - corner);
        } else if response.hovered() {
            let (wheel, pinch) =
                context.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            if wheel != 0.0 || pinch != 1.0 {
                self.zoom_by((f64::from(wheel) / WHEEL_POINTS_TO_DOUBLE).exp2() * f64::from(pinch));
            }
        }

        if let Some(tools) = tools.as_deref_mut().filter(|_| self.held.is_some()) {
            if now >= self.flushed + STROKE_SECONDS {
                tools.flush(STROKE_TOLERANCE / self.camera.scale());
                self.flushed = now;
            } else {
                context.request_repaint_after_secs(STROKE_SECONDS as f32);
            }
        }
        response.on_hover_cursor(match tools.as_deref().map(Tools::tool) {
            None | Some(Tool::Pan) => CursorIcon::Grab,
            Some(Tool::ZoomIn) => CursorIcon::ZoomIn,
            Some(Tool::ZoomOut) => CursorIcon::ZoomOut,
            Some(_) => CursorIcon::Crosshair,
        });
    }

    fn pointer_event(
        &mut self,
        pixel: Option<DVec2>,
        button: Option<(PointerButton, bool)>,
        tools: Option<&mut Tools>,
    ) {
        let before = std::mem::replace(&mut self.pointer, pixel);
        let Some(pixel) = pixel else { return };
        let (cell, board) = (cell_at(self.camera.to_board(pixel)), self.camera.board());
        let active = self.held.or(button.map(|(button, _)| button));
        let tools = tools
            .filter(|tools| active == Some(PointerButton::Primary) && *tools.tool() != Tool::Pan);
        match (self.held, button, tools) {
            (None, Some((button, true)), tools) => {
                self.held = Some(button);
                match tools {
                    Some(tools) if *tools.tool() == Tool::ZoomIn => self.zoom_by(CLICK_ZOOM),
                    Some(tools) if *tools.tool() == Tool::ZoomOut => self.zoom_by(1.0 / CLICK_ZOOM),
                    Some(tools) => tools.press(cell),
                    None => {}
                }
            }
            (Some(held), Some((button, false)), tools) if button == held => {
                self.held = None;
                if let Some(tools) = tools {
                    tools.release(cell, board);
                }
            }
            (Some(_), None, Some(tools)) => tools.drag_to(cell, board),
            (Some(_), None, None) => self.camera.pan(pixel - before.unwrap_or(pixel)),
            _ => {}
        }
    }

    /// Paints the tools' overlay, or in a replay the recorded one. Returns the cell under the pointer
    /// and the shot if they have changed.
    pub fn show(
        &mut self,
        ui: &egui::Ui,
        overlay: Overlay,
        replayed: Option<&Shot>,
    ) -> Option<(Option<Point>, Shot)> {
        let shot = Shot { overlay, framing: self.camera.framing(), grid: self.grid };
        let wanted = replayed.map(|shot| shot.framing);
        if let Some(framing) = wanted.filter(|_| wanted != self.replay_framing) {
            self.camera = Camera::showing(self.camera.board(), self.camera.viewport(), framing);
        }
        self.replay_framing = wanted;
        let corner = Pos2::from(self.corner.as_vec2().to_array()) / ui.pixels_per_point();
        let overlay = &replayed.unwrap_or(&shot).overlay;
        overlay.paint(&ui.painter_at(self.rect), self.camera, corner, replayed.is_some());

        let look = (self.place().map(cell_at), shot);
        (look != self.look).then(|| {
            self.look = look.clone();
            look
        })
    }
}

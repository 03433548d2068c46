//! The part of the window that shows the board: its camera, and the pointer on it.

use egui::{CursorIcon, Event, PointerButton, Pos2, Rect, TouchPhase};
use glam::{DVec2, UVec2};

use super::{
    camera_animation::CameraAnimation,
    inputs::TAP_SLOP,
    tools::{Tool, Tools},
    widgets::to_pixels,
};
use crate::{
    compositor::{Overlay, cell_at},
    engine::Setup,
    record::ViewState,
    render::{Camera, Framing, place_of},
    world::{Edges, Palette, Region, Size},
};

/// A stroke may stray this many pixels from the points that the pointer reported.
const STROKE_TOLERANCE: f64 = 1.5;
/// The parts of a stroke are sent at most this often, however fast the display is.
const STROKE_SECONDS: f64 = 0.015;
/// The camera leaves this many cells around an opened pattern, for it to grow into.
const FOCUS_MARGIN: f64 = 80.0;
const CLICK_ZOOM: f64 = 2.0;
/// The margin around a frame guide, in points.
const GUIDE_MARGIN: f32 = 8.0;
/// One frame advances the camera's animation by at most this many seconds.
const LONGEST_ANIMATION_STEP: f32 = 0.1;
const WHEEL_POINTS_TO_DOUBLE: f64 = 120.0;

pub struct Viewport {
    pub camera: CameraAnimation,
    /// The top-left pixel in the window.
    pub corner: UVec2,
    /// The area that the panels leave. `rect` is the part of it that shows the board.
    pub room: Rect,
    pub rect: Rect,
    /// A menu or a modal dialog was open as the frame began, so keys and clicks belong to that.
    pub is_covered: bool,
    /// Cells to bring into view, once the viewport's size is known.
    pub focus: Option<Region>,
    /// The points along a cell's side to zoom in to, once the viewport's size is known.
    pub wanted_cell_size: Option<f32>,
    /// A view on the plane to go to, once the viewport's size is known.
    pub wanted_framing: Option<Framing>,
    /// Nobody can move the camera, so the wanted view is kept as the viewport and the board change.
    pub keeps_framing: bool,
    /// The board is cropped to fill the viewport, until the user asks to see all of it.
    pub fills: bool,
    /// Where the pointer is, in the viewport's pixels, if it is over the board's area.
    pointer: Option<DVec2>,
    /// The button that went down here and is still down.
    held: Option<PointerButton>,
    /// Where a finger landed that has neither moved nor lifted. It does nothing yet, because a second
    /// one may come to pinch with it.
    resting_finger: Option<Pos2>,
    flushed: f64,
    /// The camera that a replay last asked for. Until it asks for another, the viewer may look around.
    replay_camera: Option<Camera>,
}

impl Viewport {
    pub fn new(board: Size) -> Self {
        Self {
            camera: CameraAnimation::new(board),
            corner: UVec2::ZERO,
            room: Rect::NOTHING,
            rect: Rect::NOTHING,
            is_covered: false,
            focus: None,
            wanted_cell_size: None,
            wanted_framing: None,
            keeps_framing: false,
            fills: false,
            pointer: None,
            held: None,
            resting_finger: None,
            flushed: 0.0,
            replay_camera: None,
        }
    }

    /// Returns the position on the board under the pointer.
    pub fn place(&self) -> Option<DVec2> {
        self.pointer.map(|pixel| self.camera.shown.to_board(pixel))
    }

    /// Zooms about the pointer, or else the middle.
    pub fn zoom_by(&mut self, factor: f64) {
        self.camera.goal.zoom_by(factor, self.pointer.unwrap_or(self.camera.goal.viewport() / 2.0));
    }

    /// Fills the space that is left in `ui`. `frame` is an export's size and whether the board fills it. With
    /// one, the board's area gets that shape, so that it shows just what the export will.
    pub fn lay_out(&mut self, ui: &egui::Ui, board: Setup, frame: Option<(UVec2, bool)>) {
        self.room = ui.available_rect_before_wrap();
        self.rect = frame.map_or(self.room, |(size, _)| {
            let size = egui::Vec2::from(size.as_vec2().to_array());
            let scale =
                ((self.room.size() - egui::Vec2::splat(2.0 * GUIDE_MARGIN)) / size).min_elem();
            Rect::from_center_size(self.room.center(), size * scale.max(0.0))
        });
        let corner = to_pixels(self.rect.min, ui).round();
        let size = to_pixels(self.rect.max, ui).round() - corner;
        self.corner = corner.as_uvec2();
        self.camera.jump(|camera| {
            camera.adapt(board.size, size);
            *camera = camera.over_growing_board(board.edges == Edges::Grow);
            *camera = camera.filling(frame.map_or(self.fills, |(_, fills)| fills));
        });
        if let Some((low, high)) = self.focus.take() {
            let [low, high] = [low, high].map(place_of);
            let (center, extent) = ((low + high + 1.0) / 2.0, (high - low) * 1.5 + FOCUS_MARGIN);
            self.camera.jump(|camera| {
                *camera = camera.showing(Framing::Part { center, extent });
                camera.zoom_by(1.0, size / 2.0);
            });
        }
        if let Some(points) = self.wanted_cell_size.take() {
            let pixels = f64::from(points * ui.pixels_per_point());
            self.camera.jump(|camera| camera.zoom_by(pixels / camera.scale(), size / 2.0));
        }
        if let Some(framing) = self.wanted_framing {
            self.camera.jump(|camera| *camera = camera.showing(framing.shifted(-board.offset)));
            self.wanted_framing.take_if(|_| !self.keeps_framing);
        }
        self.camera.animate(ui.input(|input| input.stable_dt).min(LONGEST_ANIMATION_STEP).into());
        if let Some((size, _)) = frame {
            show_guide(ui, self.rect, size);
        }
    }

    /// Takes the pointer's events on the board. Without tools, every drag pans.
    pub fn interact(&mut self, ui: &mut egui::Ui, mut tools: Option<&mut Tools>) {
        let response = ui
            .allocate_rect(self.rect, egui::Sense::CLICK | egui::Sense::DRAG)
            .accessible_name("Board");
        let (to_pixels, corner) = (|point| to_pixels(point, ui), self.corner.as_dvec2());

        let context = ui.ctx();
        let (now, touches) = context.input(|input| (input.time, input.multi_touch()));
        self.take_pointer_events(ui, tools.as_deref_mut());
        if response.drag_started() {
            context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
        }

        if let Some(touches) = touches.filter(|touches| self.rect.contains(touches.start_pos)) {
            (self.held, self.resting_finger) = (None, None);
            tools.as_deref_mut().map(Tools::end_drag);
            self.camera.jump(|camera| {
                camera.pan(to_pixels(touches.translation_delta.to_pos2()));
                camera.zoom_by(touches.zoom_delta.into(), to_pixels(touches.center_pos) - corner);
            });
        } else if response.hovered() {
            let (wheel, pinch) =
                context.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            if wheel != 0.0 || pinch != 1.0 {
                self.zoom_by((f64::from(wheel) / WHEEL_POINTS_TO_DOUBLE).exp2() * f64::from(pinch));
            }
        }

        if let Some(tools) = tools.as_deref_mut().filter(|_| self.held.is_some()) {
            if now >= self.flushed + STROKE_SECONDS {
                tools.flush(STROKE_TOLERANCE / self.camera.shown.scale());
                self.flushed = now;
            } else {
                context.request_repaint_after_secs(STROKE_SECONDS as f32);
            }
        }
        if self.camera.is_animating() {
            context.request_repaint();
        }
        response.on_hover_cursor(match tools.as_deref().map(Tools::tool) {
            None | Some(Tool::Pan) => CursorIcon::Grab,
            Some(Tool::ZoomIn) => CursorIcon::ZoomIn,
            Some(Tool::ZoomOut) => CursorIcon::ZoomOut,
            Some(_) => CursorIcon::Crosshair,
        });
    }

    /// Handles the events one by one, and not as the frame's summary, so that a slow frame loses no corner of a
    /// stroke.
    fn take_pointer_events(&mut self, ui: &egui::Ui, mut tools: Option<&mut Tools>) {
        let (rect, corner, is_covered) = (self.rect, self.corner.as_dvec2(), self.is_covered);
        let is_free = |at: Pos2| {
            let is_on_top = ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
            rect.contains(at) && is_on_top && !is_covered
        };
        let (events, is_touching) = ui.input(|input| (input.events.clone(), input.any_touches()));
        for event in events {
            let (mut at, mut button) = match event {
                Event::PointerMoved(at) => (Some(at), None),
                Event::PointerButton { pos, button, pressed, .. } => {
                    (Some(pos), Some((button, pressed)))
                }
                Event::PointerGone => (None, None),
                Event::Touch { phase: TouchPhase::Start | TouchPhase::Cancel, .. } => {
                    self.resting_finger = None;
                    continue;
                }
                _ => continue,
            };
            let has_left = |start: Pos2| at.is_some_and(|at| at.distance(start) > TAP_SLOP);
            if is_touching && matches!(button, Some((_, true))) {
                (self.resting_finger, button) = (at.filter(|&at| is_free(at)), None);
            } else if let Some(start) =
                self.resting_finger.take_if(|start| button.is_some() || has_left(*start))
            {
                let press = Some((PointerButton::Primary, true));
                self.pointer_event(
                    Some(to_pixels(start, ui) - corner),
                    press,
                    tools.as_deref_mut(),
                );
                // A tap is at one place, however the finger rolls.
                at = if has_left(start) { at } else { Some(start) };
            }
            let at = at.filter(|&at| self.held.is_some() || is_free(at));
            self.pointer_event(
                at.map(|at| to_pixels(at, ui) - corner),
                button,
                tools.as_deref_mut(),
            );
        }
    }

    fn pointer_event(
        &mut self,
        pixel: Option<DVec2>,
        button: Option<(PointerButton, bool)>,
        tools: Option<&mut Tools>,
    ) {
        let before = std::mem::replace(&mut self.pointer, pixel);
        let Some(pixel) = pixel else { return };
        let (cell, board) = (cell_at(self.camera.shown.to_board(pixel)), self.camera.shown.board());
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
            (Some(_), None, None) => {
                self.camera.jump(|camera| camera.pan(pixel - before.unwrap_or(pixel)))
            }
            _ => {}
        }
    }

    /// Paints the tools' overlay, or in a replay the recorded one.
    pub fn show(
        &mut self,
        ui: &egui::Ui,
        overlay: &Overlay,
        palette: Palette,
        replayed: Option<&ViewState>,
    ) {
        let wanted = replayed.map(|view_state| self.camera.goal.showing(view_state.framing));
        if let Some(wanted) = wanted.filter(|_| wanted != self.replay_camera) {
            self.camera.jump(|camera| *camera = wanted);
        }
        self.replay_camera = wanted;
        let corner = Pos2::from(self.corner.as_vec2().to_array()) / ui.pixels_per_point();
        let overlay = replayed.map_or(overlay, |it| &it.overlay);
        overlay.paint(
            &ui.painter_at(self.rect),
            self.camera.shown,
            palette,
            corner,
            replayed.is_some(),
        );
    }
}

/// Shows a line over the top of the board. It is only painted, so a stroke can begin on it.
pub fn show_invitation(ui: &egui::Ui, board: Rect) {
    let (painter, font) =
        (ui.painter(), egui::FontId::proportional(if board.width() < 420.0 { 15.0 } else { 18.0 }));
    let line = painter.layout_no_wrap(
        "Drag anywhere to paint living cells".into(),
        font,
        egui::Color32::WHITE,
    );
    let place = egui::Align2::CENTER_TOP
        .anchor_size(board.center_top() + egui::vec2(0.0, 26.0), line.size());
    painter.rect_filled(
        place.expand2(egui::vec2(18.0, 10.0)),
        22.0,
        ui.visuals().selection.bg_fill,
    );
    painter.galley(place.min, line, egui::Color32::WHITE);
}

fn show_guide(ui: &egui::Ui, rect: Rect, size: UVec2) {
    let (painter, color) = (ui.painter(), ui.visuals().weak_text_color());
    painter.rect_stroke(rect, 0.0, egui::Stroke::new(1.0, color), egui::StrokeKind::Outside);
    let (corner, font) = (rect.left_top() + egui::vec2(5.0, 3.0), egui::FontId::proportional(11.0));
    let label = painter.layout_no_wrap(format!("{}x{}", size.x, size.y), font, color);
    let plate = Rect::from_min_size(corner, label.size()).expand2(egui::vec2(5.0, 3.0));
    painter.rect_filled(plate, 0.0, ui.visuals().panel_fill);
    painter.galley(corner, label, color);
}

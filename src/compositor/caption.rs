//! The caption over an exported frame.

use egui::{Align2, Color32, FontId, Painter, Rect, vec2};

#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    /// The rule is at the bottom left, and the generation at the bottom right.
    pub rule: String,
    pub generation: String,
    /// An announcement is at the top.
    pub announcement: Option<String>,
}

impl Caption {
    pub fn paint(&self, painter: &Painter, frame: Rect) {
        let size = (frame.size().min_elem() / 36.0).clamp(8.0, 15.0);
        let inner = frame.shrink(size);
        let label = |corner: Align2, lift: f32, text: &str, size: f32| {
            let galley =
                painter.layout(text.into(), FontId::monospace(size), Color32::WHITE, inner.width());
            let place = corner.pos_in_rect(&inner) - vec2(0.0, lift);
            let rect = corner.anchor_size(place, galley.size());
            let plate = rect.expand2(vec2(0.5, 0.3) * size);
            (plate, move || {
                painter.rect_filled(plate, size * 0.4, Color32::from_black_alpha(200));
                painter.galley(rect.min, galley, Color32::WHITE);
            })
        };
        let (left, paint_rule) = label(Align2::LEFT_BOTTOM, 0.0, &self.rule, size);
        paint_rule();
        match label(Align2::RIGHT_BOTTOM, 0.0, &self.generation, size) {
            (right, _) if right.intersects(left) => {
                label(Align2::LEFT_BOTTOM, left.height() + size * 0.2, &self.generation, size).1()
            }
            (_, paint_generation) => paint_generation(),
        }
        if let Some(text) = &self.announcement {
            label(Align2::CENTER_TOP, -size, text, size * 1.25).1();
        }
    }
}

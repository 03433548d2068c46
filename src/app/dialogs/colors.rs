//! The palettes to choose from, and an editor for the ten colors.

use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, ecolor::HsvaGamma, vec2};

use super::floating::Floating;
use crate::{
    app::{
        action::Action,
        inputs::slider,
        view::View,
        widgets::{row, swatch, target},
    },
    compositor::color32,
    world::{Color, Palette, palette::hex_color},
};

#[derive(Default)]
pub struct ColorsDialog {
    pub open: bool,
    /// The last palette that was edited. It stays in the list while another is chosen.
    pub edited: Option<Palette>,
    /// The color that the sliders change.
    color: Color,
    /// The sliders' values, and the color that they make. A gray has no hue, so they cannot be found again from it.
    sliders: Option<([u8; 3], [u16; 3])>,
    /// The hex field's text while it has the focus.
    hex: Option<String>,
}

impl ColorsDialog {
    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Option<Action> {
        let mut open = self.open;
        // The window is in a corner, so that the board shows each change.
        let corner = context.content_rect().right_top() + vec2(-330.0, 48.0);
        let height = if view.compact { context.content_rect().height() * 0.45 } else { 440.0 };
        let window = Floating::new(context, "Palette", 310.0)
            .tall(height)
            .shaped(|it| it.default_pos(corner));
        let contents = |ui: &mut Ui| {
            let chosen = self.list(ui, view);
            ui.separator();
            chosen.or(self.editor(ui, view.palette()).map(Some))
        };
        let scrolling = egui::ScrollArea::vertical().auto_shrink(false);
        let chosen = window.show(&mut open, |ui| scrolling.show(ui, contents).inner);
        self.open = open;
        chosen?.map(Action::Palette)
    }

    fn list(&self, ui: &mut Ui, view: &View<'_>) -> Option<Option<Palette>> {
        let mut chosen = None;
        let all: Vec<_> =
            Palette::NAMED.iter().copied().chain(self.edited.map(|it| ("yours", it))).collect();
        let width = (ui.available_width() - ui.spacing().item_spacing.x).max(0.0) / 2.0;
        for pair in all.chunks(2) {
            ui.horizontal(|ui| {
                for &(name, palette) in pair {
                    if strip(ui, name, palette, width, palette == view.palette()) {
                        // The look's own colors are no choice of palette, so that another look brings its own.
                        chosen = Some(Some(palette).filter(|&it| it != view.look().palette()));
                    }
                }
            });
        }
        chosen
    }

    /// Returns the palette if it has been changed.
    fn editor(&mut self, ui: &mut Ui, palette: Palette) -> Option<Palette> {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
            Color::all().for_each(|color| self.color_button(ui, palette, color));
        });
        let old = palette.srgb(self.color);
        let typed = row(ui, name_of(self.color), |ui| self.hex_field(ui, old));
        let new = self.sliders(ui, old).or(typed).filter(|&new| new != old)?;
        self.edited = Some(palette.with(self.color, new));
        self.edited
    }

    fn color_button(&mut self, ui: &mut Ui, palette: Palette, color: Color) {
        let button = swatch(ui, palette, color, target(ui, 28.0, 28.0).x, Sense::click());
        let (name, is_chosen) = (format!("Edit {}", name_of(color)), color == self.color);
        button.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, &name)
        });
        if is_chosen || button.has_focus() {
            ui.painter().rect_stroke(
                button.rect,
                6.0,
                ui.visuals().selection.stroke,
                StrokeKind::Inside,
            );
        }
        if button.clicked() {
            (self.color, self.hex) = (color, None);
        }
    }

    fn hex_field(&mut self, ui: &mut Ui, [red, green, blue]: [u8; 3]) -> Option<[u8; 3]> {
        let mut text =
            self.hex.take().unwrap_or_else(|| format!("#{red:02x}{green:02x}{blue:02x}"));
        let field =
            egui::TextEdit::singleline(&mut text).font(egui::TextStyle::Monospace).char_limit(9);
        let field = ui
            .add(field.min_size(target(ui, 0.0, 0.0)).desired_width(80.0))
            .accessible_name("Hex color");
        let typed = hex_color(&text).filter(|_| field.changed());
        self.hex = field.has_focus().then_some(text);
        typed
    }

    fn sliders(&mut self, ui: &mut Ui, color: [u8; 3]) -> Option<[u8; 3]> {
        const SLIDERS: [(&str, u16); 3] = [("Hue", 360), ("Saturation", 100), ("Brightness", 100)];
        let mut values = match self.sliders {
            Some((made, values)) if made == color => values,
            _ => {
                let HsvaGamma { h, s, v, .. } =
                    egui::Color32::from_rgb(color[0], color[1], color[2]).into();
                [h * 360.0, s * 100.0, v * 100.0].map(|value| value.round() as u16)
            }
        };
        let mut has_changed = false;
        for ((name, most), value) in SLIDERS.into_iter().zip(&mut values) {
            row(ui, name, |ui| {
                has_changed |= slider(ui, value, 0..=most, false)
                    .accessible_name(format!("{name} slider"))
                    .changed();
                ui.label(value.to_string());
            });
        }
        let [h, s, v] = std::array::from_fn(|i| f32::from(values[i]) / f32::from(SLIDERS[i].1));
        let [red, green, blue, _] = egui::Color32::from(HsvaGamma { h, s, v, a: 1.0 }).to_array();
        self.sliders = Some((if has_changed { [red, green, blue] } else { color }, values));
        has_changed.then_some([red, green, blue])
    }
}

fn name_of(color: Color) -> &'static str {
    if color.is_alive() { color.name() } else { "background" }
}

/// A button that shows a palette's colors on its background. Returns whether it was clicked.
fn strip(ui: &mut Ui, name: &str, palette: Palette, width: f32, is_chosen: bool) -> bool {
    let (rect, button) = ui.allocate_exact_size(vec2(width, 46.0), Sense::click());
    button.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::Role::RadioButton,
            true,
            is_chosen,
            format!("{name} palette"),
        )
    });
    let rim = match is_chosen {
        true => Stroke::new(2.5, ui.visuals().selection.bg_fill.gamma_multiply(1.4)),
        false => Stroke::new(1.0, ui.style().interact(&button).bg_fill),
    };
    let (painter, inner) = (ui.painter(), rect.shrink2(vec2(8.0, 6.0)));
    painter.rect(rect, 6.0, color32(palette, Color::Empty), rim, StrokeKind::Inside);
    painter.text(
        inner.min,
        Align2::LEFT_TOP,
        name,
        FontId::proportional(13.0),
        color32(palette, Color::White),
    );
    let step = inner.width() / 9.0;
    for (i, color) in (0u8..).zip(Color::LIVING) {
        let corner = inner.left_bottom() + vec2(step * f32::from(i), -13.0);
        painter.rect_filled(
            Rect::from_min_size(corner, vec2(step - 2.0, 12.0)),
            2.0,
            color32(palette, color),
        );
    }
    button.clicked()
}

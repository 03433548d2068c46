//! How the controls look and feel.

use egui::Color32;

use crate::render::PANEL_COLOR;

/// The smallest side of a touch target, in points.
pub const FINGER: f32 = 44.0;

pub fn is_touch(style: &egui::Style) -> bool {
    style.spacing.interact_size.y >= FINGER
}

pub fn apply(context: &egui::Context, is_touch: bool) {
    context.set_theme(egui::Theme::Dark);
    // egui times a click by its frames, and those of a huge board can be seconds apart.
    // A finger needs the limit, for the long press that stands for a right click.
    let longest_click = if is_touch { 0.8 } else { 60.0 };
    context.options_mut(|options| options.input_options.max_click_duration = longest_click);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(6.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        if is_touch {
            style.spacing.interact_size = egui::Vec2::splat(FINGER);
            style.spacing.button_padding.x = 10.0;
            style.text_styles.insert(egui::TextStyle::Button, egui::FontId::proportional(15.0));
            // A finger cannot hover, so it could not reveal a scroll bar that hides.
            style.spacing.scroll = egui::style::ScrollStyle::solid();
            style.spacing.icon_width = FINGER / 2.0;
            style.interaction.interact_radius = FINGER / 4.0;
            style.visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        }
        let visuals = &mut style.visuals;
        let [red, green, blue, _] = PANEL_COLOR;
        visuals.panel_fill = Color32::from_rgb(red, green, blue);
        visuals.window_fill = Color32::from_rgb(0x1e, 0x20, 0x26);
        visuals.selection.bg_fill = Color32::from_rgb(0x5a, 0x3f, 0xb8);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = Color32::from_rgb(0xff, 0x80, 0x78);
        (visuals.window_shadow, visuals.popup_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xc8);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(0xdc);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x2f, 0x31, 0x3a);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x3a, 0x3c, 0x47);
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
    });
}

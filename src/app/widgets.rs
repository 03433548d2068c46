//! Pieces that several panels and dialogs use.

use std::collections::BTreeSet;

use egui::{Response, RichText, Sense, Ui, Vec2};

use super::style::{FINGER, is_touch};
use crate::{
    compositor::color32,
    controller::Thumbnail,
    record::Millis,
    world::{Color, Palette},
};

/// Room for the text before a slider, and for the value after it.
const LABEL_WIDTH: f32 = 62.0;
pub const VALUE_WIDTH: f32 = 40.0;

/// Returns this size, enlarged on a touch screen to what a finger can hit.
pub fn target(ui: &Ui, width: f32, height: f32) -> Vec2 {
    Vec2::new(width, height).max(Vec2::splat(if is_touch(ui.style()) { FINGER } else { 0.0 }))
}

/// Tells a screen reader more about a control than egui does.
pub fn annotate(response: &Response, change: impl FnOnce(&mut egui::accesskit::Node)) {
    response.ctx.accesskit_node_builder(response.id, change);
}

/// Shows the text beside a slider, and gives it to a screen reader in place of the slider's position.
pub fn slider_value(ui: &mut Ui, slider: &Response, text: String) -> Response {
    annotate(slider, |node| node.set_value(text.as_str()));
    ui.label(text)
}

pub fn modal(name: &str) -> egui::Modal {
    modal_at(name, egui::Align2::CENTER_CENTER)
}

pub fn modal_at(name: &str, place: egui::Align2) -> egui::Modal {
    let id = egui::Id::unique(name);
    // A dialog at an edge keeps a margin from it.
    let area = egui::Modal::default_area(id).anchor(place, -12.0 * place.to_sign());
    egui::Modal::new(id).area(area.accessible_name(name))
}

/// Makes a modal dialog as wide as the screen less `margin`, up to `most`. In a tiny window the dialog keeps a
/// usable width and is cut off.
pub fn set_modal_width(ui: &mut Ui, margin: f32, most: f32) {
    ui.set_width((ui.ctx().content_rect().width() - margin).clamp(200.0, most));
}

pub fn menu(ui: &mut Ui, button: egui::Button<'_>, entries: impl FnOnce(&mut Ui)) -> Response {
    let menu =
        egui::containers::menu::MenuButton::from_button(button.min_size(target(ui, 0.0, 0.0)));
    menu.ui(ui, |ui| scrolling(ui, entries)).0
}

/// A menu's entries, which scroll if the screen is too low for them.
pub fn scrolling(ui: &mut Ui, entries: impl FnOnce(&mut Ui)) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let height = ui.ctx().content_rect().height().max(200.0) - ui.spacing().interact_size.y - 40.0;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, entries);
}

/// Shows a section that is folded while its title is in `folded`.
pub fn section(
    ui: &mut Ui,
    title: &str,
    folded: &mut BTreeSet<String>,
    content: impl FnOnce(&mut Ui),
) {
    let header = egui::CollapsingHeader::new(RichText::new(title).strong().size(14.0));
    let is_open = !folded.contains(title);
    let shown = header.default_open(is_open).open(Some(is_open)).show_unindented(ui, content);
    // The board itself has the same name as its section.
    annotate(&shown.header_response, |node| node.set_label(format!("{title} section")));
    if shown.header_response.clicked() && !folded.remove(title) {
        folded.insert(title.into());
    }
    ui.add_space(4.0);
}

/// A row that begins with a label. Its slider takes what the label and the value leave.
pub fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        let width = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
        content(ui)
    })
    .inner
}

/// A square of a color. It has a rim of the background, against which the color was chosen.
pub fn swatch(ui: &mut Ui, palette: Palette, color: Color, side: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), sense);
    let rim = egui::Stroke::new(1.0, color32(palette, Color::Empty));
    let (square, fill) = (rect.shrink(side / 9.0), color32(palette, color));
    ui.painter().rect(square, side / 7.0, fill, rim, egui::StrokeKind::Outside);
    response
}

pub fn thumbnail_texture(
    context: &egui::Context,
    Thumbnail(pixels): &Thumbnail,
) -> egui::TextureHandle {
    let image = egui::ColorImage::from_rgb(Thumbnail::SIZE, pixels.as_flattened());
    context.load_texture("thumbnail", image, egui::TextureOptions::NEAREST)
}

/// Returns a thumbnail for a button, or blank space of its size while there is none.
pub fn thumbnail_atom(texture: Option<&egui::TextureHandle>) -> egui::Atom<'static> {
    let size = Vec2::from(Thumbnail::SIZE.map(|side| side as f32));
    match texture {
        Some(texture) => egui::Image::new((texture.id(), size)).into(),
        None => egui::AtomExt::atom_size("", size),
    }
}

pub fn to_pixels(point: egui::Pos2, ui: &Ui) -> glam::DVec2 {
    glam::dvec2(point.x.into(), point.y.into()) * f64::from(ui.pixels_per_point())
}

/// Formats 61234 as `1:01.2`.
pub fn clock(time: Millis) -> String {
    format!("{}:{:02}.{}", time / 60_000, time / 1000 % 60, time / 100 % 10)
}

/// Formats 1234567 as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Formats a count as `1 cell` or `1,234 cells`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

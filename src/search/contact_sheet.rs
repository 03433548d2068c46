//! A picture of several worlds with their labels. It needs no adapter.

use egui::{Color32, FontId, text::LayoutJob};
use glam::UVec2;

use crate::{
    compositor::typeset,
    formats::png_file::visible_colors,
    render::{Image, PANEL_COLOR},
    world::World,
};

/// In pixels. A world gets the largest whole scale that fits its square, or is shrunk to fit.
const SQUARE: u32 = 256;
const GAP: u32 = 12;
const LABEL_HEIGHT: u32 = 48;

pub fn contact_sheet(worlds: &[(&World, String)]) -> Image {
    let count = (worlds.len() as u32).max(1);
    let columns = count.min((f64::from(count) * 4.0 / 3.0).sqrt().ceil() as u32);
    let pitch = UVec2::new(SQUARE + GAP, SQUARE + LABEL_HEIGHT);
    let size = UVec2::new(columns, count.div_ceil(columns)) * pitch + GAP;
    let mut sheet = Image { size, pixels: vec![PANEL_COLOR; size.element_product() as usize] };
    for (i, (world, label)) in (0..).zip(worlds) {
        let corner = UVec2::new(i % columns, i / columns) * pitch + GAP;
        let height = draw_world(&mut sheet, corner, world);
        draw_text(&mut sheet, corner + UVec2::new(0, height + 4), label);
    }
    sheet
}

fn pixels_within(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// Returns the height of the world's picture.
fn draw_world(sheet: &mut Image, corner: UVec2, world: &World) -> u32 {
    let (board, colors) =
        (UVec2::new(world.size().width(), world.size().height()), visible_colors(world));
    let size = match SQUARE / board.max_element() {
        0 => (board * SQUARE / board.max_element()).max(UVec2::ONE),
        scale => board * scale,
    };
    for place in pixels_within(size) {
        let cell = place * board / size;
        let color = colors[(cell.y * board.x + cell.x) as usize].srgb();
        sheet.blend((corner + place).as_ivec2(), color, 255);
    }
    size.y
}

fn draw_text(sheet: &mut Image, corner: UVec2, text: &str) {
    let job =
        LayoutJob::simple(text.into(), FontId::monospace(11.0), Color32::WHITE, SQUARE as f32);
    for (place, ink) in typeset(job).into_iter().flatten().flat_map(|glyph| glyph.pixels) {
        sheet.blend(corner.as_ivec2() + place, [255; 3], ink);
    }
}

//! Sets text in the program's own fonts, without a window or an adapter.

use egui::{Context, text::LayoutJob};
use glam::{IVec2, UVec2, Vec2};

/// One character's pixels.
pub struct Glyph {
    pub character: char,
    /// Each pixel that has ink, counted from the text's anchor, with how much it has.
    pub pixels: Vec<(IVec2, u8)>,
}

/// Returns the glyphs in reading order, or else a character that no font has.
pub fn typeset(job: LayoutJob) -> Result<Vec<Glyph>, char> {
    let context = Context::default();
    let mut galley = Err(' ');
    let mut output = context.run_ui(Default::default(), |ui| {
        galley = ui.fonts_mut(|fonts| {
            let font = job.sections.first().map(|it| it.format.font_id.clone()).unwrap_or_default();
            let missing =
                job.text.chars().find(|&it| !it.is_whitespace() && !fonts.has_glyph(&font, it));
            missing.map_or_else(|| Ok(fonts.layout_job(job.clone())), Err)
        });
    });
    output.textures_delta.clear();
    let (galley, atlas) = (galley?, context.fonts(|fonts| fonts.image()));
    let placed = galley.rows.iter().flat_map(|row| row.glyphs.iter().map(|glyph| (row.pos, glyph)));
    let glyphs = placed.map(|(row, glyph)| {
        let [low, high] =
            [glyph.uv_rect.min, glyph.uv_rect.max].map(|it| UVec2::from(it.map(u32::from)));
        let start = (row + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
        let start = Vec2::new(start.x, start.y).as_ivec2() - low.as_ivec2();
        let texels = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| UVec2::new(x, y)));
        let pixels =
            texels.map(|at| (start + at.as_ivec2(), atlas[(at.x as usize, at.y as usize)].a()));
        Glyph { character: glyph.chr, pixels: pixels.filter(|&(_, ink)| ink > 0).collect() }
    });
    Ok(glyphs.collect())
}

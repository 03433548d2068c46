// Draws cells in their own colors, with their traces. world/traces.rs describes the planes.

// Cells at rest are dimmed, so that flashes and comets can be brighter.
const REST_LIGHT = 0.74;
const AFTERGLOW_LIGHT = 0.11;
// A spark is over sooner than a strike's flash.
const SPARK_GENERATIONS = 5.0;
const SPARK_LIGHT = vec3(1.0, 0.95, 0.7);

struct Word {
    cells: Planes,
    ghost: Planes,
    flash: Planes,
    // The last plane holds the sparks.
    afterglow: Planes,
}

fn load_traces(word: vec2<u32>, texel: u32) -> Planes {
    // A board without traces has one blank texel.
    return textureLoad(details, min(vec2(word.x * TRACE_TEXELS + texel, word.y), textureDimensions(details) - 1u), 0);
}

fn load_word(word: vec2<u32>) -> Word {
    return Word(textureLoad(board, word, 0), load_traces(word, 0u), load_traces(word, 1u), load_traces(word, 2u));
}

fn lit_cells(word: Word) -> u32 {
    return living(word.cells | word.ghost);
}

fn cell_light(word: Word, bit: u32) -> vec4<f32> {
    let is_alive = ((living(word.cells) >> bit) & 1u) != 0u;
    let hue = light(color_of(overlay(word.ghost, word.cells, living(word.cells)), bit));
    let afterglow = f32(color_of(word.afterglow, bit) & 7u) / f32(AFTERGLOW_GENERATIONS);
    let is_spark = ((word.afterglow.w >> bit) & 1u) != 0u;

    // The flash goes from 1 in the generation of the conversion down to 0.
    let since = f32(FLASH_GENERATIONS - color_of(word.flash, bit));
    let flash = saturate(1.0 - since / select(f32(FLASH_GENERATIONS), SPARK_GENERATIONS, is_spark));
    let heat = flash * flash;
    let peak = select(vec3(1.0), SPARK_LIGHT, is_spark);
    let alive = mix(hue * mix(REST_LIGHT, 1.0, flash), peak, heat * heat * select(0.55 * flash * flash, 0.9, is_spark));
    let dead = hue * afterglow * afterglow * mix(AFTERGLOW_LIGHT, 0.5, heat);
    return vec4(select(dead, alive, is_alive), heat * select(1.0, 0.6, is_spark));
}

// Colors each cell by how near its timer is to the rate.

struct Word {
    cells: Planes,
    // Each cell's timer less the clock, in nine planes.
    low: Planes,
    high: Planes,
    top: u32,
}

fn load_timers(word: vec2<u32>, plane: u32) -> u32 {
    // A board without timers has one blank texel.
    return textureLoad(details, min(vec2(word.x * 9u + plane, word.y), textureDimensions(details) - 1u), 0).x;
}

fn load_four_timers(word: vec2<u32>, first: u32) -> Planes {
    return vec4(
        load_timers(word, first),
        load_timers(word, first + 1u),
        load_timers(word, first + 2u),
        load_timers(word, first + 3u),
    );
}

fn load_word(word: vec2<u32>) -> Word {
    return Word(textureLoad(board, word, 0), load_four_timers(word, 0u), load_four_timers(word, 4u), load_timers(word, 8u));
}

fn lit_cells(word: Word) -> u32 {
    return living(word.cells);
}

fn unpacked(color: u32) -> vec3<f32> {
    return vec3<f32>((vec3(color) >> vec3(0u, 8u, 16u)) & vec3(255u)) / 255.0;
}

fn cell_light(word: Word, bit: u32) -> vec4<f32> {
    let stored = color_of(word.low, bit) | (color_of(word.high, bit) << 4u) | (((word.top >> bit) & 1u) << 8u);
    let timer = select((stored + view.clock) % 512u, 0u, view.rate == 0u);
    let rate = max(view.rate, 1u);
    // A cell that can act does so as it becomes stagnant, and restarts. So the ramp ends one generation before
    // the rate.
    let progress = f32(timer) / f32(max(rate - 1u, 1u));

    var color = mix(unpacked(view.age_ramp.x), unpacked(view.age_ramp.y), saturate(progress * 3.0));
    color = mix(color, unpacked(view.age_ramp.z), saturate(progress * 3.0 - 1.0));
    color = mix(color, unpacked(view.age_ramp.w), saturate(progress * 3.0 - 2.0));
    let flare = saturate(progress * 5.0 - 4.0);
    let idle = unpacked(view.age_idle);
    let lit = select(vec4(color * color, flare * flare * 0.35), vec4(idle * idle, 0.0), timer >= rate);
    return lit * f32((living(word.cells) >> bit) & 1u);
}

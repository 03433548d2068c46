// The random turns and the steps of a mover's flight, which the engine computes forward and the renderer
// backward.

// Chris Wellons's public-domain lowbias32.
fn mix_bits(value: u32) -> u32 {
    var v = (value ^ (value >> 16u)) * 0x7feb352du;
    v = (v ^ (v >> 15u)) * 0x846ca68bu;
    return v ^ (v >> 16u);
}

fn draw_at(seed: u32, generation: u32, stream: u32, n: u32) -> u32 {
    return mix_bits(mix_bits(mix_bits(seed + stream * 0x9e3779b9u) ^ generation) ^ n);
}

// Turns a mover's random number into eighths of a turn clockwise.
fn turn_of(drawn: u32) -> u32 {
    let roll = drawn % 20u;
    return select(select(0u, 7u, roll < 6u), 1u, roll < 3u);
}

// Mirrors east and west, then north and south.
fn bounced(heading: u32, blocked: vec2<bool>) -> u32 {
    let mirrored = select(heading, 0u - heading, blocked.x);
    return select(mirrored, 4u - mirrored, blocked.y) % 8u;
}

// The two constants hold each heading's step plus one, in two bits a heading.
fn heading_step(heading: u32) -> vec2<i32> {
    return vec2<i32>((vec2(HEADING_STEPS_X, HEADING_STEPS_Y) >> vec2(2u * heading)) & vec2(3u)) - 1;
}

// For each axis, whether `place` is off a grid of this size.
fn off_grid(place: vec2<i32>, size: vec2<u32>) -> vec2<bool> {
    return vec2<u32>(place) >= size;
}

// Brings a place that is less than a grid away back onto it.
fn wrap_around(place: vec2<i32>, size: vec2<u32>) -> vec2<u32> {
    let before = vec2<u32>(place < vec2(0));
    let beyond = vec2<u32>(off_grid(place, size)) - before;
    return vec2<u32>(place) + (before - beyond) * size;
}

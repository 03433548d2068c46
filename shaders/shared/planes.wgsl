// Colors in bit planes.

const ALL = 0xffffffffu;
const PLANE_BITS = vec4(0u, 1u, 2u, 3u);

fn all_if(condition: bool) -> u32 {
    return select(0u, ALL, condition);
}

// Bits 0 to count - 1, for a count from 1 to 32.
fn low_bits(count: u32) -> u32 {
    return ALL >> (32u - count);
}

// These bits and those beside them.
fn widened(bits: u32) -> u32 {
    return bits | (bits << 1u) | (bits >> 1u);
}

fn or_lanes(lanes: vec4<u32>) -> u32 {
    return (lanes.x | lanes.y) | (lanes.z | lanes.w);
}

fn living(cells: Planes) -> u32 {
    return or_lanes(cells);
}

// The cells that are alive in `a` and have the same color in `b`.
fn alike(a: Planes, b: Planes) -> u32 {
    return living(a) & ~or_lanes(a ^ b);
}

// A word of cells that all have this color.
fn solid(color: u32) -> Planes {
    return vec4(0u) - ((vec4(color) >> PLANE_BITS) & vec4(1u));
}

// The cells that have this color.
fn colored(cells: Planes, color: u32) -> u32 {
    return ~or_lanes(cells ^ solid(color));
}

fn color_of(cells: Planes, bit: u32) -> u32 {
    return or_lanes(((cells >> vec4(bit)) & vec4(1u)) << PLANE_BITS);
}

// `top` where the mask is set, and `base` elsewhere.
fn overlay(base: Planes, top: Planes, mask: u32) -> Planes {
    return base ^ ((base ^ top) & vec4(mask));
}

// Where the four-digit number `a` is above `b`, or they are equal and `tie` is set.
fn at_least(a: Planes, b: Planes, tie: u32) -> u32 {
    let above = a & ~b;
    let not_below = a | ~b;
    var result = above.x | (not_below.x & tie);
    result = above.y | (not_below.y & result);
    result = above.z | (not_below.z & result);
    return above.w | (not_below.w & result);
}

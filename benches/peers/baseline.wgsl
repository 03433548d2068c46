// The baseline is the obvious shader, with one invocation for each cell. It computes only phase 2, with walls,
// under B3/S23/E4/D5/R100. A texel holds a color, with its timer in the bits above it.

const SURVIVAL = (1u << 2u) | (1u << 3u);
const EVOLUTION = 1u << 4u;
const DEATH = 5u;
const MAGENTA = 9u;

@group(0) @binding(0) var old: texture_storage_2d<r32uint, read>;
@group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;

// Counts the neighbors of each color. White to purple take four bits each, and magenta the second word.
fn count_colors(cell: vec2<i32>, size: vec2<u32>) -> vec2<u32> {
    let color = select(0u, textureLoad(old, cell).x & 0xffu, all(vec2<u32>(cell) < size));
    return vec2(u32(color - 1u < 8u) << (4u * (color - 1u)), u32(color == MAGENTA));
}

fn count(color: u32, counts: vec2<u32>) -> u32 {
    return select((counts.x >> (4u * (color - 1u))) & 15u, counts.y, color == MAGENTA);
}

// The lowest color with three neighbors, or 0.
fn born(counts: vec2<u32>) -> u32 {
    let off = counts.x ^ 0x33333333u;
    let threes = ~(off | (off >> 1u) | (off >> 2u) | (off >> 3u)) & 0x11111111u;
    return select(select(0u, MAGENTA, counts.y == 3u), countTrailingZeros(threes) / 4u + 1u, threes != 0u);
}

fn has(counts: u32, n: u32) -> bool {
    return ((counts >> n) & 1u) != 0u;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = textureDimensions(old);
    if any(id.xy >= size) {
        return;
    }
    let p = vec2<i32>(id.xy);
    let counts = count_colors(p + vec2(-1, -1), size) + count_colors(p + vec2(0, -1), size) + count_colors(p + vec2(1, -1), size)
        + count_colors(p + vec2(-1, 0), size) + count_colors(p + vec2(1, 0), size)
        + count_colors(p + vec2(-1, 1), size) + count_colors(p + vec2(0, 1), size) + count_colors(p + vec2(1, 1), size);
    let cell = textureLoad(old, p).x;
    let color = cell & 0xffu;

    var result = 0u;
    if color == 0u {
        result = born(counts);
    } else {
        let kin = count(color, counts);
        if kin < DEATH && has(EVOLUTION, kin) && (color == MAGENTA || !has(SURVIVAL, kin)) {
            result = color % MAGENTA + 1u;
        } else if kin < DEATH && has(SURVIVAL, kin) {
            result = color | (min((cell >> 8u) + 1u, 300u) << 8u);
        }
    }
    textureStore(next, p, vec4(result));
}

// The baseline: the obvious shader. One cell an invocation, phase 2 only, with walls, under
// B3/S23/E4/D5/R100. A texel is a color, with its timer above it.

const BIRTH = 1u << 3u;
const SURVIVAL = (1u << 2u) | (1u << 3u);
const EVOLUTION = 1u << 4u;
const DEATH = 5u;
const MAGENTA = 9u;

@group(0) @binding(0) var old: texture_2d<u32>;
@group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;

fn color_at(cell: vec2<i32>) -> u32 {
    let inside = all(vec2<u32>(cell) < textureDimensions(old));
    return select(0u, textureLoad(old, cell, 0).x & 0xffu, inside);
}

fn count(color: u32, first: vec4<u32>, second: vec4<u32>) -> u32 {
    return dot(vec4<u32>(first == vec4(color)) + vec4<u32>(second == vec4(color)), vec4(1u));
}

fn has(counts: u32, n: u32) -> bool {
    return ((counts >> n) & 1u) != 0u;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= textureDimensions(old)) {
        return;
    }
    let p = vec2<i32>(id.xy);
    let first = vec4(color_at(p + vec2(-1, -1)), color_at(p + vec2(0, -1)), color_at(p + vec2(1, -1)), color_at(p + vec2(-1, 0)));
    let second = vec4(color_at(p + vec2(1, 0)), color_at(p + vec2(-1, 1)), color_at(p + vec2(0, 1)), color_at(p + vec2(1, 1)));
    let cell = textureLoad(old, p, 0).x;
    let color = cell & 0xffu;

    var result = 0u;
    if color == 0u {
        for (var candidate = MAGENTA; candidate > 0u; candidate--) {
            result = select(result, candidate, has(BIRTH, count(candidate, first, second)));
        }
    } else {
        let kin = count(color, first, second);
        if kin < DEATH && has(EVOLUTION, kin) && (color == MAGENTA || !has(SURVIVAL, kin)) {
            result = color % MAGENTA + 1u;
        } else if kin < DEATH && has(SURVIVAL, kin) {
            result = color | (min((cell >> 8u) + 1u, 300u) << 8u);
        }
    }
    textureStore(next, p, vec4(result));
}

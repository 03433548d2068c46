// The later passes of a lit look. The lights are gathered into a small texture, which is blurred, and then both
// are combined into the frame. The small texture holds square roots, so that eight bits are enough for dim
// light.

@group(0) @binding(4) var lights: texture_2d<f32>;
@group(0) @binding(5) var bloom: texture_2d<f32>;
@group(0) @binding(6) var bilinear: sampler;

// How much more a cell adds to the bloom at the height of its flare.
const FLARE = 70.0;
const BLOOM_RANGE = 32.0;
// The bloom's light where a tenth of the cells are alive and at rest, and the most that it ever has.
const BLOOM_LIGHT = 0.022;
const BLOOM_LIMIT = 0.42;
// The standard deviation of the Gaussian blur, in texels.
const BLUR_DEVIATION = 1.35;
const BLUR_REACH = 4;

// Returns the pixels along a side of one texel of the lights.
fn light_side() -> f32 {
    return max(view.scale, 1.0);
}

fn from_first_light(pixel: vec2<f32>) -> vec2<f32> {
    return pixel - select(vec2(0.0), view.anchor_pixel, view.scale >= 1.0);
}

fn sample_lights(texel: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(lights, bilinear, texel / vec2<f32>(textureDimensions(lights)), 0.0);
}

// Samples are no more than two texels apart, so that none falls between them. When zoomed in they are
// placed as the frame's are, so that the glow comes from a cell's edges.
@fragment
fn gather(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let count = ceil(view.bloom_texel / light_side() / 2.0);
    let spacing = view.bloom_texel / count;
    let corner = from_first_light(floor(position.xy) * view.bloom_texel);
    var sum = vec3(0.0);
    for (var i = 0.0; i < count * count; i += 1.0) {
        let row = floor((i + 0.5) / count);
        let start = corner + vec2(i - row * count, row) * spacing;
        let at = straddle(start / spacing, light_side() / spacing);
        let middle = (start + spacing / 2.0) / light_side();
        let texel = select(middle, at.first + 0.5 + at.beyond, spacing < light_side());
        let own = sample_lights(texel) * f32(all(middle >= vec2(0.0)));
        sum += own.rgb * (1.0 + own.a * FLARE);
    }
    return sqrt(vec4(sum, brightest(sum)) / (count * count * BLOOM_RANGE));
}

// Alpha is averaged evenly, so it ends as the level of the whole surroundings.
fn blurred(position: vec2<f32>, step: vec2<i32>) -> vec4<f32> {
    let last = vec2<i32>(textureDimensions(bloom)) - 1;
    var sum = vec4(0.0);
    var weights = vec4(0.0);
    for (var i = -BLUR_REACH; i <= BLUR_REACH; i++) {
        let root = textureLoad(bloom, clamp(vec2<i32>(position) + step * i, vec2(0), last), 0);
        let weight = vec4(vec3(exp(-f32(i * i) / (2.0 * BLUR_DEVIATION * BLUR_DEVIATION))), 1.0);
        sum += root * root * weight;
        weights += weight;
    }
    return sum / weights;
}

@fragment
fn blur_across(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return sqrt(blurred(position.xy, vec2(1, 0)));
}

// This pass also dims the bloom where cells crowd, or flare all around, which keeps the gaps between them dark.
@fragment
fn blur_down(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let all_around = blurred(position.xy, vec2(0, 1)) * BLOOM_RANGE;
    let gathered = all_around.rgb;
    let level = brightest(gathered);
    // Most of the gray part of the light is removed, because it would look like fog.
    let vivid = gathered - min(gathered.r, min(gathered.g, gathered.b)) * vec3(0.85, 0.8, 0.6);
    let soft = vivid * BLOOM_LIGHT * 1.6 / (level + 0.06);
    let flaring = gathered * BLOOM_LIMIT * level / ((level * level + 6.0) * (1.0 + 0.4 * all_around.a * all_around.a));
    return vec4(sqrt(soft + flaring), 1.0);
}

// Each pixel averages exactly the lights that it covers. The bloom is reduced where they are bright, so they
// keep their hue.
fn composed(position: vec2<f32>, at: Straddle) -> vec3<f32> {
    let own = sample_lights(at.first + 0.5 + at.beyond).rgb;
    let place = position / (vec2<f32>(textureDimensions(bloom)) * view.bloom_texel);
    let glow = textureSampleLevel(bloom, bilinear, place, 0.0).rgb;
    return own + glow * glow * saturate(1.0 - 2.0 * brightest(own));
}

// Composing takes most of a software driver's frame, so there is a variant that skips the grid lines.
@fragment
fn compose(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return shown(sqrt(composed(position.xy, straddle(from_first_light(floor(position.xy)), light_side()))));
}

@fragment
fn compose_with_grid(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let at = straddle(from_first_light(floor(position.xy)), light_side());
    return shown(sqrt(mix(composed(position.xy, at), GRID_LIGHT, at.on_line)));
}

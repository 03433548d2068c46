// Takes a board's frame to its place in the target, eased if it would flash there.

struct PresentUniform {
    // The frame's top-left pixel in the target.
    corner: vec2<f32>,
    // A pixel's position times a scale, plus this shift, is where its point of the board was in the eased
    // frame.
    was_at_shift: vec2<f32>,
    was_at_scale: f32,
    // How much of the frame goes into the eased one, or how much of the next frame into a fade.
    share: f32,
    // WebGL2 takes a uniform only in multiples of 16 bytes.
    padding: vec2<f32>,
}

@group(0) @binding(0) var<uniform> showing: PresentUniform;
// The eased frame holds linear light in 16 bits, because each frame may change it by very little.
@group(0) @binding(1) var eased: texture_2d<u32>;
@group(0) @binding(4) var frame: texture_2d<f32>;
@group(0) @binding(5) var next_frame: texture_2d<f32>;

const FULL_LIGHT = 65535.0;

fn eased_light(pixel: vec2<u32>) -> vec3<f32> {
    return vec3<f32>(textureLoad(eased, min(pixel, textureDimensions(eased) - 1u), 0).rgb) / FULL_LIGHT;
}

// The eased frame follows the camera, so that moving it smears nothing.
@fragment
fn ease(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
    let new_color = textureLoad(frame, vec2<u32>(position.xy), 0).rgb;
    let was_at = position.xy * showing.was_at_scale + showing.was_at_shift;
    let was_in_view = all(was_at >= vec2(0.0)) && all(was_at < vec2<f32>(textureDimensions(eased)));
    let share = select(1.0, showing.share, was_in_view);
    let mixed = mix(eased_light(vec2<u32>(max(was_at, vec2(0.0)))), new_color * new_color, share);
    return vec4(vec3<u32>(mixed * FULL_LIGHT + 0.5), 0u);
}

@fragment
fn fade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let old_color = textureLoad(frame, vec2<u32>(position.xy), 0).rgb;
    let new_color = textureLoad(next_frame, vec2<u32>(position.xy), 0).rgb;
    return vec4(sqrt(mix(old_color * old_color, new_color * new_color, showing.share)), 1.0);
}

// Returns the pixel for one of a square of samples. Each row and column is shifted by its own amount, so that
// the samples do not line up with any pattern.
fn sampled_pixel(position: vec2<f32>) -> vec2<u32> {
    let index = vec2<f32>(vec2<u32>(position) % FLASH_SAMPLES);
    let share = (index + fract(index.yx * 0.618)) / f32(FLASH_SAMPLES);
    return vec2<u32>(share * vec2<f32>(textureDimensions(frame)));
}

@fragment
fn sample_frame(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(frame, sampled_pixel(position.xy), 0);
}

@fragment
fn sample_eased(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(sqrt(eased_light(sampled_pixel(position.xy))), 1.0);
}

@fragment
fn show_frame(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(frame, vec2<i32>(position.xy - showing.corner), 0);
}

@fragment
fn show_eased(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(sqrt(eased_light(vec2<u32>(position.xy - showing.corner))), 1.0);
}

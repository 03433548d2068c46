// What the render passes share. They write sRGB-encoded values to a target that stores them as is.

struct View {
    // A cell near the view, and the pixel position of its corner. Measuring from there keeps floats
    // precise at any zoom on any board.
    anchor_cell: vec2<i32>,
    anchor_pixel: vec2<f32>,
    board_size: vec2<i32>,
    target_size: vec2<f32>,
    // Pixels along a cell's side.
    scale: f32,
    // 1 or 0.
    grid: f32,
    // The power to which a zoomed-out pixel's share of living cells is raised.
    sparse_boost: f32,
    // Movers are drawn as diamonds, and not as whole cells.
    diamonds: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var board: texture_2d<u32>;

// A channel is off, full, or at one level between, so the palette is two bit masks a channel.
fn palette(color: u32) -> vec3<f32> {
    let full = (PALETTE_FULL >> vec3(color)) & vec3(1u);
    let between = (PALETTE_BETWEEN >> vec3(color)) & vec3(1u);
    return vec3<f32>(full) + vec3<f32>(between) * PALETTE_LEVEL;
}

// Colors are mixed as light. A square is close enough to sRGB's curve for that, and its root gives
// an unmixed color back exactly.
fn light(color: u32) -> vec3<f32> {
    return palette(color) * palette(color);
}

// Draws each mover flat over its cell, at least a pixel large. Where several share a pixel the depth test
// keeps the highest color, so the picture does not depend on the order of the list.

struct Corner {
    @builtin(position) position: vec4<f32>,
    // The position from -1 to 1 across the cell.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) color: vec3<f32>,
}

@vertex
fn place_mover(@builtin(vertex_index) vertex: u32, @location(0) fields: vec3<u32>) -> Corner {
    let mover = Mover(fields.x, fields.y, fields.z);
    let side = unit_corner(vertex) * 2.0 - 1.0;
    let pixel = mover_pixel(mover) + side * 0.5 * max(view.scale, 1.0);
    return Corner(vec4(to_clip(pixel), f32(mover_color(mover)) / 16.0, 1.0), side, palette(mover_color(mover)));
}

// A diamond has a rim in the background's color, which shows it on a cell of its own color too.
@fragment
fn flat_mover(corner: Corner) -> @location(0) vec4<f32> {
    let reach = (abs(corner.offset.x) + abs(corner.offset.y)) * f32(view.diamonds);
    if reach > 1.3 {
        discard;
    }
    return vec4(select(corner.color, view.background, reach > 0.95), 1.0);
}

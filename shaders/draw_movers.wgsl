// Draws each mover over its cell, at least a pixel large. Where several share a pixel the depth test
// keeps the highest color, so the picture does not depend on the order of the list.

struct Corner {
    @builtin(position) position: vec4<f32>,
    // From -1 to 1 across the cell.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) color: vec3<f32>,
}

fn corner_of(mover: Mover, vertex: u32) -> Corner {
    // The corners of two triangles, as a bit for each vertex and axis.
    let side = vec2<f32>((vec2(0x32u, 0x2cu) >> vec2(vertex % MOVER_VERTICES)) & vec2(1u)) * 2.0 - 1.0;
    let cell = vec2<f32>(vec2<i32>(unpack_place(mover.place)) - view.anchor_cell);
    let pixel = view.anchor_pixel + (cell + 0.5) * view.scale + side * 0.5 * max(view.scale, 1.0);
    let clip = (pixel / view.target_size * 2.0 - 1.0) * vec2(1.0, -1.0);
    return Corner(vec4(clip, f32(mover_color(mover)) / 16.0, 1.0), side, palette(mover_color(mover)));
}

@group(1) @binding(0) var<storage, read> status: Status;
@group(1) @binding(1) var<storage, read> movers: array<Mover>;

// The GPU engine's movers, from where it keeps them.
@vertex
fn place_resident(@builtin(vertex_index) vertex: u32) -> Corner {
    let first = status.mover_side * (arrayLength(&movers) / 2u);
    return corner_of(movers[first + vertex / MOVER_VERTICES], vertex);
}

// Another engine's, as instances, because WebGL2 has no storage buffers.
@vertex
fn place_sent(@builtin(vertex_index) vertex: u32, @location(0) mover: vec3<u32>) -> Corner {
    return corner_of(Mover(mover.x, mover.y, mover.z), vertex);
}

// A diamond has a black rim, which shows it on a cell of its own color too.
@fragment
fn shade(corner: Corner) -> @location(0) vec4<f32> {
    let reach = (abs(corner.offset.x) + abs(corner.offset.y)) * f32(view.diamonds);
    if reach > 1.3 {
        discard;
    }
    return vec4(select(corner.color, vec3(0.0), reach > 0.95), 1.0);
}

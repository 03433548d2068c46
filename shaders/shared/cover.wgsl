// The corners of a strip of two triangles, or with three of them of one triangle.
fn unit_corner(vertex: u32) -> vec2<f32> {
    return vec2<f32>(vec2(vertex & 1u, vertex >> 1u));
}

// One triangle over the whole target; the scissor cuts it to size.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4<f32> {
    return vec4(unit_corner(vertex) * 4.0 - 1.0, 0.0, 1.0);
}

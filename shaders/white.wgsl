// Between the board and the one-plane textures that `life` works on, where a word is a quarter of
// the memory traffic.

@compute @workgroup_size(WORKGROUP_SIZE)
fn pack_white(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, true);
    for (var y = strip.top; y < strip.bottom; y++) {
        textureStore(white_destination, vec2(strip.x, y), textureLoad(source, vec2(strip.x, y)));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn unpack_white(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, true);
    for (var y = strip.top; y < strip.bottom; y++) {
        textureStore(
            destination,
            vec2(strip.x, y),
            vec4(textureLoad(white_source, vec2(strip.x, y)).x, 0u, 0u, 0u),
        );
    }
    if strip.top < strip.bottom {
        strips[id.x].equal_rows = 0u;
    }
}

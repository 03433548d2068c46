// From the board to the one-plane textures that `life` works on, where a word is a quarter of the
// memory traffic.

@group(1) @binding(1) var destination: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, true);
    for (var y = strip.top; y < strip.bottom; y++) {
        textureStore(destination, vec2(strip.x, y), source_word(vec2(strip.x, y)));
    }
}

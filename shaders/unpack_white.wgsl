// From a one-plane texture of white cells back to the board.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    let strip = strip_of(id.x);
    if id.x < params.strip_count {
        write_note(EMPTY_ROWS, id.x, 0u);
    }
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.x, y);
        textureStore(destination, word, vec4(source_word(word).x & strip.inside, 0u, 0u, 0u));
    }
}

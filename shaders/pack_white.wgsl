// Copies the board to the one-plane textures that `life` works on, where a word is a quarter of the memory
// traffic.

@group(1) @binding(1) var destination: texture_storage_2d<r32uint, write>;

// Returns the 32 cells from a column on, wrapping around the row as often as needed.
fn cells_from(column: u32, y: u32) -> u32 {
    var cells = 0u;
    for (var filled = 0u; filled < 32u;) {
        let x = (column + filled) % params.width;
        cells |= (source_word(vec2(x / 32u, y)).x >> (x % 32u)) << filled;
        filled += last_bit_of(x / 32u) + 1u - x % 32u;
    }
    return cells;
}

// Where there are walls, `life` ignores what lies beyond them.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    let strip = strip_of(id.x);
    let is_last = strip.x + 1u == params.row_words;
    for (var y = strip.top; y < strip.bottom && !is_last; y++) {
        textureStore(destination, vec2(strip.x, y), source_word(vec2(strip.x, y)));
    }
    for (var x = strip.x; is_last && x < params.life_row_words; x++) {
        for (var y = strip.top; y < strip.bottom; y++) {
            textureStore(destination, vec2(x, y), vec4(cells_from(x * 32u, y)));
        }
    }
}

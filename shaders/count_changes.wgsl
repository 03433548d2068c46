// Finds out how busy a board of white cells is, by comparing some rows of the last two planes that `life` has used.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    let strip = strip_of(id.x);
    var changed = 0u;
    for (var y = strip.top + (0u - strip.top) % ROWS_A_PROBE; y < strip.bottom; y += ROWS_A_PROBE) {
        let word = vec2(strip.x, y);
        changed += u32(((source_word(word).x ^ other_word(word).x) & strip.inside) != 0u);
    }
    if changed != 0u {
        atomicAdd(&control.changed_rows, changed);
    }
}

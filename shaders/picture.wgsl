// Brings the textures of a picture up to date with the board (`source`). An invocation has one column of words of a block,
// and does nothing unless the block has changed since the textures were last filled.

// Each entry point writes one texture, so it uses only one of these.
@group(1) @binding(1) var four_planes: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(1) var one_plane: texture_storage_2d<r32uint, write>;

// Returns an invocation's words. It has no rows if they are up to date, or beyond the board.
fn changed_words(index: u32) -> Strip {
    load_constants();
    let place = place_among(params.row_words, index);
    var strip = strip_in(place.x);
    strip.top = place.y * BLOCK_ROWS;
    if place.y < params.block_rows && has_changed(vec2(strip.x, strip.top)) {
        strip.bottom = min(strip.top + BLOCK_ROWS, params.height);
    }
    return strip;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy_cells(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = changed_words(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        textureStore(four_planes, vec2(strip.x, y), source_word(vec2(strip.x, y)));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy_timers(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = changed_words(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        for (var plane = 0u; plane < 9u; plane++) {
            let texel = timer_texel(vec2(strip.x, y), plane);
            textureStore(one_plane, texel, textureLoad(timer_planes, texel));
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy_traces(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = changed_words(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = traces[word_index(vec2(strip.x, y))];
        textureStore(four_planes, vec2(3u * strip.x, y), word.ghost);
        textureStore(four_planes, vec2(3u * strip.x + 1u, y), word.flash);
        textureStore(four_planes, vec2(3u * strip.x + 2u, y), vec4(word.afterglow, word.sparks));
    }
}

// Writes the mask of the rows that have living cells or may have traces.
@compute @workgroup_size(WORKGROUP_SIZE)
fn find_occupied(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = changed_words(id.x);
    var rows = 0u;
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.x, y);
        let has_traces = read_note(TRACED_ROWS, strip_index(word)) & strip_row_bit(word);
        rows |= min(living(source_word(word)) | has_traces, 1u) << (y - strip.top);
    }
    if strip.top < strip.bottom {
        textureStore(one_plane, vec2(strip.x, strip.top / BLOCK_ROWS), vec4(rows));
    }
}

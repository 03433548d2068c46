// Records when each part of the board last changed, for whatever must catch up with it later: a picture's textures, and
// the sleep notes of a stage that has not run for a while. engine/gpu/changes.rs is the host's side.
//
// A *block* is FUSED_WORDS wide and BLOCK_ROWS tall, so every strip lies within one. It has a *stamp*, which is a copy
// of a number that the host raises whenever something catches up.

fn block_of(word: vec2<u32>) -> u32 {
    return word.y / BLOCK_ROWS * params.block_columns + word.x / FUSED_WORDS;
}

// Call this for a word whose cells, timers or traces have changed. Any word of the same block will do.
fn stamp(word: vec2<u32>) {
    write_note(STAMPS, block_of(word), params.stamp);
}

// Whether a word's block may have changed since the time that the host asks about. Stamps wrap around, which can only
// make an old change look recent.
fn has_changed(word: vec2<u32>) -> bool {
    return params.stamp - read_note(STAMPS, block_of(word)) <= params.max_age;
}

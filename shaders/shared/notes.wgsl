// What the stages tell each other about each strip, so that they can skip most strips and most of their rows.
//
// Each kind of note is an array with a number for each strip, and engine/gpu/notes.rs describes the kinds. Bit i of
// a mask of rows is the strip's row i, and bit c of a mask of colors is color c.
//
// A row *sleeps* while neither it nor its neighbors have changed in the last generation. Both textures then hold it
// already, so it is neither computed nor written.

fn note_slot(kind: u32, strip: u32) -> u32 {
    return kind * params.strip_count + strip;
}

fn read_note(kind: u32, strip: u32) -> u32 {
    return atomicLoad(&notes[note_slot(kind, strip)]);
}

fn write_note(kind: u32, strip: u32, value: u32) {
    atomicStore(&notes[note_slot(kind, strip)], value);
}

// Returns the note as it was before.
fn add_to_note(kind: u32, strip: u32, bits: u32) -> u32 {
    return atomicOr(&notes[note_slot(kind, strip)], bits);
}

fn remove_from_note(kind: u32, strip: u32, bits: u32) {
    atomicAnd(&notes[note_slot(kind, strip)], ~bits);
}

// The strip that a word is in, as its column and row among the strips and as its number, and the mask of the word's
// row there.
fn strip_place(word: vec2<u32>) -> vec2<u32> {
    return vec2(word.x, word.y >> params.strip_shift);
}

fn strip_index(word: vec2<u32>) -> u32 {
    return word_index(strip_place(word));
}

fn strip_row_bit(word: vec2<u32>) -> u32 {
    return 1u << (word.y & ((1u << params.strip_shift) - 1u));
}

// How a stage has cut the board into strips.
struct Strips {
    // A strip is this many words wide, and has 1 << shift rows.
    words: u32,
    shift: u32,
    columns: u32,
    // How far a change spreads in one of the stage's dispatches: 1 or 2 cells. On a torus no strip may be shorter.
    reach: u32,
    // The kinds of note that say which of these strips' rows are asleep, and which are equal in both textures.
    asleep: u32,
    equal: u32,
}

fn word_strips() -> Strips {
    return Strips(1u, params.strip_shift, params.row_words, 1u, ASLEEP_ROWS, EQUAL_ROWS);
}

fn fused_strips() -> Strips {
    return Strips(FUSED_WORDS, params.fused_strip_shift, params.block_columns, 2u, FUSED + ASLEEP_ROWS, FUSED + EQUAL_ROWS);
}

fn count_strips(strips: Strips) -> u32 {
    return strips.columns * (((params.height - 1u) >> strips.shift) + 1u);
}

// The top-left word of the strip in this column and row among the strips.
fn corner_of(strips: Strips, place: vec2<u32>) -> vec2<u32> {
    return vec2(place.x * strips.words, place.y << strips.shift);
}

// Returns three masks of rows, which have this row if one of its changed cells is at the west side, if any cell has
// changed, and if one is at the east side.
fn changes_in(row_bit: u32, cells: u32, last_bit: u32) -> vec3<u32> {
    return vec3(cells & 1u, u32(cells != 0u), cells >> last_bit) * row_bit;
}

fn wake(kind: u32, index: u32, rows: u32) {
    if rows != 0u {
        remove_from_note(kind, index, rows);
    }
}

// Wakes some rows of three strips that lie side by side, in these columns of a row of strips that begins at `first`.
fn wake_across(kind: u32, first: u32, columns: vec3<u32>, rows: vec3<u32>) {
    wake(kind, first + columns.x, rows.x);
    wake(kind, first + columns.y, rows.y);
    wake(kind, first + columns.z, rows.z);
}

// Stamps a strip's changes, and wakes the rows in and around it that they reach, for the dispatch that reads the texture
// on this side. `place` is the strip's column and row among the strips.
fn note_changes(side: u32, strips: Strips, place: vec2<u32>, all_changes: vec3<u32>) {
    if all_changes.y != 0u {
        stamp(corner_of(strips, place));
    }
    let last = vec2(strips.columns - 1u, (params.height - 1u) >> strips.shift);
    let before = select(place - 1u, last, place == vec2(0u));
    let after = select(place + 1u, vec2(0u), place == last);
    let has_before = select(vec2(ALL), vec2(params.wraps), place == vec2(0u));
    let has_after = select(vec2(ALL), vec2(params.wraps), place == last);
    let columns = vec3(before.x, place.x, after.x);
    let changes = all_changes & vec3(has_before.x, ALL, has_after.x);

    var own_rows = changes | (changes << vec3(1u)) | (changes >> vec3(1u));
    if strips.reach == 2u {
        own_rows |= (changes << vec3(2u)) | (changes >> vec3(2u));
    }
    let first_rows = low_bits(strips.reach);
    let near_top = min(changes & vec3(first_rows & has_before.y), vec3(1u));
    let near_bottom = min(changes & vec3(last_rows(strips, place.y) & has_after.y), vec3(1u));
    wake_across(strips.asleep + side, before.y * strips.columns, columns, near_top * last_rows(strips, before.y));
    wake_across(strips.asleep + side, place.y * strips.columns, columns, own_rows);
    wake_across(strips.asleep + side, after.y * strips.columns, columns, near_bottom * first_rows);
}

// The rows within reach of the bottom, of a strip in this row of strips.
fn last_rows(strips: Strips, strip_y: u32) -> u32 {
    let rows = rows_from(strip_y << strips.shift, strips.shift);
    return rows ^ (rows >> strips.reach);
}

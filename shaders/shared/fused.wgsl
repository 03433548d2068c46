// Computes two generations at once, with the stage's own `advance`. A torus must be whole words wide, and have an even
// height.
//
// Rows stream down through both generations, so the board is read and written once for the two. A row sleeps here
// while it and its neighbors are as they were two generations before, so blinkers sleep too.
//
// With ALL_WHITE the board has no other color and can gain none, so all but one plane compiles away.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// The cells that exist of the word in this column, which may be off the board.
fn on_board(x: u32) -> u32 {
    return select(0u, low_bits(last_bit_of(x) + 1u), x < params.row_words) | params.wraps;
}

fn column_after(x: u32) -> u32 {
    return select(x + 1u, 0u, x + 1u == params.row_words);
}

fn close_ring(east: vec4<u32>, west: vec4<u32>) -> vec4<u32> {
    return (east & vec4(0xffffu)) | (west & vec4(0xffff0000u));
}

// `columns` are the three words' and the one to their east.
fn load_ring(columns: vec4<u32>, west: u32, y: u32, inside: vec4<u32>) -> Ring {
    let a = source_word(vec2(columns.x, y));
    let b = source_word(vec2(columns.y, y));
    let c = source_word(vec2(columns.z, y));
    let d = close_ring(source_word(vec2(columns.w, y)), source_word(vec2(west, y)));
    let may_be_colored = inside & vec4(all_if(!ALL_WHITE));
    return Ring(
        vec4(a.x, b.x, c.x, d.x) & inside,
        vec4(a.y, b.y, c.y, d.y) & may_be_colored,
        vec4(a.z, b.z, c.z, d.z) & may_be_colored,
        vec4(a.w, b.w, c.w, d.w) & may_be_colored,
    );
}

fn store_word(x: u32, y: u32, cells: Planes, is_needed: bool) {
    if is_needed && x < params.row_words {
        textureStore(destination, vec2(x, y), cells);
    }
}

// The census passes over rows that are noted as empty. This takes that note from the word-wide strip at `word` and from
// `more` to its east. A strip here is at most two of those tall.
fn note_not_empty(word: vec2<u32>, more: u32) {
    write_note(EMPTY_ROWS, strip_index(word), 0u);
    write_note(EMPTY_ROWS, strip_index(word) + min(more, 1u), 0u);
    write_note(EMPTY_ROWS, strip_index(word) + more, 0u);
}

fn compute_strip(index: u32, rows: u32) {
    const_assert FUSED_WORDS == 3u;
    let strips = fused_strips();
    let place = place_among(strips.columns, index);
    let x = place.x * FUSED_WORDS;
    let top = place.y << strips.shift;
    var columns = vec4(x);
    columns.y = column_after(columns.x);
    columns.z = column_after(columns.y);
    columns.w = column_after(columns.z);
    let west = select(x, params.row_words, x == 0u) - 1u;
    let beside = close_ring(vec4(on_board(x + 3u)), vec4(on_board(x - 1u))).x;
    let inside = vec4(on_board(x), on_board(x + 1u), on_board(x + 2u), beside);
    let last_word = min(params.row_words - x, FUSED_WORDS) - 1u;
    let equal_rows = read_note(strips.equal, index);

    // Each generation's last two rows.
    var first_above: Ring;
    var first_middle: Ring;
    var second_above: Ring;
    var second_middle: Ring;
    var changes = vec3(0u);
    var left = rows;
    var row = next_row(-3, left, 2);
    loop {
        let y = top + u32(row);
        let wrapped_y = wrap_around(vec2(0, i32(y)), board_size()).y;
        let first_below = load_ring(columns, west, wrapped_y, inside & vec4(row_exists(y)));
        // The first two rows that a walk loads are only remembered.
        var second_below: Ring;
        if row >= i32(firstTrailingBit(left)) {
            second_below = advance(first_above, first_middle, first_below, inside & vec4(row_exists(y - 1u)), false);
        }
        let row_bit = left & (1u << u32(max(row - 2, 0))) & all_if(row > 1);
        if row_bit != 0u {
            let next = advance(second_above, second_middle, second_below, inside, true);
            let changed = (next.ones ^ first_above.ones) | (next.twos ^ first_above.twos)
                | (next.fours ^ first_above.fours) | (next.eights ^ first_above.eights);
            let must_store = (changed | vec4(row_bit & ~equal_rows)) != vec4(0u);
            store_word(x, y - 2u, vec4(next.ones.x, next.twos.x, next.fours.x, next.eights.x), must_store.x);
            store_word(x + 1u, y - 2u, vec4(next.ones.y, next.twos.y, next.fours.y, next.eights.y), must_store.y);
            store_word(x + 2u, y - 2u, vec4(next.ones.z, next.twos.z, next.fours.z, next.eights.z), must_store.z);
            let last = select(select(changed.z, changed.y, last_word == 1u), changed.x, last_word == 0u);
            changes |= min(vec3(changed.x & 3u, changed.x | changed.y | changed.z, last >> 30u), vec3(1u)) * row_bit;
        }
        first_above = first_middle;
        first_middle = first_below;
        second_above = second_middle;
        second_middle = second_below;
        left ^= row_bit;
        if left == 0u {
            break;
        }
        row = next_row(row, left, 2);
    }

    write_note(strips.asleep + source_side, index, ALL);
    write_note(strips.equal, index, (equal_rows | rows) & ~changes.y);
    note_changes(source_side ^ 1u, strips, place, changes);
    if changes.y != 0u {
        atomicAdd(&control.changed_rows, countOneBits(changes.y));
        note_not_empty(vec2(x, top + firstTrailingBit(changes.y)), last_word);
        note_not_empty(vec2(x, top + firstLeadingBit(changes.y)), last_word);
    }
}

fn wanted_rows(index: u32) -> u32 {
    let strips = fused_strips();
    let last_strip = (params.height - 1u) >> strips.shift;
    let top = select(0u, last_strip << strips.shift, index >= last_strip * strips.columns);
    return ~read_note(strips.asleep + source_side, index) & rows_from(top, strips.shift);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let stride = groups.x * WORKGROUP_SIZE;
    let count = count_strips(fused_strips());
    var found = find_strip(id.x, stride, count);
    if found.rows == 0u {
        return;
    }
    loop {
        compute_strip(found.index, found.rows);
        found = find_strip(found.index + stride, stride, count);
        if found.rows == 0u {
            break;
        }
    }
}

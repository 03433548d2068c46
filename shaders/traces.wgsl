// Records where cells died and were converted, for the glow looks. These stages run only while traces are
// wanted, and only read what the others have written. world/traces.rs describes the planes.

// Takes one from each count that is not 0.
fn count_down(counts: Planes) -> Planes {
    let ones = or_lanes(counts);
    let twos = ones & ~counts.x;
    let fours = twos & ~counts.y;
    return counts ^ vec4(ones, twos, fours, fours & ~counts.z);
}

// The rows that have claims or traces, or whose cells have changed.
fn wanted_rows(index: u32) -> u32 {
    let rows = read_note(CLAIMED_ROWS, index) | read_note(TRACED_ROWS, index) | ~read_note(EQUAL_ROWS, index);
    return rows & rows_of_strip(index);
}

// This runs between the movers and `live`, which erases the strikes.
@compute @workgroup_size(WORKGROUP_SIZE)
fn note_strikes(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let stride = groups.x * WORKGROUP_SIZE;
    let count = params.strip_count & all_if(cells_may_run());
    var found = find_strip(id.x, stride, count);
    while found.rows != 0u {
        let strip = strip_of(found.index);
        let claims = StripClaims(read_note(CLAIMED_ROWS, found.index), read_note(CLAIMED_COLORS, found.index));
        for (var rows = claims.rows; rows != 0u; rows &= rows - 1u) {
            let word = first_word(strip, rows);
            var cells = 0u;
            for (var left = claims.colors; left != 0u; left &= left - 1u) {
                cells |= atomicLoad(&struck[claim_slot(word, firstTrailingBit(left))]);
            }
            traces[word_index(word)].flash |= vec4(cells);
            traces[word_index(word)].sparks &= ~cells;
        }
        add_to_note(TRACED_ROWS, found.index, claims.rows);
        found = find_strip(found.index + stride, stride, count);
    }
}

// Returns whether the word has any traces left.
fn note_word(word: vec2<u32>, fought: u32) -> bool {
    let old = source_word(word);
    let died = living(old) & ~living(middle_word(word));
    let before = traces[word_index(word)];
    let flash = count_down(before.flash | vec4(fought));
    let afterglow = count_down(vec4(before.afterglow | vec3(died), 0u));
    traces[word_index(word)] = TraceWord(
        overlay(before.ghost, old, died) & vec4(or_lanes(afterglow)),
        flash,
        afterglow.xyz,
        (before.sparks | fought) & or_lanes(flash),
    );
    return or_lanes(flash | afterglow) != 0u;
}

// This runs between `stagnate` and `commit`, when the only claims are the fights', or after `generations`.
@compute @workgroup_size(WORKGROUP_SIZE)
fn note_generation(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let stride = groups.x * WORKGROUP_SIZE;
    let count = params.strip_count & all_if(control.cells_ran != 0u);
    var found = find_strip(id.x, stride, count);
    while found.rows != 0u {
        let strip = strip_of(found.index);
        let claims = StripClaims(read_note(CLAIMED_ROWS, found.index), read_note(CLAIMED_COLORS, found.index));
        var traced_rows = 0u;
        for (var rows = found.rows; rows != 0u; rows &= rows - 1u) {
            let word = first_word(strip, rows);
            var fought = 0u;
            for (var left = claims.colors & all_if((claims.rows & strip_row_bit(word)) != 0u); left != 0u; left &= left - 1u) {
                fought |= atomicLoad(&settled[claim_slot(word, firstTrailingBit(left))]);
            }
            traced_rows |= strip_row_bit(word) & all_if(note_word(word, fought));
        }
        if (traced_rows | read_note(TRACED_ROWS, found.index)) != 0u {
            write_note(TRACED_ROWS, found.index, traced_rows);
            stamp(vec2(strip.x, strip.top));
        }
        found = find_strip(found.index + stride, stride, count);
    }
}

// Clears the traces of the cells that an edit covers.
@compute @workgroup_size(WORKGROUP_SIZE)
fn wipe_traces(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    if id.x < params.patch_count {
        let index = word_index(unpack_place(patches[id.x].word));
        let before = traces[index];
        let kept = vec4(~patches[id.x].mask);
        traces[index] = TraceWord(before.ghost & kept, before.flash & kept, before.afterglow & kept.xyz, before.sparks & kept.x);
    }
}

// Clears all the traces, before generations that record none.
@compute @workgroup_size(WORKGROUP_SIZE)
fn forget_traces(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    if id.x >= params.strip_count || read_note(TRACED_ROWS, id.x) == 0u {
        return;
    }
    let strip = strip_of(id.x);
    for (var rows = read_note(TRACED_ROWS, id.x); rows != 0u; rows &= rows - 1u) {
        traces[word_index(first_word(strip, rows))] = TraceWord();
    }
    write_note(TRACED_ROWS, id.x, 0u);
    stamp(vec2(strip.x, strip.top));
}

// Writes the fights' conversions to the middle board (`destination`), which the next round uses as the board.
// Then phase 4 ends the round.
//
// A round that computed no cells instead makes the middle board equal to the old one (`source`), so that the
// two can always be swapped.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// No other invocation of this stage uses what this writes.
fn end_round() {
    control.wound_at_copy = control.wound_at;
    atomicStore(&control.acting_strips, 0u);
    if !generation_due() {
        return;
    }
    atomicStore(&control.queued[control.flood_side], 0u);
    control.flood_side ^= 1u;
    control.held = control.cells_ran ^ 1u;
    if control.cells_ran != 0u {
        swap_mover_lists();
        control.status.generation++;
        control.clock = control.next_clock;
        control.next_flown = 0u;
    }
    control.flown = control.next_flown;
}

fn write_conversions(place: vec2<u32>) {
    let strip = strip_at(place);
    let index = word_index(place);
    let conversions = take_strip_claims(index);
    var changes = vec3(0u);
    for (var rows = conversions.rows; rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        let cells = take_set_aside(word);
        let converted = take_claims(word, conversions.colors);
        textureStore(destination, word, overlay(cells, converted, living(converted)));
        reset_timers(word, control.next_clock, living(converted));
        changes |= changes_in(strip_row_bit(word), living(converted), strip.last_bit);
    }
    remove_from_note(EQUAL_ROWS, index, conversions.rows);
    note_changes(source_side ^ 1u, word_strips(), place, changes);
}

// Returns the rows of a strip that are awake, which include all that differ between the two boards. After a round
// that computed no cells, `carry_over` copies those to the middle board.
fn wanted_rows(index: u32) -> u32 {
    return ~read_note(ASLEEP_ROWS + source_side, index) & rows_of_strip(index);
}

fn carry_over(found: Found) {
    let strip = strip_of(found.index);
    for (var rows = found.rows & ~read_note(EQUAL_ROWS, found.index); rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        textureStore(destination, word, source_word(word));
    }
    write_note(EQUAL_ROWS, found.index, ALL);
    write_note(ASLEEP_ROWS + source_side, found.index, ALL);
    remove_from_note(ASLEEP_ROWS + (source_side ^ 1u), found.index, found.rows);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let stride = groups.x * WORKGROUP_SIZE;
    for (var entry = id.x; entry < atomicLoad(&control.fought_strips); entry += stride) {
        write_conversions(unpack_place(read_note(FOUGHT_LIST, entry)));
    }
    let count = params.strip_count & all_if(control.cells_ran == 0u);
    var found = find_strip(id.x, stride, count);
    while found.rows != 0u {
        carry_over(found);
        found = find_strip(found.index + stride, stride, count);
    }
    if id.x == 0u {
        end_round();
    }
}

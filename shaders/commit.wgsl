// Writes the fights' conversions to the middle board (`destination`), which the next round uses as the board.
// Then phase 4 ends the round.
//
// A round that computed no cells instead makes the middle board equal to the old one (`source`), so that the
// two can always be swapped.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// No other invocation of this stage reads what this writes.
fn end_round() {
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
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let ran = control.cells_ran != 0u;
    let strip = strip_of(id.x, true);
    let conversions = take_strip_claims(id.x, strip_of(id.x, ran));
    let equal_rows = strips[id.x].equal_rows;

    for (var rows = ~equal_rows & rows_of(strip) & all_if(!ran); rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        textureStore(destination, word, source_word(word));
    }
    for (var rows = conversions.rows; rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        let cells = take_set_aside(word);
        let converted = take_claims(word, conversions.colors);
        textureStore(destination, word, overlay(cells, converted, living(converted)));
        reset_timers(word, control.next_clock, living(converted));
    }

    let now_equal = select(ALL, equal_rows & ~conversions.rows, ran);
    if strip.top < strip.bottom && now_equal != equal_rows {
        strips[id.x].equal_rows = now_equal;
    }
    if id.x == 0u {
        end_round();
    }
}

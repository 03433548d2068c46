// Makes the middle board (`source`), with the fighters' conversions, the new board (`destination`).
// Only rows that changed are visited. Then phase 4 ends the round.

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
    let strip = strip_of(id.x, control.cells_ran != 0u);
    let conversions = take_strip_claims(id.x, strip);

    let only_changed = ~(strips[id.x].equal_rows | conversions.rows) & rows_of(strip);
    for (var rows = only_changed; rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        textureStore(destination, word, source_word(word));
    }
    for (var rows = conversions.rows; rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        let converted = take_claims(word, conversions.colors);
        textureStore(
            destination,
            word,
            overlay(source_word(word), converted, living(converted)),
        );
        reset_timers(word, control.next_clock, living(converted));
    }

    if strip.top < strip.bottom {
        strips[id.x].equal_rows = ~conversions.rows;
    }
    if id.x == 0u {
        end_round();
    }
}

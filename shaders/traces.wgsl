// Records where cells died and were converted, for the glow looks. These stages run only while traces are
// wanted, and only read what the others have written. world/traces.rs describes the planes.

struct TraceWord {
    ghost: Planes,
    flash: Planes,
    afterglow: vec3<u32>,
    sparks: u32,
}

// Rows are padded, so that they can be copied to a texture.
@group(2) @binding(0) var<storage, read_write> traces: array<TraceWord>;

fn trace_index(word: vec2<u32>) -> u32 {
    return word.y * (arrayLength(&traces) / params.height) + word.x;
}

// Takes one from each count that is not 0.
fn count_down(counts: Planes) -> Planes {
    let ones = or_lanes(counts);
    let twos = ones & ~counts.x;
    let fours = twos & ~counts.y;
    return counts ^ vec4(ones, twos, fours, fours & ~counts.z);
}

// This runs between `flood` and `live`, which erases the strikes.
@compute @workgroup_size(WORKGROUP_SIZE)
fn note_strikes(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, cells_may_run());
    let colors = atomicLoad(&strips[id.x].claimed_colors);
    for (var rows = atomicLoad(&strips[id.x].claimed_rows) & rows_of(strip); rows != 0u; rows &= rows - 1u) {
        let word = first_word(strip, rows);
        var cells = 0u;
        for (var left = colors; left != 0u; left &= left - 1u) {
            cells |= atomicLoad(&struck[claim_slot(word, firstTrailingBit(left))]);
        }
        traces[trace_index(word)].flash |= vec4(cells);
        traces[trace_index(word)].sparks &= ~cells;
    }
}

// This runs between `stagnate` and `commit`, when the only claims are the fights'.
@compute @workgroup_size(WORKGROUP_SIZE)
fn note_generation(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, control.cells_ran != 0u);
    let claims = StripClaims(atomicLoad(&strips[id.x].claimed_rows), atomicLoad(&strips[id.x].claimed_colors));
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.x, y);
        var fought = 0u;
        let is_claimed = ((claims.rows >> (y - strip.top)) & 1u) != 0u;
        for (var left = claims.colors & all_if(is_claimed); left != 0u; left &= left - 1u) {
            fought |= atomicLoad(&settled[claim_slot(word, firstTrailingBit(left))]);
        }
        let old = source_word(word);
        let died = living(old) & ~living(middle_word(word));

        let before = traces[trace_index(word)];
        let flash = count_down(before.flash | vec4(fought));
        let afterglow = count_down(vec4(before.afterglow | vec3(died), 0u));
        traces[trace_index(word)] = TraceWord(
            overlay(before.ghost, old, died) & vec4(or_lanes(afterglow)),
            flash,
            afterglow.xyz,
            (before.sparks | fought) & or_lanes(flash),
        );
    }
}

// Clears the traces of the cells that an edit covers.
@compute @workgroup_size(WORKGROUP_SIZE)
fn wipe_traces(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < params.patch_count {
        let index = trace_index(unpack_place(patches[id.x].word));
        let before = traces[index];
        let kept = vec4(~patches[id.x].mask);
        traces[index] = TraceWord(before.ghost & kept, before.flash & kept, before.afterglow & kept.xyz, before.sparks & kept.x);
    }
}

// Edits between generations, from a list of patches.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// A stage cannot write the texture that it reads, so this runs twice: from the board to the middle board and
// back. Only the patched words are copied.
@compute @workgroup_size(WORKGROUP_SIZE)
fn write_cells(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    if id.x < params.patch_count {
        let edit = patches[id.x];
        let word = unpack_place(edit.word);
        textureStore(destination, word, overlay(source_word(word), edit.cells, edit.mask));
        reset_timers(word, clocks.clock, edit.mask);
        remove_from_note(EMPTY_ROWS, strip_index(word), strip_row_bit(word));
        let changes = changes_in(strip_row_bit(word), edit.mask, last_bit_of(word.x));
        note_changes(source_side, word_strips(), strip_place(word), changes);
    }
}

fn is_patched(cell: vec2<u32>) -> bool {
    let word = pack_place(vec2(cell.x / 32u, cell.y));
    var first = 0u;
    var last = params.patch_count - 1u;
    while first < last {
        let middle = (first + last) / 2u;
        if patches[middle].word < word {
            first = middle + 1u;
        } else {
            last = middle;
        }
    }
    return patches[first].word == word && ((patches[first].mask >> (cell.x % 32u)) & 1u) != 0u;
}

// Copies the movers that no patch covers to the next list.
@compute @workgroup_size(WORKGROUP_SIZE)
fn sift_movers(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    for (var i = id.x; i < control.status.movers; i += groups.x * WORKGROUP_SIZE) {
        let mover = current_mover(i);
        if !is_patched(unpack_place(mover.place)) {
            keep_flying(mover);
        }
    }
}

@compute @workgroup_size(1)
fn adopt_sifted_movers() {
    load_constants();
    swap_mover_lists();
}

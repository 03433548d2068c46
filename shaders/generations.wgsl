// One generation under a two-state or Generations rule, in the rows that are awake.
//
// This stage has one word at a time. It puts that in every lane of a vector, and the compiler drops the other three.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

fn wanted_rows(index: u32) -> u32 {
    return ~read_note(ASLEEP_ROWS + source_side, index) & rows_of_strip(index);
}

fn next_word(cells: Planes, above: vec3<u32>, middle: vec3<u32>, below: vec3<u32>, inside: u32) -> Planes {
    let next = next_states(
        Ring(cells.xxxx, cells.yyyy, cells.zzzz, cells.wwww),
        array(
            above.xxxx, above.yyyy, above.zzzz,
            middle.xxxx, middle.yyyy, middle.zzzz,
            below.xxxx, below.yyyy, below.zzzz,
        ),
        vec4(inside),
        source_side != params.first_side,
    );
    return vec4(next.ones.x, next.twos.x, next.fours.x, next.eights.x);
}

fn compute_strip(index: u32, rows: u32) {
    let place = place_among(params.row_words, index);
    let strip = strip_at(place);
    let equal_rows = read_note(EQUAL_ROWS, index);
    // Under an alternating background, a row that one generation has left alone may be changed by the next. So there
    // only empty space sleeps.
    let alternates = params.first_background ^ params.second_background;
    var waking = vec3(0u);
    var changed_rows = 0u;
    var living_rows = 0u;

    var cells: Planes;
    // The white cells of the last two rows: to the west, here, and to the east.
    var above = vec3(0u);
    var middle = vec3(0u);
    var left = rows;
    var row = next_row(-2, left, 1);
    loop {
        let loaded = load_row(strip, strip.top + u32(row));
        let below = vec3(colored(loaded.west, WHITE), colored(loaded.here, WHITE), colored(loaded.east, WHITE));
        let row_bit = left & (1u << u32(max(row - 1, 0))) & all_if(row > 0);
        if row_bit != 0u {
            let next = next_word(cells, above, middle, below, strip.inside);
            let changed = or_lanes(next ^ cells);
            if (changed | (row_bit & ~equal_rows)) != 0u {
                textureStore(destination, first_word(strip, row_bit), next);
            }
            waking |= changes_in(row_bit, changed | (living(next) & alternates), strip.last_bit);
            changed_rows |= row_bit & all_if(changed != 0u);
            living_rows |= row_bit & all_if(living(next) != 0u);
        }
        cells = loaded.here;
        above = middle;
        middle = below;
        left ^= row_bit;
        if left == 0u {
            break;
        }
        row = next_row(row, left, 1);
    }

    write_note(ASLEEP_ROWS + source_side, index, ALL);
    write_note(EQUAL_ROWS, index, (equal_rows | rows) & ~changed_rows);
    write_note(EMPTY_ROWS, index, (read_note(EMPTY_ROWS, index) | rows) & ~living_rows);
    note_changes(source_side ^ 1u, word_strips(), place, waking);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    if id.x == 0u {
        // The `note_generation` stage may follow, and records traces only while this flag is set.
        control.cells_ran = 1u;
    }
    let stride = groups.x * WORKGROUP_SIZE;
    var found = find_strip(id.x, stride, params.strip_count);
    while found.rows != 0u {
        compute_strip(found.index, found.rows);
        found = find_strip(found.index + stride, stride, params.strip_count);
    }
}

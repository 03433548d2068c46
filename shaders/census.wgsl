// Counts the cells of each color on the board (`source`), and finds their bounds. It notes the rows that turn out to
// be empty, so that the next census passes over them.

fn count_three(cells: Planes, first_color: u32) -> vec3<u32> {
    let masks = vec3(
        colored(cells, first_color),
        colored(cells, first_color + 1u),
        colored(cells, first_color + 2u),
    );
    return countOneBits(masks);
}

fn report_three(counts: vec3<u32>, first_color: u32) {
    for (var i = 0u; i < 3u; i++) {
        if counts[i] != 0u {
            atomicAdd(&control.population[first_color - 1u + i], counts[i]);
        }
    }
}

// Adds a strip's living cells to the bounds, from the masks of the columns and of the rows that hold them.
fn report_bounds(corner: vec2<u32>, masks: vec2<u32>) {
    let from_start = corner + firstLeadingBit(masks) + 1u;
    let from_end = board_size() - corner - firstTrailingBit(masks);
    atomicMax(&control.reach[0], from_start.x);
    atomicMax(&control.reach[1], from_start.y);
    atomicMax(&control.reach[2], from_end.x);
    atomicMax(&control.reach[3], from_end.y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let stride = groups.x * WORKGROUP_SIZE;
    var low: vec3<u32>;
    var middle: vec3<u32>;
    var high: vec3<u32>;
    var found = find_strip(id.x, stride, params.strip_count);
    while found.rows != 0u {
        let strip = strip_of(found.index);
        var masks = vec2(0u);
        for (var rows = found.rows; rows != 0u; rows &= rows - 1u) {
            let word = first_word(strip, rows);
            let cells = source_word(word);
            low += count_three(cells, 1u);
            middle += count_three(cells, 4u);
            high += count_three(cells, 7u);
            masks |= vec2(living(cells), strip_row_bit(word) & all_if(living(cells) != 0u));
        }
        if masks.y != found.rows {
            write_note(EMPTY_ROWS, found.index, ~masks.y);
        }
        if masks.x != 0u {
            report_bounds(vec2(strip.x * 32u, strip.top), masks);
        }
        found = find_strip(found.index + stride, stride, params.strip_count);
    }
    report_three(low, 1u);
    report_three(middle, 4u);
    report_three(high, 7u);
}

// Counts the cells of each color on the board (`source`), and finds their bounds.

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
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, true);
    var low: vec3<u32>;
    var middle: vec3<u32>;
    var high: vec3<u32>;
    var masks: vec2<u32>;
    for (var y = strip.top; y < strip.bottom; y++) {
        let cells = source_word(vec2(strip.x, y));
        low += count_three(cells, 1u);
        middle += count_three(cells, 4u);
        high += count_three(cells, 7u);
        masks |= vec2(living(cells), u32(living(cells) != 0u) << u32(y - strip.top));
    }
    report_three(low, 1u);
    report_three(middle, 4u);
    report_three(high, 7u);
    if masks.x != 0u {
        report_bounds(vec2(u32(strip.x) * 32u, u32(strip.top)), masks);
    }
}

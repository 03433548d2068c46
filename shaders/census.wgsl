// Counts the cells of each color on the board (`source`), and looks up the probed cell.

fn probe(cell: vec2<u32>) {
    let word = vec2(cell.x / 32u, cell.y);
    let t = load_timers(word, control.clock);
    let bit = cell.x % 32u;
    let timer = color_of(t.low, bit) | (color_of(t.high, bit) << 4u) | (((t.top >> bit) & 1u) << 8u);
    control.probed_color = color_of(source_word(word), bit);
    control.probed_timer = select(min(timer, MAX_TIMER), 0u, control.probed_color == 0u);
}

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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x, true);
    var low: vec3<u32>;
    var middle: vec3<u32>;
    var high: vec3<u32>;
    for (var y = strip.top; y < strip.bottom; y++) {
        let cells = source_word(vec2(strip.x, y));
        low += count_three(cells, 1u);
        middle += count_three(cells, 4u);
        high += count_three(cells, 7u);
    }
    report_three(low, 1u);
    report_three(middle, 4u);
    report_three(high, 7u);

    if id.x == 0u {
        probe(unpack_place(params.probe));
    }
}

// Phase 3: stagnant cells spawn or fight, and magenta's spores from phase 2 set out.
//
// Few cells act in a generation, so this visits only the rows that `live` listed, and those with an enclosed cell
// whose neighbors have just changed. It reads the old board (`source`) and the middle one, spawns movers, restarts the
// actors' timers, and claims the cells that fighters convert.

// One mask for each heading, about each cell's neighbor that way.
struct Around {
    n_to_se: vec4<u32>,
    s_to_nw: vec4<u32>,
}

struct Neighborhood {
    above: Row,
    middle: Row,
    below: Row,
}

fn load_middle_row(strip: Strip, y: u32) -> Row {
    let at = words_across(strip, y);
    return join_row(strip, y, middle_word(at.west), middle_word(at.here), middle_word(at.east));
}

// From a mask each for the west, middle and east cells of three rows.
fn around(above: vec3<u32>, middle: vec3<u32>, below: vec3<u32>) -> Around {
    return Around(vec4(above.y, above.z, middle.z, below.z), vec4(below.y, below.x, middle.x, above.x));
}

fn anywhere(masks: Around) -> u32 {
    return or_lanes(masks.n_to_se | masks.s_to_nw);
}

// One cell's eight bits, with heading h at bit h.
fn headings_of(masks: Around, bit: u32) -> u32 {
    return color_of(masks.n_to_se, bit) | (color_of(masks.s_to_nw, bit) << 4u);
}

fn empty_around(strip: Strip, y: u32, n: Neighborhood) -> Around {
    return around(
        empty_in_row(strip, y - 1u, n.above),
        empty_in_row(strip, y, n.middle),
        empty_in_row(strip, y + 1u, n.below),
    );
}

fn lower_in_row(cells: Planes, row: Row) -> vec3<u32> {
    let lower = vec3(
        at_least(cells, row.west, 0u),
        at_least(cells, row.here, 0u),
        at_least(cells, row.east, 0u),
    );
    return lower & vec3(living(row.west), living(row.here), living(row.east));
}

fn lower_around(n: Neighborhood) -> Around {
    let cells = n.middle.here;
    return around(
        lower_in_row(cells, n.above),
        lower_in_row(cells, n.middle),
        lower_in_row(cells, n.below),
    );
}

fn same_color_in_row(cells: Planes, row: Row) -> RowCount {
    return count_row(
        vec4(alike(cells, row.west)),
        vec4(alike(cells, row.here)),
        vec4(alike(cells, row.east)),
    );
}

fn count_same_color(n: Neighborhood) -> BlockCount {
    let cells = n.middle.here;
    return count_block(
        same_color_in_row(cells, n.above),
        same_color_in_row(cells, n.middle),
        same_color_in_row(cells, n.below),
    );
}

// The position of the set bit that has n set bits below it, in a byte.
fn nth_set_bit(byte: u32, n: u32) -> u32 {
    var bit = select(0u, 4u, countOneBits(byte & 15u) <= n);
    bit += select(0u, 2u, countOneBits(byte & low_bits(bit + 2u)) <= n);
    return bit + u32(countOneBits(byte & low_bits(bit + 1u)) <= n);
}

fn neighbor_of(cell: vec2<u32>, heading: u32) -> vec2<u32> {
    return wrap_around(vec2<i32>(cell) + heading_step(heading), board_size());
}

// Spawns a mover from each of the `parents`, which all have an opening, in its color in `colors`.
fn spawn(word: vec2<u32>, parents: u32, colors: Planes, openings: Around) {
    if parents == 0u {
        return;
    }
    var slot = atomicLoad(&control.flying) + atomicAdd(&control.spawned, countOneBits(parents));
    var left = parents;
    loop {
        let bit = firstTrailingBit(left);
        let cell = vec2(word.x * 32u + bit, word.y);
        let index = cell.y * params.width + cell.x;
        let open = headings_of(openings, bit);
        let heading = nth_set_bit(open, draw(STREAM_SPAWN_HEADING, index) % countOneBits(open));
        if slot < params.mover_limit {
            let traits = pack_traits(heading, color_of(colors, bit), 0u);
            let place = pack_place(neighbor_of(cell, heading));
            store_next_mover(slot, Mover(place, traits, draw(STREAM_SPAWN_ID, index)));
        }
        slot++;
        left &= left - 1u;
        if left == 0u {
            break;
        }
    }
}

// Claims those of a word's cells within `reach` that have a lower color than this one.
fn convert(word: vec2<u32>, reach: u32, color: u32) {
    let cells = middle_word(word);
    let victims = reach & living(cells) & at_least(solid(color), cells, 0u);
    if victims == 0u {
        return;
    }
    pass_to_commit(word, cells);
    atomicOr(&settled[claim_slot(word, color)], victims);
    add_to_note(CLAIMED_COLORS, strip_index(word), 1u << color);
    if add_to_note(CLAIMED_ROWS, strip_index(word), strip_row_bit(word)) == 0u {
        write_note(FOUGHT_LIST, atomicAdd(&control.fought_strips, 1u), pack_place(strip_place(word)));
    }
}

// The fighters of one color after another claim their lower neighbors. The highest claim wins, as the rules want.
fn fight(strip: Strip, y: u32, fighters: u32, colors: Planes, lower: Around) {
    var left = fighters & anywhere(lower);
    while left != 0u {
        let color = color_of(colors, firstTrailingBit(left));
        let side = left & colored(colors, color);
        // Bit 3 * row + column stands for each of the nine words around that may hold a victim.
        let above = lower.n_to_se.x | lower.n_to_se.y | lower.s_to_nw.w;
        let below = lower.n_to_se.w | lower.s_to_nw.x | lower.s_to_nw.y;
        let rows = min(side & above, 1u) | (min(side & (lower.n_to_se.z | lower.s_to_nw.z), 1u) << 3u) | (min(side & below, 1u) << 6u);
        let columns = (side & strip.has_west) | 2u | (((side >> strip.last_bit) & strip.has_east) << 2u);
        for (var words = rows * columns; words != 0u; words &= words - 1u) {
            let column = firstTrailingBit(words) % 3u;
            let at = words_across(strip, y + firstTrailingBit(words) / 3u - 1u);
            let word = select(select(at.east, at.here, column == 1u), at.west, column == 0u);
            convert(word, select(select(1u, widened(side), column == 1u), 1u << strip.west_last_bit, column == 0u), color);
        }
        left ^= side;
    }
}

fn act(strip: Strip, y: u32, clock: u32) {
    let word = vec2(strip.x, y);
    let old = Neighborhood(load_row(strip, y - 1u), load_row(strip, y), load_row(strip, y + 1u));
    let mid = Neighborhood(
        load_middle_row(strip, y - 1u),
        load_middle_row(strip, y),
        load_middle_row(strip, y + 1u),
    );
    let cells = mid.middle.here;
    let same_color_count = count_same_color(old);

    // The stored timer of a living, watched cell is right. A cell that has died may still be marked as watched.
    let watched = read_journal(word, WATCHED) & living(cells);
    let stagnant = watched & reached(add_to_timers(load_offsets(word), clock), params.rate);
    let crowded = stagnant & (same_color_count.fours.x | same_color_count.eights.x);
    let evolving = count_in(params.evolution, same_color_count).x;
    let spores = evolving & colored(old.middle.here, MAGENTA) & ~living(cells);

    // Spores are white, and look for an opening on the old board.
    let open_old = empty_around(strip, y, old);
    let open_mid = empty_around(strip, y, mid);
    let openings = Around(
        overlay(open_mid.n_to_se, open_old.n_to_se, spores),
        overlay(open_mid.s_to_nw, open_old.s_to_nw, spores),
    );
    let parents = (crowded | spores) & anywhere(openings) & params.has_movers;
    spawn(word, parents, overlay(cells, solid(WHITE), spores), openings);

    let fighters = stagnant & ~parents & ~colored(cells, WHITE) & params.has_fights;
    fight(strip, y, fighters, cells, lower_around(mid));
    reset_timers(word, clock, parents | fighters);

    // A cell that found no opening keeps its row awake, until `live` has noted it as enclosed.
    if (crowded & params.has_movers & ~(parents | fighters)) != 0u {
        remove_from_note(ASLEEP_ROWS + (source_side ^ 1u), strip_index(word), strip_row_bit(word));
    }
}

// Returns the rows with an enclosed cell that `live` has woken for the next generation. A neighbor may have died there,
// even if the row itself slept.
fn wanted_rows(index: u32) -> u32 {
    return read_note(ENCLOSED_ROWS, index) & ~read_note(ASLEEP_ROWS + (source_side ^ 1u), index);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    let clock = clocks.clock + (params.has_timers & 1u);
    if id.x == 0u {
        control.cells_ran = u32(cells_may_run());
        control.next_clock = clock;
    }
    // One loop goes through the rows of all this invocation's strips, so that invocations wait less for each other.
    // Its strips from the list come first.
    let stride = groups.x * WORKGROUP_SIZE;
    let listed = atomicLoad(&control.acting_strips);
    let scanned = params.strip_count & all_if(atomicLoad(&control.enclosed_rows) != 0u && cells_may_run());
    var entry = id.x;
    var enclosed = find_strip(id.x, stride, scanned);
    var rows = 0u;
    var place = vec2(0u);
    if entry >= listed && enclosed.rows == 0u {
        return;
    }
    loop {
        if rows == 0u && entry < listed {
            place = unpack_place(read_note(ACTING_LIST, entry));
            rows = read_note(ACTING_ROWS, word_index(place));
            entry += stride;
        } else if rows == 0u {
            place = place_among(params.row_words, enclosed.index);
            rows = enclosed.rows;
            enclosed = find_strip(enclosed.index + stride, stride, scanned);
        }
        let strip = strip_at(place);
        act(strip, first_word(strip, rows).y, clock);
        rows &= rows - 1u;
        if rows == 0u && entry >= listed && enclosed.rows == 0u {
            break;
        }
    }
}

// Ends a period of the timers and begins the next, for the cells of the board (`source`). See timers.wgsl.

// A timer runs on past MAX_TIMER until it gets here, so that it is not rewritten in every period.
const OVERRUN = MAX_TIMER + 64u;
const_assert OVERRUN + WIND_PERIOD < 512u;

fn set_timers(t: Timers, mask: u32, value: u32) -> Timers {
    let given = same_timers(value);
    return Timers(
        overlay(t.low, given.low, mask),
        overlay(t.high, given.high, mask),
        (t.top & ~mask) | (given.top & mask),
    );
}

fn update_plane(word: vec2<u32>, plane: u32, before: u32, after: u32) {
    if before != after {
        textureStore(timer_planes, timer_texel(word, plane), vec4(after));
    }
}

fn update_four_planes(word: vec2<u32>, first: u32, before: Planes, after: Planes) {
    update_plane(word, first, before.x, after.x);
    update_plane(word, first + 1u, before.y, after.y);
    update_plane(word, first + 2u, before.z, after.z);
    update_plane(word, first + 3u, before.w, after.w);
}

fn update_offsets(word: vec2<u32>, before: Timers, after: Timers) {
    update_four_planes(word, 0u, before.low, after.low);
    update_four_planes(word, 4u, before.high, after.high);
    update_plane(word, 8u, before.top, after.top);
    if (or_lanes((before.low ^ after.low) | (before.high ^ after.high)) | (before.top ^ after.top)) != 0u {
        stamp(word);
    }
}

// A strip's notes for the steps of a period, four to a vector.
struct StepRows {
    steps_0_to_3: vec4<u32>,
    steps_4_to_7: vec4<u32>,
    steps_8_to_11: vec4<u32>,
    steps_12_to_15: vec4<u32>,
}

fn take_four_steps(index: u32, first: u32) -> vec4<u32> {
    return vec4(
        atomicExchange(&notes[note_slot(STEP_ROWS + first, index)], 0u),
        atomicExchange(&notes[note_slot(STEP_ROWS + first + 1u, index)], 0u),
        atomicExchange(&notes[note_slot(STEP_ROWS + first + 2u, index)], 0u),
        atomicExchange(&notes[note_slot(STEP_ROWS + first + 3u, index)], 0u),
    );
}

// The steps whose notes have this row, as a mask.
fn steps_of(steps: StepRows, row: u32) -> u32 {
    const_assert WIND_PERIOD == 15u;
    return color_of(steps.steps_0_to_3, row)
        | (color_of(steps.steps_4_to_7, row) << 4u)
        | (color_of(steps.steps_8_to_11, row) << 8u)
        | (color_of(steps.steps_12_to_15, row) << 12u);
}

// Applies the restarts on the journal's pages for these steps, and returns the timers as they are then.
fn catch_up(word: vec2<u32>, alive: u32, steps: u32) -> Timers {
    let offsets = load_offsets(word);
    var restarted = 0u;
    var ages = Planes();
    for (var left = steps; left != 0u; left &= left - 1u) {
        let step = firstTrailingBit(left);
        let page = read_journal(word, step);
        ages = overlay(ages, solid(clocks.clock - clocks.wound_at_copy - step), page);
        restarted |= page;
    }
    var timers = set_timers(add_to_timers(offsets, clocks.clock), restarted & alive, 0u);
    timers.low |= ages & vec4(restarted & alive);
    timers = set_timers(timers, reached(timers, OVERRUN) & alive, MAX_TIMER);
    update_offsets(word, offsets, add_to_timers(timers, 0u - clocks.clock));
    return timers;
}

// Notes which cells come due in the next period, and when. Returns those that are stagnant already.
fn look_ahead(word: vec2<u32>, alive: u32, timers: Timers) -> u32 {
    let watched = reached(timers, params.rate - min(params.rate, WIND_PERIOD)) & alive & params.has_timers;
    let stagnant = watched & reached(timers, params.rate);
    update_journal(word, WATCHED, read_journal(word, WATCHED), watched);
    // The rate less the timer, since ~t is -t - 1.
    let wait = add_to_timers(Timers(~timers.low, Planes(), 0u), params.rate + 1u).low;
    var left = watched & ~stagnant;
    while left != 0u {
        let step = color_of(wait, firstTrailingBit(left));
        add_to_note(STEP_ROWS + step, strip_index(word), strip_row_bit(word));
        left &= ~colored(wait, step);
    }
    return stagnant;
}

fn wind_strip(found: Found) {
    let strip = strip_of(found.index);
    let steps = StepRows(
        take_four_steps(found.index, 0u),
        take_four_steps(found.index, 4u),
        take_four_steps(found.index, 8u),
        take_four_steps(found.index, 12u),
    );
    let past_steps = low_bits(clocks.clock - clocks.wound_at_copy + 1u);
    var stagnant_rows = 0u;
    var rows = found.rows;
    loop {
        let word = first_word(strip, rows);
        let alive = living(source_word(word));
        if alive != 0u {
            let timers = catch_up(word, alive, steps_of(steps, firstTrailingBit(rows)) & past_steps);
            stagnant_rows |= strip_row_bit(word) & all_if(look_ahead(word, alive, timers) != 0u);
        }
        rows &= rows - 1u;
        if rows == 0u {
            break;
        }
    }
    write_note(STAGNANT_ROWS, found.index, stagnant_rows);
}

// Winds every n-th strip from the first.
fn wind_strips(first: u32, stride: u32) {
    if first == 0u {
        control.wound_at = clocks.clock;
    }
    var found = find_strip(first, stride, params.strip_count);
    if found.rows == 0u {
        return;
    }
    loop {
        wind_strip(found);
        found = find_strip(found.index + stride, stride, params.strip_count);
        if found.rows == 0u {
            break;
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn wind(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    wind_strips(id.x, groups.x * WORKGROUP_SIZE);
}

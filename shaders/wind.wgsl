// Ends a period of the timers and begins the next, for the cells of the board (`source`). See timers.wgsl.

// A timer runs on past MAX_TIMER until it gets here, so that it is not rewritten in every period.
const OVERRUN = MAX_TIMER + 64u;
// The CPU engine may take over, and let it run on for a period of its own.
const_assert OVERRUN + WIND_PERIOD + CLAMP_PERIOD < 512u;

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
}

// Applies the journal's restarts, and returns the timers as they are then.
fn catch_up(word: vec2<u32>, alive: u32, wound_at: u32, clock: u32) -> Timers {
    let offsets = load_offsets(word);
    let edited = read_journal(word, 0u);
    update_journal(word, 0u, edited, 0u);

    var restarted = edited;
    var ages = solid(clock - wound_at);
    for (var step = 1u; step <= clock - wound_at; step++) {
        let page = read_journal(word, step);
        ages = overlay(ages, solid(clock - wound_at - step), page);
        restarted |= page;
    }
    var timers = set_timers(add_to_timers(offsets, clock), restarted & alive, 0u);
    timers.low |= ages & vec4(restarted & alive);
    timers = set_timers(timers, reached(timers, OVERRUN) & alive, MAX_TIMER);
    update_offsets(word, offsets, add_to_timers(timers, 0u - clock));
    return timers;
}

fn look_ahead(word: vec2<u32>, alive: u32, timers: Timers, rate: u32) {
    let period = min(rate, WIND_PERIOD);
    let watched = reached(timers, rate - period) & alive;
    update_journal(word, WATCHED, read_journal(word, WATCHED), watched);
    // The rate less the timer, since ~t is -t - 1.
    let wait = add_to_timers(Timers(~timers.low, Planes(), 0u), rate + 1u).low & vec4(~reached(timers, rate));
    for (var step = select(0u, period, watched != 0u); step != 0u; step--) {
        textureStore(journal, word, step, vec4(watched & at_least(solid(step), wait, ALL)));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn wind(@builtin(global_invocation_id) id: vec3<u32>) {
    let clocks = vec2(control.wound_at, control.clock);
    let rate = params.rate;
    let strip = strip_of(id.x, true);
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.x, y);
        let alive = living(source_word(word));
        if alive != 0u {
            look_ahead(word, alive, catch_up(word, alive, clocks.x, clocks.y), rate);
        }
    }
}

@compute @workgroup_size(1)
fn begin_period() {
    control.wound_at = control.clock;
}

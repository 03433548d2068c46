// Timers, as nine bit planes side by side in one texture. What is stored is the timer minus the clock, modulo
// 512, so that only a restart changes it. An empty cell's value means nothing.
//
// Even so the timers would be most of a generation's memory traffic. So the `wind` stage updates them only once
// in a *period* of a few generations, no more than the rate. In between, a *journal* is used in their place:
//
// - The watched plane has the cells that are stagnant, or become so in this period unless they restart first.
// - There is a page for each step of the period, with the cells that restarted there.
// - Each strip has a note for each step. Until that step it has the rows in which a cell comes due then, and so wakes
//   them. From then on it has the rows whose page has been written. The others had no restart.

const WATCHED = WIND_PERIOD + 1u;

// A nine-digit binary number for each cell of a word.
struct Timers {
    low: Planes,
    high: Planes,
    top: u32,
}

fn same_timers(value: u32) -> Timers {
    return Timers(solid(value), solid(value >> 4u), solid(value >> 8u).x);
}

// The carries out of each of four digits in a + b + carry.
fn carries(a: Planes, b: Planes, carry: u32) -> vec4<u32> {
    let made = a & b;
    let passed = a | b;
    let x = made.x | (passed.x & carry);
    let y = made.y | (passed.y & x);
    let z = made.z | (passed.z & y);
    return vec4(x, y, z, made.w | (passed.w & z));
}

fn add_to_timers(t: Timers, amount: u32) -> Timers {
    let added = same_timers(amount);
    let low = carries(t.low, added.low, 0u);
    let high = carries(t.high, added.high, low.w);
    return Timers(
        t.low ^ added.low ^ vec4(0u, low.xyz),
        t.high ^ added.high ^ vec4(low.w, high.xyz),
        t.top ^ added.top ^ high.w,
    );
}

// The timers that are `value` or more.
fn reached(t: Timers, value: u32) -> u32 {
    let bar = same_timers(value);
    let enough = at_least(t.high, bar.high, at_least(t.low, bar.low, ALL));
    return (t.top & ~bar.top) | ((t.top | ~bar.top) & enough);
}

fn timer_texel(word: vec2<u32>, plane: u32) -> vec2<u32> {
    return vec2(word.x * 9u + plane, word.y);
}

fn load_four_planes(word: vec2<u32>, first: u32) -> Planes {
    return vec4(
        textureLoad(timer_planes, timer_texel(word, first)).x,
        textureLoad(timer_planes, timer_texel(word, first + 1u)).x,
        textureLoad(timer_planes, timer_texel(word, first + 2u)).x,
        textureLoad(timer_planes, timer_texel(word, first + 3u)).x,
    );
}

fn load_offsets(word: vec2<u32>) -> Timers {
    let top = textureLoad(timer_planes, timer_texel(word, 8u)).x;
    return Timers(load_four_planes(word, 0u), load_four_planes(word, 4u), top);
}

fn read_journal(word: vec2<u32>, plane: u32) -> u32 {
    return textureLoad(journal, word, plane).x;
}

fn update_journal(word: vec2<u32>, plane: u32, before: u32, after: u32) {
    if before != after {
        textureStore(journal, word, plane, vec4(after));
    }
}

// Sets the masked cells' timers to 0, once `live` has brought them up to `clock`.
fn reset_timers(word: vec2<u32>, clock: u32, mask: u32) {
    if mask == 0u {
        return;
    }
    let step = clock - clocks.wound_at;
    let watched = read_journal(word, WATCHED);
    let written_rows = add_to_note(STEP_ROWS + step, strip_index(word), strip_row_bit(word));
    let restarted = read_journal(word, step) & all_if((written_rows & strip_row_bit(word)) != 0u);
    update_journal(word, WATCHED, watched, watched & ~mask);
    textureStore(journal, word, step, vec4(restarted | mask));
}

// Timers, as nine bit planes side by side in one texture.
//
// What is stored is the timer minus the clock, modulo 512. A cell that merely survives then needs no
// write at all. In return an empty cell's timer means nothing, and a timer runs on past MAX_TIMER
// until `live` clamps it, every CLAMP_PERIOD generations.

const CLAMP_PERIOD = 128u;
const_assert MAX_TIMER + CLAMP_PERIOD < 512u;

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

fn set_timers(t: Timers, mask: u32, value: u32) -> Timers {
    let given = same_timers(value);
    return Timers(
        overlay(t.low, given.low, mask),
        overlay(t.high, given.high, mask),
        (t.top & ~mask) | (given.top & mask),
    );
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

fn load_timers(word: vec2<u32>, clock: u32) -> Timers {
    return add_to_timers(load_offsets(word), clock);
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

// Sets the masked cells' timers to 0.
fn reset_timers(word: vec2<u32>, clock: u32, mask: u32) {
    let offsets = load_offsets(word);
    update_offsets(word, offsets, set_timers(offsets, mask, 0u - clock));
}

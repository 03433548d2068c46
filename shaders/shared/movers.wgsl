// Random numbers, headings, and the two mover lists.

// Chris Wellons's public-domain lowbias32.
fn mix_bits(value: u32) -> u32 {
    var v = (value ^ (value >> 16u)) * 0x7feb352du;
    v = (v ^ (v >> 15u)) * 0x846ca68bu;
    return v ^ (v >> 16u);
}

fn draw(stream: u32, n: u32) -> u32 {
    let key = mix_bits(params.seed + stream * 0x9e3779b9u);
    return mix_bits(mix_bits(key ^ control.status.generation) ^ n);
}

// The two constants hold each heading's step plus one, in two bits a heading.
fn heading_step(heading: u32) -> vec2<i32> {
    return vec2<i32>((vec2(HEADING_STEPS_X, HEADING_STEPS_Y) >> vec2(2u * heading)) & vec2(3u)) - 1;
}

// For each axis, whether `place` is off a grid of this size.
fn off_grid(place: vec2<i32>, size: vec2<u32>) -> vec2<bool> {
    return vec2<u32>(place) >= size;
}

// Brings a place that is less than a grid away back onto it.
fn wrap_around(place: vec2<i32>, size: vec2<u32>) -> vec2<u32> {
    let back = select(vec2(0u) - size, size, place < vec2(0));
    return vec2<u32>(place) + select(vec2(0u), back, off_grid(place, size));
}

fn current_mover(index: u32) -> Mover {
    return movers[control.status.mover_side * params.mover_limit + index];
}

fn store_next_mover(index: u32, mover: Mover) {
    movers[(control.status.mover_side ^ 1u) * params.mover_limit + index] = mover;
}

fn keep_flying(mover: Mover) {
    store_next_mover(atomicAdd(&control.flying, 1u), mover);
}

// Makes the next list current. Spawns sit behind the movers in flight, so that dropping them all
// at the mover limit is only a matter of the count. One invocation calls this, after both are done.
fn swap_mover_lists() {
    let flying = atomicExchange(&control.flying, 0u);
    let wanted = flying + atomicExchange(&control.spawned, 0u);
    let limited = wanted > params.mover_limit;
    let count = select(wanted, flying, limited);
    control.status.movers = count;
    control.status.mover_draw = vec4(count * MOVER_VERTICES, 1u, 0u, 0u);
    control.status.mover_side ^= 1u;
    control.status.limited_generations += u32(limited);
}

// Random numbers, and the two mover lists.

fn draw(stream: u32, n: u32) -> u32 {
    return draw_at(params.seed, status.generation, stream, n);
}

fn current_mover(index: u32) -> Mover {
    return movers[status.mover_side * params.mover_limit + index];
}

fn store_next_mover(index: u32, mover: Mover) {
    movers[(status.mover_side ^ 1u) * params.mover_limit + index] = mover;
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
    control.status.mover_side ^= 1u;
    control.status.limited_generations += u32(limited);
}

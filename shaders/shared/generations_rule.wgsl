// A two-state or Generations rule. Rust emits `table_makes_white` for the rule's table, as a circuit of `choose`.

fn choose(cell: vec4<u32>, if_not: vec4<u32>, if_white: vec4<u32>) -> vec4<u32> {
    return if_not ^ ((if_not ^ if_white) & cell);
}

// Returns the cells that have the last state, or a color beyond it.
fn at_last_state(cells: Ring) -> vec4<u32> {
    let last = solid(params.states - 1u);
    var result = cells.ones | vec4(~last.x);
    result = choose(vec4(last.y), cells.twos | result, cells.twos & result);
    result = choose(vec4(last.z), cells.fours | result, cells.fours & result);
    return choose(vec4(last.w), cells.eights | result, cells.eights & result);
}

// Returns the next generation of `cells`, of which only those `inside` exist. `block` has the white cells around
// them, in reading order. `is_second` is true for every second generation of a batch.
fn next_states(cells: Ring, block: array<vec4<u32>, 9>, inside: vec4<u32>, is_second: bool) -> Ring {
    let background = select(params.first_background, params.second_background, is_second);
    let next_background = select(params.second_background, params.first_background, is_second);
    let dying = cells.twos | cells.fours | cells.eights;
    let white = (table_makes_white(block, vec4(background)) ^ vec4(next_background)) & inside & ~dying;
    let aging = (cells.ones | dying) & ~white & ~at_last_state(cells);
    let carry = cells.ones & cells.twos;
    return Ring(
        (~cells.ones & aging) | white,
        (cells.twos ^ cells.ones) & aging,
        (cells.fours ^ carry) & aging,
        (cells.eights ^ (carry & cells.fours)) & aging,
    );
}

// A two-state or Generations rule, for shared/fused.wgsl.

// Returns the next generation of the middle row, in which only the cells `inside` exist.
fn advance(above: Ring, cells: Ring, below: Ring, inside: vec4<u32>, is_second: bool) -> Ring {
    let north = white_in(above);
    let here = white_in(cells);
    let south = white_in(below);
    let block = array(
        from_west(north), north, from_east(north),
        from_west(here), here, from_east(here),
        from_west(south), south, from_east(south),
    );
    return next_states(cells, block, inside, is_second);
}

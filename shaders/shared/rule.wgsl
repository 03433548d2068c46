// The rule's sets of counts. With BUILT_IN_COUNTS they are B3/S23, with evolution on 4 or on nothing. Testing for
// those takes two or three instructions, where any other set takes eighteen.

fn is_birth(count: BlockCount) -> vec4<u32> {
    if BUILT_IN_COUNTS {
        return count.ones & count.twos & ~count.fours;
    }
    return count_in(params.birth, count);
}

// What becomes of living cells.
struct Fates {
    survive: vec4<u32>,
    evolve: vec4<u32>,
    // The cells that have three or more neighbors of their color.
    crowded: vec4<u32>,
}

// `count` is of each cell's own color. Neither set holds 0, so an empty cell matches neither.
fn fates(count: BlockCount, magenta: vec4<u32>) -> Fates {
    if BUILT_IN_COUNTS {
        let four_or_five = count.fours & ~count.twos;
        let survive = is_birth(count) | (four_or_five & ~count.ones);
        return Fates(survive, four_or_five & count.ones & vec4(params.has_evolution), count.fours);
    }
    let may_survive = count_in(params.survival, count);
    let evolve = count_in(params.evolution, count) & (magenta | vec4(params.evolution_first) | ~may_survive);
    return Fates(may_survive & ~evolve, evolve, count.fours | count.eights);
}

// Whether some colors must be counted, given a number that is 0 if none of their cells is near. Under birth on 0 an
// absent color can be born. A software driver runs both sides of a branch, so there the test would only cost time.
fn must_count(cells: u32) -> bool {
    return !SKIPS_BRANCHES || (cells | params.birth.terms_0_to_3.x) != 0u;
}

// The nine-color rule without timers or movers, for shared/fused.wgsl.
//
// Columns are counted before rows, so that each generation has only two rows of cells to remember. Colors above white
// are counted in pairs, and a pair that is absent from three rows is skipped.

// Some of the cells of three rows.
struct Rows {
    above: vec4<u32>,
    middle: vec4<u32>,
    below: vec4<u32>,
}

// What the colors so far have found for each cell: the count of its own color, and whether the lowest color that could
// be born there is odd.
struct Counts {
    own: BlockCount,
    born_odd: vec4<u32>,
}

fn both(a: Rows, b: Rows) -> Rows {
    return Rows(a.above & b.above, a.middle & b.middle, a.below & b.below);
}

// All of `part` must be in `whole`.
fn without(whole: Rows, part: Rows) -> Rows {
    return Rows(whole.above ^ part.above, whole.middle ^ part.middle, whole.below ^ part.below);
}

// Counts the cells of one color, and returns where it could be born.
fn count_color(counts: ptr<function, Counts>, cells: Rows) -> vec4<u32> {
    let column = count_row(cells.above, cells.middle, cells.below);
    let count = count_block(
        RowCount(from_west(column.ones), from_west(column.twos)),
        column,
        RowCount(from_east(column.ones), from_east(column.twos)),
    );
    let own = (*counts).own;
    (*counts).own = BlockCount(
        own.ones | (count.ones & cells.middle),
        own.twos | (count.twos & cells.middle),
        own.fours | (count.fours & cells.middle),
        own.eights | (count.eights & cells.middle),
    );
    return is_birth(count);
}

// Does the same for an even color and the odd one above it. Lower pairs must come later, so that they overwrite the
// births of higher ones.
fn count_pair(counts: ptr<function, Counts>, pair: Rows, ones: Rows) -> vec4<u32> {
    var births = vec4(0u);
    if !ALL_WHITE && must_count(or_lanes(pair.above | pair.middle | pair.below)) {
        let odd = both(pair, ones);
        let odd_births = count_color(counts, odd);
        let even_births = count_color(counts, without(pair, odd));
        (*counts).born_odd = ((*counts).born_odd | odd_births) & ~even_births;
        births = odd_births | even_births;
    }
    return births;
}

// Returns the next generation of the middle row, in which only the cells `inside` exist.
fn advance(above: Ring, cells: Ring, below: Ring, inside: vec4<u32>, is_second: bool) -> Ring {
    let ones = Rows(above.ones, cells.ones, below.ones);
    let twos = Rows(above.twos, cells.twos, below.twos);
    let fours = Rows(above.fours, cells.fours, below.fours);
    let sixes = both(twos, fours);
    var counts: Counts;
    let born_8_or_9 = count_pair(&counts, Rows(above.eights, cells.eights, below.eights), ones);
    let born_6_or_7 = count_pair(&counts, sixes, ones);
    let born_4_or_5 = count_pair(&counts, without(fours, sixes), ones);
    let born_2_or_3 = count_pair(&counts, without(twos, sixes), ones);
    let born_1 = count_color(&counts, Rows(white_in(above), white_in(cells), white_in(below)));

    let empty = inside & ~(cells.ones | cells.twos | cells.fours | cells.eights);
    let above_1 = empty & ~born_1;
    let above_3 = above_1 & ~born_2_or_3;
    let above_5 = above_3 & ~born_4_or_5;
    let born = Ring(
        empty & (born_1 | counts.born_odd),
        (above_1 ^ above_3) | (above_5 & born_6_or_7),
        above_3 & (born_4_or_5 | born_6_or_7),
        above_5 & ~born_6_or_7 & born_8_or_9,
    );

    let magenta = cells.ones & cells.eights;
    let fate = fates(counts.own, magenta);
    // Evolving adds one to a color, except that magenta becomes white.
    let to_white = fate.evolve & magenta;
    let carry_1 = (fate.evolve ^ to_white) & vec4(all_if(!ALL_WHITE));
    let carry_2 = carry_1 & cells.ones;
    let carry_4 = carry_2 & cells.twos;
    let stays = fate.survive | carry_1;
    return Ring(
        ((cells.ones ^ carry_1) & stays) | born.ones | to_white,
        ((cells.twos ^ carry_2) & stays) | born.twos,
        ((cells.fours ^ carry_4) & stays) | born.fours,
        ((cells.eights ^ (carry_4 & cells.fours)) & stays) | born.eights,
    );
}

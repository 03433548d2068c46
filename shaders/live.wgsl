// Phase 2: birth, survival, evolution and death, for 32 cells at a time.
//
// Reads the old board (`source`) and writes the middle one (`destination`). In a full generation it
// also takes the claims, runs the timers, and notes the rows in which `stagnate` has something to do.
//
// Without timers or movers FULL_GENERATION is false, and this stage is the whole generation.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// A mask for each color, four colors to a vector. Lanes for colors 0, 10 and 11 compile away.
struct ByColor {
    colors_0_to_3: vec4<u32>,
    colors_4_to_7: vec4<u32>,
    colors_8_to_11: vec4<u32>,
}

// For each color, how many of a cell and its two neighbors in the row have it.
struct RowCounts {
    colors_0_to_3: RowCount,
    colors_4_to_7: RowCount,
    colors_8_to_11: RowCount,
}

struct Outcome {
    cells: Planes,
    survived: u32,
    had_three_kin: u32,
    // Magenta cells that die to send a spore.
    spores: u32,
}

fn by_color(cells: Planes) -> ByColor {
    let low_two_bits = vec4(
        ~cells.x & ~cells.y,
        cells.x & ~cells.y,
        ~cells.x & cells.y,
        cells.x & cells.y,
    );
    return ByColor(
        low_two_bits & vec4(~(cells.z | cells.w)),
        low_two_bits & vec4(cells.z),
        vec4(~cells.x & cells.w, cells.x & cells.w, 0u, 0u),
    );
}

fn count_colors(row: Row) -> RowCounts {
    let west = by_color(row.west);
    let here = by_color(row.here);
    let east = by_color(row.east);
    return RowCounts(
        count_row(west.colors_0_to_3, here.colors_0_to_3, east.colors_0_to_3),
        count_row(west.colors_4_to_7, here.colors_4_to_7, east.colors_4_to_7),
        count_row(west.colors_8_to_11, here.colors_8_to_11, east.colors_8_to_11),
    );
}

// For each cell, the lane of its own color. Empty cells get 0.
fn own_lane(own: ByColor, low: vec4<u32>, middle: vec4<u32>, high: vec4<u32>) -> vec4<u32> {
    let lanes = (own.colors_0_to_3 & vec4(0u, ALL, ALL, ALL) & low)
        | (own.colors_4_to_7 & middle)
        | (own.colors_8_to_11 & high);
    return vec4(or_lanes(lanes));
}

// Covers `base` with the lowest of four colors that is set, the first of them being `first_color`.
fn lowest_color(base: Planes, candidates: vec4<u32>, first_color: u32) -> Planes {
    let odd = ~candidates.x & (candidates.y | (~candidates.z & candidates.w));
    let upper_pair = ~(candidates.x | candidates.y);
    return overlay(base, solid(first_color) | vec4(odd, upper_pair, 0u, 0u), or_lanes(candidates));
}

// Adds one to every color. The caller deals with magenta.
fn next_color(cells: Planes) -> Planes {
    return cells ^ vec4(ALL, cells.x, cells.x & cells.y, cells.x & cells.y & cells.z);
}

fn live(rule: Params, cells: Planes, above: RowCounts, middle: RowCounts, below: RowCounts) -> Outcome {
    let low = count_block(above.colors_0_to_3, middle.colors_0_to_3, below.colors_0_to_3);
    let mid = count_block(above.colors_4_to_7, middle.colors_4_to_7, below.colors_4_to_7);
    let high = count_block(above.colors_8_to_11, middle.colors_8_to_11, below.colors_8_to_11);

    var born = lowest_color(Planes(), count_in(rule.birth, high) & vec4(ALL, ALL, 0u, 0u), 8u);
    born = lowest_color(born, count_in(rule.birth, mid), 4u);
    born = lowest_color(born, count_in(rule.birth, low) & vec4(0u, ALL, ALL, ALL), 0u);

    let own = by_color(cells);
    let same_color_count = BlockCount(
        own_lane(own, low.ones, mid.ones, high.ones),
        own_lane(own, low.twos, mid.twos, high.twos),
        own_lane(own, low.fours, mid.fours, high.fours),
        own_lane(own, low.eights, mid.eights, high.eights),
    );
    // Neither set holds 0, so an empty cell matches neither.
    let may_survive = count_in(rule.survival, same_color_count).x;
    let may_evolve = count_in(rule.evolution, same_color_count).x;
    let magenta = own.colors_8_to_11.y;
    let evolves = may_evolve & (magenta | rule.evolution_first | ~may_survive);
    let survives = may_survive & ~evolves;

    let evolved = overlay(next_color(cells), vec4(~rule.has_movers, 0u, 0u, 0u), magenta);
    return Outcome(
        (born & vec4(~living(cells))) | (cells & vec4(survives)) | (evolved & vec4(evolves)),
        survives,
        same_color_count.fours.x | same_color_count.eights.x,
        evolves & magenta & rule.has_movers,
    );
}

// Updates a word's page of the journal, and returns the survivors that are stagnant. A word without a living
// cell can keep its stale pages, because any cell born there restarts later than they say.
fn tick_timers(word: vec2<u32>, step: u32, survived: u32, alive: u32) -> u32 {
    if alive == 0u {
        return 0u;
    }
    let watched = read_journal(word, WATCHED);
    let due = read_journal(word, step);
    update_journal(word, WATCHED, watched, watched & survived);
    update_journal(word, step, due, alive & ~survived);
    return survived & watched & due;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let rule = params;
    let strip = strip_of(id.x, !FULL_GENERATION || cells_may_run());
    let top_row = load_row(strip, strip.top);
    var cells = top_row.here;
    var above = count_colors(load_row(strip, strip.top - 1u));
    var middle = count_colors(top_row);

    let equal_before = strips[id.x].equal_rows;
    var equal_rows = 0u;
    var acting_rows = 0u;
    var claims: StripClaims;
    if FULL_GENERATION {
        claims = take_strip_claims(id.x, strip);
    }
    let step = control.clock + (rule.has_timers & 1u) - control.wound_at;

    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.x, y);
        let row_bit = 1u << (y - strip.top);
        let row_below = load_row(strip, y + 1u);
        let below = count_colors(row_below);
        let outcome = live(rule, cells, above, middle, below);
        var next = outcome.cells & vec4(strip.inside);

        if FULL_GENERATION {
            let claimed = take_claims(word, claims.colors & all_if((claims.rows & row_bit) != 0u));
            next = overlay(next, claimed, living(claimed));
            let survived = outcome.survived & ~living(claimed);
            let stagnant = tick_timers(word, step, survived, living(next));
            let able = (outcome.had_three_kin & rule.has_movers)
                | (~colored(cells, WHITE) & rule.has_fights);
            acting_rows |= row_bit & all_if(((stagnant & able) | outcome.spores) != 0u);
        }

        // Stores cost the most, and most words of most boards do not change.
        equal_rows |= row_bit & all_if(all(next == cells));
        if (equal_rows & equal_before & row_bit) == 0u {
            textureStore(destination, word, next);
        }
        cells = row_below.here;
        above = middle;
        middle = below;
    }

    if strip.top < strip.bottom {
        strips[id.x].equal_rows = equal_rows;
        strips[id.x].acting_rows = acting_rows;
    }
}

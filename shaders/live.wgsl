// Phase 2: birth, survival, evolution and death, for 32 cells at a time.
//
// Reads the old board (`source`) and writes the middle one (`destination`), in the rows that are awake. In a full
// generation it also takes the claims, runs the timers, and lists the strips in which `stagnate` has something to do.
//
// Colors are counted in three groups: 1 to 3, 4 to 7, and 8 and 9. A group that is absent from three rows is skipped.
//
// Without timers or movers FULL_GENERATION is false, and this stage is the whole generation.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

const LIVING_0_TO_3 = vec4(0u, ALL, ALL, ALL);
const LIVING_8_TO_11 = vec4(ALL, ALL, 0u, 0u);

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
    // For each of these three groups, a number that is 0 if the row has none of its cells.
    present: vec3<u32>,
}

// For each cell, the lowest color so far that could be born there, and the count of its own color in every lane.
struct Counts {
    born: Planes,
    own: BlockCount,
}

struct Outcome {
    cells: Planes,
    survived: u32,
    // The cells that had three or more neighbors of their color.
    crowded: u32,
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
    let digits = row.west | row.here | row.east;
    let low = or_lanes((west.colors_0_to_3 | here.colors_0_to_3 | east.colors_0_to_3) & LIVING_0_TO_3);
    var counts: RowCounts;
    counts.present = vec3(low, digits.zw);
    if must_count(low) {
        counts.colors_0_to_3 = count_row(west.colors_0_to_3, here.colors_0_to_3, east.colors_0_to_3);
    }
    if must_count(digits.z) {
        counts.colors_4_to_7 = count_row(west.colors_4_to_7, here.colors_4_to_7, east.colors_4_to_7);
    }
    if must_count(digits.w) {
        counts.colors_8_to_11 = count_row(west.colors_8_to_11, here.colors_8_to_11, east.colors_8_to_11);
    }
    return counts;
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

// Adds the counts of four colors, of which only the `lanes` exist. `own` has the cells of each. Lower colors must come
// later, so that they overwrite the births of higher ones.
fn add_colors(counts: Counts, count: BlockCount, own: vec4<u32>, lanes: vec4<u32>, first_color: u32) -> Counts {
    return Counts(
        lowest_color(counts.born, is_birth(count) & lanes, first_color),
        BlockCount(
            counts.own.ones | vec4(or_lanes(count.ones & own & lanes)),
            counts.own.twos | vec4(or_lanes(count.twos & own & lanes)),
            counts.own.fours | vec4(or_lanes(count.fours & own & lanes)),
            counts.own.eights | vec4(or_lanes(count.eights & own & lanes)),
        ),
    );
}

fn live(cells: Planes, above: RowCounts, middle: RowCounts, below: RowCounts) -> Outcome {
    let own = by_color(cells);
    let present = above.present | middle.present | below.present;
    var counts: Counts;
    if must_count(present.z) {
        let count = count_block(above.colors_8_to_11, middle.colors_8_to_11, below.colors_8_to_11);
        counts = add_colors(counts, count, own.colors_8_to_11, LIVING_8_TO_11, 8u);
    }
    if must_count(present.y) {
        let count = count_block(above.colors_4_to_7, middle.colors_4_to_7, below.colors_4_to_7);
        counts = add_colors(counts, count, own.colors_4_to_7, vec4(ALL), 4u);
    }
    if must_count(present.x) {
        let count = count_block(above.colors_0_to_3, middle.colors_0_to_3, below.colors_0_to_3);
        counts = add_colors(counts, count, own.colors_0_to_3, LIVING_0_TO_3, 0u);
    }

    let magenta = own.colors_8_to_11.y;
    let fate = fates(counts.own, vec4(magenta));
    let survives = fate.survive.x;
    let evolves = fate.evolve.x;

    let evolved = overlay(next_color(cells), vec4(~params.has_movers, 0u, 0u, 0u), magenta);
    return Outcome(
        (counts.born & vec4(~living(cells))) | (cells & vec4(survives)) | (evolved & vec4(evolves)),
        survives,
        fate.crowded.x,
        evolves & magenta & params.has_movers,
    );
}

// The step of the timers' period that this generation is.
fn timer_step() -> u32 {
    return clocks.clock + 1u - clocks.wound_at;
}

// The rows in which a cell becomes stagnant in this generation, unless it has restarted.
fn due_rows(index: u32) -> u32 {
    if FULL_GENERATION && params.has_timers != 0u {
        return read_note(STEP_ROWS + timer_step(), index);
    }
    return 0u;
}

fn wanted_rows(index: u32) -> u32 {
    var rows = ~read_note(ASLEEP_ROWS + source_side, index) | due_rows(index);
    if FULL_GENERATION {
        rows |= read_note(CLAIMED_ROWS, index);
    }
    return rows & rows_of_strip(index);
}

// Enters a word's restarts in the journal, and returns the survivors that are watched.
fn tick_timers(word: vec2<u32>, step: u32, survived: u32, restarted: u32) -> u32 {
    let watched = read_journal(word, WATCHED);
    update_journal(word, WATCHED, watched, watched & survived);
    update_journal(word, step, 0u, restarted);
    return watched & survived;
}

// Masks of the rows of a strip, which a walk down it finds.
struct Findings {
    changes: vec3<u32>,
    living: u32,
    restarted: u32,
    // The rows with a watched cell that could act, with one that could only if a neighbor died, and with a magenta cell
    // that sends a spore.
    able: u32,
    enclosed: u32,
    spores: u32,
}

fn compute_rows(strip: Strip, rows: u32, equal_rows: u32, claims: StripClaims) -> Findings {
    var found: Findings;
    var cells: Planes;
    var above: RowCounts;
    var middle: RowCounts;
    // For the same two rows and the next, the cells that are empty or beside an empty one in their row.
    var gaps = vec3(0u);
    let step = timer_step();
    var left = rows;
    var row = next_row(-2, left, 1);
    loop {
        let row_below = load_row(strip, strip.top + u32(row));
        let below = count_colors(row_below);
        gaps = vec3(gaps.yz, or_lanes(vec4(empty_in_row(strip, strip.top + u32(row), row_below), 0u)));
        let row_bit = left & (1u << u32(max(row - 1, 0))) & all_if(row > 0);
        if row_bit != 0u {
            let word = first_word(strip, row_bit);
            let outcome = live(cells, above, middle, below);
            var next = outcome.cells & vec4(strip.inside);
            if FULL_GENERATION {
                let claimed = take_claims(word, claims.colors & all_if((claims.rows & row_bit) != 0u));
                next = overlay(next, claimed, living(claimed));
                let survived = outcome.survived & ~living(claimed);
                let restarted = living(next) & ~survived & params.has_timers;
                let watched = tick_timers(word, step, survived, restarted);
                let parents = watched & outcome.crowded & params.has_movers;
                let fighters = watched & ~colored(cells, WHITE) & params.has_fights;
                found.able |= row_bit & all_if(((parents & (gaps.x | gaps.y | gaps.z)) | fighters) != 0u);
                found.enclosed |= row_bit & all_if(parents != 0u);
                found.restarted |= row_bit & all_if(restarted != 0u);
                found.spores |= row_bit & all_if(outcome.spores != 0u);
            }
            // Stores cost the most, and most words of most boards do not change.
            let changed = or_lanes(next ^ cells);
            if (changed | (row_bit & ~equal_rows)) != 0u {
                textureStore(destination, word, next);
            }
            found.changes |= changes_in(row_bit, changed, strip.last_bit);
            found.living |= row_bit & all_if(living(next) != 0u);
        }
        cells = row_below.here;
        above = middle;
        middle = below;
        left ^= row_bit;
        if left == 0u {
            break;
        }
        row = next_row(row, left, 1);
    }
    return found;
}

// Replaces the `computed` rows of a strip's note of enclosed cells.
fn note_enclosed(index: u32, computed: u32, enclosed: u32) {
    let before = read_note(ENCLOSED_ROWS, index);
    let after = (before & ~computed) | enclosed;
    if after != before {
        write_note(ENCLOSED_ROWS, index, after);
        atomicAdd(&control.enclosed_rows, countOneBits(after) - countOneBits(before));
    }
}

fn compute_strip(index: u32, rows: u32) {
    var claims: StripClaims;
    if FULL_GENERATION {
        claims = take_strip_claims(index);
    }
    let equal_rows = read_note(EQUAL_ROWS, index);
    let place = place_among(params.row_words, index);
    let found = compute_rows(strip_at(place), rows, equal_rows, claims);

    write_note(ASLEEP_ROWS + source_side, index, ALL);
    write_note(EQUAL_ROWS, index, (equal_rows | rows) & ~found.changes.y);
    write_note(EMPTY_ROWS, index, (read_note(EMPTY_ROWS, index) | rows) & ~found.living);
    note_changes(source_side ^ 1u, word_strips(), place, found.changes);
    if FULL_GENERATION {
        let stagnant_rows = read_note(STAGNANT_ROWS, index) | due_rows(index);
        let acting_rows = (found.able & stagnant_rows) | found.spores;
        note_enclosed(index, rows, found.enclosed & stagnant_rows & ~acting_rows);
        if params.has_timers != 0u {
            write_note(STAGNANT_ROWS, index, stagnant_rows);
            write_note(STEP_ROWS + timer_step(), index, found.restarted);
        }
        if acting_rows != 0u {
            write_note(ACTING_ROWS, index, acting_rows);
            write_note(ACTING_LIST, atomicAdd(&control.acting_strips, 1u), pack_place(place));
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_constants();
    if FULL_GENERATION && id.x == 0u {
        atomicStore(&control.fought_strips, 0u);
    }
    let stride = groups.x * WORKGROUP_SIZE;
    let count = params.strip_count & all_if(!FULL_GENERATION || cells_may_run());
    var found = find_strip(id.x, stride, count);
    if found.rows == 0u {
        return;
    }
    loop {
        compute_strip(found.index, found.rows);
        found = find_strip(found.index + stride, stride, count);
        if found.rows == 0u {
            break;
        }
    }
}

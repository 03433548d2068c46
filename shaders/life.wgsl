// LIFE_GENERATIONS generations at once, for white cells alone under a Life-like rule.
//
// With one plane to keep, a vector is 128 cells of one row: three words to compute,
// and a fourth with the 16 cells to the east of them and the 16 to the west, which closes a ring.
// The cells at the ring's seam go wrong, by one cell a generation, and never reach the three words.
//
// Rows stream down through a chain of stages, each a generation later and a row behind the one
// before, so the board is read and written once for all of them.
//
// With wrapping edges the width must be a whole number of words. With IS_CONWAY, B3/S23 gets its
// own, shorter formula.

@group(1) @binding(1) var destination: texture_storage_2d<r32uint, write>;

// What a generation remembers of the last two rows that it was given.
struct Stage {
    above: RowCount,
    middle: RowCount,
    cells: vec4<u32>,
}

fn next_cells(rule: Params, cells: vec4<u32>, count: BlockCount) -> vec4<u32> {
    if IS_CONWAY {
        // Three in the block, or four with the cell itself.
        let three = count.ones & count.twos & ~count.fours;
        return three | (cells & count.fours & ~(count.ones | count.twos));
    }
    return (cells & count_in(rule.survival, count)) | (~cells & count_in(rule.birth, count));
}

// Takes row y + 1 of one generation and returns row y of the next.
fn advance(
    rule: Params,
    stage: ptr<function, Stage>,
    row: vec4<u32>,
    y: i32,
    inside: vec4<u32>,
) -> vec4<u32> {
    let west = (row << vec4(1u)) | (row.wxyz >> vec4(31u));
    let east = (row >> vec4(1u)) | (row.yzwx << vec4(31u));
    let below = count_row(west, row, east);
    let next = next_cells(rule, (*stage).cells, count_block((*stage).above, (*stage).middle, below));
    *stage = Stage((*stage).middle, below, row);
    return next & inside & vec4(all_if(u32(y) < rule.height) | rule.wraps);
}

// The word that holds virtual word x, which may be off the board, and the cells of it that exist.
fn locate(x: i32) -> vec2<u32> {
    let word = u32(x + i32(params.row_words)) % params.row_words;
    let exists = all_if(u32(x) < params.row_words) | params.wraps;
    return vec2(word, low_bits(last_bit_of(word) + 1u) & exists);
}

fn close_ring(east: u32, west: u32) -> u32 {
    return (east & 0x0000ffffu) | (west & 0xffff0000u);
}

fn white_cells(x: u32, y: u32) -> u32 {
    return source_word(vec2(x, y)).x;
}

fn store(x: u32, y: i32, cells: u32) {
    if x < params.row_words {
        textureStore(destination, vec2(x, u32(y)), vec4(cells));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    const DEPTH = i32(LIFE_GENERATIONS);
    let rule = params;
    let strips_across = (rule.row_words + LIFE_WORDS - 1u) / LIFE_WORDS;
    let x = id.x % strips_across * LIFE_WORDS;
    let top = i32(id.x / strips_across * rule.life_strip_rows);
    let bottom = min(top + i32(rule.life_strip_rows), i32(rule.height));

    let west = locate(i32(x) - 1);
    let a = locate(i32(x));
    let b = locate(i32(x) + 1);
    let c = locate(i32(x) + 2);
    let east = locate(i32(x) + 3);
    let inside = vec4(a.y, b.y, c.y, close_ring(east.y, west.y));

    // Separate variables, because an indexed array would leave the registers.
    var stage_1: Stage;
    var stage_2: Stage;
    var stage_3: Stage;
    var stage_4: Stage;
    var stage_5: Stage;
    var stage_6: Stage;
    var stage_7: Stage;
    var stage_8: Stage;
    const_assert LIFE_GENERATIONS == 8u && LIFE_WORDS == 3u;

    var wrapped_y = (u32(top) + LIFE_GENERATIONS * (rule.height - 1u)) % rule.height;
    for (var y = top - DEPTH; y < select(y, bottom + DEPTH, top < bottom); y++) {
        var row = vec4(
            white_cells(a.x, wrapped_y),
            white_cells(b.x, wrapped_y),
            white_cells(c.x, wrapped_y),
            close_ring(white_cells(east.x, wrapped_y), white_cells(west.x, wrapped_y)),
        );
        row &= inside & vec4(row_exists(u32(y)));
        wrapped_y = select(wrapped_y + 1u, 0u, wrapped_y + 1u == rule.height);

        row = advance(rule, &stage_1, row, y - 1, inside);
        row = advance(rule, &stage_2, row, y - 2, inside);
        row = advance(rule, &stage_3, row, y - 3, inside);
        row = advance(rule, &stage_4, row, y - 4, inside);
        row = advance(rule, &stage_5, row, y - 5, inside);
        row = advance(rule, &stage_6, row, y - 6, inside);
        row = advance(rule, &stage_7, row, y - 7, inside);
        row = advance(rule, &stage_8, row, y - 8, inside);

        if y - DEPTH >= top {
            store(x, y - DEPTH, row.x);
            store(x + 1u, y - DEPTH, row.y);
            store(x + 2u, y - DEPTH, row.z);
        }
    }
}

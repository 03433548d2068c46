// LIFE_GENERATIONS generations at once, for white cells alone under a Life-like rule.
//
// With one plane to keep, a vector is 128 cells of one row: three words to compute,
// and a fourth with the 16 cells to the east of them and the 16 to the west, which closes a ring.
// The cells at the ring's seam go wrong, by one cell a generation, and never reach the three words.
//
// Rows stream down through a chain of stages, each a generation later and a row behind the one
// before, so the board is read and written once for all of them.
//
// A row is stored a little longer than the board is wide. With wrapping edges it starts over there,
// so that any 16 cells of the ring that it makes lie side by side. With IS_CONWAY, B3/S23 gets its
// own, shorter formula, and the width of a torus must be a multiple of 16.

@group(1) @binding(1) var destination: texture_storage_2d<r32uint, write>;

// What a generation remembers of the last two rows that it was given.
struct Stage {
    above: RowCount,
    middle: RowCount,
    cells: vec4<u32>,
}

fn next_cells(cells: vec4<u32>, count: BlockCount) -> vec4<u32> {
    if IS_CONWAY {
        // A cell lives if its 3x3 block has three living cells, or four including itself.
        let three = count.ones & count.twos & ~count.fours;
        return three | (cells & count.fours & ~(count.ones | count.twos));
    }
    return (cells & count_in(params.survival, count)) | (~cells & count_in(params.birth, count));
}

// Takes row y + 1 of one generation and returns row y of the next.
fn advance(
    stage: ptr<function, Stage>,
    row: vec4<u32>,
    y: i32,
    inside: vec4<u32>,
) -> vec4<u32> {
    let west = (row << vec4(1u)) | (row.wxyz >> vec4(31u));
    let east = (row >> vec4(1u)) | (row.yzwx << vec4(31u));
    let below = count_row(west, row, east);
    let next = next_cells((*stage).cells, count_block((*stage).above, (*stage).middle, below));
    *stage = Stage((*stage).middle, below, row);
    return next & inside & vec4(all_if(u32(y) < params.height) | params.wraps);
}

// Which of the 32 cells from this column on exist.
fn on_board(column: i32) -> u32 {
    let count = select(0u, params.width - u32(column), u32(column) < params.width);
    return select(0u, low_bits(min(count, 32u)), count != 0u) | params.wraps;
}

fn close_ring(east: u32, west: u32) -> u32 {
    return (east & 0xffffu) | (west << 16u);
}

fn white_cells(x: u32, y: u32) -> u32 {
    return source_word(vec2(x, y)).x;
}

// The 16 cells from a column on, and perhaps more. Only at the ends of a row can they span two words.
fn half_word(column: u32, y: u32) -> u32 {
    var cells = white_cells(column / 32u, y) >> (column % 32u);
    if !IS_CONWAY && column % 32u > 16u {
        cells |= white_cells(column / 32u + 1u, y) << (32u - column % 32u);
    }
    return cells;
}

fn store(x: u32, y: i32, cells: u32) {
    textureStore(destination, vec2(x, u32(y)), vec4(cells));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    const DEPTH = i32(LIFE_GENERATIONS);
    load_constants();
    let strips_across = params.life_row_words / LIFE_WORDS;
    let x = id.x % strips_across * LIFE_WORDS;
    let top = i32(id.x / strips_across * params.life_strip_rows);
    let bottom = min(top + i32(params.life_strip_rows), i32(params.height));

    // The first columns of the halves beyond the strip. A board is at least four cells wide.
    let first = x * 32u;
    let beyond = first + LIFE_WORDS * 32u;
    let west = select(first - 16u, (4u * params.width - 16u) % params.width, x == 0u);
    let east = select(beyond, beyond % params.width, beyond == params.life_row_words * 32u);
    let inside = vec4(
        on_board(i32(first)),
        on_board(i32(first) + 32),
        on_board(i32(first) + 64),
        close_ring(on_board(i32(beyond)), on_board(i32(first) - 16)),
    );

    // These are separate variables, because an indexed array would not stay in registers.
    var stage_1: Stage;
    var stage_2: Stage;
    var stage_3: Stage;
    var stage_4: Stage;
    var stage_5: Stage;
    var stage_6: Stage;
    var stage_7: Stage;
    var stage_8: Stage;
    const_assert LIFE_GENERATIONS == 8u && LIFE_WORDS == 3u;

    var wrapped_y = (u32(top) + LIFE_GENERATIONS * (params.height - 1u)) % params.height;
    for (var y = top - DEPTH; y < select(y, bottom + DEPTH, top < bottom); y++) {
        var row = vec4(
            white_cells(x, wrapped_y),
            white_cells(x + 1u, wrapped_y),
            white_cells(x + 2u, wrapped_y),
            close_ring(half_word(east, wrapped_y), half_word(west, wrapped_y)),
        );
        row &= inside & vec4(row_exists(u32(y)));
        wrapped_y = select(wrapped_y + 1u, 0u, wrapped_y + 1u == params.height);

        row = advance(&stage_1, row, y - 1, inside);
        row = advance(&stage_2, row, y - 2, inside);
        row = advance(&stage_3, row, y - 3, inside);
        row = advance(&stage_4, row, y - 4, inside);
        row = advance(&stage_5, row, y - 5, inside);
        row = advance(&stage_6, row, y - 6, inside);
        row = advance(&stage_7, row, y - 7, inside);
        row = advance(&stage_8, row, y - 8, inside);

        if y - DEPTH >= top {
            store(x, y - DEPTH, row.x);
            store(x + 1u, y - DEPTH, row.y);
            store(x + 2u, y - DEPTH, row.z);
        }
    }
}

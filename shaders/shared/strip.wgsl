// A cell stage works on strips, one word wide and several rows tall. Walking down a strip loads each row once for the
// three rows that need it, and neighboring invocations touch neighboring texels.

struct Strip {
    x: u32,
    top: u32,
    // One past the last row. A strip beyond the board has no rows.
    bottom: u32,
    // The cells of the word that are on the board, and the last of them.
    inside: u32,
    last_bit: u32,
    // The words to either side, and 1 if there is one or 0 at a wall.
    west_x: u32,
    east_x: u32,
    has_west: u32,
    has_east: u32,
    west_last_bit: u32,
}

// A word of cells, and at the same bits their neighbors to the west and to the east.
struct Row {
    west: Planes,
    here: Planes,
    east: Planes,
}

fn last_bit_of(word_x: u32) -> u32 {
    return min(params.width - 1u - word_x * 32u, 31u);
}

// A strip in the column of word x, with no rows yet.
fn strip_in(x: u32) -> Strip {
    let last_word = params.row_words - 1u;
    var strip: Strip;
    strip.x = x;
    strip.last_bit = last_bit_of(strip.x);
    strip.inside = low_bits(strip.last_bit + 1u);
    strip.west_x = select(strip.x - 1u, last_word, strip.x == 0u);
    strip.east_x = select(strip.x + 1u, 0u, strip.x == last_word);
    strip.has_west = (u32(strip.x != 0u) | params.wraps) & 1u;
    strip.has_east = (u32(strip.x != last_word) | params.wraps) & 1u;
    strip.west_last_bit = last_bit_of(strip.west_x);
    return strip;
}

// The strip in this column and row among the strips.
fn strip_at(place: vec2<u32>) -> Strip {
    var strip = strip_in(place.x);
    strip.top = place.y << params.strip_shift;
    strip.bottom = min(strip.top + (1u << params.strip_shift), params.height);
    return strip;
}

fn place_among(columns: u32, index: u32) -> vec2<u32> {
    let y = index / columns;
    return vec2(index - y * columns, y);
}

fn strip_of(index: u32) -> Strip {
    return strip_at(place_among(params.row_words, index));
}

// All ones if row y exists. It may be one above the board (wrapped around to ALL) or one below.
fn row_exists(y: u32) -> u32 {
    return all_if(y < params.height) | params.wraps;
}

struct WordsAcross {
    west: vec2<u32>,
    here: vec2<u32>,
    east: vec2<u32>,
}

// The words west of, in and east of the strip at row y, which may be one off the board.
fn words_across(strip: Strip, y: u32) -> WordsAcross {
    let row = select(select(y, 0u, y >= params.height), params.height - 1u, y == ALL);
    return WordsAcross(vec2(strip.west_x, row), vec2(strip.x, row), vec2(strip.east_x, row));
}

// Beyond a wall the cells read as empty, which no color counts.
fn join_row(strip: Strip, y: u32, west: Planes, middle: Planes, east: Planes) -> Row {
    let exists = row_exists(y);
    let here = middle & vec4(exists);
    return Row(
        (here << vec4(1u)) | ((west >> vec4(strip.west_last_bit)) & vec4(strip.has_west & exists)),
        here,
        (here >> vec4(1u)) | ((east & vec4(strip.has_east & exists)) << vec4(strip.last_bit)),
    );
}

fn load_row(strip: Strip, y: u32) -> Row {
    let at = words_across(strip, y);
    return join_row(strip, y, source_word(at.west), source_word(at.here), source_word(at.east));
}

// Returns the empty cells of a row's three words. Beyond a wall there are none.
fn empty_in_row(strip: Strip, y: u32, row: Row) -> vec3<u32> {
    let on_board = vec3(
        ~1u | strip.has_west,
        ALL,
        (strip.inside >> 1u) | (strip.has_east << strip.last_bit),
    );
    return ~vec3(living(row.west), living(row.here), living(row.east)) & on_board & vec3(row_exists(y));
}

// A mask of all the rows of a strip that begins at `top`, and is at most this tall.
fn rows_from(top: u32, shift: u32) -> u32 {
    return low_bits(min(1u << shift, params.height - top));
}

// The same for the strip of this number. Only the last strips can be short, so this needs no division.
fn rows_of_strip(index: u32) -> u32 {
    let last_top = ((params.height - 1u) >> params.strip_shift) << params.strip_shift;
    return rows_from(select(0u, last_top, index + params.row_words >= params.strip_count), params.strip_shift);
}

// Returns the next row to load for a walk down a strip, after `row`, or a negative one at its start. Each of the
// rows that are `left` needs those within `reach` of it.
fn next_row(row: i32, left: u32, reach: i32) -> i32 {
    return max(row + 1, i32(firstTrailingBit(left)) - reach);
}

// The word in the topmost of a mask of the strip's rows.
fn first_word(strip: Strip, rows: u32) -> vec2<u32> {
    return vec2(strip.x, strip.top + firstTrailingBit(rows));
}

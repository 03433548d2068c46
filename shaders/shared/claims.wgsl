// Claims on cells. They are only ever ORed together, so the order of threads makes no difference.

fn claim_slot(word: vec2<u32>, color: u32) -> u32 {
    return word_index(word) * 9u + color - 1u;
}

// Marks the claimed rows in the strips' notes. Bit i of `rows` is the word i rows below `word`.
fn note_claims(word: vec2<u32>, rows: u32, color: u32) {
    var left = rows;
    loop {
        let first = firstTrailingBit(left);
        let strip_y = (word.y + first) >> params.strip_shift;
        let row = word.y + first - (strip_y << params.strip_shift);
        let in_strip = (left >> first) & low_bits((1u << params.strip_shift) - row);
        let strip = word_index(vec2(word.x, strip_y));
        add_to_note(CLAIMED_ROWS, strip, in_strip << row);
        add_to_note(CLAIMED_COLORS, strip, 1u << color);
        left ^= in_strip << first;
        if left == 0u {
            break;
        }
    }
}

// Claims one cell.
fn settle(cell: vec2<u32>, color: u32) {
    let word = vec2(cell.x / 32u, cell.y);
    if atomicOr(&settled[claim_slot(word, color)], 1u << (cell.x % 32u)) == 0u {
        add_to_note(CLAIMED_ROWS, strip_index(word), strip_row_bit(word));
        add_to_note(CLAIMED_COLORS, strip_index(word), 1u << color);
    }
}

// A stage cannot read the texture that it writes. So a word with a fight's victim is passed to `commit` in
// `struck`, which is unused by then. All invocations that do this for a word store the same value.
fn pass_to_commit(word: vec2<u32>, cells: Planes) {
    let first = claim_slot(word, 1u);
    atomicStore(&struck[first], cells.x);
    atomicStore(&struck[first + 1u], cells.y);
    atomicStore(&struck[first + 2u], cells.z);
    atomicStore(&struck[first + 3u], cells.w);
}

fn take_set_aside(word: vec2<u32>) -> Planes {
    let first = claim_slot(word, 1u);
    return vec4(
        atomicExchange(&struck[first], 0u),
        atomicExchange(&struck[first + 1u], 0u),
        atomicExchange(&struck[first + 2u], 0u),
        atomicExchange(&struck[first + 3u], 0u),
    );
}

// Extends seeds upward along `links`, the bits that are joined to the bit below them. Adding a one
// to a run of ones carries to its end.
fn follow_links(seeds: u32, links: u32) -> u32 {
    let entered = (seeds << 1u) & links;
    return seeds | entered | (((links + entered) ^ links) & links);
}

// The runs of one color in a word that hold a seed.
fn whole_runs(seeds: u32, cells: Planes) -> u32 {
    let links = alike(cells, cells << vec4(1u));
    let downward = reverseBits(follow_links(reverseBits(seeds), reverseBits(links) << 1u));
    return follow_links(seeds, links) | downward;
}

// Claims whole runs of a struck group, and returns the word's cells that this color had struck before. A caller
// that strikes a new cell must make the flood spread from it, which also marks it in the strip's notes.
fn strike(word: vec2<u32>, cells: u32, color: u32) -> u32 {
    return atomicOr(&struck[claim_slot(word, color)], cells);
}

// In a mask of a tile's rows, bit 0 is the row above the tile, and the row below follows its last.
fn tile_row_bit(y: u32) -> u32 {
    return 2u << (y % TILE_ROWS);
}

// Queues some rows of a tile, so that these colors' floods spread from them when this side's queue is next
// read.
fn enqueue(side: u32, tile: vec2<u32>, rows: u32, colors: u32) {
    atomicOr(&tiles[word_index(tile)].waiting_rows[side], rows);
    if atomicOr(&tiles[word_index(tile)].waiting_colors[side], colors) == 0u {
        tiles[atomicAdd(&control.queued[side], 1u)].queue_entry[side] = pack_place(tile);
    }
}

struct StripClaims {
    rows: u32,
    colors: u32,
}

// Which rows of a strip hold claims, and of which colors. The caller takes them all.
fn take_strip_claims(index: u32) -> StripClaims {
    return StripClaims(
        atomicExchange(&notes[note_slot(CLAIMED_ROWS, index)], 0u),
        atomicExchange(&notes[note_slot(CLAIMED_COLORS, index)], 0u),
    );
}

// The winning color of each cell of a word that one of `colors` claims. Clears those claims.
fn take_claims(word: vec2<u32>, colors: u32) -> Planes {
    var winners = Planes();
    // The lowest color goes first, so that higher ones overwrite it.
    var left = colors;
    if left != 0u {
        loop {
            let color = firstTrailingBit(left);
            let slot = claim_slot(word, color);
            let cells = atomicExchange(&settled[slot], 0u) | atomicExchange(&struck[slot], 0u);
            winners = overlay(winners, solid(color), cells);
            left &= left - 1u;
            if left == 0u {
                break;
            }
        }
    }
    return winners;
}

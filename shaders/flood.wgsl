// Phase 1, continued: spreads each strike over the struck cell's whole group.
//
// A *lead* is a tile with struck cells that have yet to spread. An invocation sweeps down and up its
// tile until the flood stops growing, and leaves leads for the tiles around, so the cost follows the
// group and not the board. A small workgroup shares its leads out in waves, so a flood that branches
// spreads every way at once.
//
// Whatever a workgroup has no room or no steps left for goes to the other queue, where the next round
// shares it out over more workgroups. Until that queue stays empty, the generation is held back. The
// step budget keeps a round short, and its loops below the 65,535 iterations after which some drivers
// end them silently.

const RING_LENGTH = 256u;
// A tile costs this many steps in addition to its rows.
const TILE_STEPS = 16u;

struct Lead {
    tile: u32,
    rows: u32,
    colors: u32,
}

// The state that a wave starts from.
struct Wave {
    ring_end: u32,
    queued: u32,
    steps: u32,
    has_movers: u32,
}

// These do not start as zeros, because FXC takes many seconds over the code that would clear the ring.
var<workgroup> ring: array<Lead, RING_LENGTH>;
var<workgroup> ring_end: atomic<u32>;
var<workgroup> most_steps: atomic<u32>;
var<workgroup> next_wave: Wave;
// Where the ring would run into the leads that this wave is reading.
var<private> ring_limit: u32;
var<private> steps: u32;

// The flood's cells that cross out of a tile.
struct Spill {
    // The rows above and below the tile, if they gained cells.
    rows: u32,
    // The colors of the struck cells along its sides, with a bit for each row.
    west: Planes,
    east: Planes,
}

// The bit of the row below a tile. The board's last tiles may be short.
fn below_bit(tile: vec2<u32>) -> u32 {
    return 2u << min(TILE_ROWS, params.height - tile.y * TILE_ROWS);
}

// The rows in and next to a tile that exist.
fn reachable_rows(tile: vec2<u32>) -> u32 {
    let above = u32(tile.y != 0u);
    let below = select(0u, below_bit(tile), (tile.y + 1u) * TILE_ROWS < params.height);
    return (below_bit(tile) - 2u) | above | below | ((1u | below_bit(tile)) & params.wraps);
}

fn word_of(tile: vec2<u32>, row: u32) -> vec2<u32> {
    return wrap_around(
        vec2<i32>(vec2(tile.x, tile.y * TILE_ROWS + row - 1u)),
        vec2(params.row_words, params.height),
    );
}

// The cells that touch one of their color in the row above or below.
fn touching(cells: Planes, other_row: Planes) -> u32 {
    return alike(cells, other_row)
        | alike(cells, other_row << vec4(1u))
        | alike(cells, other_row >> vec4(1u));
}

// Floods one tile from some of its rows.
fn sweep(tile: vec2<u32>, start_rows: u32, color: u32) -> Spill {
    let reachable = reachable_rows(tile);
    let own_rows = below_bit(tile) - 2u;
    let last_bit = last_bit_of(tile.x);
    var spill: Spill;
    // The rows with cells that have yet to spread in this sweep's direction, and in the other.
    var downward = true;
    var ahead = start_rows;
    var behind = start_rows;
    var claimed = start_rows;
    // The row just visited, as its struck cells and the rest, and the next row if they spread to it.
    var front = Planes();
    var passed_over = Planes();
    var next = 0u;
    loop {
        if (ahead | next) == 0u {
            downward = !downward;
            ahead = behind;
            behind = 0u;
        }
        let row = select(firstLeadingBit(ahead | next), firstTrailingBit(ahead | next), downward);
        let row_bit = 1u << row;
        let word = word_of(tile, row);
        let cells = source_word(word);
        let runs = whole_runs(touching(cells, front), cells);
        let before = strike(word, runs, color);
        let grew = row_bit & all_if((runs & ~before) != 0u);
        let spreads = (grew | (ahead & row_bit)) & own_rows;

        let edge = cells & vec4((runs | before) & all_if(spreads != 0u));
        next = select(spreads >> 1u, spreads << 1u, downward) & reachable;
        front = edge & vec4(all_if(next != 0u));
        ahead &= ~row_bit;
        behind |= grew & own_rows & all_if((touching(cells, passed_over) & runs & ~before) != 0u);
        passed_over = cells & vec4(~(runs | before));
        claimed |= grew;
        spill.west |= (edge & vec4(1u)) << vec4(row);
        spill.east |= ((edge >> vec4(last_bit)) & vec4(1u)) << vec4(row);
        steps++;
        if (ahead | next | behind) == 0u {
            break;
        }
    }
    note_claims(word_of(tile, 1u), (claimed & own_rows) >> 1u, color);
    spill.rows = claimed & ~own_rows;
    return spill;
}

// Strikes what touches the struck cells along a tile's side in `neighbor`, the tile on that side,
// whose facing cells are at `bit`. Returns the rows that gained cells.
fn cross_side(neighbor: vec2<u32>, side: Planes, bit: u32, color: u32) -> u32 {
    var grown = 0u;
    let struck_rows = living(side);
    for (var rows = widened(struck_rows) & reachable_rows(neighbor); rows != 0u; rows &= rows - 1u) {
        let row = firstTrailingBit(rows);
        let word = word_of(neighbor, row);
        let cells = source_word(word);
        let same_color = colored(side, color_of(cells, bit)) & struck_rows;
        if ((widened(same_color) >> row) & 1u) != 0u {
            let runs = whole_runs(1u << bit, cells);
            grown |= u32((runs & ~strike(word, runs, color)) != 0u) << row;
        }
        steps++;
    }
    return grown;
}

fn follow_later(tile: vec2<u32>, rows: u32, colors: u32) {
    let slot = atomicAdd(&ring_end, 1u);
    if slot < ring_limit {
        ring[slot % RING_LENGTH] = Lead(pack_place(tile), rows, colors);
    } else {
        enqueue(control.flood_side ^ 1u, tile, rows, colors);
    }
}

// Hands rows in and next to a tile to the tiles that own them.
fn follow_rows(tile: vec2<u32>, rows: u32, color: u32) {
    let own_rows = below_bit(tile) - 2u;
    var left = rows;
    while left != 0u {
        let row = firstTrailingBit(left);
        let y = word_of(tile, row).y;
        let is_own = ((own_rows >> row) & 1u) != 0u;
        follow_later(
            vec2(tile.x, y / TILE_ROWS),
            select(tile_row_bit(y), left & own_rows, is_own),
            1u << color,
        );
        left &= ~select(1u << row, own_rows, is_own);
    }
}

fn flood_tile(tile: vec2<u32>, rows: u32, color: u32) {
    let spill = sweep(tile, rows, color);
    for (var dx = -1; dx <= 1; dx++) {
        let grid = vec2(params.row_words, ALL);
        let place = vec2<i32>(tile) + vec2(dx, 0);
        let neighbor = wrap_around(place, grid);
        let exists = all_if(!off_grid(place, grid).x) | params.wraps;
        let side = select(spill.east, spill.west, dx < 0) & vec4(exists & all_if(dx != 0));
        let grown = cross_side(neighbor, side, select(0u, last_bit_of(neighbor.x), dx < 0), color);
        follow_rows(neighbor, select(grown, spill.rows, dx == 0), color);
    }
}

fn take_queued(index: u32) -> Lead {
    let side = control.flood_side;
    let place = tiles[index].queue_entry[side];
    let tile = word_index(unpack_place(place));
    let rows = atomicExchange(&tiles[tile].waiting_rows[side], 0u);
    return Lead(place, rows, atomicExchange(&tiles[tile].waiting_colors[side], 0u));
}

// Follows a lead, one color at a time.
fn follow(lead: Lead) {
    let tile = unpack_place(lead.tile);
    let others = lead.colors & (lead.colors - 1u);
    if steps >= params.flood_steps {
        enqueue(control.flood_side ^ 1u, tile, lead.rows, lead.colors);
        return;
    }
    flood_tile(tile, lead.rows, firstTrailingBit(lead.colors));
    if others != 0u {
        follow_later(tile, lead.rows, others);
    }
    atomicMax(&most_steps, steps + TILE_STEPS);
}

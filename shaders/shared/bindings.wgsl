// Group 0, which every compute stage has. Group 1 is two textures: the one that `source_word` reads,
// and one that the stage writes or that `middle_word` reads. Rust emits those two functions. No texture
// is ever a parameter, because naga cannot translate that for Metal and OpenGL if it is a storage one.

struct Control {
    status: Status,
    // This generation's movers: those still in flight, and those spawned.
    flying: atomic<u32>,
    spawned: atomic<u32>,
    // The lengths of the two flood queues, and which of them this round reads.
    queued: array<atomic<u32>, 2>,
    flood_side: u32,
    // The movers have flown, but their floods need another round.
    held: u32,
    // Whether this round's cell stages ran. `commit` cannot work that out, because it changes the state that
    // tells.
    cells_ran: u32,
    // Counts the generations in which timers ran: before this round, and after it.
    clock: u32,
    next_clock: u32,
    // The clock as it was when `wind` last ran.
    wound_at: u32,
    // The census: a count for each living color.
    population: array<atomic<u32>, 9>,
    // How far the living cells reach from the left, the top, the right and the bottom, or 0 with none.
    reach: array<atomic<u32>, 4>,
}

// What the stages tell each other about a strip, so that they can skip most of its rows. Bit i of a
// mask of rows is the strip's row i, and bit c of a mask of colors is color c.
struct StripNotes {
    // Rows in which the board and the middle board are known to be equal.
    equal_rows: u32,
    // Rows with a cell that may spawn or fight.
    acting_rows: u32,
    claimed_rows: atomic<u32>,
    claimed_colors: atomic<u32>,
}

// A flood's unit of work, one word wide and TILE_ROWS tall. Each field is there once for each queue.
struct Tile {
    // The colors that have yet to spread from here, and from which rows.
    waiting_colors: array<atomic<u32>, 2>,
    waiting_rows: array<atomic<u32>, 2>,
    // No tile is queued twice, so a queue's n-th entry is stored in the n-th tile.
    queue_entry: array<u32, 2>,
}

// New colors for the masked cells of one word.
struct Patch {
    cells: Planes,
    // x | y << 16, with x in words.
    word: u32,
    mask: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> control: Control;
// Two lists of `mover_limit` movers, in no order: the current generation's and the next one's.
@group(0) @binding(2) var<storage, read_write> movers: array<Mover>;
// Claims, as nine planes for each word of cells, one for each color. A flood must not mistake a settled mover
// for a cell that it has struck, so the two kinds are kept apart.
@group(0) @binding(3) var<storage, read_write> settled: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> struck: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> strips: array<StripNotes>;
@group(0) @binding(6) var<storage, read_write> tiles: array<Tile>;
// The patches are sorted by word.
@group(0) @binding(7) var<storage, read> patches: array<Patch>;
// See timers.wgsl.
@group(0) @binding(8) var journal: texture_storage_2d_array<r32uint, read_write>;
@group(0) @binding(9) var timer_planes: texture_storage_2d<r32uint, read_write>;

fn word_index(word: vec2<u32>) -> u32 {
    return word.y * params.row_words + word.x;
}

fn board_size() -> vec2<u32> {
    return vec2(params.width, params.height);
}

fn generation_due() -> bool {
    return control.status.generation != params.stop_at;
}

// The cell stages wait until every struck group has been claimed whole.
fn cells_may_run() -> bool {
    return generation_due() && atomicLoad(&control.queued[control.flood_side ^ 1u]) == 0u;
}

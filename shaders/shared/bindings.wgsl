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
    // The generation has begun, but its movers or their floods need another round.
    held: u32,
    // How many of the generation's movers have flown: before this round, and after it.
    flown: u32,
    next_flown: u32,
    // The lengths of the lists of strips for `stagnate` and for `commit`.
    acting_strips: atomic<u32>,
    fought_strips: atomic<u32>,
    // The rows in all the strips' notes of enclosed cells. With none, `stagnate` need not look at those notes.
    enclosed_rows: atomic<u32>,
    // Whether this round's cell stages ran. `commit` cannot work that out, because it changes the state that
    // tells.
    cells_ran: u32,
    // Counts the generations in which timers ran: before this round, and after it.
    clock: u32,
    next_clock: u32,
    // The clock as it was when `wind` last ran. `wind` itself reads the copy, which `commit` or the host makes after it.
    wound_at: u32,
    wound_at_copy: u32,
    // The rows of strips that `fused_colors` has changed in this batch, or that `count_changes` has found changed.
    changed_rows: atomic<u32>,
    // The census: a count for each living color.
    population: array<atomic<u32>, 9>,
    // How far the living cells reach from the left, the top, the right and the bottom, or 0 with none.
    reach: array<atomic<u32>, 4>,
}

// Copies of the fields of `Control` with these names.
struct Clocks {
    clock: u32,
    wound_at: u32,
    wound_at_copy: u32,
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

@group(0) @binding(0) var<uniform> uniform_params: Params;
@group(0) @binding(1) var<storage, read_write> control: Control;
// Two lists of `mover_limit` movers, in no order: the current generation's and the next one's.
@group(0) @binding(2) var<storage, read_write> movers: array<Mover>;
// Claims, as nine planes for each word of cells, one for each color. A flood must not mistake a settled mover
// for a cell that it has struck, so the two kinds are kept apart.
@group(0) @binding(3) var<storage, read_write> settled: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> struck: array<atomic<u32>>;
// See notes.wgsl.
@group(0) @binding(5) var<storage, read_write> notes: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> tiles: array<Tile>;
// The patches are sorted by word.
@group(0) @binding(7) var<storage, read> patches: array<Patch>;
// See timers.wgsl.
@group(0) @binding(8) var journal: texture_storage_2d_array<r32uint, read_write>;
@group(0) @binding(9) var timer_planes: texture_storage_2d<r32uint, read_write>;

// Which texture of its ping-pong pair `source_word` reads: 0 or 1.
@group(1) @binding(2) var<uniform> source_side: u32;

// Each entry point begins by copying these. A compiler may otherwise load them again in every turn of a loop, because
// it cannot tell that no store has changed them. A stage must not use the copy of a field that it writes.
var<private> params: Params;
var<private> status: Status;
var<private> clocks: Clocks;

fn load_constants() {
    params = uniform_params;
    status = control.status;
    clocks = Clocks(control.clock, control.wound_at, control.wound_at_copy);
}

fn word_index(word: vec2<u32>) -> u32 {
    return word.y * params.row_words + word.x;
}

fn board_size() -> vec2<u32> {
    return vec2(params.width, params.height);
}

fn generation_due() -> bool {
    return control.status.generation != params.stop_at;
}

// The cell stages wait until every mover has flown, and every struck group has been claimed whole.
fn cells_may_run() -> bool {
    let is_flooded = atomicLoad(&control.queued[control.flood_side ^ 1u]) == 0u;
    return generation_due() && is_flooded && control.next_flown == control.status.movers;
}

// Phase 1: every mover flies, settles, strikes or disappears.
//
// Reads the old board (`source`) and the current movers. Writes the next mover list and claims, and
// queues each struck cell's tile for `flood`.

// The colors of three cells of a row, centered on `bit`, in bits 0 to 2 of each plane.
fn three_cells(row: Row, bit: u32) -> Planes {
    let shift = vec4(bit);
    return ((row.west >> shift) & vec4(1u))
        | (((row.here >> shift) & vec4(1u)) << vec4(1u))
        | (((row.east >> shift) & vec4(1u)) << vec4(2u));
}

// The 3x3 block around a cell, as a word of nine cells in reading order.
fn block_around(cell: vec2<u32>) -> Planes {
    let strip = strip_in(cell.x / 32u);
    let bit = cell.x % 32u;
    return three_cells(load_row(strip, cell.y - 1u), bit)
        | (three_cells(load_row(strip, cell.y), bit) << vec4(3u))
        | (three_cells(load_row(strip, cell.y + 1u), bit) << vec4(6u));
}

const CENTER = 4u;

// What a mover sees around a cell, as masks over the block. An unarmed one sees nothing.
struct Sighting {
    kin: u32,
    foes: u32,
}

fn look_at(block: Planes, color: u32, armed: bool) -> Sighting {
    let neighbors = living(block) & ~(1u << CENTER) & all_if(armed);
    return Sighting(neighbors & colored(block, color), neighbors & ~colored(block, color));
}

// The heading after this generation's random turn and any bounce off a wall.
fn steer(cell: vec2<u32>, heading: u32, id: u32) -> u32 {
    let roll = draw(STREAM_TURN, id) % 20u;
    var steered = heading + select(select(0u, 7u, roll < 6u), 1u, roll < 3u);
    if params.wraps == 0u {
        let blocked = off_grid(vec2<i32>(cell) + heading_step(steered % 8u), board_size());
        // Mirrors east and west, then north and south.
        steered = select(steered, 0u - steered, blocked.x);
        steered = select(steered, 4u - steered, blocked.y);
    }
    return steered % 8u;
}

fn fly(mover: Mover) {
    let here = unpack_place(mover.place);
    let color = mover_color(mover);
    let age = mover.traits >> 16u;
    let block_here = block_around(here);
    if color_of(block_here, CENTER) == color {
        return;
    }

    let armed = age == ARMED_AGE;
    let heading = steer(here, mover.traits & 0xffu, mover.id);
    let ahead = wrap_around(vec2<i32>(here) + heading_step(heading), board_size());
    let block_ahead = block_around(ahead);
    let near = look_at(block_here, color, armed);
    let far = look_at(block_ahead, color, armed);
    let stays = (near.foes | near.kin | color_of(block_ahead, CENTER) | far.kin) != 0u;
    if !stays && far.foes == 0u {
        let traits = pack_traits(heading, color, min(age + 1u, ARMED_AGE));
        keep_flying(Mover(pack_place(ahead), traits, mover.id));
        return;
    }

    let landing = select(ahead, here, stays);
    let foes = select(far.foes, near.foes, stays);
    settle(landing, color);
    if foes != 0u {
        let first = i32(firstTrailingBit(foes));
        let below = i32(first >= 3) + i32(first >= 6);
        let foe = wrap_around(vec2<i32>(landing) + vec2(first - 3 * below, below) - 1, board_size());
        let word = vec2(foe.x / 32u, foe.y);
        strike(word, whole_runs(1u << (foe.x % 32u), source_word(word)), color);
        enqueue(control.flood_side, vec2(word.x, foe.y / TILE_ROWS), tile_row_bit(foe.y), color);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let count = select(0u, control.status.movers, generation_due() && control.held == 0u);
    for (var i = id.x; i < count; i += groups.x * WORKGROUP_SIZE) {
        fly(current_mover(i));
    }
}

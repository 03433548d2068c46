// Phase 1: every mover flies, settles, strikes or disappears.
//
// Reads the old board (`source`) and the current movers. Writes the next mover list and claims, and
// queues each struck cell's tile for `flood`.

// What an armed mover sees around a cell.
struct Sighting {
    kin: bool,
    // The first foreign neighbor in reading order; its color is 0 if there is none.
    foe: vec2<u32>,
    foe_color: u32,
}

// An unarmed mover sees nothing.
fn look_around(cell: vec2<u32>, color: u32, armed: bool) -> Sighting {
    var seen: Sighting;
    // Backward through the 3x3 block, so that the first foe in reading order is the last one kept.
    for (var left = select(0, 8, armed); left > 0; left--) {
        let block_index = select(left, left - 1, left <= 4);
        let place = vec2<i32>(cell) + vec2(block_index % 3, block_index / 3) - 1;
        let exists = params.wraps != 0u || !any(off_grid(place, board_size()));
        let neighbor = wrap_around(place, board_size());
        let found = select(0u, color_at(source, neighbor), exists);
        seen.kin |= found == color;
        if found != 0u && found != color {
            seen.foe = neighbor;
            seen.foe_color = found;
        }
    }
    return seen;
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
    if color_at(source, here) == color {
        return;
    }

    let armed = age == ARMED_AGE;
    let heading = steer(here, mover.traits & 0xffu, mover.id);
    let ahead = wrap_around(vec2<i32>(here) + heading_step(heading), board_size());
    var seen = look_around(here, color, armed);
    var landing = here;
    if seen.foe_color == 0u && !seen.kin && color_at(source, ahead) == 0u {
        seen = look_around(ahead, color, armed);
        if seen.kin {
            seen.foe_color = 0u;
        } else if seen.foe_color != 0u {
            landing = ahead;
        } else {
            let traits = pack_traits(heading, color, min(age + 1u, ARMED_AGE));
            keep_flying(Mover(pack_place(ahead), traits, mover.id));
            return;
        }
    }

    settle(landing, color);
    if seen.foe_color != 0u {
        let tile = vec2(seen.foe.x / 32u, seen.foe.y / TILE_ROWS);
        let word = vec2(tile.x, seen.foe.y);
        strike(word, whole_runs(1u << (seen.foe.x % 32u), textureLoad(source, word)), color);
        enqueue(control.flood_side, tile, tile_row_bit(seen.foe.y), color);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let count = select(0u, control.status.movers, generation_due() && control.held == 0u);
    for (var i = id.x; i < count; i += groups.x * WORKGROUP_SIZE) {
        fly(current_mover(i));
    }
}

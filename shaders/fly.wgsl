// Phase 1: every mover flies, settles, strikes or disappears.
//
// Reads the old board (`source`) and the current movers. Writes the next mover list and claims, and
// queues each struck cell's tile for `flood`.

fn four_cells(x: u32, y: u32, mask: u32) -> Planes {
    return (source_word(vec2(x / 32u, y)) >> vec4(x % 32u)) & vec4(mask);
}

// Reads the 4x4 cells from `corner`, which may be up to two off the board, as a word of 16 cells in reading
// order. Beyond a wall they read as empty.
fn read_neighborhood(corner: vec2<i32>) -> Planes {
    let ys = vec4<u32>(corner.y + vec4(0, 1, 2, 3));
    let wrapped = select(ys - params.height, ys + params.height, vec4<i32>(ys) < vec4(0));
    let rows = select(wrapped, ys, ys < vec4(params.height));
    let exist = select(vec4(params.wraps), vec4(ALL), ys == rows);
    var neighborhood = Planes();
    // This reads as many columns at a time as lie in one word, which is usually all four.
    var column = 0u;
    loop {
        let place = corner + vec2(i32(column), 0);
        let x = wrap_around(place, board_size()).x;
        let count = min(last_bit_of(x / 32u) + 1u - x % 32u, 4u - column);
        let masks = exist & vec4(low_bits(count) & (all_if(u32(place.x) == x) | params.wraps));
        neighborhood |= (four_cells(x, rows.x, masks.x)
            | (four_cells(x, rows.y, masks.y) << vec4(4u))
            | (four_cells(x, rows.z, masks.z) << vec4(8u))
            | (four_cells(x, rows.w, masks.w) << vec4(12u))) << vec4(column);
        column += count;
        if column == 4u {
            break;
        }
    }
    return neighborhood;
}

// These give a cell's bit in a 4x4 neighborhood, and its neighbors' bits.
fn bit_of(offset: vec2<i32>) -> u32 {
    return 1u << u32(4 * offset.y + offset.x);
}

fn around(bit: u32) -> u32 {
    return 0x757u * (bit >> 5u);
}

// The heading after this generation's random turn and any bounce off a wall.
fn steer(cell: vec2<u32>, heading: u32, id: u32) -> u32 {
    let turned = (heading + turn_of(draw(STREAM_TURN, id))) % 8u;
    let blocked = off_grid(vec2<i32>(cell) + heading_step(turned), board_size());
    return select(turned, bounced(turned, blocked), params.wraps == 0u);
}

fn fly(mover: Mover) {
    let here = unpack_place(mover.place);
    let color = mover_color(mover);
    let age = mover.traits >> 16u;
    let heading = steer(here, mover.traits & 0xffu, mover.id);
    let step = heading_step(heading);
    let ahead = wrap_around(vec2<i32>(here) + step, board_size());

    // One 4x4 neighborhood holds the neighbors of both ends of the step.
    let to_corner = min(step, vec2(0)) - 1;
    let corner = vec2<i32>(here) + to_corner;
    let neighborhood = read_neighborhood(corner);
    let kin = colored(neighborhood, color);
    if (kin & bit_of(-to_corner)) != 0u {
        return;
    }

    let armed = all_if(age == ARMED_AGE);
    let near = around(bit_of(-to_corner)) & armed;
    let far = around(bit_of(step - to_corner)) & armed;
    let stays = ((living(neighborhood) & (near | bit_of(step - to_corner))) | (kin & far)) != 0u;
    let foes = living(neighborhood) & ~kin & select(far, near, stays);
    if !stays && foes == 0u {
        let traits = pack_traits(heading, color, min(age + 1u, ARMED_AGE));
        keep_flying(Mover(pack_place(ahead), traits, mover.id));
        return;
    }

    settle(select(ahead, here, stays), color);
    if foes != 0u {
        let first = i32(firstTrailingBit(foes));
        let foe = wrap_around(corner + vec2(first & 3, first >> 2u), board_size());
        let word = vec2(foe.x / 32u, foe.y);
        strike(word, whole_runs(1u << (foe.x % 32u), source_word(word)), color);
        enqueue(control.flood_side, vec2(word.x, foe.y / TILE_ROWS), tile_row_bit(foe.y), 1u << color);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let count = select(0u, control.status.movers, generation_due() && control.held == 0u);
    for (var i = id.x; i < count; i += groups.x * WORKGROUP_SIZE) {
        fly(current_mover(i));
    }
}

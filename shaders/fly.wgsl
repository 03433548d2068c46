// Phase 1: every mover flies, settles, strikes or disappears.
//
// Reads the old board (`source`) and the current movers, and writes the next mover list and claims. Claims can be
// made in any order, so each workgroup spreads its own movers' strikes at once, as flood.wgsl describes.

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

fn fly_mover(mover: Mover) {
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
    let same_color = colored(neighborhood, color);
    if (same_color & bit_of(-to_corner)) != 0u {
        return;
    }

    let armed = all_if(age == ARMED_AGE);
    let near = around(bit_of(-to_corner)) & armed;
    let far = around(bit_of(step - to_corner)) & armed;
    let stays = ((living(neighborhood) & (near | bit_of(step - to_corner))) | (same_color & far)) != 0u;
    let other_colors = living(neighborhood) & ~same_color & select(far, near, stays);
    if !stays && other_colors == 0u {
        let traits = pack_traits(heading, color, min(age + 1u, ARMED_AGE));
        keep_flying(Mover(pack_place(ahead), traits, mover.id));
        return;
    }

    settle(select(ahead, here, stays), color);
    if other_colors != 0u {
        let first = i32(firstTrailingBit(other_colors));
        let victim = wrap_around(corner + vec2(first & 3, first >> 2u), board_size());
        let word = vec2(victim.x / 32u, victim.y);
        let runs = whole_runs(1u << (victim.x % 32u), source_word(word));
        if (runs & ~strike(word, runs, color)) != 0u {
            follow_later(vec2(word.x, victim.y / TILE_ROWS), tile_row_bit(victim.y), 1u << color);
        }
    }
}

// Whether any lane of the workgroup has movers left to fly.
var<workgroup> has_movers: atomic<u32>;

// Flies a workgroup's share of the movers, and follows their leads and its share of the queued ones, in waves.
fn fly_and_flood(lane: u32, group: u32, groups: u32) {
    // Movers that are more than the host expected are left for another round.
    let stride = groups * MOVER_LANES;
    let end = min(control.status.movers, control.flown + ((stride * MAX_MOVERS_A_LANE) & all_if(generation_due())));
    if lane == 0u {
        atomicStore(&ring_end, 0u);
        atomicStore(&most_steps, 0u);
        atomicStore(&has_movers, 1u);
        if group == 0u {
            control.next_flown = end;
        }
    }
    var ring_start = 0u;
    // The movers and the queue's entries go to the workgroups in turn. These are the next for this lane and
    // for this workgroup.
    var mover = control.flown + group * MOVER_LANES + lane;
    var entry = group;
    loop {
        if lane == 0u {
            let leads_end = min(atomicLoad(&ring_end), ring_limit);
            let queued = atomicLoad(&control.queued[control.flood_side]);
            atomicStore(&ring_end, leads_end);
            next_wave = Wave(leads_end, queued, atomicLoad(&most_steps), atomicExchange(&has_movers, 0u));
        }
        let wave = workgroupUniformLoad(&next_wave);
        if wave.ring_end == ring_start && entry >= wave.queued && wave.has_movers == 0u {
            break;
        }
        ring_limit = ring_start + RING_LENGTH;

        // Movers fly until the ring is half full, which leaves the rest for the leads that floods find.
        while mover < end && atomicLoad(&ring_end) < ring_start + RING_LENGTH / 2u {
            fly_mover(current_mover(mover));
            mover += stride;
        }
        atomicOr(&has_movers, u32(mover < end));

        // The lanes for which the ring had no lead when the wave began take one from the queue.
        let from_ring = min(wave.ring_end - ring_start, MOVER_LANES);
        let own_entry = entry + (lane - from_ring) * groups;
        var lead: Lead;
        if lane < from_ring {
            lead = ring[(ring_start + lane) % RING_LENGTH];
        } else if own_entry < wave.queued {
            lead = take_queued(own_entry);
        }
        ring_start += from_ring;
        entry = min(entry + (MOVER_LANES - from_ring) * groups, wave.queued);
        steps = wave.steps;
        if lead.colors != 0u {
            follow(lead);
        }
        // A lead says only where to look: its cells are in `struck`.
        storageBarrier();
        workgroupBarrier();
    }
}

@compute @workgroup_size(MOVER_LANES)
fn fly(
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    load_constants();
    fly_and_flood(lane, group.x, groups.x);
}

// Winding the timers does not depend on the movers, so its workgroups share a dispatch with theirs.
@compute @workgroup_size(MOVER_LANES)
fn wind_and_fly(
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    load_constants();
    // The barriers need a condition that is known to be the same for the whole workgroup, which the copy in `params` is
    // not.
    let winding = uniform_params.wind_groups;
    if group.x < winding {
        wind_strips(group.x * MOVER_LANES + lane, winding * MOVER_LANES);
    } else {
        fly_and_flood(lane, group.x - winding, groups.x - winding);
    }
}

// Draws each mover as a bright head with a trail along the path that it came by. Where comets overlap the most
// ink is kept, so the picture does not depend on the order of the list.
//
// That path is not stored. A mover's turns follow from its id, so they can be undone one by one. Its id follows
// from the cell and the generation of its birth, so it is known where the path begins.

const TRAIL_STEPS = 10u;
// The trail is four straight pieces, which end this many steps behind the head.
const BENDS = vec4(1.0, 3.0, 6.0, 10.0);
// How far the head's halo reaches, in its radii.
const HALO = 2.6;

struct Comet {
    @builtin(position) position: vec4<f32>,
    // Lengths are in the head's radii, from the head.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) bends_x: vec4<f32>,
    @location(2) @interpolate(flat) bends_y: vec4<f32>,
    @location(3) @interpolate(flat) color: vec3<f32>,
}

// The heading with which a mover came to `cell`, if it left with `heading` after this turn. Beside a wall
// two can do that, and then this is the one that needs no bounce.
fn heading_before(cell: vec2<u32>, heading: u32, turn: u32) -> u32 {
    let size = vec2<u32>(view.board_size);
    let plain = (heading - turn) % 8u;
    let came_from_wall = off_grid(vec2<i32>(cell) - heading_step(plain), size);
    let must_have_bounced = view.wraps == 0u && any(came_from_wall);
    return select(plain, (bounced(heading, came_from_wall) - turn) % 8u, must_have_bounced);
}

struct Bends {
    x: vec4<f32>,
    y: vec4<f32>,
}

// Where a mover was at each of the BENDS, in cells from where it is.
fn retrace(mover: Mover) -> Bends {
    let size = vec2<u32>(view.board_size);
    let age = mover.traits >> 16u;
    // Going back one step more than the mover has flown leads to its parent.
    var steps = select(age + 1u, TRAIL_STEPS, age == ARMED_AGE);
    var cell = unpack_place(mover.place);
    var heading = mover.traits & 0xffu;
    var bends: Bends;
    for (var back = 1u; back <= steps; back++) {
        let step = heading_step(heading);
        let lies_before = vec4<f32>(vec4(f32(back)) <= BENDS);
        bends.x -= lies_before * f32(step.x);
        bends.y -= lies_before * f32(step.y);

        let generation = view.generation - back;
        cell = wrap_around(vec2<i32>(cell) - step, size);
        if mover.id == draw_at(view.seed, generation, STREAM_SPAWN_ID, cell.y * size.x + cell.x) {
            steps = back;
        }
        heading = heading_before(cell, heading, turn_of(draw_at(view.seed, generation, STREAM_TURN, mover.id)));
    }
    return bends;
}

// The least and the most of four lengths and of the head's halo.
fn reach(lengths: vec4<f32>) -> vec2<f32> {
    let low = min(lengths.xy, lengths.zw) - 1.0;
    let high = max(lengths.xy, lengths.zw) + 1.0;
    return vec2(min(min(low.x, low.y), -HALO), max(max(high.x, high.y), HALO));
}

// Makes a quad around the comet, aligned with its direction.
@vertex
fn place_comet(@builtin(vertex_index) vertex: u32, @location(0) fields: vec3<u32>) -> Comet {
    let mover = Mover(fields.x, fields.y, fields.z);
    let bends = retrace(mover);
    let x = bends.x * view.comet_step / view.comet_radius;
    let y = bends.y * view.comet_step / view.comet_radius;
    // The small offset gives a direction to a comet that has come full circle.
    let along = normalize(vec2(x.w + 0.001, y.w));
    let across = vec2(-along.y, along.x);
    let length_reach = reach(x * along.x + y * along.y);
    let width_reach = reach(x * across.x + y * across.y);

    let corner = unit_corner(vertex);
    let offset = along * mix(length_reach.x, length_reach.y, corner.x) + across * mix(width_reach.x, width_reach.y, corner.y);
    let pixel = mover_pixel(mover) + offset * view.comet_radius;
    return Comet(vec4(to_clip(pixel), 0.0, 1.0), offset, x, y, palette(mover_color(mover)));
}

// Evaluates all four pieces of the trail at once, one in each lane.
fn trail_brightness(comet: Comet) -> f32 {
    let start_x = vec4(0.0, comet.bends_x.xyz);
    let start_y = vec4(0.0, comet.bends_y.xyz);
    let run_x = comet.bends_x - start_x;
    let run_y = comet.bends_y - start_y;
    let x = comet.offset.x - start_x;
    let y = comet.offset.y - start_y;
    let share = saturate((x * run_x + y * run_y) / (run_x * run_x + run_y * run_y + 1e-4));
    let off_x = x - run_x * share;
    let off_y = y - run_y * share;

    let youth = 1.0 - mix(vec4(0.0, BENDS.xyz), BENDS, share) / f32(TRAIL_STEPS);
    let width = 0.45 + 0.5 * youth;
    let each = sqrt(saturate(youth)) * saturate(1.0 - (off_x * off_x + off_y * off_y) / (width * width));
    return max(max(each.x, each.y), max(each.z, each.w));
}

@fragment
fn comet(comet: Comet) -> @location(0) vec4<f32> {
    let distance = length(comet.offset);
    let halo = saturate(1.0 - distance / HALO);
    let head = saturate((1.15 - distance) * 3.0);
    let core = saturate((0.85 - distance) * 2.2);
    let brightness = max(max(head, halo * halo * 1.3), trail_brightness(comet) * 0.9);
    return shown(mix(comet.color * brightness, vec3(1.0), core * 0.85));
}

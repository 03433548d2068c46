// Draws the board straight from its bit planes. Each pixel averages exactly the area that it covers,
// which keeps cells crisp at whole scales and free of moire at all others.

const GRID_LIGHT = vec3(0.024, 0.024, 0.034);

// One triangle over the whole target; the scissor cuts it to size.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn backdrop() -> @location(0) vec4<f32> {
    return vec4(BACKDROP, 1.0);
}

fn on_board(cell: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(clamp(view.anchor_cell + cell, vec2(0), view.board_size - 1));
}

// The colors of the 2x2 cells from `cell`, in reading order. Both columns usually lie in one word, and
// a software driver only skips the loads for a second if they are in a loop.
fn four_colors(cell: vec2<i32>) -> vec4<u32> {
    let first = on_board(cell);
    let last = on_board(cell + 1);
    var colors: vec4<u32>;
    var x = first.x / 32u;
    loop {
        let upper = textureLoad(board, vec2(x, first.y), 0);
        let lower = textureLoad(board, vec2(x, last.y), 0);
        if x == first.x / 32u {
            colors.x = color_of(upper, first.x % 32u);
            colors.z = color_of(lower, first.x % 32u);
        }
        colors.y = color_of(upper, last.x % 32u);
        colors.w = color_of(lower, last.x % 32u);
        if x == last.x / 32u {
            break;
        }
        x++;
    }
    return colors;
}

// For a scale of 1 or more: a pixel covers at most two cells each way.
@fragment
fn magnified(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let corner = floor(position.xy) - view.anchor_pixel;
    let first = floor((corner + 0.001) / view.scale);
    let beyond = 1.0 - saturate((first + 1.0) * view.scale - corner);
    let colors = four_colors(vec2<i32>(first));
    let upper = mix(light(colors.x), light(colors.y), beyond.x);
    let lower = mix(light(colors.z), light(colors.w), beyond.x);

    // A grid line is the first pixel's width of each cell.
    let on_line = saturate(first * view.scale + 1.0 - corner) + beyond;
    let mixed = mix(mix(upper, lower, beyond.y), GRID_LIGHT, max(on_line.x, on_line.y) * view.grid);
    return vec4(sqrt(mixed), 1.0);
}

// How much of a cell lies between `low` and `high`.
fn overlap(cell: i32, low: f32, high: f32) -> f32 {
    return saturate(min(high, f32(cell + 1)) - max(low, f32(cell)));
}

// WebGL2 can neither count bits nor find one, nor select from vectors of integers.
fn count_cells(mask: u32) -> u32 {
    let pairs = mask - ((mask >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}

// The summed light and area of the living cells from `first` to `last` of a row. Only the two end
// cells lie partly in the pixel, so the rest are counted a word and a color at a time.
fn sum_row(y: u32, first: u32, last: u32, end_shares: vec2<f32>) -> vec4<f32> {
    var sum = vec4(0.0);
    for (var x = first / 32u; x <= last / 32u; x++) {
        let cells = textureLoad(board, vec2(x, y), 0);
        let bits = vec2(max(first, x * 32u), min(last, x * 32u + 31u)) - x * 32u;
        let ends = vec2<u32>(vec2(first, last) / 32u == vec2(x)) << bits;
        var left = living(cells) & low_bits(bits.y + 1u) & (ALL << bits.x);
        while left != 0u {
            let color = or_lanes(min(cells & vec4(left & (0u - left)), vec4(1u)) << PLANE_BITS);
            let kin = left & colored(cells, color);
            let outside = select(vec2(0.0), 1.0 - end_shares, (vec2(kin) & ends) != vec2(0u));
            sum += vec4(light(color), 1.0) * (f32(count_cells(kin)) - outside.x - outside.y);
            left &= ~kin;
        }
    }
    return sum;
}

// For a scale below 1. The color is the living cells' own, and the brightness grows with their
// share of the pixel, steeply at first, so that a lone cell stays visible.
@fragment
fn minified(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let low = (floor(position.xy) - view.anchor_pixel) / view.scale;
    let high = low + 1.0 / view.scale;
    let first = on_board(vec2<i32>(floor(low)));
    let last = on_board(vec2<i32>(floor(high)));
    let end_shares = vec2(
        overlap(i32(first.x) - view.anchor_cell.x, low.x, high.x),
        select(overlap(i32(last.x) - view.anchor_cell.x, low.x, high.x), 1.0, first.x == last.x),
    );
    var sum = vec4(0.0);
    for (var y = first.y; y <= last.y; y++) {
        let share = overlap(i32(y) - view.anchor_cell.y, low.y, high.y);
        sum += sum_row(y, first.x, last.x, end_shares) * share;
    }
    let area = max(sum.w, 1e-6);
    let brightness = pow(area * view.scale * view.scale, view.sparse_boost);
    return vec4(sqrt(max(sum.rgb, vec3(0.0)) / area * brightness), 1.0);
}

// Draws the board straight from its bit planes. Each pixel averages exactly the area that it covers,
// which keeps cells crisp at whole scales and free of moire at all others.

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
    let at = straddle(floor(position.xy) - view.anchor_pixel, view.scale);
    let colors = four_colors(vec2<i32>(at.first));
    let upper = mix(light(colors.x), light(colors.y), at.beyond.x);
    let lower = mix(light(colors.z), light(colors.w), at.beyond.x);
    let line = shown(sqrt(GRID_LIGHT)).rgb;
    return vec4(sqrt(mix(mix(upper, lower, at.beyond.y), line * line, at.on_line)), 1.0);
}

// The summed light and area of a footprint's living cells in one row. Only the two end cells lie
// partly in the pixel, so the rest are counted a word and a color at a time.
fn sum_row(area: Footprint, y: u32, end_shares: vec2<f32>) -> vec4<f32> {
    let columns = vec2(area.first.x, area.last.x);
    var sum = vec4(0.0);
    for (var x = columns.x / 32u; x <= columns.y / 32u; x++) {
        let cells = textureLoad(board, vec2(x, y), 0);
        let ends = vec2<u32>(columns / 32u == vec2(x)) << (columns % 32u);
        var left = living(cells) & cells_within(area, x);
        while left != 0u {
            let color = or_lanes(min(cells & vec4(left & (0u - left)), vec4(1u)) << PLANE_BITS);
            let same_color = left & colored(cells, color);
            let outside = select(vec2(0.0), 1.0 - end_shares, (vec2(same_color) & ends) != vec2(0u));
            sum += vec4(light(color), 1.0) * (f32(count_cells(same_color)) - outside.x - outside.y);
            left &= ~same_color;
        }
    }
    return sum;
}

// For a scale below 1. The color is the living cells' own.
@fragment
fn minified(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let area = footprint(position.xy);
    let last_share = select(overlap(area, area.last).x, 1.0, area.first.x == area.last.x);
    let end_shares = vec2(overlap(area, area.first).x, last_share);
    var sum = vec4(0.0);
    let end = end_row(area);
    for (var y = area.first.y; y < end; y++) {
        sum += sum_row(area, y, end_shares) * overlap(area, vec2(0u, y)).y;
    }
    let cells = max(sum, vec4(0.0)) * exposure(sum.w);
    return vec4(sqrt(cells.rgb + view.background * view.background * saturate(1.0 - cells.w)), 1.0);
}

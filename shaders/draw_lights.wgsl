// The first pass of a lit look: the light of each cell in view, or of each pixel if cells are smaller.
// Alpha is how much a cell flares, which only the bloom shows.
//
// The look's own file has `lit_cells` and `cell_light`.

// Each texel of the target is one cell, counted from the anchor.
@fragment
fn light_cells(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let cell = on_board(vec2<i32>(position.xy));
    return cell_light(load_word(vec2(cell.x / 32u, cell.y)), cell.x % 32u);
}

// Each texel of the target is one pixel of the frame.
@fragment
fn light_pixels(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let area = footprint(position.xy);
    var sum = vec4(0.0);
    var cells = 0.0;
    let end = end_row(area);
    for (var y = area.first.y; y < end; y++) {
        for (var x = area.first.x / 32u; x <= area.last.x / 32u; x++) {
            let word = load_word(vec2(x, y));
            for (var left = lit_cells(word) & cells_within(area, x); left != 0u; left &= left - 1u) {
                let bit = count_cells(~left & (left - 1u));
                let share = overlap(area, vec2(x * 32u + bit, y));
                let own = cell_light(word, bit) * share.x * share.y;
                sum += own;
                cells += brightest(own.rgb);
            }
        }
    }
    return sum * exposure(cells);
}

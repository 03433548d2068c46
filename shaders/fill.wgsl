// Writes a soup to the board (`destination`), at generation 0.

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

// The number of the cell that stands for all of a cell's mirror images. See world/symmetry.rs.
fn original(x: u32, y: u32) -> u32 {
    let folds = params.soup_symmetry;
    var sums = vec2<i32>(board_size()) - 1;
    sums.x -= i32(folds == 8u) & (sums.x + sums.y);
    let offset = 2 * vec2<i32>(vec2(x, y)) - sums;
    let folded = select(offset, abs(offset), vec2(folds >= 2u, folds >= 4u));
    let swaps = folds == 8u && (folded.x > folded.y) != (board_size().x > board_size().y);
    let cell = vec2<u32>(sums + select(folded, folded.yx, swaps)) / 2u;
    return cell.y * params.width + cell.x;
}

fn soup_word(strip: Strip, y: u32) -> Planes {
    let first = strip.x * 32u;
    var alive = 0u;
    for (var bit = 0u; bit < 32u && params.soup_percent != 0u; bit++) {
        alive |= u32(draw(STREAM_SOUP_ALIVE, original(first + bit, y)) % 100u < params.soup_percent) << bit;
    }
    alive &= strip.inside;
    let colors = params.soup_colors & 0xffu;
    let first_color = params.soup_colors >> 8u;
    var cells = solid(first_color) & vec4(alive);
    for (var left = alive & all_if(colors != 1u); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let steps = draw(STREAM_SOUP_COLOR, original(first + bit, y)) % colors;
        cells = overlay(cells, solid(1u + (first_color - 1u + steps) % 9u), 1u << bit);
    }
    return cells;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        textureStore(destination, vec2(strip.x, y), soup_word(strip, y));
    }
}

// What the passes that draw a board share. Those that end in a frame write sRGB-encoded values, to a
// target that stores them as they are.

struct SceneUniform {
    // A cell near the view, and the pixel position of its corner. Measuring from there keeps floats
    // precise at any zoom on any board.
    anchor_cell: vec2<i32>,
    anchor_pixel: vec2<f32>,
    board_size: vec2<i32>,
    frame_size: vec2<f32>,
    // Red, green and blue, each with a byte for colors 0 to 3, then 4 to 7, then 8 and 9. For a lit look these
    // and the colors of ages are ink, which render/ink.rs describes.
    palette: array<vec4<u32>, 3>,
    // Each color of an age has red in its lowest byte.
    age_ramp: vec4<u32>,
    background: vec3<f32>,
    age_idle: u32,
    ink_gain: vec3<f32>,
    padding: u32,
    // Pixels along a cell's side.
    scale: f32,
    // This is 1 if grid lines are drawn, and else 0.
    grid: f32,
    // The power to which a zoomed-out pixel's share of living cells is raised.
    sparse_boost: f32,
    // Flat movers are drawn as diamonds, and not as whole cells.
    diamonds: u32,
    // The world's seed, and the low half of its generation.
    seed: u32,
    generation: u32,
    wraps: u32,
    // Timers are stored less the clock. The rate is 0 if they do not run.
    clock: u32,
    rate: u32,
    // Pixels along a side of the bloom's texels.
    bloom_texel: f32,
    // Pixels in the radius of a comet's head, and in each step of its trail.
    comet_radius: f32,
    comet_step: f32,
}

@group(0) @binding(0) var<uniform> view: SceneUniform;
@group(0) @binding(1) var board: texture_2d<u32>;
// The board's timers or its traces.
@group(0) @binding(2) var details: texture_2d<u32>;
// A texel has a bit for each of BLOCK_ROWS words in a column, which is set if that word may have something to show.
@group(0) @binding(3) var occupancy: texture_2d<u32>;

const GRID_LIGHT = vec3(0.024, 0.024, 0.034);

fn shown(ink: vec3<f32>) -> vec4<f32> {
    return vec4(view.background + view.ink_gain * ink, 1.0);
}

// This uses masks, because a software driver indexes an array one lane at a time.
fn palette(color: u32) -> vec3<f32> {
    let bytes = (view.palette[0].rgb & vec3(all_if(color < 4u)))
        | (view.palette[1].rgb & vec3(all_if(color / 4u == 1u)))
        | (view.palette[2].rgb & vec3(all_if(color >= 8u)));
    return vec3<f32>((bytes >> vec3(color % 4u * 8u)) & vec3(255u)) / 255.0;
}

// Colors are mixed as light. A square is close enough to sRGB's curve for that, and its root gives
// an unmixed color back exactly.
fn light(color: u32) -> vec3<f32> {
    let encoded = palette(color);
    return encoded * encoded;
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn on_board(cell: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(clamp(view.anchor_cell + cell, vec2(0), view.board_size - 1));
}

// Where a pixel lies among squares of a pixel or more.
struct Straddle {
    // The first square that the pixel covers, and the share of it that lies in the next.
    first: vec2<f32>,
    beyond: vec2<f32>,
    // The pixel's share on a grid line, which is the first pixel's width of each square.
    on_line: f32,
}

fn straddle(corner: vec2<f32>, side: f32) -> Straddle {
    let first = floor((corner + 0.001) / side);
    let beyond = 1.0 - saturate((first + 1.0) * side - corner);
    let on_line = saturate(first * side + 1.0 - corner) + beyond;
    return Straddle(first, beyond, max(on_line.x, on_line.y) * view.grid);
}

// The cells under a pixel, at a scale below 1.
struct Footprint {
    // The footprint's corners, counted from the anchor.
    low: vec2<f32>,
    high: vec2<f32>,
    first: vec2<u32>,
    last: vec2<u32>,
}

fn footprint(position: vec2<f32>) -> Footprint {
    let low = (floor(position) - view.anchor_pixel) / view.scale;
    let high = low + 1.0 / view.scale;
    return Footprint(low, high, on_board(vec2<i32>(floor(low))), on_board(vec2<i32>(floor(high))));
}

// Returns the row after a footprint's last, or 0 if it has nothing to show. So an empty region costs a load or two for
// each pixel, however many cells that covers.
fn end_row(area: Footprint) -> u32 {
    var any_rows = 0u;
    for (var top = area.first.y / BLOCK_ROWS * BLOCK_ROWS; top <= area.last.y; top += BLOCK_ROWS) {
        let rows = bits_between(area.first.y, area.last.y, top);
        for (var x = area.first.x / 32u; x <= area.last.x / 32u; x++) {
            any_rows |= textureLoad(occupancy, vec2(x, top / BLOCK_ROWS), 0).x & rows;
        }
    }
    return select(area.last.y + 1u, 0u, any_rows == 0u);
}

// How much of a cell's width and of its height lie in a footprint.
fn overlap(area: Footprint, cell: vec2<u32>) -> vec2<f32> {
    let corner = vec2<f32>(vec2<i32>(cell) - view.anchor_cell);
    return saturate(min(area.high, corner + 1.0) - max(area.low, corner));
}

// The bits for the numbers from `first` to `last`, in a mask whose lowest bit is for `start`.
fn bits_between(first: u32, last: u32, start: u32) -> u32 {
    let bits = vec2(max(first, start), min(last, start + 31u)) - start;
    return low_bits(bits.y + 1u) & (ALL << bits.x);
}

// The cells of the word in column x that a footprint reaches.
fn cells_within(area: Footprint, x: u32) -> u32 {
    return bits_between(area.first.x, area.last.x, x * 32u);
}

// What turns the summed light of some cells into a pixel's. It grows with their share of the pixel,
// steeply at first, so that a lone cell stays visible.
fn exposure(cells: f32) -> f32 {
    let some = max(cells, 1e-6);
    return pow(some * view.scale * view.scale, view.sparse_boost) / some;
}

// WebGL2 can neither count bits nor find one, nor select from vectors of integers.
fn count_cells(mask: u32) -> u32 {
    let pairs = mask - ((mask >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}

// The middle of a mover's cell.
fn mover_pixel(mover: Mover) -> vec2<f32> {
    let cell = vec2<f32>(vec2<i32>(unpack_place(mover.place)) - view.anchor_cell);
    return view.anchor_pixel + (cell + 0.5) * view.scale;
}

fn to_clip(pixel: vec2<f32>) -> vec2<f32> {
    return (pixel / view.frame_size * 2.0 - 1.0) * vec2(1.0, -1.0);
}

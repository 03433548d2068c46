// Data that the host and the shaders share. Names in capitals that no file defines come from Rust.

// 32 cells of one row. Bit i of component b is bit b of the color of the i-th cell from the left.
// The bits past the end of a row's last word are always 0.
alias Planes = vec4<u32>;

// A set of cell counts from 0 to 9, as a polynomial over the count's bits (its algebraic normal
// form). Term t, all ones or all zeros, is the coefficient of the product of the bits set in t.
struct CountSet {
    terms_0_to_3: vec4<u32>,
    terms_4_to_7: vec4<u32>,
    terms_8_and_9: vec4<u32>,
}

// Flags are all ones or all zeros, so that they mask whole words.
struct Params {
    // The sets count a whole 3x3 block, so a living cell counts itself. Survival and evolution leave out the
    // counts that the death threshold kills.
    birth: CountSet,
    survival: CountSet,
    evolution: CountSet,
    has_evolution: u32,
    evolution_first: u32,
    has_timers: u32,
    has_movers: u32,
    has_fights: u32,
    rate: u32,
    wraps: u32,
    width: u32,
    height: u32,
    row_words: u32,
    // A strip has 1 << strip_shift rows, at most 32.
    strip_shift: u32,
    strip_count: u32,
    // The same for the strips of the stages that fuse two generations.
    fused_strip_shift: u32,
    life_strip_rows: u32,
    // Words in a row of the one-plane textures.
    life_row_words: u32,
    flood_steps: u32,
    // The workgroups of `wind_and_fly` that wind.
    wind_groups: u32,
    mover_limit: u32,
    seed: u32,
    // The low half of the generation to stop at.
    stop_at: u32,
    patch_count: u32,
    soup_percent: u32,
    // The lowest byte is the number of colors, and the next is the first of them.
    soup_colors: u32,
    soup_symmetry: u32,
    // See changes.wgsl.
    block_columns: u32,
    block_rows: u32,
    stamp: u32,
    max_age: u32,
    // The rest is for two-state and Generations rules. The flags say whether the background is white in the batch's
    // first generation, which reads the texture on `first_side`, and in its second.
    states: u32,
    first_background: u32,
    second_background: u32,
    first_side: u32,
}

// What the host reads. It only ever describes a completed generation.
struct Status {
    generation: u32,
    movers: u32,
    // Which half of the mover buffer is current.
    mover_side: u32,
    limited_generations: u32,
}

struct Mover {
    // x | y << 16
    place: u32,
    // heading | color << 8 | age << 16
    traits: u32,
    id: u32,
}

fn pack_place(cell: vec2<u32>) -> u32 {
    return cell.x | (cell.y << 16u);
}

fn unpack_place(place: u32) -> vec2<u32> {
    return vec2(place & 0xffffu, place >> 16u);
}

fn pack_traits(heading: u32, color: u32, age: u32) -> u32 {
    return heading | (color << 8u) | (age << 16u);
}

fn mover_color(mover: Mover) -> u32 {
    return (mover.traits >> 8u) & 0xffu;
}

//! Assembles WGSL modules from the files in shaders/ and the constants that Rust owns.

use super::notes::{self, WIND_PERIOD};
use crate::world::{Cell, Color, Heading, Mover, draw_data::BLOCK_ROWS, random::Stream};

pub const WORKGROUP_SIZE: u32 = 64;
/// Rows in one of a flood fill's tiles: with the row above and the row below they fill a 32-bit mask.
pub const TILE_ROWS: u32 = 30;
/// An invocation of `fly` flies at most this many movers in a round.
pub const MAX_MOVERS_A_LANE: u32 = 512;
/// Generations in one dispatch of `fused_colors`, and the words across one of its strips.
pub const FUSED_GENERATIONS: u64 = 2;
pub const FUSED_WORDS: u32 = 3;
/// Generations in one dispatch of `life`, and the words across one of its strips.
pub const LIFE_GENERATIONS: u32 = 8;
pub const LIFE_WORDS: u32 = 3;
/// `count_changes` looks at one row in this many.
pub const ROWS_A_PROBE: u32 = 8;

/// WGSL, exactly as it is compiled. A variant of a stage is a module of its own.
pub struct Module {
    pub name: &'static str,
    pub source: String,
}

/// The WGSL of a stage: the constants, `types` and `planes`, then the named files.
macro_rules! wgsl {
    ($($file:literal),+) => {
        $crate::engine::gpu::shaders::constants()
            + wgsl!(@file "shared/types")
            + wgsl!(@file "shared/planes")
            $(+ wgsl!(@file $file))+
    };
    (@file $file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))
    };
}
pub(crate) use wgsl;

pub fn constants() -> String {
    let steps = |axis: fn((i32, i32)) -> i32| {
        Heading::ALL
            .iter()
            .rfold(0, |steps, heading| steps << 2 | (axis(heading.offset()) + 1) as u32)
    };
    [
        ("WORKGROUP_SIZE", WORKGROUP_SIZE),
        ("WIND_PERIOD", WIND_PERIOD),
        ("TILE_ROWS", TILE_ROWS),
        ("BLOCK_ROWS", BLOCK_ROWS),
        ("ROWS_A_PROBE", ROWS_A_PROBE),
        ("MAX_MOVERS_A_LANE", MAX_MOVERS_A_LANE),
        ("FUSED_WORDS", FUSED_WORDS),
        ("LIFE_GENERATIONS", LIFE_GENERATIONS),
        ("LIFE_WORDS", LIFE_WORDS),
        ("WHITE", Color::White as u32),
        ("MAGENTA", Color::Magenta as u32),
        ("MAX_TIMER", Cell::MAX_TIMER.into()),
        ("ARMED_AGE", Mover::ARMED_AGE.into()),
        ("HEADING_STEPS_X", steps(|(dx, _)| dx)),
        ("HEADING_STEPS_Y", steps(|(_, dy)| dy)),
        ("STREAM_SOUP_ALIVE", Stream::SoupAlive as u32),
        ("STREAM_SOUP_COLOR", Stream::SoupColor as u32),
        ("STREAM_SPAWN_HEADING", Stream::SpawnHeading as u32),
        ("STREAM_SPAWN_ID", Stream::SpawnId as u32),
        ("STREAM_TURN", Stream::Turn as u32),
    ]
    .iter()
    .chain(&notes::CONSTANTS)
    .map(|(name, value)| format!("const {name} = {value}u;\n"))
    .collect()
}

//! Rough costs, in units of the time that one mover's flight takes. They decide how many cores a generation gets and how
//! long a batch is, and never change a result.

pub const MOVER: usize = 1;
pub const FLOODED_WORD: usize = 1;
pub const ACTING_WORD: usize = 4;
/// A tile that is awake costs this much, and one unit for each row that is computed.
pub const TILE: usize = 8;
/// Where there is only white, this many rows cost one unit.
pub const WHITE_ROWS_A_UNIT: usize = 6;
/// The same under a two-state or Generations rule.
pub const CIRCUIT_ROWS_A_UNIT: usize = 2;
/// A generation costs this much for each row of tiles, even if all of them sleep.
pub const TILE_ROW: usize = 1;

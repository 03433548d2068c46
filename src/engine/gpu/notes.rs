//! The notes that the stages keep for each strip. shaders/shared/notes.wgsl explains their use.

/// The most rounds between one `wind` and the next. A step of the period fits four bits.
pub const WIND_PERIOD: u32 = 15;

// The kinds of note, in the order of their arrays. When those before `STAGNANT_ROWS` are 0 nothing is known about the
// board, and every row is awake.

/// The rows that are asleep. There are two arrays, one for the dispatch that reads each texture of the ping-pong pair.
pub const ASLEEP_ROWS: u32 = 0;
/// The rows that are known to be equal in the two textures.
const EQUAL_ROWS: u32 = 2;
/// Added to one of the kinds above, this gives the same kind for the strips of `fused_colors`.
const FUSED: u32 = 3;
/// The rows that are known to have no living cell.
const EMPTY_ROWS: u32 = 6;
/// The rows in which a watched cell may be stagnant by now.
pub const STAGNANT_ROWS: u32 = 7;
/// The rows with a cell that may spawn or fight, for a strip that is in the acting list.
const ACTING_ROWS: u32 = 8;
/// The rows that are not acting, but may have a stagnant cell that would spawn if it had an empty neighbor.
const ENCLOSED_ROWS: u32 = 9;
const CLAIMED_ROWS: u32 = 10;
const CLAIMED_COLORS: u32 = 11;
/// The rows that may have traces.
const TRACED_ROWS: u32 = 12;
/// These two are lists of strips' places, and not notes about a strip: those for `stagnate`, and those for `commit`.
const ACTING_LIST: u32 = 13;
const FOUGHT_LIST: u32 = 14;
/// This has a number for each block, and not for each strip. See shaders/shared/changes.wgsl.
pub const STAMPS: u32 = 15;
/// One for each step of the timers' period and one for its start. See shaders/shared/timers.wgsl.
pub const STEP_ROWS: u32 = 16;
pub const KINDS: u32 = STEP_ROWS + WIND_PERIOD + 1;

pub const CONSTANTS: [(&str, u32); 14] = [
    ("ASLEEP_ROWS", ASLEEP_ROWS),
    ("EQUAL_ROWS", EQUAL_ROWS),
    ("FUSED", FUSED),
    ("EMPTY_ROWS", EMPTY_ROWS),
    ("STAGNANT_ROWS", STAGNANT_ROWS),
    ("ACTING_ROWS", ACTING_ROWS),
    ("ENCLOSED_ROWS", ENCLOSED_ROWS),
    ("CLAIMED_ROWS", CLAIMED_ROWS),
    ("CLAIMED_COLORS", CLAIMED_COLORS),
    ("TRACED_ROWS", TRACED_ROWS),
    ("ACTING_LIST", ACTING_LIST),
    ("FOUGHT_LIST", FOUGHT_LIST),
    ("STAMPS", STAMPS),
    ("STEP_ROWS", STEP_ROWS),
];

/// The two ways to cut the board into strips that sleep. Each has its own notes about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strips {
    /// The strips of most stages, which are one word wide.
    Words,
    /// The strips of `fused_colors`.
    Fused,
}

/// Which notes about sleeping rows are up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SleepNotes {
    /// All of them, because they have been cleared.
    Blank,
    /// Those of these strips. The others know nothing of the changes from the given stamp on.
    Of(Strips, u64),
    /// None, because the rule has changed or `life` has run. They must be cleared.
    Stale,
}

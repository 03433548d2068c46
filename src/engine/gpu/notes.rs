//! The notes that the stages keep for each strip. shaders/shared/notes.wgsl explains their use.

/// The most rounds between one `wind` and the next. A step of the period fits four bits.
pub const WIND_PERIOD: u32 = 15;

// The kinds of note, in the order of their arrays. When those before `STAGNANT_ROWS` are 0 nothing is known about the
// board, and every row is awake.

/// The rows that need not be computed by the dispatch that reads the first texture, and then the same for the second.
const ASLEEP_ROWS: u32 = 0;
/// The rows that are known to be equal in the two textures.
const EQUAL_ROWS: u32 = 2;
/// The rows that are known to have no living cell.
const EMPTY_ROWS: u32 = 3;
/// The rows in which a watched cell may be stagnant by now.
pub const STAGNANT_ROWS: u32 = 4;
/// The rows with a cell that may spawn or fight, for a strip that is in the acting list.
const ACTING_ROWS: u32 = 5;
const CLAIMED_ROWS: u32 = 6;
const CLAIMED_COLORS: u32 = 7;
/// The rows that may have traces.
const TRACED_ROWS: u32 = 8;
/// The rows that are not acting, but may have a stagnant cell that would spawn if it had an empty neighbor.
const ENCLOSED_ROWS: u32 = 9;
/// These two are lists of strips' places, and not notes about a strip: those for `stagnate`, and those for `commit`.
const ACTING_LIST: u32 = 10;
const FOUGHT_LIST: u32 = 11;
/// One for each step of the timers' period and one for its start. See shaders/shared/timers.wgsl.
pub const STEP_ROWS: u32 = 12;
pub const KINDS: u32 = STEP_ROWS + WIND_PERIOD + 1;

pub const CONSTANTS: [(&str, u32); 12] = [
    ("ASLEEP_ROWS", ASLEEP_ROWS),
    ("EQUAL_ROWS", EQUAL_ROWS),
    ("EMPTY_ROWS", EMPTY_ROWS),
    ("STAGNANT_ROWS", STAGNANT_ROWS),
    ("ACTING_ROWS", ACTING_ROWS),
    ("CLAIMED_ROWS", CLAIMED_ROWS),
    ("CLAIMED_COLORS", CLAIMED_COLORS),
    ("TRACED_ROWS", TRACED_ROWS),
    ("ENCLOSED_ROWS", ENCLOSED_ROWS),
    ("ACTING_LIST", ACTING_LIST),
    ("FOUGHT_LIST", FOUGHT_LIST),
    ("STEP_ROWS", STEP_ROWS),
];

/// Which strips the notes about sleeping rows are for. A stage with other strips must begin with every row awake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SleepNotes {
    /// They have been cleared, which suits any stage.
    Blank,
    Words,
    Fused,
    /// They suit no stage, because the rule has changed or `life` has run.
    Stale,
}

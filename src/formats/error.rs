use crate::world::{Size, ValueError};

/// Why a file could not be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file is empty.
    #[error("the file is empty")]
    Empty,
    /// The file is larger than [`MAX_BYTES`](super::MAX_BYTES), before or after decompression.
    #[error("the file holds more than the limit of {} MiB", super::MAX_BYTES >> 20)]
    TooManyBytes,
    /// A picture has more than 100 million pixels.
    #[error("the picture has {width}x{height} pixels, and the limit is 100 million")]
    TooManyPixels {
        /// Pixels in a row.
        width: u32,
        /// Rows in the picture.
        height: u32,
    },
    /// The file is of a kind that Sporelife does not read.
    #[error(
        "this is {0}; Sporelife reads RLE, .cells, Life 1.05 and 1.06, David Bell's format, macrocell and \
         MCell files, apgcodes, the browser game's saves, and its own saves and recordings"
    )]
    Foreign(&'static str),
    /// One line of a text file is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// The line's number, counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// The file is cut short, is corrupted or contradicts itself.
    #[error("{0}")]
    Damaged(String),
    /// A later version of Sporelife wrote the file.
    #[error(
        "this {kind} has format version {found}, from a newer Sporelife; this one reads up to version {known}"
    )]
    Newer {
        /// The kind of file.
        kind: &'static str,
        /// The file's format version.
        found: u64,
        /// The highest version that this program reads.
        known: u64,
    },
    /// The file's rule is not one that Sporelife can run.
    #[error("cannot run the rule `{rule}` ({reason}); --rule opens the cells under another rule")]
    Rule {
        /// The rule as the file spells it.
        rule: String,
        /// What kind of rule it is, or what is wrong with it.
        reason: String,
    },
    /// The file's board is not a walled rectangle or a torus.
    #[error(
        "cannot run the topology `:{suffix}` ({kind}); --edges opens the cells with other edges"
    )]
    Topology {
        /// The topology as the file spells it.
        suffix: String,
        /// The topology's name.
        kind: &'static str,
    },
    /// The file cannot be opened with these overrides, or on this machine.
    #[error(transparent)]
    Refused(#[from] ValueError),
    /// The living cells span more than any board.
    #[error(
        "the pattern spans {width}x{height} cells, and a board has at most {} a side",
        Size::MAX_SIDE
    )]
    TooWide {
        /// Columns from the first living cell to the last.
        width: u64,
        /// Rows from the first living cell to the last.
        height: u64,
    },
    /// Some of the living cells would be off the board.
    #[error("the pattern's {width}x{height} cells do not fit {}a {board} board", if *.placed { "where the file puts them on " } else { "" })]
    Cropped {
        /// Columns from the first living cell to the last.
        width: u32,
        /// Rows from the first living cell to the last.
        height: u32,
        /// Whether their position matters, and not only their extent.
        placed: bool,
        /// The board's size.
        board: Size,
    },
}

impl FormatError {
    /// What the file needs that Sporelife lacks, if it would open under another rule or with other edges.
    pub(crate) fn unsupported_feature(&self) -> Option<String> {
        match self {
            Self::Rule { rule, reason } => Some(format!("the rule {rule} ({reason})")),
            Self::Topology { kind, .. } => Some((*kind).into()),
            _ => None,
        }
    }

    pub(crate) fn at(line: usize, problem: impl ToString) -> Self {
        Self::Line { line, problem: problem.to_string() }
    }
}

/// Spells out each control character, as in `\u{1b}`, so that no terminal obeys it.
pub(crate) fn escaped(text: &str) -> String {
    text.chars().fold(String::new(), |mut shown, c| {
        match c.is_control() {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
        shown
    })
}

/// Does the same, but keeps line feeds.
pub(crate) fn escaped_lines(text: &str) -> String {
    text.split('\n').map(escaped).collect::<Vec<_>>().join("\n")
}

/// The start of some text from a file, short and safe enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown = escaped(&text.chars().take(60).collect::<String>());
    if text.chars().nth(60).is_some() {
        shown.push('…');
    }
    shown
}

/// Why some text is not a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// A part begins with none of the known letters.
    #[error("`{0}` is not a rule part: use B, S, E, D, R, M, F and P, as in B3/S23/E4/D5/R100/M/F")]
    UnknownPart(String),
    /// Two parts begin with the same letter.
    #[error("the rule has more than one {0} part")]
    Repeated(char),
    /// `B` or `S` is absent.
    #[error("the rule needs its {0} part, as in B3/S23")]
    Missing(char),
    /// `B`, `S` or `E` holds something other than counts.
    #[error("`{0}`: neighbor counts are digits from 0 to 8")]
    BadCounts(String),
    /// `D` is out of range.
    #[error("`{0}`: the death threshold is from 1 to 8, or 9 for none")]
    BadDeath(String),
    /// `R` is out of range.
    #[error("`{0}`: the color expansion rate is from 1 to 300")]
    BadRate(String),
    /// A count has letters that name no arrangement of it.
    #[error("`{0}`: {1}")]
    BadLetters(String, String),
    /// A count is above the number of neighbors.
    #[error("`{0}`: in this neighborhood the counts are from 0 to {1}")]
    TooManyNeighbors(String, u8),
    /// The number of states is below 2.
    #[error("a rule has from 2 to 10 states")]
    BadStates,
    /// The text begins with `MAP`, and no table follows.
    #[error(
        "`MAP` must be followed by 86 characters of base64, and then by nothing but the states, as in /C3"
    )]
    BadMap,
    /// The text has parts of both families.
    #[error("`{0}` cannot go with states, letters or a neighborhood, which take only B and S")]
    Mixed(String),
    /// The text is a word that names no known rule.
    #[error(
        "`{0}` is not a rule: write one like B3/S23/E4/D5/R100/M/F, or name one such as HighLife or Star Wars"
    )]
    UnknownName(String),
    /// The text has a suffix such as `:T20,20`.
    #[error("a board is no part of a rule here: give its size and its edges by themselves")]
    HasBoard,
    /// The text is a rule of this family, which Sporelife cannot run.
    #[error("this is {0}, which Sporelife does not run")]
    Foreign(&'static str),
}

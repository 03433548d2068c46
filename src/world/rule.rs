//! A rule and its text.

use std::{fmt, str::FromStr};

use super::{Cell, Counts, GenerationsRule, RuleError};

/// How cells live. Make one from its text; [`Display`](fmt::Display) gives the canonical spelling.
///
/// A rule is either a nine-color one, or one of Golly's two-state and Generations rules. The second kind has a number
/// of [states](Self::states), and none of the parts that the other methods return.
///
/// ```
/// let rule: sporelife::world::Rule = "b3/s32/m".parse()?;
/// assert_eq!(rule.to_string(), "B3/S23/R100/M");
/// assert!(rule.birth().contains(3) && rule.has_movers() && rule.rate() == Some(100));
///
/// let faster: sporelife::world::Rule = format!("B{}/S{}/R5/M", rule.birth(), rule.survival()).parse()?;
/// assert_eq!(faster.rate(), Some(5));
///
/// let star_wars: sporelife::world::Rule = "345/2/4".parse()?;
/// assert_eq!((star_wars.to_string().as_str(), star_wars.states()), ("B2/S345/C4", Some(4)));
/// # Ok::<(), sporelife::world::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub(crate) birth: Counts,
    pub(crate) survival: Counts,
    pub(crate) evolution: Counts,
    /// Cells die with this many neighbors of their color or more.
    pub(crate) death: u8,
    /// The timer at which a cell is stagnant. It is always set if `movers` or `fights` is.
    pub(crate) rate: Option<u16>,
    pub(crate) movers: bool,
    pub(crate) fights: bool,
    pub(crate) evolution_first: bool,
    /// If this is set, it is the whole rule, and the fields above are those of `B/S`.
    pub(crate) generations: Option<GenerationsRule>,
}

impl Rule {
    /// Conway's Life, `B3/S23`.
    pub const CONWAY: Self = Self::life_like(Counts(1 << 3), Counts(1 << 2 | 1 << 3));

    /// Under this rule a picture's fine details go through the rainbow, and its areas stay. Movers or fights
    /// would soon give most of a photo one color.
    pub(crate) const FOR_PICTURES: Self = Self {
        evolution: Counts(1 << 3),
        evolution_first: true,
        ..Self::life_like(Counts(0), Counts(0x1ff))
    };

    /// A death threshold that no cell reaches.
    pub(crate) const NO_DEATH: u8 = 9;
    pub(crate) const DEFAULT_RATE: u16 = 100;

    /// The rule with births and survival alone.
    pub const fn life_like(birth: Counts, survival: Counts) -> Self {
        Self {
            birth,
            survival,
            evolution: Counts(0),
            death: Self::NO_DEATH,
            rate: None,
            movers: false,
            fights: false,
            evolution_first: false,
            generations: None,
        }
    }

    /// The number of states of a two-state or Generations rule. A nine-color rule has none.
    pub fn states(&self) -> Option<u8> {
        self.generations.map(GenerationsRule::states)
    }

    /// `B`: the counts of one color at which an empty cell is born in that color.
    pub fn birth(&self) -> Counts {
        self.birth
    }

    /// `S`: the counts of its own color at which a cell survives.
    pub fn survival(&self) -> Counts {
        self.survival
    }

    /// `E`: the counts of its own color at which a cell takes the next color.
    pub fn evolution(&self) -> Counts {
        self.evolution
    }

    /// `D`: the count of its own color from which a cell always dies, if there is one.
    pub fn death(&self) -> Option<u8> {
        Some(self.death).filter(|&death| death != Self::NO_DEATH)
    }

    /// `R`: the timer at which a cell is stagnant. Timers run only if the rule has one.
    pub fn rate(&self) -> Option<u16> {
        self.rate
    }

    /// `M`: whether stagnant cells send out movers.
    pub fn has_movers(&self) -> bool {
        self.movers
    }

    /// `F`: whether stagnant cells convert the lower colors beside them.
    pub fn has_fights(&self) -> bool {
        self.fights
    }

    /// `P`: whether a cell that could either survive or evolve evolves.
    pub fn evolves_first(&self) -> bool {
        self.evolution_first
    }

    /// Returns those of `counts` that are below the death threshold.
    pub(crate) fn below_death(&self, counts: Counts) -> Counts {
        Counts(counts.0 & ((1 << self.death) - 1))
    }

    /// Whether cells are born beside nothing, in any color, which makes the whole board flash.
    pub(crate) fn flashes(&self) -> bool {
        self.birth.contains(0)
    }

    /// Whether this is a nine-color rule under which a board of white cells can never gain another color.
    pub(crate) fn keeps_white(&self) -> bool {
        self.generations.is_none() && !self.flashes() && self.below_death(self.evolution).is_empty()
    }

    /// Whether a board's future depends on whether its generation is odd.
    pub(crate) fn alternates(&self) -> bool {
        self.generations.is_some_and(GenerationsRule::alternates)
    }

    /// Whether cells of this generation would go another way if they were taken to be of generation 0.
    pub(crate) fn has_odd_phase(&self, generation: u64) -> bool {
        self.alternates() && generation % 2 == 1
    }

    /// Returns the rule without timers, movers and fights.
    pub(crate) fn without_timers(self) -> Self {
        Self { rate: None, movers: false, fights: false, ..self }
    }

    /// Whether its births and survivals are those of Conway's Life.
    pub(crate) fn has_conway_counts(&self) -> bool {
        Self::life_like(self.birth, self.below_death(self.survival)) == Self::CONWAY
    }
}

impl From<GenerationsRule> for Rule {
    fn from(rule: GenerationsRule) -> Self {
        Self { generations: Some(rule), ..Self::life_like(Counts(0), Counts(0)) }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            evolution: Counts(1 << 4),
            death: 5,
            rate: Some(Self::DEFAULT_RATE),
            movers: true,
            fights: true,
            ..Self::CONWAY
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rule) = self.generations {
            return rule.fmt(f);
        }
        write!(f, "B{}/S{}", self.birth, self.survival)?;
        if !self.evolution.is_empty() {
            write!(f, "/E{}", self.evolution)?;
        }
        if self.death != Self::NO_DEATH {
            write!(f, "/D{}", self.death)?;
        }
        if let Some(rate) = self.rate {
            write!(f, "/R{rate}")?;
        }
        [(self.movers, "/M"), (self.fights, "/F"), (self.evolution_first, "/P")]
            .into_iter()
            .filter(|&(on, _)| on)
            .try_for_each(|(_, part)| f.write_str(part))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if let Some(rule) = GenerationsRule::parse(text)? {
            return Ok(rule.into());
        }
        let mut rule = Self::life_like(Counts(0), Counts(0));
        let mut seen = String::new();
        for part in text.split('/').map(str::trim) {
            let mut chars = part.chars();
            let letter = chars.next().unwrap_or_default().to_ascii_uppercase();
            let value = chars.as_str();
            let counts = || parse_counts(value).ok_or_else(|| RuleError::BadCounts(part.into()));
            match letter {
                'B' => rule.birth = counts()?,
                'S' => rule.survival = counts()?,
                'E' => rule.evolution = counts()?,
                'D' => {
                    let death = parse_up_to(value, Self::NO_DEATH.into());
                    rule.death = death.ok_or_else(|| RuleError::BadDeath(part.into()))? as u8;
                }
                'R' => {
                    let rate = parse_up_to(value, Cell::MAX_TIMER);
                    rule.rate = Some(rate.ok_or_else(|| RuleError::BadRate(part.into()))?);
                }
                'M' if value.is_empty() => rule.movers = true,
                'F' if value.is_empty() => rule.fights = true,
                'P' if value.is_empty() => rule.evolution_first = true,
                _ => return Err(RuleError::UnknownPart(part.into())),
            }
            if seen.contains(letter) {
                return Err(RuleError::Repeated(letter));
            }
            seen.push(letter);
        }
        if let Some(letter) = ['B', 'S'].into_iter().find(|&letter| !seen.contains(letter)) {
            return Err(RuleError::Missing(letter));
        }
        if rule.movers || rule.fights {
            rule.rate.get_or_insert(Self::DEFAULT_RATE);
        }
        Ok(rule)
    }
}

fn parse_counts(digits: &str) -> Option<Counts> {
    digits.chars().map(|digit| digit.to_digit(9).map(|count| count as u8)).collect()
}

fn parse_up_to(digits: &str, most: u16) -> Option<u16> {
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    (1..=most).contains(&number).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_is_canonical() {
        for (text, canonical) in [
            ("f/m/r100/d5/e4/s32/b3", "B3/S23/E4/D5/R100/M/F"),
            ("B3/S23/E/D9", "B3/S23"),
            ("B/S", "B/S"),
            ("B3/S23/F", "B3/S23/R100/F"),
            ("p/B63/S/R300", "B36/S/R300/P"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical);
        }
        assert_eq!(Rule::default().to_string(), "B3/S23/E4/D5/R100/M/F");
    }

    #[test]
    fn bad_text_is_refused_with_its_reason() {
        use RuleError::*;
        for (text, error) in [
            ("", UnknownPart("".into())),
            ("B3/S23/M2", UnknownPart("M2".into())),
            ("B3/S23/é", UnknownPart("é".into())),
            ("B3", Missing('S')),
            ("B3/S2/b4", Repeated('B')),
            ("B39/S23", BadCounts("B39".into())),
            ("B3/S23/D0", BadDeath("D0".into())),
            ("B3/S23/D10", BadDeath("D10".into())),
            ("B3/S23/R301", BadRate("R301".into())),
            ("B3/S23/R", BadRate("R".into())),
        ] {
            assert_eq!(text.parse::<Rule>(), Err(error));
        }
    }
}

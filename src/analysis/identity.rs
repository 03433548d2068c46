//! What a pattern turns out to be, as data and in words.

use std::fmt;

use glam::IVec2;
use indicatif::HumanCount;
use serde::Serialize;

use crate::{
    formats::{NamedPattern, rle},
    world::{Color, Pattern, Rule},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The cells come back after `period` generations, moved by `step`.
    Repeats {
        period: u64,
        step: IVec2,
    },
    Dies,
    Unsettled,
}

/// The cells of all the phases of a cycle.
#[derive(Clone, Copy, Debug)]
pub struct Census {
    fewest: u64,
    most: u64,
    /// Whether any phase has each living color.
    has_color: [bool; 9],
}

impl Census {
    pub fn of(cells: &Pattern) -> Self {
        let mut census = Self { fewest: u64::MAX, most: 0, has_color: [false; 9] };
        census.add(cells);
        census
    }

    pub fn add(&mut self, cells: &Pattern) {
        let population = cells.population();
        let total = population.iter().sum();
        (self.fewest, self.most) = (self.fewest.min(total), self.most.max(total));
        self.has_color.iter_mut().zip(population).for_each(|(has, count)| *has |= count > 0);
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.fewest, self.most) {
            (1, 1) => f.write_str("1 cell"),
            (fewest, most) if fewest == most => write!(f, "{} cells", HumanCount(most)),
            (fewest, most) => write!(f, "{} to {} cells", HumanCount(fewest), HumanCount(most)),
        }?;
        let present = Color::LIVING.into_iter().zip(self.has_color).filter(|&(_, has)| has);
        match present.map(|(color, _)| color.name()).collect::<Vec<_>>()[..] {
            [only] => write!(f, " in {only}"),
            [first, second] => write!(f, " in {first} and {second}"),
            ref all => write!(f, " in {} colors", all.len()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub fate: Fate,
    /// The generations until it repeats or dies, or else those that were run.
    pub generation: u64,
    /// The living cells in one phase of the cycle, or else at the end.
    pub cells: Pattern,
    pub census: Census,
    /// The rule that it ran under.
    pub rule: Rule,
    /// The rule that was asked for has timers, movers or fights, which were left out.
    pub is_rule_reduced: bool,
}

/// The fields of `sporelife identify --json`.
#[derive(Serialize)]
pub struct IdentityReport {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i32>,
    dy: Option<i32>,
    speed: Option<String>,
    cells: u64,
    min_cells: u64,
    max_cells: u64,
    population: [u64; 9],
    generation: u64,
    rule: String,
    rle: String,
    description: String,
    note: Option<String>,
}

impl Identity {
    pub fn kind(&self) -> &'static str {
        match self.fate {
            Fate::Repeats { period: 1, step: IVec2::ZERO } => "still life",
            Fate::Repeats { step: IVec2::ZERO, .. } => "oscillator",
            Fate::Repeats { .. } => "spaceship",
            Fate::Dies => "dies",
            Fate::Unsettled => "unsettled",
        }
    }

    pub fn repeats(&self) -> bool {
        self.cycle().is_some()
    }

    fn cycle(&self) -> Option<(u64, IVec2)> {
        if let Fate::Repeats { period, step } = self.fate { Some((period, step)) } else { None }
    }

    /// Returns a spaceship's speed, as in `c/4`, `2c/5` or `(2,1)c/6`, and the kind of its direction.
    fn speed(&self) -> Option<(String, &'static str)> {
        let (period, step) = self.cycle().filter(|&(_, step)| step != IVec2::ZERO)?;
        let [far, near] = [step.abs().max_element(), step.abs().min_element()].map(|it| it as u64);
        let divides_all = |divisor: &u64| [far, near, period].iter().all(|it| it % divisor == 0);
        let divisor = (1..=far).rfind(divides_all).unwrap_or(1);
        let [far, near, period] = [far, near, period].map(|it| it / divisor);
        let straight = if far == 1 { String::new() } else { far.to_string() };
        let (cells, direction) = match near {
            0 => (straight, "orthogonal"),
            _ if near == far => (straight, "diagonal"),
            _ => (format!("({far},{near})"), "oblique"),
        };
        Some((
            if period == 1 { format!("{cells}c") } else { format!("{cells}c/{period}") },
            direction,
        ))
    }

    /// Describes the repeating cells in a sentence, without how they came about.
    pub fn description(&self) -> String {
        let (cells, generation) = (self.census, HumanCount(self.generation));
        match (self.fate, self.speed()) {
            (Fate::Repeats { period, step }, Some((speed, direction))) => format!(
                "A spaceship of period {period} and speed {speed} {direction}: it moves by ({}, {}) in a period, and has {cells}.",
                step.x, step.y
            ),
            (Fate::Repeats { period: 1, .. }, None) => format!("A still life of {cells}."),
            (Fate::Repeats { period, .. }, None) => {
                format!("An oscillator of period {period}, with {cells}.")
            }
            (Fate::Dies, _) => format!("It dies at generation {generation}."),
            (Fate::Unsettled, _) => {
                format!(
                    "It is unsettled: as a whole it has not repeated by generation {generation}, where it has {cells}."
                )
            }
        }
    }

    /// Says what was left out of the rule, if anything.
    pub fn note(&self) -> Option<String> {
        self.is_rule_reduced.then(|| {
            format!("Timers, spores and fights were left out, so it ran under {}.", self.rule)
        })
    }

    /// Returns the cells for the library, if they repeat.
    pub fn named(&self, name: String) -> Option<NamedPattern> {
        self.repeats().then(|| NamedPattern {
            description: Some(self.description()),
            ..NamedPattern::new(name, self.rule, rle::body(self.cells.own_spans()))
        })
    }

    pub fn report(&self) -> IdentityReport {
        let (period, step) = self.cycle().unzip();
        IdentityReport {
            kind: self.kind(),
            period,
            dx: step.map(|it| it.x),
            dy: step.map(|it| it.y),
            speed: self.speed().map(|(speed, _)| speed),
            cells: self.cells.population().iter().sum(),
            min_cells: self.census.fewest,
            max_cells: self.census.most,
            population: self.cells.population(),
            generation: self.generation,
            rule: self.rule.to_string(),
            rle: rle::body(self.cells.own_spans()),
            description: self.description(),
            note: self.note(),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description())?;
        if self.repeats() && self.generation > 0 {
            write!(f, "\nThe pattern becomes that at generation {}.", HumanCount(self.generation))?;
        }
        self.note().iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

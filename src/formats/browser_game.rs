//! The JSON files of the browser game "The Colorful Game of Life": saved games and pattern libraries.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{FormatError, NamedPattern, excerpt, rle};
use crate::world::{Cell, Color, Counts, Edges, Heading, Mover, Point, Rule, Size, Span, World};

pub enum BrowserFile {
    Game(World),
    Library(Vec<NamedPattern>),
}

pub fn read(text: &str) -> Result<BrowserFile, FormatError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Kind {
        grid: Option<IgnoredAny>,
        grid_width: Option<u32>,
        grid_height: Option<u32>,
        name: Option<String>,
        rule_set: Option<RuleSet>,
        rule_sets: Option<BTreeMap<String, RuleSet>>,
    }
    let kind: Kind = parse(text)?;
    if kind.grid.is_some() {
        // The size is checked before the rows are given any memory.
        let (width, height) = kind
            .grid_width
            .zip(kind.grid_height)
            .ok_or_else(|| damaged("gridWidth or gridHeight is missing"))?;
        let size = Size::new(width, height).map_err(damaged)?;
        return parse::<Game>(text)?.world(size).map(BrowserFile::Game);
    }
    if kind.rule_set.is_none() && kind.rule_sets.is_none() {
        return Err(FormatError::Foreign("JSON, but not a saved game or a pattern library"));
    }
    let mut patterns = Vec::new();
    let named = kind.rule_sets.into_iter().flatten().map(|(name, set)| (Some(name), set));
    for (name, set) in kind.rule_set.map(|set| (kind.name, set)).into_iter().chain(named) {
        let rule = set.rule()?;
        // A group without a name is exported under its rule.
        let group = name.filter(|name| !name.trim().is_empty() && *name != rule.to_string());
        for pattern in set.patterns {
            patterns.push(pattern.named(rule, group.clone())?);
        }
    }
    Ok(BrowserFile::Library(patterns))
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, FormatError> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json);
    let value = value.map_err(|error| refusal(error.inner(), &error.path().to_string()))?;
    json.end().map(|()| value).map_err(|error| refusal(&error, "."))
}

/// Words a JSON error with the field's name, and with plain words in place of Rust's types.
fn refusal(error: &serde_json::Error, field: &str) -> FormatError {
    let message = error.to_string();
    let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
    let found = problem.strip_prefix("invalid type: ").or(problem.strip_prefix("invalid value: "));
    let problem = match found.and_then(|it| it.rsplit_once(", expected ")) {
        Some((found, expected)) => {
            let wanted = match expected {
                "u8" => "a whole number from 0 to 255",
                "u16" => "a whole number from 0 to 65535",
                "u32" | "u64" => "a whole number from 0",
                "i32" => "a whole number",
                "f32" => "a number",
                "a boolean" => "true or false",
                "a sequence" => "a list",
                "a string" => "text",
                _ => "an object",
            };
            format!("`{}` must be {wanted}, not {}", excerpt(field), excerpt(found))
        }
        None if field == "." || !error.is_data() => excerpt(problem),
        None => format!("{} in `{}`", excerpt(problem), excerpt(field)),
    };
    FormatError::at(error.line(), format!("{problem} (column {})", error.column()))
}

fn damaged(problem: impl std::fmt::Display) -> FormatError {
    FormatError::Damaged(format!("the browser game's file is damaged: {problem}"))
}

fn color(number: u8) -> Result<Color, FormatError> {
    Color::from_number(number).ok_or_else(|| damaged(format_args!("color {number} is above 9")))
}

#[derive(Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rules {
    birth_min: u8,
    birth_max: u8,
    survival_min: u8,
    survival_max: u8,
    evolution_min: u8,
    evolution_max: u8,
    death_min: u8,
    color_expansion: u16,
    // Libraries keep the toggles here, and saved games in their settings.
    moving_cells: Option<bool>,
    neighbors_fight: Option<bool>,
    color_evolution: Option<bool>,
}

impl Rules {
    /// Returns that game's nearest rule. It has ranges where Sporelife has sets, and no death threshold that acts.
    pub fn nearest(rule: Rule) -> Self {
        let range = |counts: Counts, below: u8, otherwise| {
            let effective: Counts = counts.iter().filter(|&count| count < below).collect();
            effective.bounds().map_or(otherwise, |bounds| bounds.into_inner())
        };
        // A range that ends before it begins has no counts.
        let (birth_min, birth_max) = range(rule.birth, Rule::NO_DEATH, (1, 0));
        let (survival_min, survival_max) = range(rule.survival, rule.death, (1, 0));
        let (evolution_min, evolution_max) = range(rule.evolution, rule.death, (4, 4));
        Self {
            birth_min,
            birth_max,
            survival_min,
            survival_max,
            evolution_min,
            evolution_max,
            death_min: rule.death.min(8),
            color_expansion: rule.rate.unwrap_or(Rule::DEFAULT_RATE),
            moving_cells: Some(rule.movers),
            neighbors_fight: Some(rule.fights),
            color_evolution: Some(rule.evolution.iter().any(|count| count < rule.death)),
        }
    }

    /// The text by which that game tells rule sets apart. A toggle that is off is in lower case.
    pub fn signature(&self) -> String {
        let toggle = |name: &str, is_on| {
            if is_on == Some(false) { name.to_lowercase() } else { name.into() }
        };
        format!(
            "B{}-{}_S{}-{}_E{}-{}_D{}_C{}_{}_{}_{}",
            self.birth_min,
            self.birth_max,
            self.survival_min,
            self.survival_max,
            self.evolution_min,
            self.evolution_max,
            self.death_min,
            self.color_expansion,
            toggle("NF", self.neighbors_fight),
            toggle("MC", self.moving_cells),
            toggle("CE", self.color_evolution),
        )
    }

    pub fn library_rule(&self) -> Result<Rule, FormatError> {
        self.rule(self.moving_cells, self.neighbors_fight, self.color_evolution)
    }

    fn rule(
        &self,
        movers: Option<bool>,
        fights: Option<bool>,
        evolves: Option<bool>,
    ) -> Result<Rule, FormatError> {
        let rate = self.color_expansion;
        if !(1..=Cell::MAX_TIMER).contains(&rate) {
            return Err(damaged(format_args!("colorExpansion is from 1 to 300, not {rate}")));
        }
        let evolution = (self.evolution_min..=self.evolution_max).collect();
        // That game's step never looks at deathMin, so the threshold must not cut the ranges.
        let above_ranges = self.survival_max.max(self.evolution_max).saturating_add(1);
        Ok(Rule {
            birth: (self.birth_min..=self.birth_max).collect(),
            survival: (self.survival_min..=self.survival_max).collect(),
            evolution: if evolves.unwrap_or(true) { evolution } else { Counts::default() },
            death: self.death_min.max(above_ranges).min(Rule::NO_DEATH),
            rate: Some(rate),
            movers: movers.unwrap_or(true),
            fights: fights.unwrap_or(true),
            evolution_first: true,
            generations: None,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Game {
    // JavaScript writes the holes of an overlong row as null.
    grid: Vec<Vec<Option<u8>>>,
    stagnation_timers: Option<Vec<Vec<Option<f32>>>>,
    generation: Option<u64>,
    moving_cells: Option<Vec<MovingCell>>,
    rules: Rules,
    settings: Option<Settings>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    moving_cells_enabled: Option<bool>,
    neighbors_fight_enabled: Option<bool>,
    color_evolution_enabled: Option<bool>,
}

#[derive(Deserialize)]
struct MovingCell {
    x: i32,
    y: i32,
    dx: Option<i32>,
    dy: Option<i32>,
    color: Option<u8>,
    age: Option<f32>,
}

impl Game {
    fn world(self, size: Size) -> Result<World, FormatError> {
        let settings = self.settings.unwrap_or_default();
        let (movers, fights) = (settings.moving_cells_enabled, settings.neighbors_fight_enabled);
        let rule = self.rules.rule(movers, fights, settings.color_evolution_enabled)?;
        let timers = self.stagnation_timers.filter(|rows| !rows.is_empty());
        check_covers("grid", &self.grid, size)?;
        timers.as_ref().map(|rows| check_covers("stagnationTimers", rows, size)).transpose()?;

        let mut world = World::empty(size, rule, Edges::Wall);
        world.generation = self.generation.unwrap_or_default();
        for at in (0..size.cells()).map(|i| size.point(i)) {
            let (x, y) = (at.x as usize, at.y as usize);
            let timer = timers.as_ref().and_then(|rows| rows[y][x]).unwrap_or_default() as u16;
            world.set_cell(at, Cell { color: color(self.grid[y][x].unwrap_or_default())?, timer });
        }
        let movers =
            (0..).zip(self.moving_cells.unwrap_or_default()).map(|(id, cell)| cell.mover(id, size));
        world.set_movers(movers.collect::<Result<_, _>>()?);
        Ok(world)
    }
}

fn check_covers<T>(name: &str, rows: &[Vec<T>], size: Size) -> Result<(), FormatError> {
    match (0..size.height() as usize)
        .find(|&y| rows.get(y).is_none_or(|row| row.len() < size.width() as usize))
    {
        Some(y) => Err(damaged(format_args!(
            "row {y} of {name} is too short or missing for a {size} board"
        ))),
        None => Ok(()),
    }
}

impl MovingCell {
    fn mover(&self, id: u32, size: Size) -> Result<Mover, FormatError> {
        let refuse = |problem| damaged(format_args!("spore {id} {problem}"));
        let at = Point::new(self.x, self.y);
        size.index(at).ok_or_else(|| refuse("is off the board"))?;
        let heading = self.dx.zip(self.dy).and_then(|(dx, dy)| Heading::from_offset(dx, dy));
        let color = Some(color(self.color.unwrap_or(1))?).filter(|color| color.is_alive());
        Ok(Mover {
            at,
            heading: heading.ok_or_else(|| refuse("has no heading"))?,
            color: color.ok_or_else(|| refuse("has no color"))?,
            age: self.age.unwrap_or_default() as u8,
            id,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RuleSet {
    rules: Rules,
    /// Sporelife adds the exact rule to the sets that it exports.
    sporelife_rule: Option<String>,
    patterns: Vec<SavedPattern>,
}

impl RuleSet {
    /// The exact rule counts only while the numbers agree with it, because another program may have changed them.
    fn rule(&self) -> Result<Rule, FormatError> {
        let exact = self.sporelife_rule.as_ref().and_then(|text| text.parse().ok());
        exact
            .filter(|&rule| Rules::nearest(rule) == self.rules)
            .map_or_else(|| self.rules.library_rule(), Ok)
    }
}

#[derive(Deserialize)]
struct SavedPattern {
    name: String,
    cells: Vec<SavedCell>,
}

#[derive(Deserialize)]
struct SavedCell {
    x: u32,
    y: u32,
    value: u8,
}

impl SavedPattern {
    fn named(self, rule: Rule, group: Option<String>) -> Result<NamedPattern, FormatError> {
        let mut cells = BTreeMap::new();
        for SavedCell { x, y, value } in self.cells {
            if x.max(y) >= Size::MAX_SIDE {
                return Err(FormatError::TooWide {
                    width: u64::from(x) + 1,
                    height: u64::from(y) + 1,
                });
            }
            cells.insert((y, x), color(value)?);
        }
        let living = cells.iter().filter(|(_, color)| color.is_alive());
        let cells =
            rle::body(living.map(|(&(y, x), &color)| Span { y, start: x, end: x + 1, color }));
        Ok(NamedPattern { group, ..NamedPattern::new(self.name, rule, cells) })
    }
}

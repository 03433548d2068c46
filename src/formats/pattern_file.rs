//! What the Life pattern formats have in common: runs of cells, and placing them on a board.

use super::{FormatError, Opened, Overrides, PatternInfo, excerpt, rule_names, rule_syntax};
use crate::world::{Color, Edges, Pattern, Point, Rule, Size, Span, World};

/// Coordinates and run lengths stay below this, so that sums of them cannot overflow.
pub const MAX_COORDINATE: i64 = 1 << 31;

/// A paste takes memory by its runs, and a small macrocell file can hold a hundred million.
const MAX_RUNS_PASTED: usize = 1 << 24;
/// In a History or Super rule, a cell in this state kills the cells beside it.
const BOUNDARY_STATE: u32 = 6;
const OFF_THE_BOARD: &str =
    "where Golly puts this pattern, some of it is off the board, so here it is centered";

/// Living cells in a row, in the file's own coordinates.
#[derive(Clone, Copy)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub color: Color,
}

/// What a pattern file says beside its cells.
#[derive(Default)]
pub struct Header {
    /// The rule's text, with any suffix for the board.
    pub rule: Option<String>,
    /// Where the file's cell (0, 0) lies on a bounded board, from the board's center.
    pub position: Option<(i64, i64)>,
    /// The width and height that an RLE claims, with 0 for one that is missing.
    pub stated_size: Option<[u32; 2]>,
    /// The same, if the format implies it. A pattern that would not fit there is centered.
    pub origin: Option<(i64, i64)>,
    /// The kind of automaton that the file names apart from its rule, if Sporelife does not run that.
    pub foreign_game: Option<String>,
    /// A state from this one on is a living cell that the file has colored by its age.
    pub first_age_state: Option<u32>,
    pub generation: u64,
    pub warnings: Vec<String>,
    pub about: PatternInfo,
    /// The states are read as a History rule's, whatever the file's own rule is.
    keeps_history: bool,
    has_boundaries: bool,
    has_marks: bool,
}

impl Header {
    pub(super) fn rule_and_suffix(&self) -> (&str, Option<&str>) {
        let text = self.rule.as_deref().unwrap_or_default();
        text.split_once(':').map_or((text, None), |(rule, suffix)| (rule.trim(), Some(suffix)))
    }

    pub(super) fn set_generation(&mut self, text: &str) -> Result<(), String> {
        let generation = text.trim().replace(',', "").parse();
        self.generation = generation
            .map_err(|_| format!("`{}` is not a generation of up to 64 bits", excerpt(text)))?;
        Ok(())
    }

    /// Under a History or Super rule the even states are trails and marks, and the odd ones live.
    pub(super) fn color_of(&mut self, state: u32) -> Result<Color, String> {
        let keeps_history = || rule_names::keeps_history(self.rule_and_suffix().0);
        if state > 1 && (self.keeps_history || keeps_history()) {
            self.has_marks = true;
            self.has_boundaries |= state == BOUNDARY_STATE;
            return Ok(if state % 2 == 1 { Color::White } else { Color::Empty });
        }
        if self.first_age_state.is_some_and(|first| state >= first) {
            return Ok(Color::White);
        }
        let color = u8::try_from(state).ok().and_then(Color::from_number);
        color.ok_or_else(|| format!("state {state} is above 9, the highest color"))
    }

    /// Without a position, Golly centers an RLE's stated box. If it has no usable box, it starts in the corner.
    fn implied_position(&self, board: Size) -> Option<(i64, i64)> {
        if self.origin.is_some() {
            return self.origin;
        }
        let ([width, height], whole) = (self.stated_size?, [board.width(), board.height()]);
        let fits = (1..=whole[0]).contains(&width) && (1..=whole[1]).contains(&height);
        let [x, y] = if fits { [width, height] } else { whole }.map(|side| -i64::from(side / 2));
        Some((x, y))
    }
}

/// Goes through a file's text, filling in the header and reporting each run.
pub type Scanner = fn(&str, &mut Header, &mut dyn FnMut(Run)) -> Result<(), FormatError>;

/// A pattern file that has been measured. No memory is taken for its cells until they are wanted.
pub struct PatternFile<'a> {
    text: &'a str,
    scanner: Scanner,
    header: Header,
    /// The living cells' bounding box, or why there is none.
    extent: Result<Extent, FormatError>,
    runs: usize,
    is_all_white: bool,
}

/// A pattern from the clipboard.
pub struct Pasted {
    pub pattern: Pattern,
    /// This is `None` if the text does not state or imply a rule.
    pub rule: Option<Rule>,
    pub generation: u64,
    /// Why the text would not open as a file, if the cause is its rule or its topology.
    pub objection: Option<FormatError>,
    pub warnings: Vec<String>,
    pub about: PatternInfo,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    left: i64,
    top: i64,
    width: u32,
    height: u32,
}

impl<'a> PatternFile<'a> {
    pub fn measure(text: &'a str, scanner: Scanner, keeps_history: bool) -> Self {
        let mut header = Header { keeps_history, ..Header::default() };
        let mut corners: Option<[i64; 4]> = None;
        let (mut runs, mut is_all_white) = (0, true);
        let scanned = scanner(text, &mut header, &mut |Run { x, y, length, color }| {
            (runs, is_all_white) = (runs + 1, is_all_white && color == Color::White);
            let [left, top, right, bottom] = corners.unwrap_or([x, y, x, y]);
            corners = Some([left.min(x), top.min(y), right.max(x + length), bottom.max(y + 1)]);
        });
        let extent = scanned.and_then(|()| {
            let [left, top, right, bottom] = corners.unwrap_or_default();
            let (width, height) = (right.abs_diff(left), bottom.abs_diff(top));
            if width.max(height) > Size::MAX_SIDE.into() {
                return Err(FormatError::TooWide { width, height });
            }
            Ok(Extent { left, top, width: width as u32, height: height as u32 })
        });
        if header.has_boundaries {
            header.warnings.push("cells of state 6 kill their neighbors in Golly, and are empty here, so the pattern may run otherwise".into());
        }
        Self { text, scanner, header, extent, runs, is_all_white }
    }

    /// Reports the living cells, with the corner of their bounding box at `corner`.
    fn spans(
        &self,
        Extent { left, top, .. }: Extent,
        corner: Point,
        mut report: impl FnMut(Span),
    ) -> Result<(), FormatError> {
        let mut header = Header { keeps_history: self.header.keeps_history, ..Header::default() };
        (self.scanner)(self.text, &mut header, &mut |Run { x, y, length, color }| {
            let (start, y) =
                ((x - left) as u32 + corner.x as u32, (y - top) as u32 + corner.y as u32);
            report(Span { y, start, end: start + length as u32, color });
        })
    }

    fn rule(&self) -> Result<Rule, FormatError> {
        match (self.header.rule_and_suffix().0, self.header.foreign_game.clone()) {
            (text, Some(reason)) => Err(FormatError::Rule { rule: excerpt(text), reason }),
            ("", None) => Ok(Rule::CONWAY),
            (text, None) => rule_syntax::file_rule(text),
        }
    }

    fn warnings(&self, rule: Option<Rule>) -> Vec<String> {
        let flashing = "this rule has birth on 0: here every color can be born from 0 neighbors, so \
        the pattern will not run as in two-state Life; add /C2 to the rule for that";
        let is_new_and_flashes = |rule: Rule| rule.flashes() && self.rule() != Ok(rule);
        let flashes = self.is_all_white && rule.is_some_and(is_new_and_flashes);
        let colored =
            "its states above 1 have become living colors, whatever they meant under its own rule";
        let own = [(flashes, flashing), (!self.is_all_white && self.rule().is_err(), colored)];
        let own = own.into_iter().filter(|&(holds, _)| holds).map(|(_, warning)| warning.into());
        self.header.warnings.iter().cloned().chain(own).collect()
    }

    /// The living cells' bounding box.
    pub fn pasted(&self) -> Result<Pasted, FormatError> {
        let (rule, (rule_text, suffix)) = (self.rule(), self.header.rule_and_suffix());
        let extent = self.extent.clone().map_err(|error| rule.clone().err().unwrap_or(error))?;
        if self.runs > MAX_RUNS_PASTED {
            return Err(FormatError::Damaged(
                "it has too many cells for that; open it as a file".into(),
            ));
        }
        let mut spans = Vec::with_capacity(self.runs);
        self.spans(extent, Point::default(), |span| spans.push(span))?;
        spans.sort_unstable();
        let topology = suffix.and_then(|suffix| rule_syntax::bounds(suffix).ok()?.edges.err());
        let objection = rule.clone().err().or(topology);
        let rule = rule.ok().filter(|_| self.is_all_white || !rule_text.is_empty());
        Ok(Pasted {
            pattern: Pattern::from_spans(extent.width, extent.height, spans),
            rule,
            generation: self.header.generation,
            objection,
            warnings: self.warnings(rule),
            about: self.header.about.clone(),
        })
    }

    pub fn world(&self, overrides: &Overrides) -> Result<Opened, FormatError> {
        let (rule, suffix) =
            (overrides.rule.map_or_else(|| self.rule(), Ok)?, self.header.rule_and_suffix().1);
        let (bounds, edges) = match suffix.map(rule_syntax::bounds) {
            // With both the size and the edges overridden, an unknown suffix no longer matters.
            Some(Err(_)) if overrides.size.is_some() && overrides.edges.is_some() => {
                (None, Ok(Edges::Wall))
            }
            Some(bounds) => bounds.map(|bounds| (bounds.size, bounds.edges))?,
            None if overrides.size.is_some() => (None, Ok(Edges::Wall)),
            None => (None, Ok(Edges::Grow.under(rule))),
        };
        let edges = overrides.edges.map_or(edges, Ok)?.check_for_rule(rule)?;

        let extent = self.extent.clone()?;
        let roomy = Size::clamped((extent.width + 100).max(500), (extent.height + 100).max(500));
        let size = overrides.size.or(bounds).unwrap_or(roomy);
        size.check_memory()?;
        let mut warnings = self.warnings(Some(rule));
        let implied = self.header.implied_position(size).filter(|_| bounds == Some(size));
        let corner = match (self.header.position.filter(|_| bounds.is_some()), implied) {
            (Some(position), _) => place(extent, size, Some(position))?,
            // If the implied position would crop cells, the pattern is placed without it.
            (None, implied) => place(extent, size, implied).or_else(|_| {
                warnings.push(OFF_THE_BOARD.into());
                place(extent, size, None)
            })?,
        };

        let mut world = World::empty(size, rule, edges);
        world.generation = self.header.generation;
        world.seed = overrides.seed.unwrap_or_default();
        self.spans(extent, corner, |span| world.write([span]))?;
        let about = self.header.about.clone();
        Ok(Opened { world, warnings, about, has_marks: self.header.has_marks })
    }
}

/// The board's cell for the top-left corner of the living cells.
fn place(extent: Extent, board: Size, position: Option<(i64, i64)>) -> Result<Point, FormatError> {
    let Extent { left, top, width, height } = extent;
    let position = position.filter(|_| width > 0);
    let along = |board_side: u32, side: u32, from_center: Option<i64>| {
        let room = i64::from(board_side) - i64::from(side);
        let start = from_center.map_or(room / 2, |offset| i64::from(board_side / 2) + offset);
        (0..=room).contains(&start).then_some(start as i32)
    };
    let x = along(board.width(), width, position.map(|(x, _)| x + left));
    let y = along(board.height(), height, position.map(|(_, y)| y + top));
    let corner = x.zip(y).map(|(x, y)| Point::new(x, y));
    corner.ok_or(FormatError::Cropped { width, height, placed: position.is_some(), board })
}

/// Reads two whole numbers that are separated by spaces or a comma.
pub fn coordinates(text: &str) -> Option<(i64, i64)> {
    let numbers =
        text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let mut numbers = numbers.map(|word| word.parse::<i32>().ok().map(i64::from));
    let pair = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(pair)
}

//! What the Life pattern formats have in common: runs of cells, and placing them on a board.

use super::{FormatError, Opened, Overrides, spelling};
use crate::world::{Color, Edges, Pattern, Point, Rule, Size, Span, World};

/// Coordinates and run lengths stay below this, so that sums of them cannot overflow.
pub const MAX_COORDINATE: i64 = 1 << 31;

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
    /// With any suffix for the board.
    pub rule: Option<String>,
    /// Where the file's cell (0, 0) lies on a bounded board, from the board's center.
    pub position: Option<(i64, i64)>,
    /// The width and height that an RLE claims, with 0 for one that is missing.
    pub stated_size: Option<[u32; 2]>,
    pub generation: u64,
    pub warnings: Vec<String>,
}

impl Header {
    /// Without a position, Golly centers the stated box, or if that cannot be starts in the corner.
    fn implied_position(&self, board: Size) -> Option<(i64, i64)> {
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
}

#[derive(Clone, Copy, Default)]
struct Extent {
    left: i64,
    top: i64,
    width: u32,
    height: u32,
}

impl<'a> PatternFile<'a> {
    pub fn measure(text: &'a str, scanner: Scanner) -> Self {
        let mut header = Header::default();
        let mut corners: Option<[i64; 4]> = None;
        let scanned = scanner(text, &mut header, &mut |Run { x, y, length, .. }| {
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
        Self { text, scanner, header, extent }
    }

    fn rule_and_suffix(&self) -> (&str, Option<&str>) {
        let text = self.header.rule.as_deref().unwrap_or_default();
        text.split_once(':').map_or((text, None), |(rule, suffix)| (rule.trim(), Some(suffix)))
    }

    /// The living cells' bounding box.
    pub fn pattern(&self) -> Result<Pattern, FormatError> {
        let Extent { left, top, width, height } = self.extent.clone()?;
        let mut spans = Vec::new();
        (self.scanner)(self.text, &mut Header::default(), &mut |Run { x, y, length, color }| {
            let start = (x - left) as u32;
            spans.push(Span { y: (y - top) as u32, start, end: start + length as u32, color });
        })?;
        spans.sort_unstable();
        Ok(Pattern::from_spans(width, height, spans))
    }

    pub fn world(&self, overrides: &Overrides) -> Result<Opened, FormatError> {
        let (rule_text, suffix) = self.rule_and_suffix();
        let rule = match overrides.rule {
            Some(rule) => rule,
            None if rule_text.is_empty() => Rule::CONWAY,
            None => spelling::file_rule(rule_text)?,
        };
        let (bounds, edges) = match suffix.map(spelling::bounds) {
            // Both overrides together leave nothing of the suffix that matters.
            Some(Err(_)) if overrides.size.is_some() && overrides.edges.is_some() => {
                (None, Ok(Edges::Wall))
            }
            Some(bounds) => bounds.map(|bounds| (bounds.size, bounds.edges))?,
            None => (None, Ok(Edges::Wall)),
        };
        let edges = overrides.edges.map_or(edges, Ok)?;

        let extent = self.extent.clone()?;
        let roomy = Size::clamped((extent.width + 100).max(500), (extent.height + 100).max(500));
        let size = overrides.size.or(bounds).unwrap_or(roomy).affordable();
        let size = size.map_err(|error| FormatError::Damaged(error.to_string()))?;
        // A header that is wrong about its size should not cost any cells.
        let implied = self.header.implied_position(size).filter(|&position| {
            bounds == Some(size) && place(extent, size, Some(position)).is_ok()
        });
        let corner =
            place(extent, size, self.header.position.filter(|_| bounds.is_some()).or(implied))?;

        let mut world = World::empty(size, rule, edges);
        world.generation = self.header.generation;
        world.seed = overrides.seed.unwrap_or_default();
        world.write(self.pattern()?.spans(corner, size));
        let mut warnings = self.header.warnings.clone();
        if rule.flashes() && world.is_all_white() {
            warnings.push(
                "this rule has birth on 0: here every color can be born from 0 neighbors, so \
                 the pattern will not run as in two-state Life"
                    .into(),
            );
        }
        Ok(Opened { world, warnings })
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

/// Two whole numbers, apart by spaces or a comma.
pub fn coordinates(text: &str) -> Option<(i64, i64)> {
    let numbers =
        text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let mut numbers = numbers.map(|word| word.parse::<i32>().ok().map(i64::from));
    let pair = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(pair)
}

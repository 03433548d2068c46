//! Reads and writes worlds in every file format. A file's format is recognized by its content.

mod apgcode;
mod browser_game;
#[cfg(feature = "app")]
pub(crate) mod browser_library;
pub(crate) mod command_text;
mod error;
mod forum;
pub(crate) mod link;
mod macrocell;
mod mcell;
mod output;
pub(crate) mod page;
mod pattern_file;
mod pattern_info;
#[cfg(feature = "app")]
pub(crate) mod picture;
mod plaintext;
pub(crate) mod png_file;
pub(crate) mod rle;
pub(crate) mod rule_names;
pub(crate) mod rule_syntax;
mod script;
pub(crate) mod spore;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::borrow::Cow;

pub use error::FormatError;
pub(crate) use error::{escaped, escaped_lines, excerpt};
pub use output::Output;
pub(crate) use pattern_file::{Header, Pasted, Run};
use pattern_file::{PatternFile, Scanner, coordinates};
pub(crate) use pattern_info::PatternInfo;
pub(crate) use script::Script;

use crate::world::{Edges, Rule, Size, World, WorldOptions};

/// The most that a file may hold, both as it is and after decompression.
pub const MAX_BYTES: u64 = 512 << 20;

/// How a recording's first line begins.
pub(crate) const RECORDING_MAGIC: &str = "sporelife recording";

/// Options that override what a file says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// The board's size. It must not crop living cells.
    pub size: Option<Size>,
    /// With this, a file opens even if its own rule is unknown.
    pub rule: Option<Rule>,
    /// With this, a file opens even if its own topology is unknown.
    pub edges: Option<Edges>,
    /// The seed.
    pub seed: Option<u32>,
    /// The rule was named as a History or Super one.
    pub(crate) keeps_history: bool,
    /// The board that a picture is fitted to, unless a size is given.
    pub(crate) picture_board: Option<Size>,
}

/// A world that was read from a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// The world.
    pub world: World,
    /// Warnings for the user.
    pub warnings: Vec<String>,
    pub(crate) about: PatternInfo,
    /// The file has the trails or the marks of a History or Super rule, which the world lacks.
    pub(crate) has_marks: bool,
}

impl Opened {
    pub(crate) fn plain(world: World) -> Self {
        Self { world, warnings: Vec::new(), about: PatternInfo::default(), has_marks: false }
    }
}

/// A pattern for the library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NamedPattern {
    pub name: String,
    pub rule: Rule,
    /// The patterns of one rule are a group. This is its name, if it has one.
    pub group: Option<String>,
    /// An RLE body, which takes memory by its living cells and not by its area.
    pub cells: String,
    pub description: Option<String>,
}

impl NamedPattern {
    pub fn new(name: impl Into<String>, rule: Rule, cells: impl Into<String>) -> Self {
        Self { name: name.into(), rule, group: None, cells: cells.into(), description: None }
    }
}

/// Anything that a file can hold.
pub(crate) enum Document {
    World(Opened),
    /// The options of a soup from a link, which may leave the size and the seed to whoever opens it.
    Soup(WorldOptions),
    Script(Script),
    Library(Vec<NamedPattern>),
    Recording(String),
}

impl Document {
    pub fn into_world(self) -> Result<Opened, FormatError> {
        match self {
            Self::World(opened) => Ok(opened),
            Self::Soup(choices) => {
                Ok(Opened::plain(choices.origin(Size::default(), 0).checked_world()?))
            }
            Self::Script(script) => script.world().map(Opened::plain),
            Self::Library(_) => Err(FormatError::Damaged(
                "this is a pattern library, not a world: open it in the window to import it".into(),
            )),
            Self::Recording(_) => {
                Err(FormatError::Damaged("this is a recording, not a world".into()))
            }
        }
    }
}

/// Reads a `.spore` save, RLE, `.cells`, Life 1.05 or 1.06, David Bell's format, a macrocell or MCell file, an apgcode, a game saved by
/// the browser game, or a picture, page or link that Sporelife made. With the `app` feature it reads any other PNG
/// or JPEG as cells.
///
/// ```
/// use sporelife::formats::{Overrides, read_world};
///
/// let glider = read_world(b"x = 3, y = 3\nbo$2bo$3o!", &Overrides::default())?;
/// assert_eq!(glider.world.population()[0], 5);
/// # Ok::<(), sporelife::formats::FormatError>(())
/// ```
pub fn read_world(bytes: &[u8], overrides: &Overrides) -> Result<Opened, FormatError> {
    read(bytes, overrides)?.into_world()
}

pub(crate) fn read(bytes: &[u8], overrides: &Overrides) -> Result<Document, FormatError> {
    read_within(bytes, overrides, false)
}

/// A page's contents are never read as another page, so that pages cannot nest without end.
fn read_within(
    bytes: &[u8],
    overrides: &Overrides,
    is_in_page: bool,
) -> Result<Document, FormatError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(FormatError::TooManyBytes);
    }
    let bytes = text::gunzipped(bytes)?;
    if let Some(save) = png_file::embedded(&bytes) {
        return overridden(spore::read(save)?, overrides);
    }
    if bytes.starts_with(&spore::MAGIC[..6]) {
        return overridden(spore::read(&bytes)?, overrides);
    }
    #[cfg(feature = "app")]
    if picture::is_picture(&bytes) {
        return picture::Picture::decode(&bytes)?.opened(overrides).map(Document::World);
    }
    if let Some(kind) = foreign_kind(&bytes) {
        return Err(FormatError::Foreign(kind));
    }
    let text = text::decoded(&bytes);
    if let Some(contents) = page::contents(&text).filter(|_| !is_in_page) {
        return read_within(&contents?, overrides, true);
    }
    let start = text::trimmed(&text);
    let first = text::lines(start).find(|(_, line)| !line.starts_with('#'));
    // Any text may come before an RLE's header.
    let is_rle = || rle::header_line(start).is_some();
    if let Some(fragment) = link::fragment(start) {
        linked(link::read(fragment)?, overrides)
    } else if first.is_some_and(|(_, line)| line.starts_with(RECORDING_MAGIC)) && !is_rle() {
        Ok(Document::Recording(text.into_owned()))
    } else if start.starts_with('{') && !is_rle() {
        match browser_game::read(&text)? {
            browser_game::BrowserFile::Game(world) => overridden(world, overrides),
            browser_game::BrowserFile::Library(patterns) => Ok(Document::Library(patterns)),
        }
    } else {
        let (text, scanner) = pattern_in(&text)?;
        let file = PatternFile::measure(&text, scanner, overrides.keeps_history);
        file.world(overrides).map(Document::World)
    }
}

fn linked(
    link::Link { choices, world, script }: link::Link,
    overrides: &Overrides,
) -> Result<Document, FormatError> {
    if let Some(script) = script {
        // Other options must not change what the edits were made on, so they apply to the result.
        return match (overrides.size, overrides.rule, overrides.edges, overrides.seed) {
            (None, None, None, None) => Ok(Document::Script(script)),
            _ => overridden(script.world()?, overrides),
        };
    }
    let (size, rule) = (overrides.size.or(choices.size), overrides.rule.or(choices.rule));
    let (edges, seed) = (overrides.edges.or(choices.edges), overrides.seed.or(choices.seed));
    match world {
        Some(world) => overridden(world, &Overrides { size, rule, edges, seed, ..*overrides }),
        None => {
            let choices = WorldOptions { size, rule, edges, seed, ..choices };
            Ok(choices.check().map(|()| Document::Soup(choices))?)
        }
    }
}

/// A pattern in any of the text formats, read as a file of it would be.
pub(crate) fn read_pattern(text: &str) -> Result<Pasted, FormatError> {
    let (text, scanner) = pattern_in(text)?;
    PatternFile::measure(&text, scanner, false).pasted()
}

fn pattern_in(text: &str) -> Result<(Cow<'_, str>, Scanner), FormatError> {
    let whole = forum::unwrapped(text);
    match scanner_for(&whole) {
        Ok(scanner) => Ok((whole, scanner)),
        Err(error) => {
            let code = forum::code_in(text).ok_or(error)?;
            scanner_for(&code).map(|scanner| (code.into(), scanner))
        }
    }
}

/// Whether a name holds a world itself, as a link or an apgcode does.
pub(crate) fn is_inline(name: &str) -> bool {
    let code = forum::unwrapped(name);
    link::fragment(name).is_some() || apgcode::is_code(&code) && !code.contains('.')
}

/// Applies the overrides to a saved world. A different size resizes the board.
fn overridden(mut world: World, overrides: &Overrides) -> Result<Document, FormatError> {
    if let Some(board) = overrides.size.filter(|&size| size != world.size()) {
        if let Some((low, high)) =
            world.living_bounds().filter(|&(_, high)| board.index(high).is_none())
        {
            let (width, height) = (high.x.abs_diff(low.x) + 1, high.y.abs_diff(low.y) + 1);
            return Err(FormatError::Cropped { width, height, placed: true, board });
        }
        board.check_memory()?;
        world = world.resized(board);
    }
    world.rule = overrides.rule.unwrap_or(world.rule);
    world.seed = overrides.seed.unwrap_or(world.seed);
    let chosen = overrides.edges.map(|edges| edges.check_for_rule(world.rule)).transpose()?;
    let edges = chosen.unwrap_or(world.edges);
    let warnings = Vec::from_iter(edges.change_message(world.rule));
    world.edges = edges.under(world.rule);
    if world.edges == Edges::Grow {
        world.set_movers(Vec::new());
    }
    Ok(Document::World(Opened { warnings, ..Opened::plain(world) }))
}

fn foreign_kind(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], _); 5] = [
        (b"PK\x03\x04", "a zip archive"),
        (b"\x89PNG", "a PNG picture with no world in it"),
        (b"GIF8", "a GIF picture"),
        (b"\xff\xd8\xff", "a JPEG picture"),
        (b"\x1f\x8b", "gzipped twice"),
    ];
    signatures.into_iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, kind)| kind)
}

/// Tells the text pattern formats apart: by a header if there is one, and else by their lines.
fn scanner_for(text: &str) -> Result<Scanner, FormatError> {
    let mut lines = text::lines(text).map(|(_, line)| line);
    let first = lines.clone().next().ok_or(FormatError::Empty)?;
    let starts_with = |prefix| text::strip_prefix_ignoring_case(first, prefix).is_some();
    if starts_with(mcell::MAGIC) {
        return Ok(mcell::scan);
    } else if starts_with("<!doctype html") {
        return Err(FormatError::Foreign("a web page with no world in it"));
    } else if rle::header_line(text).is_some() {
        return Ok(rle::scan);
    } else if starts_with(macrocell::MAGIC) {
        return Ok(macrocell::scan);
    }
    let body = lines.clone().filter(|line| !line.starts_with('#'));
    Ok(match body.clone().next() {
        Some(line) if rle::is_size_line(line) => rle::scan,
        Some(line) if apgcode::is_code(line) => apgcode::scan,
        // A lone `x` could also be a row of one cell.
        Some("x" | "X") if body.clone().count() == 1 && !starts_with("#Life") => {
            return Err(FormatError::Damaged(rle::CUT_OFF.into()));
        }
        _ if starts_with("#Life 1.0") => plaintext::scan_life,
        None => return Err(FormatError::Foreign("text with only comments in it")),
        Some(line) if line.starts_with('!') || plaintext::is_bell_move(line) => {
            plaintext::scan_cells
        }
        Some(line) if coordinates(line).is_some() => plaintext::scan_life,
        Some(_) if body.clone().all(|line| plaintext::is_row(line) || line.starts_with('!')) => {
            if lines.any(|line| line.starts_with("#P")) {
                plaintext::scan_life
            } else {
                plaintext::scan_cells
            }
        }
        Some(_) if plaintext::are_bell_rows(body.clone()) => plaintext::scan_cells,
        // With a stray character further down, a file of rows is still not RLE.
        Some(line) if line.contains(['O', '*']) && plaintext::is_row(line) => plaintext::scan_cells,
        Some(line) if rle::could_be_cells(line) || line.contains('$') => rle::scan,
        Some(_) => return Err(FormatError::Foreign("not a pattern or a save")),
    })
}

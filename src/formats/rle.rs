//! Run-length encoded patterns, two-state and multi-state.

use std::io::{self, Write};

use super::{
    FormatError,
    error::excerpt,
    pattern_file::{Header, MAX_COORDINATE, Run, coordinates},
    rule_syntax, text,
};
use crate::world::{Color, Edges, Pattern, Rule, Size, Span, World};

pub const CUT_OFF: &str = "the RLE is cut off in its header, before any cells";

/// Whether a line is `x = ...`, with its keys in any order.
pub fn is_size_line(line: &str) -> bool {
    let is_known =
        |(key, _): &(&str, _)| ["x", "y", "rule"].iter().any(|it| key.eq_ignore_ascii_case(it));
    line.starts_with(char::is_alphabetic)
        && !line.split('=').next().is_some_and(|it| it.contains(['$', '!']))
        && fields(line).iter().any(is_known)
}

/// Whether a line has only what RLE's cells are written with, up to any `!`.
pub fn could_be_cells(line: &str) -> bool {
    line.chars().take_while(|&c| c != '!').all(|c| {
        c.is_ascii_digit()
            || c.is_ascii_uppercase()
            || c.is_whitespace()
            || "bopqrstuvwxy.$".contains(c)
    })
}

/// The number of the first line that gives both sides, unless cells come before it. Any sentences before
/// that line are comments.
pub fn header_line(text: &str) -> Option<usize> {
    let is_header = |line: &str| {
        let has = |side: &str| {
            let gives_it = |(key, value): &(&str, &str)| {
                key.eq_ignore_ascii_case(side) && value.parse::<i64>().is_ok()
            };
            fields(line).iter().any(gives_it)
        };
        line.contains('=') && is_size_line(line) && has("x") && has("y")
    };
    let is_cells = |line: &str| {
        could_be_cells(line) && (line.contains('$') || line.ends_with("o!") && !line.contains(' '))
    };
    let mut lines = text::lines(text).filter(|(_, line)| !line.starts_with('#'));
    let (number, line) = lines.find(|(_, line)| is_header(line) || is_cells(line))?;
    is_header(line).then_some(number)
}

/// Keys and their values. A rule can have commas of its own, so a key is what stands before an `=`.
fn fields(line: &str) -> Vec<(&str, &str)> {
    // A MAP rule can have `==` as its padding, which separates nothing.
    let is_separator =
        |&(at, _): &(usize, _)| !line[..at].ends_with('=') && !line[at + 1..].starts_with('=');
    let ends = line.match_indices('=').filter(is_separator).map(|(at, _)| at).chain([line.len()]);
    let mut start = 0;
    let mut pieces = ends.map(|end| &line[std::mem::replace(&mut start, end + 1)..end]).peekable();
    let (mut key, mut fields) = (pieces.next().unwrap_or_default(), Vec::new());
    while let Some(piece) = pieces.next().map(str::trim) {
        let after_comma = piece.rfind([',', ';']).map(|comma| comma + 1);
        let after_comma =
            after_comma.filter(|&at| piece[at..].trim_start().starts_with(char::is_alphabetic));
        let last_word = piece.trim_end_matches(char::is_alphabetic).len();
        let has_key = pieces.peek().is_some_and(|next| !next.is_empty());
        let (value, next_key) =
            piece.split_at(if has_key { after_comma.unwrap_or(last_word) } else { piece.len() });
        fields.push((
            std::mem::replace(&mut key, next_key).trim(),
            value.trim_end().trim_end_matches([',', ';']).trim_end(),
        ));
    }
    fields
}

pub fn scan(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    header.stated_size = Some([0, 0]);
    let mut cursor = Cursor::default();
    let (mut last_line, header_line) = (0, header_line(text).unwrap_or_default());
    for (number, line) in text::lines(text) {
        let outcome = if let Some(comment) = line.strip_prefix('#') {
            read_comment(comment, header)
        } else if number < header_line && !is_rule_line(line) {
            header.about.add(line);
            Ok(())
        } else if !cursor.has_begun && is_size_line(line) {
            read_size_line(line, header)
        } else {
            cursor.read(line, header, report)
        };
        outcome.map_err(|problem| FormatError::at(number, problem))?;
        if cursor.ended {
            text::lines(text)
                .skip_while(|&(later, _)| later <= number)
                .for_each(|(_, line)| read_afterword(line, header));
            return Ok(());
        }
        last_line = number;
    }
    if !cursor.has_begun {
        return Err(FormatError::at(last_line, CUT_OFF));
    }
    cursor.end_lone_letter(report);
    if cursor.count.is_some() {
        return Err(FormatError::at(last_line, "the file ends in the middle of a run"));
    }
    header.warnings.push("the pattern does not end in `!`, so the file may be cut short".into());
    Ok(())
}

/// Whether a line is `rule = TEXT` and no sentence.
fn is_rule_line(line: &str) -> bool {
    matches!(fields(line)[..], [(key, rule)] if key.eq_ignore_ascii_case("rule") && !rule.contains(' '))
}

/// Older collections have their notes after the `!`.
fn read_afterword(line: &str, header: &mut Header) {
    const SECOND: &str = "another pattern follows the first, and is left out";
    match line.strip_prefix('#') {
        Some(comment) => header.about.add_tagged(comment),
        None => header.about.add(line),
    }
    let is_header = matches!(fields(line)[..], [("x", _), ("y", _), ..]);
    if is_header && !header.warnings.iter().any(|warning| warning == SECOND) {
        header.warnings.push(SECOND.into());
    }
}

fn read_comment(comment: &str, header: &mut Header) -> Result<(), String> {
    if let Some(fields) = comment.strip_prefix("CXRLE") {
        let mut parts = fields.split('=').map(str::trim).peekable();
        while let (Some(before), Some(after)) = (parts.next(), parts.peek()) {
            let value = after.trim_end_matches(|c: char| c.is_ascii_alphabetic()).trim_end();
            let bad = |what| format!("`{}` is not {what}", excerpt(after));
            if before.ends_with("Pos") {
                header.position = Some(coordinates(value).ok_or_else(|| bad("a position"))?);
            } else if before.ends_with("Gen") {
                header.set_generation(value)?;
            }
        }
    } else if let Some(rule) = comment.strip_prefix("r ") {
        header.rule = Some(rule.trim().into());
    } else {
        header.about.add_tagged(comment);
    }
    Ok(())
}

/// The stated size may be wrong, so it is used only to place the pattern. Other programs add keys of their own.
fn read_size_line(line: &str, header: &mut Header) -> Result<(), String> {
    let (mut size, mut is_sound) = ([0; 2], !line.contains(['$', '!']));
    for (key, value) in fields(line) {
        match &*key.to_ascii_lowercase() {
            "rule" if is_sound => header.rule = Some(value.into()),
            name @ ("x" | "y") => {
                is_sound &= value.chars().all(|c| c.is_ascii_digit() || c == '-');
                size[usize::from(name == "y")] = value.parse().unwrap_or(0);
            }
            _ => {}
        }
    }
    header.stated_size = Some(size);
    is_sound.then_some(()).ok_or_else(|| {
        format!(
            "`{}` is not a header like `x = 3, y = 3, rule = B3/S23` on a line of its own",
            excerpt(line)
        )
    })
}

/// The end of a line may come anywhere: within a count, after it, or within a state's two letters.
#[derive(Default)]
pub(super) struct Cursor {
    x: i64,
    y: i64,
    count: Option<i64>,
    /// A letter from `p` to `y` is the first of a state's two letters, or by itself a living cell.
    prefix: Option<char>,
    has_begun: bool,
    ended: bool,
}

impl Cursor {
    pub fn read(
        &mut self,
        line: &str,
        header: &mut Header,
        report: &mut dyn FnMut(Run),
    ) -> Result<(), String> {
        self.has_begun = true;
        for c in line.chars().filter(|&c| !text::is_blank(c)) {
            if !matches!(c, 'A'..='X') {
                self.end_lone_letter(report);
            }
            if let Some(digit) = c.to_digit(10) {
                let count = self.count.unwrap_or(0) * 10 + i64::from(digit);
                if count >= MAX_COORDINATE {
                    return Err(format!(
                        "a run is far longer than a board's {} cells",
                        Size::MAX_SIDE
                    ));
                }
                self.count = Some(count);
                continue;
            }
            match c {
                _ if self.count == Some(0) => {
                    return Err(format!("`0{}` is a run of no cells", c.escape_debug()));
                }
                '!' => {
                    self.ended = true;
                    break;
                }
                '$' => (self.x, self.y) = (0, self.y + self.count.take().unwrap_or(1)),
                'b' | '.' => self.put(Color::Empty, report),
                // Some collections mark special living cells with other letters.
                'o' | 'z' | '*' => self.put(Color::White, report),
                'p'..='y' => self.prefix = Some(c),
                'A'..='X' => {
                    let high = self.prefix.take().map_or(0, |prefix| prefix as u32 - 'o' as u32);
                    self.put(header.color_of(24 * high + c as u32 - 'A' as u32 + 1)?, report);
                }
                _ => return Err(format!("`{}` has no meaning in RLE", c.escape_debug())),
            }
        }
        Ok(())
    }

    fn end_lone_letter(&mut self, report: &mut dyn FnMut(Run)) {
        if self.prefix.take().is_some() {
            self.put(Color::White, report);
        }
    }

    fn put(&mut self, color: Color, report: &mut dyn FnMut(Run)) {
        let length = self.count.take().unwrap_or(1);
        if color.is_alive() {
            report(Run { x: self.x, y: self.y, length, color });
        }
        self.x += length;
    }
}

/// Writes the living cells, the rule and the generation. Unless the board grows, it also writes the board and
/// the cells' position on it.
pub fn write_world(world: &World, out: &mut impl Write) -> io::Result<()> {
    let (size, bounds, mut rule) =
        (world.size(), world.living_bounds(), rule_syntax::for_file(world.rule));
    let pattern = bounds.map(|(low, high)| world.region(low, high)).unwrap_or_default();
    let (x, y) = bounds.map_or((0, 0), |(low, _)| {
        (low.x - size.width() as i32 / 2, low.y - size.height() as i32 / 2)
    });
    write!(out, "#CXRLE Pos={x},{y}")?;
    if world.generation > 0 {
        write!(out, " Gen={}", world.generation)?;
    }
    if world.edges != Edges::Grow {
        let topology = if world.edges == Edges::Wrap { 'T' } else { 'P' };
        rule += &format!(":{topology}{},{}", size.width(), size.height());
    }
    writeln!(out, "\n{}", size_line(&pattern, &rule))?;
    out.write_all(wrapped(&body(pattern.own_spans())).as_bytes())
}

/// A pattern as it goes to the clipboard. Its generation matters only if the background alternates.
pub fn pattern_text(pattern: &Pattern, rule: Rule, generation: u64) -> String {
    format!(
        "{}{}\n{}",
        if rule.has_odd_phase(generation) { "#CXRLE Gen=1\n" } else { "" },
        size_line(pattern, &rule_syntax::for_file(rule)),
        wrapped(&body(pattern.own_spans()))
    )
}

fn size_line(pattern: &Pattern, rule: &str) -> String {
    format!("x = {}, y = {}, rule = {rule}", pattern.width(), pattern.height())
}

/// Encodes sorted spans that do not overlap as one line of RLE, which is two-state if all cells are white.
pub fn body(spans: impl Iterator<Item = Span> + Clone) -> String {
    let two_state = spans.clone().all(|span| span.color == Color::White);
    let mut body = String::new();
    let mut add = |length: u32, letter: char| {
        if length > 1 {
            body += &length.to_string();
        }
        if length > 0 {
            body.push(letter);
        }
    };
    let (mut x, mut y) = (0, 0);
    for span in spans {
        add(span.y - y, '$');
        add(span.start - if span.y == y { x } else { 0 }, if two_state { 'b' } else { '.' });
        add(
            span.end - span.start,
            if two_state { 'o' } else { char::from(b'A' - 1 + span.color as u8) },
        );
        (x, y) = (span.end, span.y);
    }
    body + "!"
}

/// Breaks RLE into lines of at most 70 characters that end after a whole run.
fn wrapped(mut body: &str) -> String {
    let mut lines = String::with_capacity(body.len() + body.len() / 60 + 1);
    while !body.is_empty() {
        let line = body[..body.len().min(70)].trim_end_matches(|c: char| c.is_ascii_digit());
        lines.extend([line, "\n"]);
        body = &body[line.len()..];
    }
    lines
}

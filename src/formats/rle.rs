//! Run-length encoded patterns, two-state and multi-state.

use std::io::{self, Write};

use super::{
    FormatError,
    error::excerpt,
    pattern_file::{Header, MAX_COORDINATE, Run, coordinates},
    text,
};
use crate::world::{Color, Edges, Pattern, Rule, Size, Span, World};

/// Whether a line is `x = ...`.
pub fn is_size_line(line: &str) -> bool {
    ["x", "y", "rule"].iter().any(|key| {
        text::strip_prefix_ignoring_case(line, key)
            .is_some_and(|rest| rest.trim_start().starts_with('='))
    })
}

pub fn scan(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    header.stated_size = Some([0, 0]);
    let mut cursor = Cursor::default();
    let mut last_line = 0;
    for (number, line) in text::lines(text) {
        let outcome = if let Some(comment) = line.strip_prefix('#') {
            read_comment(comment, header)
        } else if cursor == Cursor::default() && is_size_line(line) {
            read_size_line(line, header)
        } else {
            cursor.read(line, report)
        };
        outcome.map_err(|problem| FormatError::at(number, problem))?;
        if cursor.ended {
            return Ok(());
        }
        last_line = number;
    }
    if cursor.count.is_some() {
        return Err(FormatError::at(last_line, "the file ends in the middle of a run"));
    }
    header.warnings.push("the pattern does not end in `!`, so the file may be cut short".into());
    Ok(())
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
                let digits = value.replace(',', "");
                header.generation =
                    digits.parse().map_err(|_| bad("a generation of up to 64 bits"))?;
            }
        }
    } else if let Some(rule) = comment.strip_prefix("r ") {
        header.rule = Some(rule.trim().into());
    }
    Ok(())
}

/// The size may be wrong, so it only ever places the pattern. The rule runs to the end of the
/// line, commas and all.
fn read_size_line(line: &str, header: &mut Header) -> Result<(), String> {
    let rule_start = line.to_ascii_lowercase().find("rule");
    let (sizes, rule) = line.split_at(rule_start.unwrap_or(line.len()));
    let rule = rule.get("rule".len()..).map(|rest| rest.trim_start().strip_prefix('='));
    let is_plain = |c: char| c.is_ascii_digit() || c.is_whitespace() || "xyXY=,;-".contains(c);
    if !sizes.chars().all(is_plain) || rule == Some(None) || line.contains(['$', '!']) {
        return Err(format!(
            "`{}` is not a header like `x = 3, y = 3, rule = B3/S23` on a line of its own",
            excerpt(line)
        ));
    }
    let side = |name: [char; 2]| {
        let after = sizes
            .split_once(name)
            .map_or("", |(_, after)| after.trim_start_matches(['=', ' ', '\t']));
        after.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok())
    };
    header.stated_size = Some([['x', 'X'], ['y', 'Y']].map(|name| side(name).unwrap_or(0)));
    if let Some(rule) = rule.flatten() {
        header.rule = Some(rule.trim().trim_end_matches([',', ';']).into());
    }
    Ok(())
}

/// A count may be split from its letter, and even within itself, by the end of a line.
#[derive(Default, PartialEq)]
struct Cursor {
    x: i64,
    y: i64,
    count: Option<i64>,
    ended: bool,
}

impl Cursor {
    fn read(&mut self, line: &str, report: &mut dyn FnMut(Run)) -> Result<(), String> {
        let mut chars = line.chars().filter(|c| !c.is_whitespace()).peekable();
        while let Some(c) = chars.next() {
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
            let length = self.count.take().unwrap_or(1);
            if length == 0 {
                return Err(format!("`0{c}` is a run of no cells"));
            }
            let letter = |c: char| c as u32 - 'A' as u32 + 1;
            let state = match (c, chars.peek()) {
                ('!', _) => {
                    self.ended = true;
                    break;
                }
                ('$', _) => {
                    (self.x, self.y) = (0, self.y + length);
                    continue;
                }
                ('b' | '.', _) => 0,
                ('A'..='X', _) => letter(c),
                ('p'..='y', Some(&low @ 'A'..='X')) => 24 * (c as u32 - 'o' as u32) + letter(low),
                // Some collections mark special living cells with other letters.
                ('o' | 'x' | 'y' | 'z' | '*', _) => 1,
                _ => return Err(format!("`{}` has no meaning in RLE", c.escape_debug())),
            };
            let color = u8::try_from(state).ok().and_then(Color::from_number);
            let color =
                color.ok_or_else(|| format!("state {state} is above 9, the highest color"))?;
            if color.is_alive() {
                report(Run { x: self.x, y: self.y, length, color });
            }
            self.x += length;
        }
        Ok(())
    }
}

/// The living cells, with the rule, the board and their place on it, and the generation.
pub fn write_world(world: &World, out: &mut impl Write) -> io::Result<()> {
    let size = world.size();
    let bounds = world.living_bounds();
    let pattern = bounds.map(|(low, high)| world.region(low, high)).unwrap_or_default();
    let (x, y) = bounds.map_or((0, 0), |(low, _)| {
        (low.x - size.width() as i32 / 2, low.y - size.height() as i32 / 2)
    });
    write!(out, "#CXRLE Pos={x},{y}")?;
    if world.generation > 0 {
        write!(out, " Gen={}", world.generation)?;
    }
    let topology = if world.edges == Edges::Wrap { 'T' } else { 'P' };
    let rule = format!("{}:{topology}{},{}", world.rule, size.width(), size.height());
    writeln!(out, "\n{}", size_line(&pattern, &rule))?;
    out.write_all(wrapped(&body(pattern.own_spans())).as_bytes())
}

/// A pattern as it goes to the clipboard.
pub fn pattern_text(pattern: &Pattern, rule: Rule) -> String {
    format!("{}\n{}", size_line(pattern, &rule.to_string()), wrapped(&body(pattern.own_spans())))
}

fn size_line(pattern: &Pattern, rule: &str) -> String {
    format!("x = {}, y = {}, rule = {rule}", pattern.width(), pattern.height())
}

/// The cells alone, on one line, from sorted spans that do not overlap. Two-state if all are white.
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

/// In lines of at most 70 characters that end after a whole run.
fn wrapped(mut body: &str) -> String {
    let mut lines = String::with_capacity(body.len() + body.len() / 60 + 1);
    while !body.is_empty() {
        let line = body[..body.len().min(70)].trim_end_matches(|c: char| c.is_ascii_digit());
        lines.extend([line, "\n"]);
        body = &body[line.len()..];
    }
    lines
}

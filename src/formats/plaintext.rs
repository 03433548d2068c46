//! The formats with one character or one line for a cell: `.cells`, David Bell's, Life 1.05 and Life 1.06.

use std::io::{self, Write};

use super::{
    FormatError,
    error::excerpt,
    pattern_file::{Header, MAX_COORDINATE, Run, coordinates},
    text,
};
use crate::world::{Color, World};

const LIVING: [char; 5] = ['O', '*', 'o', 'X', 'x'];

/// Whether a line could be a row of cells.
pub fn is_row(line: &str) -> bool {
    line.chars().all(|c| c == '.' || c == ' ' || LIVING.contains(&c))
}

/// Whether lines are rows with counts in them. RLE has no `.` beside `o`, and ends its rows with `$`.
pub fn are_bell_rows<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |letter: char| lines.clone().any(|line| line.contains(letter));
    has('.') && has('o') && lines.all(|line| line.split(|c: char| c.is_ascii_digit()).all(is_row))
}

fn cell(x: i64, y: i64) -> Run {
    Run { x, y, length: 1, color: Color::White }
}

/// Whether a line of David Bell's format only moves the cursor, as `2k1h@!` does. It has no cells.
pub fn is_bell_move(line: &str) -> bool {
    let moves = line.strip_suffix("@!").or(line.strip_suffix('@'));
    moves.is_some_and(|it| it.chars().all(|c| c.is_ascii_digit() || "hjkl ".contains(c)))
}

/// A number before a cell repeats it, as in David Bell's format.
fn scan_row(
    number: usize,
    row: &str,
    (mut x, y): (i64, i64),
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    for run in row.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (count, letter) = run.split_at(run.bytes().take_while(u8::is_ascii_digit).count());
        let length = if count.is_empty() { Some(1) } else { count.parse().ok() };
        let length = length.filter(|length| (1..MAX_COORDINATE).contains(length));
        match (length, letter.chars().next()) {
            (Some(length), Some('.')) => x += length,
            (Some(length), Some(c)) if LIVING.contains(&c) => {
                report(Run { length, ..cell(x, y) });
                x += length;
            }
            _ => {
                let problem = format!("`{}` is not a cell: use `.` and `O`", excerpt(run));
                return Err(FormatError::at(number, problem));
            }
        }
    }
    Ok(())
}

/// `.cells` and David Bell's format, in which a blank line is an empty row.
pub fn scan_cells(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    for comment in text::lines(text).filter_map(|(_, line)| line.strip_prefix('!')) {
        match text::strip_prefix_ignoring_case(comment.trim_start(), "name:") {
            Some(name) => header.about.name_it(name),
            None => header.about.add(comment),
        }
    }
    let rows =
        text::raw_lines(text).filter(|(_, line)| !text::trimmed(line).starts_with(['!', '#']));
    // A space stands for an empty cell, which also reads an evenly indented pattern rightly.
    (0..).zip(rows).try_for_each(|(y, (number, line))| {
        let row = line.trim_end_matches(text::is_blank);
        let row = if is_bell_move(text::trimmed(row)) { "" } else { row };
        scan_row(number, &row.replace(char::is_whitespace, "."), (0, y), report)
    })
}

/// Life 1.05, with blocks of rows placed by `#P`, and Life 1.06, with a cell on each line.
pub fn scan_life(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    header.origin = Some((0, 0));
    let mut corner = (0, 0);
    for (number, line) in text::lines(text) {
        let bad = |what| FormatError::at(number, format!("`{}` is not {what}", excerpt(line)));
        if let Some(position) =
            line.strip_prefix("#P").filter(|rest| !rest.starts_with(char::is_alphabetic))
        {
            corner = if position.is_empty() {
                (0, 0)
            } else {
                coordinates(position).ok_or_else(|| bad("a position"))?
            };
        } else if let Some(rule) =
            line.strip_prefix("#R").filter(|rest| !rest.starts_with(char::is_lowercase))
        {
            header.rule = Some(rule.trim().into());
        } else if line.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') {
            let (x, y) = coordinates(line).ok_or_else(|| bad("a cell's two coordinates"))?;
            report(cell(x, y));
        } else if let Some(comment) = line.strip_prefix('#') {
            header.about.add_tagged(comment);
        } else {
            scan_row(number, line, corner, report)?;
            corner.1 += 1;
        }
    }
    Ok(())
}

/// The living cells' bounding box as `.cells`.
pub fn write_cells(world: &World, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "!Generation {} under {}", world.generation, world.rule)?;
    let pattern =
        world.living_bounds().map(|(low, high)| world.region(low, high)).unwrap_or_default();
    pattern.colors().chunks(pattern.width().max(1) as usize).try_for_each(|row| {
        let line: Vec<u8> = row
            .iter()
            .map(|color| if color.is_alive() { b'O' } else { b'.' })
            .chain([b'\n'])
            .collect();
        out.write_all(&line)
    })
}

//! Golly's macrocell files: a quadtree, whose equal squares are written once.
//!
//! A few lines can stand for a vast pattern, so each square is measured as it is read, and none is
//! expanded unless the whole fits a board.

use super::{
    FormatError,
    error::excerpt,
    pattern_file::{Header, Run},
    text,
};
use crate::world::{Color, Size};

pub const MAGIC: &str = "[M2]";
/// A leaf is 8x8.
const LEAF_LEVEL: u32 = 3;
/// Above this level, a square's coordinates would not fit their type.
const HIGHEST_LEVEL: u32 = 126;

/// Left, top, right and bottom, the last two just beyond the living cells.
type Bounds = [i128; 4];

/// A square with a side of 2 to the power of its level.
struct Square {
    level: u32,
    content: Content,
    bounds: Option<Bounds>,
    is_used: bool,
}

enum Content {
    /// One byte for each row, with the leftmost cell in the lowest bit.
    Leaf([u8; 8]),
    /// Four cells at level 1, in a file from a multi-state algorithm such as LifeHistory's.
    Cells([Color; 4]),
    /// The numbers of the four quarters, counted from 1. An empty quarter is 0.
    Quarters([u32; 4]),
}

pub fn scan(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    let mut squares = Vec::new();
    for (number, line) in text::lines(text).skip(1) {
        let outcome = match line.strip_prefix('#') {
            Some(comment) => read_comment(comment, header),
            None if line.starts_with(['.', '*', '$']) => leaf(line).map(|it| squares.push(it)),
            None => branch(line, &mut squares, header).map(|it| squares.push(it)),
        };
        outcome.map_err(|problem| FormatError::at(number, problem))?;
    }
    let Some((root, parts)) = squares.split_last() else {
        header.warnings.push("the file has no cells, so it may be cut short".into());
        return Ok(());
    };
    if parts.iter().any(|square| !square.is_used) {
        header
            .warnings
            .push("some squares are not part of the last, so the file may be cut short".into());
    }
    let [left, top, right, bottom] = root.bounds.unwrap_or_default();
    let [width, height] = [right - left, bottom - top].map(u64::try_from);
    let (Ok(width), Ok(height)) = (width, height) else {
        return Err(FormatError::Damaged(too_vast()));
    };
    if width.max(height) > Size::MAX_SIDE.into() {
        return Err(FormatError::TooWide { width, height });
    }
    // Golly puts the first cell of the root's last quarter at (0, 1).
    let half = 1i128 << (root.level - 1);
    let near = |place: i128| place.clamp(i32::MIN.into(), i32::MAX.into()) as i64;
    header.position = Some((near(left - half), near(top - half + 1)));
    expand(root, &squares, [-left, -top], report);
    Ok(())
}

fn too_vast() -> String {
    format!("the pattern spreads far beyond a board's {} cells a side", Size::MAX_SIDE)
}

fn read_comment(comment: &str, header: &mut Header) -> Result<(), String> {
    match comment.split_at_checked(1) {
        Some(("R", rule)) => header.rule = Some(rule.trim().into()),
        Some(("G", digits)) => header.set_generation(digits)?,
        _ => header.about.add_tagged(comment),
    }
    Ok(())
}

fn united(parts: impl Iterator<Item = Bounds>) -> Option<Bounds> {
    parts.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// The corner of a quarter in its square.
fn corner(quarter: usize, level: u32) -> [i128; 2] {
    [quarter % 2, quarter / 2].map(|side| (side as i128) << (level - 1))
}

fn leaf(line: &str) -> Result<Square, String> {
    let (mut rows, mut x, mut y) = ([0u8; 8], 0, 0);
    for c in line.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' | '*' if x < 8 && y < 8 => {
                rows[y] |= u8::from(c == '*') << x;
                x += 1;
            }
            _ => return Err(format!("`{}` is not a square of 8x8 cells", excerpt(line))),
        }
    }
    let of_row = |(y, row): (i128, u8)| {
        (row != 0)
            .then(|| [row.trailing_zeros().into(), y, (8 - row.leading_zeros()).into(), y + 1])
    };
    let bounds = united((0..).zip(rows).filter_map(of_row));
    Ok(Square { level: LEAF_LEVEL, content: Content::Leaf(rows), bounds, is_used: false })
}

fn branch(line: &str, earlier: &mut [Square], header: &mut Header) -> Result<Square, String> {
    let numbers: Result<Vec<u32>, _> = line.split_whitespace().take(6).map(str::parse).collect();
    let Ok(&[level @ 1..=u32::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(format!("`{}` is not a level and four quarters", excerpt(line)));
    };
    if level > HIGHEST_LEVEL {
        return Err(too_vast());
    }
    let (quarters, mut colors, mut bounds) = ([nw, ne, sw, se], [Color::Empty; 4], [None; 4]);
    for (i, quarter) in quarters.into_iter().enumerate() {
        let inner = if level == 1 {
            colors[i] = header.color_of(quarter)?;
            colors[i].is_alive().then_some([0, 0, 1, 1])
        } else if let Some(index) = quarter.checked_sub(1) {
            let square = earlier.get_mut(index as usize).filter(|square| square.level == level - 1);
            let square = square.ok_or_else(|| {
                format!("there is no square {quarter} of level {} before this", level - 1)
            })?;
            square.is_used = true;
            square.bounds
        } else {
            None
        };
        let [x, y] = corner(i, level);
        bounds[i] =
            inner.map(|[left, top, right, bottom]| [left + x, top + y, right + x, bottom + y]);
    }
    let content = if level == 1 { Content::Cells(colors) } else { Content::Quarters(quarters) };
    Ok(Square { level, content, bounds: united(bounds.into_iter().flatten()), is_used: false })
}

fn expand(square: &Square, all: &[Square], [left, top]: [i128; 2], report: &mut dyn FnMut(Run)) {
    let mut run = |x: i128, y: i128, length: u32, color| {
        report(Run { x: (left + x) as i64, y: (top + y) as i64, length: length.into(), color })
    };
    match square.content {
        _ if square.bounds.is_none() => {}
        Content::Leaf(rows) => {
            for (y, mut row) in (0..).zip(rows.map(u32::from)) {
                while row != 0 {
                    let x = row.trailing_zeros();
                    let length = (row >> x).trailing_ones();
                    run(x.into(), y, length, Color::White);
                    row &= !0 << (x + length);
                }
            }
        }
        Content::Cells(colors) => {
            for (i, color) in (0..).zip(colors).filter(|(_, color)| color.is_alive()) {
                run(i % 2, i / 2, 1, color);
            }
        }
        Content::Quarters(quarters) => {
            for (i, quarter) in quarters.into_iter().enumerate().filter(|&(_, quarter)| quarter > 0)
            {
                let [x, y] = corner(i, square.level);
                expand(&all[quarter as usize - 1], all, [left + x, top + y], report);
            }
        }
    }
}

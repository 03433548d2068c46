//! MCell files, of the games Life and Generations. Golly reads them in the same way.

use super::{
    FormatError,
    error::excerpt,
    pattern_file::{Header, Run},
    rle::Cursor,
    rule_syntax, text,
};

pub const MAGIC: &str = "#MCell";

/// Splits a line into its keyword in upper case, and the rest.
fn entries(text: &str) -> impl Iterator<Item = (usize, String, &str)> {
    text::lines(text).filter_map(|(number, line)| {
        let line = line.strip_prefix('#')?;
        let (keyword, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some((number, keyword.to_ascii_uppercase(), value))
    })
}

pub fn scan(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    let board = read_settings(text, header)?;
    let rule = rule_syntax::file_rule(header.rule_and_suffix().0)
        .ok()
        .filter(|_| header.foreign_game.is_none());
    header.first_age_state = rule.map(|rule| rule.states().unwrap_or(2).into());
    let (mut cursor, mut corners) = (Cursor::default(), None::<[i64; 4]>);
    let mut report = |run @ Run { x, y, length, .. }| {
        let [left, top, right, _] = corners.unwrap_or([x, y, x, y]);
        corners = Some([left.min(x), top, right.max(x + length), y + 1]);
        report(run);
    };
    let mut lines = entries(text).filter(|(_, keyword, _)| keyword == "L").peekable();
    lines.peek().ok_or(FormatError::Damaged(
        "the MCell file has no cells, so it may be cut short".into(),
    ))?;
    for (number, _, cells) in lines {
        // A state above 24 begins with a letter from `a`, where RLE has one from `p`.
        let as_rle = |c| if matches!(c, 'a'..='j') { char::from(c as u8 - b'a' + b'p') } else { c };
        let cells: String = cells.chars().map(as_rle).collect();
        cursor
            .read(&cells, header, &mut report)
            .map_err(|problem| FormatError::at(number, problem))?;
    }
    if let Some(([width, height], [left, top, right, bottom])) = board.zip(corners) {
        let centered = |board: i64, extent: i64| (board + 1 - extent) / 2 - board / 2;
        header.origin = Some((centered(width, right - left), centered(height, bottom - top)));
    }
    Ok(())
}

/// Gives the header the rule, with any board as its suffix, and the comments. Returns the board's sides.
fn read_settings(text: &str, header: &mut Header) -> Result<Option<[i64; 2]>, FormatError> {
    let (mut rule, mut board, mut wraps) = (None, None, false);
    for (number, keyword, value) in entries(text) {
        match (keyword.as_str(), value.trim()) {
            ("GAME", game) if !["life", "generations"].contains(&&*game.to_ascii_lowercase()) => {
                header.foreign_game = Some(format!("MCell's game {}", excerpt(game)));
            }
            ("RULE" | "GOLLY", text) => _ = rule.get_or_insert(text),
            ("BOARD", sides) => {
                let side = |text: &str| text.trim().parse::<u32>().ok().map(i64::from);
                let parsed = sides
                    .split_once(['x', 'X'])
                    .and_then(|(width, height)| Some([side(width)?, side(height)?]));
                let problem = || format!("`{}` is not a board such as 200x100", excerpt(sides));
                board = Some(parsed.ok_or_else(|| FormatError::at(number, problem()))?);
            }
            ("WRAP", flag) => wraps = flag != "0",
            ("D", _) => header.about.add(value),
            ("N", name) => header.about.name_it(name),
            _ => {}
        }
    }
    let suffix =
        board.map(|[width, height]| format!(":{}{width},{height}", if wraps { 'T' } else { 'P' }));
    header.rule = Some(format!("{}{}", rule.unwrap_or("23/3"), suffix.unwrap_or_default()));
    Ok(board)
}

//! apgcodes, the names that Catagolue gives to still lifes, oscillators and spaceships: `xq4_153`.

use super::{
    FormatError,
    pattern_file::{Header, Run},
    text,
};
use crate::world::Color;

const STRIP_ROWS: i64 = 5;
const BEFORE_RULE: [char; 3] = ['/', ' ', '\t'];

/// Splits an apgcode into the letter of its kind, its number and the rest.
fn parts(line: &str) -> Option<(char, &str, &str)> {
    let (prefix, strips) = text::strip_prefix_ignoring_case(line, "x")?.split_once('_')?;
    let number = prefix.strip_prefix(['s', 'p', 'q', 'S', 'P', 'Q'])?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    Some((prefix.chars().next()?.to_ascii_lowercase(), number, strips)).filter(|_| is_number)
}

pub fn is_code(line: &str) -> bool {
    parts(line).is_some()
}

/// As in Catagolue's addresses, a rule may follow a `/`.
pub fn scan(
    text: &str,
    header: &mut Header,
    report: &mut dyn FnMut(Run),
) -> Result<(), FormatError> {
    let (mut code, mut number, mut is_wrapped) = (String::new(), 1, false);
    for (line_number, line) in text::lines(text) {
        match line.strip_prefix('#') {
            Some(comment) => header.about.add_tagged(comment),
            None if line.split_whitespace().skip(code.is_empty().into()).any(is_code) => {
                return Err(FormatError::at(
                    line_number,
                    "a second apgcode begins; open one at a time",
                ));
            }
            None => {
                is_wrapped |= !line.is_empty() && !code.is_empty() && !code.contains(BEFORE_RULE);
                (code, number) = (code + line, line_number);
            }
        }
    }
    let refusal = |problem: &str| FormatError::at(number, problem);
    let (code, rule) =
        code.split_once(BEFORE_RULE).map_or((&*code, None), |(code, rule)| (code, Some(rule)));
    let (kind, stated, strips) = parts(code.trim()).ok_or_else(|| refusal("this is no apgcode"))?;
    header.rule = rule.map(|rule| rule.trim().into());
    header.about.name_it(code);
    if strips.is_empty() {
        return Err(refusal("the apgcode ends before its cells"));
    }

    let (mut x, mut top, mut cells, mut chars) = (0, 0, 0, strips.chars());
    let digit = |c: char| match c {
        '_' => Err(refusal("this apgcode has several layers, so it is for a Generations rule")),
        _ => c.to_digit(36).ok_or_else(|| {
            refusal(&format!("`{}` has no meaning in an apgcode", c.escape_debug()))
        }),
    };
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                x += 4 + i64::from(digit(
                    chars
                        .next()
                        .ok_or_else(|| refusal("the apgcode ends in the middle of a gap"))?,
                )?)
            }
            'z' => (x, top) = (0, top + STRIP_ROWS),
            _ => {
                let column = digit(c)?;
                for row in (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1) {
                    report(Run { x, y: top + row, length: 1, color: Color::White });
                }
                (x, cells) = (x + 1, cells + u64::from(column.count_ones()));
            }
        }
    }
    // Any word is a run of columns, so a remark cannot be told from the rest of a long code.
    if is_wrapped {
        header.warnings.push("the lines after the apgcode were read as more of its cells".into());
    }
    // A still life's number is its population.
    if kind == 's' && stated.parse() != Ok(cells) {
        header.warnings.push(format!(
            "the apgcode has {cells} cells, not what its name says, so it may be cut short"
        ));
    }
    Ok(())
}

//! The lines before a recording's first action: its version, its date, and the clip that is made of it.

use std::{fmt, iter::Peekable};

use glam::UVec2;
use jiff::Timestamp;

use super::{
    VERSION,
    event::Seconds,
    timing::{RATES, Timing},
};
use crate::{
    formats::{
        FormatError, RECORDING_MAGIC,
        command_text::{Parsed, Words},
        text,
    },
    render::Image,
};

const PROPERTIES: [&str; 5] = ["date", "trim", "rate", "skip-idle", "frame"];

/// How a recording is replayed and exported, unless the user asks for something else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClipSettings {
    pub timing: Timing,
    /// The frame's size, and whether the view fills it.
    pub frame: Option<(UVec2, bool)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Header {
    /// When the recording began.
    pub date: Option<Timestamp>,
    pub clip: ClipSettings,
}

/// Returns the lines that are neither blank nor comments, with their numbers.
pub(super) fn lines(text: &str) -> Peekable<impl Iterator<Item = (usize, &str)>> {
    text::lines(text).filter(|(_, line)| !line.starts_with('#')).peekable()
}

pub(super) fn words(line: &str) -> Words<'_> {
    Words::of(line.split_once(" #").map_or(line, |(line, _comment)| line))
}

fn action(line: &str) -> Option<&str> {
    line.split_whitespace().nth(2)
}

/// The recorder begins with a world, and a person who writes a script does not.
pub(super) fn is_recorders_first(line: &str) -> bool {
    matches!(action(line), Some("world" | "offset"))
}

impl Header {
    pub fn of(text: &str) -> Result<Self, FormatError> {
        Self::read(&mut lines(text))
    }

    pub(super) fn read<'a>(
        lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    ) -> Result<Self, FormatError> {
        let (number, first) = lines.next().ok_or(FormatError::Empty)?;
        match first.strip_prefix(RECORDING_MAGIC).and_then(|version| version.trim().parse().ok()) {
            Some(1..=VERSION) => {}
            Some(found @ 1..) => {
                return Err(FormatError::Newer { kind: "recording", found, known: VERSION });
            }
            _ => {
                let problem = format!("the first line must be `{RECORDING_MAGIC} {VERSION}`");
                return Err(FormatError::at(number, problem));
            }
        }
        let is_property = |(_, line): &(usize, &str)| {
            line.split_whitespace().next().is_some_and(|name| PROPERTIES.contains(&name))
        };
        let mut header = Self::default();
        while let Some((number, line)) = lines.next_if(is_property) {
            header.set(words(line)).map_err(|problem| FormatError::at(number, problem))?;
        }
        Ok(header)
    }

    fn set(&mut self, mut words: Words<'_>) -> Parsed<()> {
        let ClipSettings { timing, frame } = &mut self.clip;
        if words.skip("date") {
            self.date = Some(words.value("a time such as 2026-05-31T18:30:00Z")?);
        } else if words.skip("trim") {
            timing.from = words.value::<Seconds>("a time in seconds")?.0;
            timing.to = match words.skip("end") {
                true => None,
                false => Some(words.value::<Seconds>("a time in seconds, or `end`")?.0),
            };
        } else if words.skip("rate") {
            let what = format!("a rate from {} to {}", RATES.start(), RATES.end());
            timing.rate =
                words.read(&what, |it| it.parse().ok().filter(|it| RATES.contains(it)))?;
        } else if words.skip("skip-idle") {
            timing.skips_idle = true;
        } else if words.skip("frame") {
            let side = |it: &str| it.parse().ok().filter(|it| (1..=Image::MAX_SIDE).contains(it));
            let what = format!("a size such as 1920x1080, of up to {} a side", Image::MAX_SIDE);
            let size = words.read(&what, |word| {
                let (width, height) = word.split_once('x')?;
                Some(UVec2::new(side(width)?, side(height)?))
            })?;
            *frame = Some((size, words.skip("fill")));
        }
        words.end()
    }

    /// Returns the recording with this header in place of its own. A script is its author's to change, and
    /// a recording without its end may still be growing, so those give `None`.
    pub fn replacing_that_of(&self, text: &str) -> Option<String> {
        let mut lines = lines(text);
        let version_line = lines.peek()?.0;
        Self::read(&mut lines).ok()?;
        let (body_line, _) = lines.next().filter(|(_, line)| is_recorders_first(line))?;
        lines.last().filter(|(_, line)| action(line) == Some("end"))?;

        let mut changed = String::with_capacity(text.len());
        for (number, line) in text::raw_lines(text.trim_end()) {
            if number == version_line {
                changed += &self.to_string();
            } else if number >= body_line || text::trimmed(line).starts_with('#') {
                changed.extend([line, "\n"]);
            }
        }
        Some(changed)
    }
}

/// Writes whole lines, and leaves out what has its default.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ClipSettings { timing: Timing { from, to, rate, skips_idle }, frame } = self.clip;
        writeln!(f, "{RECORDING_MAGIC} {VERSION}")?;
        if let Some(date) = self.date {
            writeln!(f, "date {date:.3}")?;
        }
        match to {
            Some(to) => writeln!(f, "trim {} {}", Seconds(from), Seconds(to))?,
            None if from > 0 => writeln!(f, "trim {} end", Seconds(from))?,
            None => {}
        }
        if rate != 1.0 {
            writeln!(f, "rate {rate}")?;
        }
        if skips_idle {
            writeln!(f, "skip-idle")?;
        }
        if let Some((UVec2 { x, y }, fills)) = frame {
            writeln!(f, "frame {x}x{y}{}", if fills { " fill" } else { "" })?;
        }
        Ok(())
    }
}

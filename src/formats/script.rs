//! A world as its start and the commands since, which is far shorter than a large soup's cells.

use std::io::{Read, Write};

use flate2::{Compression, bufread::ZlibDecoder, write::ZlibEncoder};

use super::{
    FormatError,
    command_text::{CommandText, Words},
    text,
};
use crate::{
    engine::{Engine, EngineError},
    world::{Command, Edges, Origin, Shot, Size, World},
};

/// A link must not keep whoever opens it waiting for long. The unit is one cell in one generation, so this is 80,000
/// generations of the default board.
const MAX_WORK: u64 = 20_000_000_000;
/// A generation costs at least as much as this many cells do.
const LEAST_GENERATION_WORK: u64 = 20_000;
const MAX_TEXT_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub origin: Origin,
    /// None of these starts the world over.
    pub commands: Vec<Command>,
}

impl Script {
    /// Returns the script as it is if that is quick enough to open, or else without the generations after its last edit if
    /// that is.
    pub fn affordable(mut self) -> Option<Self> {
        while self.work() > MAX_WORK {
            self.commands.pop_if(|last| matches!(last, Command::Advance(_)))?;
        }
        Some(self)
    }

    /// Estimates the work of playing it, in the units of [`MAX_WORK`].
    fn work(&self) -> u64 {
        let (mut size, mut grows) = (self.origin.size, self.origin.edges == Edges::Grow);
        let mut work = 0u64;
        for command in &self.commands {
            let (edit, symmetry) = command.unmirrored();
            let cost = match *edit {
                Command::Advance(generations) => {
                    if grows {
                        // Few patterns spread faster than gliders do.
                        let side = |side: u32| {
                            (generations / 2).saturating_add(side.into()).min(Size::MAX_SIDE.into())
                        };
                        size = Size::clamped(side(size.width()) as u32, side(size.height()) as u32);
                    }
                    generations.saturating_mul((size.cells() as u64).max(LEAST_GENERATION_WORK))
                }
                Command::Resize(new) => {
                    10 * (std::mem::replace(&mut size, new).cells() + new.cells()) as u64
                }
                Command::SetEdges(edges) => {
                    grows = edges == Edges::Grow;
                    size.cells() as u64
                }
                Command::Shoot(_) => 4 * Shot::WORK as u64,
                Command::Bucket { .. } => 10 * size.cells() as u64,
                _ => edit.work(size).max(size.cells() / 64) as u64,
            };
            work = work.saturating_add(cost.saturating_mul(symmetry as u64));
        }
        work
    }

    /// Returns the commands, one a line, compressed with zlib.
    pub(super) fn packed_commands(&self) -> Option<Vec<u8>> {
        let mut out = ZlibEncoder::new(Vec::new(), Compression::best());
        for command in &self.commands {
            match command {
                Command::Advance(generations) => writeln!(out, "advance {generations}").ok()?,
                edit => writeln!(out, "{}", CommandText(edit)).ok()?,
            }
        }
        out.try_finish().ok()?;
        (out.total_in() <= MAX_TEXT_BYTES).then(|| out.finish().ok())?
    }

    pub(super) fn unpack(origin: Origin, packed: &[u8]) -> Result<Self, FormatError> {
        let refuse = |problem: &str| FormatError::Damaged(format!("its edits {problem}"));
        let mut text = String::new();
        let length = ZlibDecoder::new(packed).take(MAX_TEXT_BYTES + 1).read_to_string(&mut text);
        if length.map_err(|_| refuse("are cut short or changed"))? as u64 > MAX_TEXT_BYTES {
            return Err(refuse(&format!("are longer than {} MiB", MAX_TEXT_BYTES >> 20)));
        }
        let read = |(number, line)| {
            command(line).map_err(|it| refuse(&format!("are wrong in line {number}: {it}")))
        };
        let script =
            Self { origin, commands: text::lines(&text).map(read).collect::<Result<_, _>>()? };
        if script.work() > MAX_WORK {
            return Err(refuse("would take too long to play"));
        }
        Ok(script)
    }

    /// Plays it on the CPU engine, and blocks until that is done.
    pub(super) fn world(&self) -> Result<World, FormatError> {
        let mut engine = Engine::on_cpu(self.origin.checked_world()?);
        let failed = |error: EngineError| {
            FormatError::Damaged(format!("its edits cannot be played: {error}"))
        };
        self.commands.iter().try_for_each(|command| engine.apply(command)).map_err(failed)?;
        engine.snapshot().map_err(failed)
    }
}

fn command(line: &str) -> Result<Command, String> {
    let mut words = Words::of(line);
    let command = match words.read("a command", Some)? {
        "advance" => Command::Advance(words.value("a number of generations")?),
        verb => words.edit(verb)?,
    };
    if command.starts_over() {
        return Err("the world cannot start again".into());
    }
    words.end().map(|()| command)
}

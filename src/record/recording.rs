//! Reads a recording into a history and a timeline, without simulating anything.

use std::collections::BTreeMap;

use glam::IVec2;

use super::{
    Millis,
    event::{Event, Seconds, Speed},
    header::{self, Header},
    timeline::{Checkpoint, Timeline, TimelineEntry},
};
use crate::{
    compositor::Preview,
    formats::{FormatError, command_text::Words, spore},
    render::place_of,
    session::{Gesture, History, Keyframe, Position},
    world::{Color, Command, Edges, PackedWorld, Rule, Size, World},
};

#[derive(Clone)]
pub struct Recording {
    pub header: Header,
    pub history: History,
    pub timeline: Timeline,
    pub warnings: Vec<String>,
}

impl Recording {
    /// The world at position 0, before the first line.
    pub fn blank_world() -> World {
        World::empty(Size::default(), Rule::default(), Edges::Wall)
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let mut lines = header::lines(text);
        let header = Header::read(&mut lines)?;
        // The recorder ends every line, and a person may not.
        let is_recorded = lines.peek().is_some_and(|(_, line)| header::is_recorders_first(line));
        let ends_midway = is_recorded && !text.ends_with(['\n', '\r']);

        let mut reader = Reader::new();
        while let Some((number, line)) = lines.next() {
            if !(ends_midway && lines.peek().is_none()) {
                reader.read(number, line).map_err(|problem| FormatError::at(number, problem))?;
            }
        }
        let Reader { history, timeline, ended, .. } = reader;
        if timeline.moments.is_empty() {
            return Err(FormatError::Damaged(
                "the recording has no whole line after its header".into(),
            ));
        }
        let cut_short = (is_recorded && !ended)
            .then(|| "the recording was cut short; it plays as far as it goes".into());
        Ok(Self { header, history, timeline, warnings: cut_short.into_iter().collect() })
    }
}

struct Reader {
    history: History,
    timeline: Timeline,
    position: Position,
    generation: u64,
    /// The generation at the last position of each run of positions.
    generations: BTreeMap<Position, u64>,
    playing: bool,
    speed: Speed,
    /// The thousandths of a generation that have passed at the present speed, and that no line has used yet.
    owed: u64,
    stroke: Option<Command>,
    offset: IVec2,
    /// The color of a figure's preview, unless it has its own.
    pen: Color,
    ended: bool,
}

impl Reader {
    fn new() -> Self {
        Self {
            history: History::new(Keyframe::Packed(
                PackedWorld::of(&Recording::blank_world()).into(),
            )),
            timeline: Timeline::default(),
            position: 0,
            generation: 0,
            generations: [(0, 0)].into(),
            playing: false,
            speed: Speed::default(),
            owed: 0,
            stroke: None,
            offset: IVec2::ZERO,
            pen: Color::Red,
            ended: false,
        }
    }

    fn read(&mut self, number: usize, line: &str) -> Result<(), String> {
        if self.ended {
            return Err("nothing may follow `end`".into());
        }
        let mut words = header::words(line);
        let before = self.timeline.duration();
        let time =
            words.read("a time from that of the line before to 10000000 seconds", |word| {
                let Seconds(millis) = word.parse().ok()?;
                Some(if word.starts_with('+') { before + millis } else { millis })
                    .filter(|&time| time >= before)
            })?;
        let generations = self.generations_until(&mut words, time - before)?;
        let event = words.event()?;

        // Positions count every generation, so they are what overflows first.
        let start = self.history.newest() + 1;
        let end = start.checked_add(generations).filter(|&end| end < 1 << 62);
        let (end, generation) = end
            .zip(self.generation.checked_add(generations))
            .ok_or("the generation is too large")?;
        self.apply(&Command::Advance(generations), Gesture::Continues, generation);
        let evenly = self.playing;
        self.act(event, time, number)?;
        self.timeline.moments.push(TimelineEntry {
            time,
            advanced: start..end,
            evenly,
            position: self.position,
        });
        Ok(())
    }

    /// How many generations pass before a line's action.
    fn generations_until(&mut self, words: &mut Words<'_>, elapsed: Millis) -> Result<u64, String> {
        if words.0.next_if_eq(&"-").is_some() {
            self.owed = self.owed.saturating_add(match self.speed {
                _ if !self.playing => 0,
                Speed::PerSecond(speed) => elapsed.saturating_mul(speed.into()),
                Speed::Unlimited => {
                    return Err("at `speed max` each line must give its generation".into());
                }
            });
            let whole = self.owed / 1000;
            self.owed %= 1000;
            return Ok(whole);
        }
        self.owed = 0;
        words.read(&format!("`-`, `+N`, or a generation from {} on", self.generation), |word| {
            word.parse::<u64>().ok()?.checked_sub(if word.starts_with('+') {
                0
            } else {
                self.generation
            })
        })
    }

    fn apply(&mut self, command: &Command, gesture: Gesture, generation: u64) {
        let position = self.history.push(self.position, command, gesture);
        self.arrive(position, generation);
    }

    fn arrive(&mut self, position: Position, generation: u64) {
        (self.position, self.generation) = (position, generation);
        self.generations.insert(position, generation);
    }

    fn edit(&mut self, mut command: Command, gesture: Gesture, time: Millis) {
        let restarts = matches!(command, Command::Clear | Command::Fill(_));
        self.apply(&command, gesture, if restarts { 0 } else { self.generation });
        if let Some(&last) = command.path_mut().and_then(|path| path.last()) {
            self.timeline.pointer.push(
                time,
                0,
                Some(place_of(last) + self.offset.as_dvec2() + 0.5),
            );
            self.stroke = Some(command);
        }
    }

    fn act(&mut self, event: Event, time: Millis, line: usize) -> Result<(), String> {
        match event {
            Event::Edit(command) => self.edit(command, Gesture::Begins, time),
            Event::To(more) => {
                let mut stroke =
                    self.stroke.take().ok_or("`to` needs a `pen`, `brush` or `erase` before it")?;
                if let Some(path) = stroke.path_mut() {
                    *path = path.last().copied().into_iter().chain(more).collect();
                }
                self.edit(stroke, Gesture::Continues, time);
            }
            Event::World(save) => {
                let generation = spore::read(&save).map_err(|error| error.to_string())?.generation;
                let position = self.history.push_world(
                    self.position,
                    Keyframe::Save(save.into(), self.offset),
                    Gesture::Begins,
                );
                self.arrive(position, generation);
            }
            Event::Restore(position) => {
                let stretch = self.generations.range(position..).next();
                let (end, generation) =
                    stretch.ok_or_else(|| format!("position {position} has not happened yet"))?;
                self.arrive(position, generation - (end - position));
            }
            Event::Offset(offset) => self.offset = offset,
            Event::Play(playing) => self.playing = playing,
            Event::Speed(speed) => self.speed = speed,
            Event::Tick => {}
            Event::Pointer(place, over) => self.timeline.pointer.push(time, over, place),
            Event::Camera(framing, over) => self.timeline.camera.push(time, over, framing),
            Event::Tool(mut preview) => {
                match &mut preview {
                    Preview::Pen(color) => self.pen = *color,
                    Preview::Figure(.., color @ Color::Empty) => *color = self.pen,
                    _ => {}
                }
                self.timeline.tool.push(time, 0, preview);
            }
            Event::Guides(symmetry) => self.timeline.guides.push(time, 0, symmetry),
            Event::Look(look) => self.timeline.look.push(time, 0, Some(look)),
            Event::Palette(palette) => self.timeline.palette.push(time, 0, palette),
            Event::Grid(on) => self.timeline.grid.push(time, 0, on),
            Event::Digest(digest) => self.timeline.checkpoints.push(Checkpoint {
                time,
                position: self.position,
                line,
                digest,
            }),
            Event::End => self.ended = true,
        }
        Ok(())
    }
}

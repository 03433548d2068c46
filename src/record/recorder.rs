//! Writes a session down as it happens.

use std::{collections::BTreeMap, sync::Arc};

use glam::IVec2;

use super::{
    Header, Millis, ViewState,
    event::{Event, SAMPLE_MILLIS, Seconds, Speed},
};
use crate::{
    compositor::Overlay,
    formats::spore,
    session::{Gesture, Position, Session, SessionError},
    world::{Command, PackedWorld},
};

const TICK_MILLIS: Millis = 1000;
/// A digest reads the whole board back, so larger boards wait longer between two.
const DIGEST_MILLIS: Millis = 10_000;
const DIGEST_CELLS_PER_MILLI: usize = 400;

type RecorderResult = Result<(), SessionError>;

/// A function that makes one whole line. A line with a world or a digest takes a while, so the writer calls it
/// in the background.
pub type Entry = Box<dyn FnOnce() -> String + Send>;

/// Turns a session into lines. Call [`follow`](Self::follow) before each command, and report the command after
/// it.
pub struct Recorder {
    entries: Vec<Entry>,
    /// The session's position at the last line, or `None` before the first.
    position: Option<Position>,
    /// The time of the last line.
    time: Millis,
    written_generation: u64,
    /// The world's generation, which may be ahead of the last line's.
    generation: u64,
    /// A recording has position numbers of its own. This maps the last session position of each run of
    /// positions to the run's length and its last recorded position.
    stretches: BTreeMap<Position, (u64, Position)>,
    newest: Position,
    stroke: Option<(Command, Millis)>,
    /// The board's offset, as it was last written.
    offset: IVec2,
    view_state: ViewState,
    sampled: Option<Millis>,
    ticked: Millis,
    digested: Millis,
}

impl Recorder {
    pub async fn start(header: Header, session: &mut Session) -> Result<Self, SessionError> {
        let mut recorder = Self {
            entries: vec![Box::new(move || header.to_string())],
            position: None,
            time: 0,
            written_generation: 0,
            generation: 0,
            stretches: BTreeMap::new(),
            newest: 0,
            stroke: None,
            offset: IVec2::ZERO,
            view_state: ViewState::default(),
            sampled: None,
            ticked: 0,
            digested: 0,
        };
        recorder.follow(0, session).await.map(|()| recorder)
    }

    /// The lines since the last call.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }

    fn write(&mut self, time: Millis, event: Event) {
        // Strokes are most of a recording, so their lines take the short, relative form.
        self.write_later(time, matches!(event, Event::To(_)), || event);
    }

    fn write_later(
        &mut self,
        time: Millis,
        is_relative: bool,
        event: impl FnOnce() -> Event + Send + 'static,
    ) {
        let time = time.max(self.time);
        let when = match is_relative {
            true => format!(
                "+{} +{}",
                Seconds(time - self.time),
                self.generation - self.written_generation
            ),
            false => format!("{} {}", Seconds(time), self.generation),
        };
        (self.time, self.written_generation) = (time, self.generation);
        self.entries.push(Box::new(move || format!("{when} {}\n", event())));
    }

    /// Writes the board's offset if it has changed. Edits and worlds depend on it, so it must come before them.
    fn note_offset(&mut self, time: Millis, session: &Session) {
        let offset = session.engine().setup().offset;
        if std::mem::replace(&mut self.offset, offset) != offset {
            self.write(time, Event::Offset(offset));
        }
    }

    /// Takes note of where the last `steps` new positions have led.
    fn moved(&mut self, session: &Session, steps: u64) {
        self.position = Some(session.position());
        self.generation = session.generation();
        if steps > 0 {
            let (end, before) = (session.position(), session.position().wrapping_sub(steps));
            let joins =
                self.stretches.get(&before).is_some_and(|&(_, recorded)| recorded == self.newest);
            let earlier = joins
                .then(|| self.stretches.remove(&before))
                .flatten()
                .map_or(0, |(length, _)| length);
            self.newest += steps;
            self.stretches.insert(end, (earlier + steps, self.newest));
        }
    }

    pub fn applied(
        &mut self,
        time: Millis,
        command: &Command,
        gesture: Gesture,
        session: &Session,
    ) {
        if let Command::Advance(generations) = *command {
            return self.moved(session, generations);
        }
        self.note_offset(time, session);
        match self.continuation(time, command).filter(|_| gesture == Gesture::Continues) {
            Some(event) => self.write(time, event),
            None => {
                let command = command.clone();
                self.write_later(time, false, move || Event::of(&command));
            }
        }
        self.moved(session, 1);
        self.written_generation = self.generation;
    }

    /// Returns a `to` event if the command continues the last stroke. Remembers the command if it is a stroke.
    fn continuation(&mut self, time: Millis, command: &Command) -> Option<Event> {
        let mut stroke = command.clone();
        let path = std::mem::take(stroke.path_mut()?);
        let mut ending_at = |point| {
            *stroke.path_mut()? = vec![point];
            Some(stroke.clone())
        };
        let (start, end) = (ending_at(*path.first()?)?, ending_at(*path.last()?)?);
        let goes_on = self.stroke.replace((end, time)).is_some_and(|(last, _)| last == start);
        (goes_on && path.len() > 1).then(|| Event::To(path[1..].to_vec()))
    }

    /// Writes down any undo, redo or rewind. A world from before the recording is written out whole.
    pub async fn follow(&mut self, time: Millis, session: &mut Session) -> RecorderResult {
        let position = session.position();
        if self.position == Some(position) {
            return Ok(());
        }
        session.sync().await?;
        let stretch = self
            .stretches
            .range(position..)
            .next()
            .filter(|&(end, &(length, _))| end - position < length);
        if let Some((end, (_, recorded))) = stretch {
            self.write(time, Event::Restore(recorded - (end - position)));
            self.moved(session, 0);
        } else {
            let world = session.capture().await?;
            self.note_offset(time, session);
            self.write_later(time, false, move || Event::World(spore::to_bytes(&world.unpacked())));
            self.moved(session, 1);
        }
        self.written_generation = self.generation;
        Ok(())
    }

    pub fn played(&mut self, time: Millis, playing: bool) {
        self.write(time, Event::Play(playing));
    }

    pub fn paced(&mut self, time: Millis, speed: Speed) {
        self.write(time, Event::Speed(speed));
    }

    pub fn is_tick_due(&self, time: Millis) -> bool {
        time >= self.ticked + TICK_MILLIS
    }

    /// Writes down the generation, and now and then a digest.
    pub async fn tick(&mut self, time: Millis, session: &mut Session) -> RecorderResult {
        self.ticked = time;
        self.write(time, Event::Tick);
        let cells = session.engine().setup().size.cells();
        if time >= self.digested + DIGEST_MILLIS.max((cells / DIGEST_CELLS_PER_MILLI) as Millis) {
            self.digest(time, session.capture().await?);
        }
        Ok(())
    }

    fn digest(&mut self, time: Millis, world: Arc<PackedWorld>) {
        self.digested = time;
        self.write_later(time, false, move || Event::Digest(world.unpacked().digest()));
    }

    /// Writes what has changed in the view state, at most 20 times a second. Returns whether some of it has to
    /// wait for a later call.
    pub fn sample(&mut self, time: Millis, view_state: &ViewState) -> bool {
        if *view_state == self.view_state
            || self.sampled.is_some_and(|last| time < last + SAMPLE_MILLIS)
        {
            return *view_state != self.view_state;
        }
        let old = std::mem::replace(&mut self.view_state, view_state.clone());
        let Overlay { pointer, ref preview, symmetry } = view_state.overlay;
        // A stroke's own points say where the pointer is.
        let is_drawing =
            self.stroke.as_ref().is_some_and(|&(_, last)| time < last + 2 * SAMPLE_MILLIS);
        let changes = [
            (view_state.framing != old.framing, Event::Camera(view_state.framing, SAMPLE_MILLIS)),
            (view_state.grid != old.grid, Event::Grid(view_state.grid)),
            (view_state.look != old.look, Event::Look(view_state.look.unwrap_or_default())),
            (view_state.palette != old.palette, Event::Palette(view_state.palette)),
            (symmetry != old.overlay.symmetry, Event::Guides(symmetry)),
            (*preview != old.overlay.preview, Event::Tool(preview.clone())),
            (
                pointer != old.overlay.pointer && !(is_drawing && pointer.is_some()),
                Event::Pointer(pointer, SAMPLE_MILLIS),
            ),
        ];
        let changes = changes.into_iter().filter(|(changed, _)| *changed);
        changes.for_each(|(_, event)| self.write(time, event));
        self.sampled = Some(time);
        false
    }

    pub async fn finish(&mut self, time: Millis, session: &mut Session) -> RecorderResult {
        self.follow(time, session).await?;
        self.digest(time, session.capture().await?);
        self.write(time, Event::End);
        Ok(())
    }
}

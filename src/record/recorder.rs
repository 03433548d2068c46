//! Writes a session down as it happens.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use super::{
    Millis, Shot, VERSION,
    event::{Event, SAMPLE_MILLIS, Seconds, Speed, path_mut},
};
use crate::{
    formats::{RECORDING_MAGIC, spore},
    render::Overlay,
    session::{Gesture, Position, Session, SessionError},
    world::Command,
};

const TICK_MILLIS: Millis = 1000;
/// A digest reads the whole board back, so larger boards wait longer between two.
const DIGEST_MILLIS: Millis = 10_000;
const DIGEST_CELLS_PER_MILLI: usize = 400;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the recording stopped: {0}")]
    Write(#[from] io::Error),
    #[error(transparent)]
    Session(#[from] SessionError),
}

type Outcome = Result<(), RecordError>;

/// Tell it of each change to the session right after making it.
///
/// Each line is handed to `out` whole and at once, so a killed process loses nothing before it.
pub struct Recorder<W> {
    out: W,
    /// Of the last line.
    time: Millis,
    written_generation: u64,
    /// The world's generation, which may be ahead of the last line's.
    generation: u64,
    /// The recording numbers its positions by itself. This maps the last session position of each
    /// stretch to the stretch's length and its last recorded position.
    stretches: BTreeMap<Position, (u64, Position)>,
    newest: Position,
    stroke: Option<(Command, Millis)>,
    shot: Shot,
    sampled: Option<Millis>,
    ticked: Millis,
    digested: Millis,
}

impl<W: Write> Recorder<W> {
    pub fn start(mut out: W, session: &mut Session) -> Result<Self, RecordError> {
        writeln!(out, "{RECORDING_MAGIC} {VERSION}")?;
        let mut recorder = Self {
            out,
            time: 0,
            written_generation: 0,
            generation: 0,
            stretches: BTreeMap::new(),
            newest: 0,
            stroke: None,
            shot: Shot::default(),
            sampled: None,
            ticked: 0,
            digested: 0,
        };
        recorder.restored(0, session)?;
        Ok(recorder)
    }

    fn write(&mut self, time: Millis, event: &Event) -> io::Result<()> {
        let time = time.max(self.time);
        // Strokes are most of a recording, so their lines take the short, relative form.
        let line = match event {
            Event::To(_) => format!(
                "+{} +{} {event}\n",
                Seconds(time - self.time),
                self.generation - self.written_generation
            ),
            _ => format!("{} {} {event}\n", Seconds(time), self.generation),
        };
        (self.time, self.written_generation) = (time, self.generation);
        self.out.write_all(line.as_bytes())
    }

    /// Takes note of where the last `steps` new positions have led.
    fn moved(&mut self, session: &mut Session, steps: u64) {
        self.generation = session.engine().status().generation;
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
        session: &mut Session,
    ) -> Outcome {
        if let Command::Advance(generations) = *command {
            self.moved(session, generations);
            return if time >= self.ticked + TICK_MILLIS {
                self.tick(time, session)
            } else {
                Ok(())
            };
        }
        let event = self.continuation(time, command).filter(|_| gesture == Gesture::Continues);
        self.write(time, &event.unwrap_or_else(|| Event::of(command)))?;
        self.moved(session, 1);
        self.written_generation = self.generation;
        Ok(())
    }

    /// `to`, if the command goes on with the last stroke. Remembers the command if it is a stroke.
    fn continuation(&mut self, time: Millis, command: &Command) -> Option<Event> {
        let mut stroke = command.clone();
        let path = std::mem::take(path_mut(&mut stroke)?);
        let mut ending_at = |point| {
            *path_mut(&mut stroke)? = vec![point];
            Some(stroke.clone())
        };
        let (start, end) = (ending_at(*path.first()?)?, ending_at(*path.last()?)?);
        let goes_on = self.stroke.replace((end, time)).is_some_and(|(last, _)| last == start);
        (goes_on && path.len() > 1).then(|| Event::To(path[1..].to_vec()))
    }

    /// After an undo, a redo or a rewind. A world from before the recording is written out whole.
    pub fn restored(&mut self, time: Millis, session: &mut Session) -> Outcome {
        let position = session.position();
        let stretch = self
            .stretches
            .range(position..)
            .next()
            .filter(|&(end, &(length, _))| end - position < length);
        if let Some((end, (_, recorded))) = stretch {
            self.write(time, &Event::Restore(recorded - (end - position)))?;
            self.moved(session, 0);
        } else {
            let world = session.engine().snapshot().map_err(SessionError::from)?;
            self.write(time, &Event::World(spore::packed(&world)))?;
            self.moved(session, 1);
        }
        self.written_generation = self.generation;
        Ok(())
    }

    pub fn played(&mut self, time: Millis, playing: bool) -> Outcome {
        Ok(self.write(time, &Event::Play(playing))?)
    }

    pub fn paced(&mut self, time: Millis, speed: Speed) -> Outcome {
        Ok(self.write(time, &Event::Speed(speed))?)
    }

    /// Writes down the generation, and now and then a digest.
    pub fn tick(&mut self, time: Millis, session: &mut Session) -> Outcome {
        self.ticked = time;
        let cells = session.engine().setup().size.cells();
        if time >= self.digested + DIGEST_MILLIS.max((cells / DIGEST_CELLS_PER_MILLI) as Millis) {
            return self.digest(time, session);
        }
        Ok(self.write(time, &Event::Tick)?)
    }

    fn digest(&mut self, time: Millis, session: &mut Session) -> Outcome {
        self.digested = time;
        let digest = session.engine().snapshot().map_err(SessionError::from)?.digest();
        Ok(self.write(time, &Event::Digest(digest))?)
    }

    /// Writes what has changed in the shot, at most 20 times a second. Returns whether some of it
    /// has to wait for a later call.
    pub fn sample(&mut self, time: Millis, shot: &Shot) -> Result<bool, RecordError> {
        if *shot == self.shot || self.sampled.is_some_and(|last| time < last + SAMPLE_MILLIS) {
            return Ok(*shot != self.shot);
        }
        let old = std::mem::replace(&mut self.shot, shot.clone());
        let Overlay { pointer, ref preview } = shot.overlay;
        // A stroke's own points say where the pointer is.
        let is_drawing =
            self.stroke.as_ref().is_some_and(|&(_, last)| time < last + 2 * SAMPLE_MILLIS);
        let changes = [
            (shot.framing != old.framing, Event::Camera(shot.framing, SAMPLE_MILLIS)),
            (shot.grid != old.grid, Event::Grid(shot.grid)),
            (*preview != old.overlay.preview, Event::Tool(preview.clone())),
            (
                pointer != old.overlay.pointer && !(is_drawing && pointer.is_some()),
                Event::Pointer(pointer, SAMPLE_MILLIS),
            ),
        ];
        changes
            .iter()
            .filter(|(changed, _)| *changed)
            .try_for_each(|(_, event)| self.write(time, event))?;
        self.sampled = Some(time);
        Ok(false)
    }

    pub fn finish(mut self, time: Millis, session: &mut Session) -> Result<W, RecordError> {
        self.digest(time, session)?;
        self.write(time, &Event::End)?;
        Ok(self.out)
    }
}

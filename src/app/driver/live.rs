//! The live world: its session, and the recording of it.

use std::{fs::File, path::PathBuf, sync::Arc, time::Instant};

use super::{DriverError, Edit, messages::Region};
use crate::{
    platform::desktop,
    record::{Millis, RecordError, Recorder, Shot, Speed},
    session::{Gesture, Session},
    store::{self, AtomicFile, StoreError},
    world::{Color, Command, Pattern, Point, Shape},
};

struct Take {
    recorder: Recorder<File>,
    path: PathBuf,
    started: Instant,
}

impl Take {
    fn time(&self) -> Millis {
        self.started.elapsed().as_millis() as Millis
    }
}

pub struct Live {
    pub session: Session,
    take: Option<Take>,
    /// What the toggle gesture in progress paints.
    toggled_to: Color,
    gesture_waits: bool,
}

impl Live {
    pub fn new(session: Session) -> Self {
        Self { session, take: None, toggled_to: Color::Empty, gesture_waits: false }
    }

    pub fn is_recording(&self) -> bool {
        self.take.is_some()
    }

    /// Tells the recorder, if there is one. A recorder that fails is dropped; what it wrote still plays.
    pub fn record<T: Default>(
        &mut self,
        tell: impl FnOnce(&mut Recorder<File>, Millis, &mut Session) -> Result<T, RecordError>,
    ) -> Result<T, DriverError> {
        let Some(take) = &mut self.take else { return Ok(T::default()) };
        let time = take.time();
        Ok(tell(&mut take.recorder, time, &mut self.session).inspect_err(|_| self.take = None)?)
    }

    /// Returns where a file that had this name went.
    pub fn start_recording(
        &mut self,
        path: PathBuf,
        playing: bool,
        speed: Speed,
        shot: &Shot,
    ) -> Result<Option<PathBuf>, DriverError> {
        // An old file gives way only once the new one holds the starting world.
        let draft = AtomicFile::create(&path)?;
        let file = draft.file().try_clone().map_err(StoreError::writing(&path))?;
        let mut recorder = Recorder::start(file, &mut self.session)?;
        recorder.paced(0, speed)?;
        recorder.played(0, playing)?;
        recorder.sample(0, shot)?;
        let moved = store::move_aside(&path)?;
        draft.commit()?;
        self.take = Some(Take { recorder, path, started: Instant::now() });
        Ok(moved)
    }

    /// Returns the finished file, if a recording was running.
    pub fn stop_recording(&mut self) -> Result<Option<PathBuf>, DriverError> {
        let Some(take) = self.take.take() else { return Ok(None) };
        let time = take.time();
        let file = take.recorder.finish(time, &mut self.session)?;
        desktop::sync(&file).map_err(StoreError::writing(&take.path))?;
        Ok(Some(take.path))
    }

    pub fn apply(&mut self, command: &Command, mut gesture: Gesture) -> Result<(), DriverError> {
        // A click beside the board is no edit. If its stroke goes on, the gesture begins further along.
        if command.misses(self.session.engine().setup().size) {
            self.gesture_waits |= gesture == Gesture::Begins;
            return Ok(());
        }
        if !matches!(command, Command::Advance(_)) && std::mem::take(&mut self.gesture_waits) {
            gesture = Gesture::Begins;
        }
        self.session.apply(command, gesture)?;
        self.record(|recorder, time, session| recorder.applied(time, command, gesture, session))
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), DriverError> {
        let before = self.session.position();
        match edit {
            Edit::Command(command, gesture) => return self.apply(&command, gesture),
            Edit::Toggle(path, color, gesture) => return self.toggle(path, color, gesture),
            Edit::Move(region, turn, at) => {
                let pattern = Arc::new(turn.of(&self.copy(region)?));
                self.apply(
                    &Command::Paint {
                        shape: Shape::Block(region.0, region.1),
                        color: Color::Empty,
                    },
                    Gesture::Begins,
                )?;
                return self.apply(&Command::Paste { pattern, at }, Gesture::Continues);
            }
            Edit::Preset(preset, size, seed) => {
                return self
                    .apply(&Command::Load(preset.world(size, seed).into()), Gesture::Begins);
            }
            Edit::Undo => self.session.undo()?,
            Edit::Redo => self.session.redo()?,
            Edit::Rewind(depth) => self.session.rewind_to(depth)?,
        }
        if self.session.position() != before {
            self.record(|recorder, time, session| recorder.restored(time, session))?;
        }
        Ok(())
    }

    fn toggle(
        &mut self,
        path: Vec<Point>,
        color: Color,
        gesture: Gesture,
    ) -> Result<(), DriverError> {
        if gesture == Gesture::Begins {
            let first = self.session.engine().census(path.first().copied())?.probed;
            self.toggled_to =
                if first.is_some_and(|cell| cell.color.is_alive()) { Color::Empty } else { color };
        }
        self.apply(&Command::Paint { shape: Shape::Path(path), color: self.toggled_to }, gesture)
    }

    pub fn copy(&mut self, (low, high): Region) -> Result<Pattern, DriverError> {
        Ok(self.session.engine().snapshot()?.region(low, high))
    }
}

//! The user's own world: its session, the recording of it, and its autosave.

use std::sync::Arc;

use super::{
    autosaver::Autosaver,
    error::Outcome,
    messages::{Edit, Turn},
    outbox::Outbox,
    population_history::Chronicle,
    provenance::{Past, Pasts},
    recording_writer::{Take, Target},
    selection_moves::{Move, Moves},
};
use crate::{
    engine::Setup,
    platform::{Platform, Queue, offload},
    record::{Millis, Recorder, Shot},
    render::Look,
    session::{Gesture, Session},
    world::{Color, Command, Origin, Point, Recipe, Region, Shape, Size, Symmetry},
};

pub struct Workspace {
    pub session: Session,
    pub chronicle: Chronicle,
    /// Absent without a data folder.
    pub autosaver: Option<Autosaver>,
    pub pasts: Pasts,
    pub moves: Moves,
    take: Option<Take>,
    /// Outlives a take, whose last lines may still be on their way.
    tape_queue: Queue,
    /// What a recording should show.
    shot: Shot,
    /// The recorder has yet to sample it.
    shot_waits: bool,
    /// What the toggle gesture in progress paints.
    toggled_to: Color,
    /// A gesture began beside the board, and so far has drawn nothing.
    gesture_waits: bool,
}

impl Workspace {
    pub fn new(session: Session, past: Past, autosaver: Option<Autosaver>, look: Look) -> Self {
        let mut workspace = Self {
            session,
            chronicle: Chronicle::default(),
            autosaver,
            pasts: Pasts::default(),
            moves: Moves::default(),
            take: None,
            tape_queue: Queue::default(),
            shot: Shot { look: Some(look), ..Shot::default() },
            shot_waits: false,
            toggled_to: Color::Empty,
            gesture_waits: false,
        };
        workspace.note_past(past);
        workspace
    }

    /// For the line that the session has just started.
    pub fn note_past(&mut self, past: Past) {
        if let Some(autosaver) = &mut self.autosaver {
            autosaver.begin(self.session.line(), past.slot());
        }
        self.pasts.note(&self.session, past);
    }

    pub fn is_recording(&self) -> bool {
        self.take.as_ref().is_some_and(|take| !take.has_failed())
    }

    /// Tells the recorder, if there is one.
    pub fn record(&mut self, tell: impl FnOnce(&mut Recorder, Millis, &Session)) {
        self.take.take_if(|take| take.has_failed());
        if let Some(take) = &mut self.take {
            let time = take.time();
            tell(&mut take.recorder, time, &self.session);
            take.write(&self.tape_queue);
        }
    }

    pub async fn start_recording(
        &mut self,
        target: Target,
        platform: &Platform,
        outbox: &Outbox,
    ) -> Outcome {
        let mut take =
            Take::start(target, &mut self.session, &self.tape_queue, platform, outbox).await?;
        take.recorder.sample(0, &self.shot);
        self.take = Some(take);
        Ok(())
    }

    pub async fn stop_recording(&mut self) -> Outcome {
        if let Some(take) = &mut self.take {
            let time = take.time();
            take.recorder.finish(time, &mut self.session).await?;
        }
        self.cut_recording();
        Ok(())
    }

    /// Ends the file where it is, without asking anything of the session.
    pub fn cut_recording(&mut self) {
        if let Some(take) = self.take.take() {
            take.close(&self.tape_queue);
        }
    }

    pub async fn flush_recording(&self) {
        self.tape_queue.flush().await;
    }

    pub fn watch(&mut self, shot: Shot) {
        (self.shot, self.shot_waits) = (shot, true);
    }

    pub fn has_shot_waiting(&self) -> bool {
        self.shot_waits
    }

    /// Gives the recorder the shot, unless it is too soon.
    pub fn sample(&mut self) {
        if std::mem::take(&mut self.shot_waits) {
            let (shot, mut waits) = (self.shot.clone(), false);
            self.record(|recorder, time, _| waits = recorder.sample(time, &shot));
            self.shot_waits = waits;
        }
    }

    pub async fn autosave(&mut self) -> Outcome {
        match &mut self.autosaver {
            Some(autosaver) => autosaver.save(&mut self.session).await,
            None => Ok(()),
        }
    }

    /// For before generations or a rewind, so that the world is kept as the last edit left it.
    pub async fn keep_edit(&mut self) -> Outcome {
        match self.autosaver.as_mut().filter(|autosaver| autosaver.has_unread_edit()) {
            Some(autosaver) => autosaver.ask(&mut self.session).await,
            None => Ok(()),
        }
    }

    /// For before the world may be left for another, so that an edited one is kept as it was last seen.
    async fn keep_before_leaving(&mut self) -> Outcome {
        let (line, (depth, last)) = (self.session.line(), self.session.rewind_range());
        match &mut self.autosaver {
            Some(autosaver) if depth == last && autosaver.keeps_as_edited(line) => {
                autosaver.read_now(&mut self.session).await
            }
            _ => Ok(()),
        }
    }

    /// Brings the simulation and the recording to the session's position, without waiting for a GPU.
    pub async fn catch_up(&mut self) -> Outcome {
        self.session.under_way().await?;
        if let Some(take) = &mut self.take {
            let time = take.time();
            take.recorder.follow(time, &mut self.session).await?;
            take.write(&self.tape_queue);
        }
        Ok(())
    }

    /// As [`Session::play`], in steps that end wherever the chronicle is due a sample.
    pub async fn advance(&mut self, mut generations: u64, unseen: u64) -> Outcome {
        self.chronicle.drop_future(&self.session);
        loop {
            self.catch_up().await?;
            let generation = self.session.generation();
            self.chronicle.note(&mut self.session, generation).await?;
            let stride = generations.min(self.chronicle.until_due(generation));
            if stride == 0 {
                break;
            }
            generations -= stride;
            let played = self.session.play(stride, unseen.saturating_add(generations)).await;
            // A board that cannot grow ends the stride early.
            if !self.session.is_away() {
                let done = Command::Advance(self.session.generation() - generation);
                self.record(|recorder, time, session| {
                    recorder.applied(time, &done, Gesture::Continues, session)
                });
            }
            played?;
        }
        let is_due = self.take.as_ref().is_some_and(|take| take.recorder.is_tick_due(take.time()));
        if is_due { self.note_generation().await } else { Ok(()) }
    }

    /// In the recording, if there is one.
    pub async fn note_generation(&mut self) -> Outcome {
        if let Some(take) = &mut self.take {
            let time = take.time();
            take.recorder.tick(time, &mut self.session).await?;
            take.write(&self.tape_queue);
        }
        Ok(())
    }

    pub async fn apply(&mut self, command: &Command, mut gesture: Gesture) -> Outcome {
        self.catch_up().await?;
        let is_edit = !matches!(command, Command::Advance(_));
        if command.starts_over() {
            self.keep_before_leaving().await?;
        } else if !is_edit {
            self.keep_edit().await?;
        } else if let Some(autosaver) = &mut self.autosaver {
            let old = self.session.shown().setup().size;
            let is_smaller = |new: Size| new.width() < old.width() || new.height() < old.height();
            let crops = matches!(*command, Command::Resize(new) if is_smaller(new));
            autosaver.prepare_for_edit(&mut self.session, crops).await?;
        }
        if is_edit && self.gesture_waits {
            gesture = Gesture::Begins;
        }
        let did_something = self.session.apply(command, gesture).await?;
        if is_edit {
            self.gesture_waits = !did_something && gesture == Gesture::Begins;
        }
        if let Command::Fill(soup) = *command {
            let Setup { size, rule, edges, .. } = self.session.shown().setup();
            let origin = Origin { recipe: Recipe::of_soup(rule, soup), size, edges };
            self.note_past(Past::of_soup(origin));
        }
        if did_something {
            if let Some(autosaver) =
                self.autosaver.as_mut().filter(|_| is_edit && !command.starts_over())
            {
                autosaver.note_edit(&self.session);
            }
            self.record(|recorder, time, session| {
                recorder.applied(time, command, gesture, session)
            });
        }
        Ok(())
    }

    /// `progress` is told the share that is done of a journey through the history.
    pub async fn edit(&mut self, edit: Edit, progress: &dyn Fn(f32)) -> Outcome {
        if edit.moves_in_time() {
            self.keep_before_leaving().await?;
        }
        match edit {
            Edit::Command(command, gesture) => self.apply(&command, gesture).await?,
            Edit::Toggle(path, color, symmetry, gesture) => {
                self.toggle(path, color, symmetry, gesture).await?
            }
            Edit::Move(region, turn, at) => self.move_cells(region, turn, at).await?,
            Edit::Start(origin) => {
                let world = offload(origin.size.cells(), move || origin.checked_world()).await?;
                self.apply(&Command::Load(world.into()), Gesture::Begins).await?;
                self.note_past(Past::of_soup(origin));
            }
            Edit::Undo | Edit::Redo => {
                self.undo_or_redo(matches!(edit, Edit::Undo), progress).await?
            }
            Edit::Rewind(depth) => self.session.rewind_to(depth, progress).await?,
            Edit::GoTo(generation) => self.go_to(generation, progress).await?,
        }
        Ok(())
    }

    /// One that only takes back the last edit, or puts it back, counts as an edit itself. Any other goes
    /// through time, as a rewind does.
    async fn undo_or_redo(&mut self, is_undo: bool, progress: &dyn Fn(f32)) -> Outcome {
        let moment = |session: &Session| (session.line().start, session.generation());
        let (before, position) = (moment(&self.session), self.session.position());
        let autosaver = self.autosaver.as_mut().filter(|it| !it.has_left_last_edit(&self.session));
        match is_undo {
            true => self.session.undo(progress).await?,
            false => self.session.redo(progress).await?,
        }
        let is_edit = self.session.position() != position && moment(&self.session) == before;
        autosaver.filter(|_| is_edit).into_iter().for_each(|it| it.note_undo(&self.session));
        Ok(())
    }

    async fn move_cells(&mut self, (low, high): Region, turn: Turn, at: Point) -> Outcome {
        let lifted = self.session.simulation().await?.region(low, high).await?;
        let pattern = Arc::new(offload(lifted.area(), move || turn.of(&lifted)).await);
        let end = Point::new(at.x + pattern.width() as i32 - 1, at.y + pattern.height() as i32 - 1);
        let hole = Command::Paint { shape: Shape::Block(low, high), color: Color::Empty };
        self.apply(&hole, Gesture::Begins).await?;
        self.apply(&Command::Paste { pattern, at }, Gesture::Continues).await?;

        let offset = self.session.shown().setup().offset;
        let [low, high, at, end] = [low, high, at, end].map(|corner| corner.shifted(offset));
        self.moves.note(Move {
            position: self.session.position(),
            from: (low, high),
            to: (at, end),
        });
        Ok(())
    }

    async fn go_to(&mut self, goal: u64, progress: &dyn Fn(f32)) -> Outcome {
        self.catch_up().await?;
        let first = self.session.generation();
        if goal <= first {
            return Ok(self.session.rewind_by(first - goal, progress).await?);
        }
        let mut generation = first;
        while generation < goal {
            let stride = self.chronicle.until_due(generation).min(goal - generation);
            self.advance(stride, 0).await?;
            self.session.tidy().await?;
            generation += stride;
            progress((generation - first) as f32 / (goal - first) as f32);
        }
        self.note_generation().await
    }

    async fn toggle(
        &mut self,
        path: Vec<Point>,
        color: Color,
        symmetry: Symmetry,
        gesture: Gesture,
    ) -> Outcome {
        if let Some(&first) = path.first().filter(|_| gesture == Gesture::Begins) {
            let first = self.session.simulation().await?.cell(first).await?;
            self.toggled_to =
                if first.is_some_and(|cell| cell.color.is_alive()) { Color::Empty } else { color };
        }
        let stroke = Command::Paint { shape: Shape::Path(path), color: self.toggled_to };
        self.apply(&stroke.mirrored(symmetry), gesture).await
    }
}

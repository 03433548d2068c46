//! The user's own world: its session, the recording of it, and its autosave.

use std::{collections::HashMap, sync::Arc};

use super::{
    autosaver::Autosaver,
    error::ControllerResult,
    messages::{Edit, Transform},
    outbox::Outbox,
    population_history::PopulationHistory,
    provenance::Provenance,
    recording_writer::{RecordingWriter, Target},
    selection_moves::{Move, Moves},
};
use crate::{
    engine::Setup,
    formats::Script,
    platform::{Platform, Queue, offload},
    record::{Millis, Recorder, ViewState},
    session::{Gesture, Position, Session},
    world::{
        Color, Command, Origin, Palette, Point, Recipe, Region, Shape, Size, Soup, Symmetry,
        draw_data::DrawDetail,
    },
};

pub struct Workspace {
    pub session: Session,
    pub population_history: PopulationHistory,
    /// This is `None` if there is no data folder.
    pub autosaver: Option<Autosaver>,
    /// Where each lineage came from, by the position of its start.
    pub provenance: HashMap<Position, Provenance>,
    pub moves: Moves,
    recording: Option<RecordingWriter>,
    /// The queue outlives a recording, whose last lines may still be waiting in it.
    recording_queue: Queue,
    /// What a recording should show.
    view_state: ViewState,
    /// The recorder has not yet sampled the present `view_state`.
    view_is_unrecorded: bool,
    /// What the toggle gesture in progress paints.
    toggled_to: Color,
    /// A gesture began beside the board, and so far has drawn nothing.
    gesture_is_empty: bool,
}

impl Workspace {
    pub fn new(
        session: Session,
        provenance: Provenance,
        autosaver: Option<Autosaver>,
        view_state: ViewState,
    ) -> Self {
        let mut workspace = Self {
            session,
            population_history: PopulationHistory::default(),
            autosaver,
            provenance: HashMap::new(),
            moves: Moves::default(),
            recording: None,
            recording_queue: Queue::default(),
            view_state,
            view_is_unrecorded: false,
            toggled_to: Color::Empty,
            gesture_is_empty: false,
        };
        workspace.set_provenance(provenance);
        workspace
    }

    /// Sets the provenance of the lineage that the session has just started.
    pub fn set_provenance(&mut self, provenance: Provenance) {
        if let Some(autosaver) = &mut self.autosaver {
            autosaver.begin(self.session.lineage(), provenance.slot());
        }
        self.provenance.insert(self.session.lineage().start, provenance);
    }

    pub fn is_recording(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| !recording.has_failed())
    }

    /// Calls `notify` with the recorder, if there is one.
    pub fn record(&mut self, notify: impl FnOnce(&mut Recorder, Millis, &Session)) {
        self.recording.take_if(|recording| recording.has_failed());
        if let Some(recording) = &mut self.recording {
            let time = recording.time();
            notify(&mut recording.recorder, time, &self.session);
            recording.write(&self.recording_queue);
        }
    }

    pub async fn start_recording(
        &mut self,
        target: Target,
        platform: &Platform,
        outbox: &Outbox,
    ) -> ControllerResult {
        let mut recording = RecordingWriter::start(
            target,
            &mut self.session,
            &self.recording_queue,
            platform,
            outbox,
        )
        .await?;
        recording.recorder.sample(0, &self.view_state);
        self.recording = Some(recording);
        Ok(())
    }

    pub async fn stop_recording(&mut self) -> ControllerResult {
        if let Some(recording) = &mut self.recording {
            let time = recording.time();
            recording.recorder.finish(time, &mut self.session).await?;
        }
        self.cut_recording();
        Ok(())
    }

    /// Ends the recording's file where it is, without reading anything from the session.
    pub fn cut_recording(&mut self) {
        if let Some(recording) = self.recording.take() {
            recording.close(&self.recording_queue);
        }
    }

    pub async fn flush_recording(&self) {
        self.recording_queue.flush().await;
    }

    pub fn watch(&mut self, view_state: ViewState) {
        (self.view_state, self.view_is_unrecorded) = (view_state, true);
    }

    /// What the window's look needs of the engine.
    pub fn detail(&self) -> DrawDetail {
        self.view_state.look.unwrap_or_default().detail()
    }

    /// The colors that the window shows.
    pub fn palette(&self) -> Palette {
        self.view_state.palette.unwrap_or(self.view_state.look.unwrap_or_default().palette())
    }

    pub fn has_unrecorded_view(&self) -> bool {
        self.view_is_unrecorded
    }

    /// Gives the recorder the view state, unless the last sample was too recent.
    pub fn sample(&mut self) {
        if std::mem::take(&mut self.view_is_unrecorded) {
            let (view_state, mut waits) = (self.view_state.clone(), false);
            self.record(|recorder, time, _| waits = recorder.sample(time, &view_state));
            self.view_is_unrecorded = waits;
        }
    }

    pub async fn autosave(&mut self) -> ControllerResult {
        match &mut self.autosaver {
            Some(autosaver) => autosaver.save(&mut self.session).await,
            None => Ok(()),
        }
    }

    /// Call this before generations or a rewind, so that the world is autosaved as the last edit left it.
    pub async fn keep_edit(&mut self) -> ControllerResult {
        match self.autosaver.as_mut().filter(|autosaver| autosaver.has_unread_edit()) {
            Some(autosaver) => autosaver.request_world(&mut self.session).await,
            None => Ok(()),
        }
    }

    /// Call this before the world may be replaced, so that an edited one is autosaved as it was last seen.
    async fn keep_before_leaving(&mut self) -> ControllerResult {
        let (lineage, (depth, last)) = (self.session.lineage(), self.session.rewind_range());
        match &mut self.autosaver {
            Some(autosaver) if depth == last && autosaver.keeps_as_edited(lineage) => {
                autosaver.read_now(&mut self.session).await
            }
            _ => Ok(()),
        }
    }

    /// Brings the simulation and the recording to the session's position, without waiting for a GPU.
    pub async fn catch_up(&mut self) -> ControllerResult {
        self.session.sync().await?;
        if let Some(recording) = &mut self.recording {
            let time = recording.time();
            recording.recorder.follow(time, &mut self.session).await?;
            recording.write(&self.recording_queue);
        }
        Ok(())
    }

    /// Calls [`Session::play`] in steps that end wherever the population history is due a sample.
    pub async fn advance(&mut self, mut generations: u64, unseen: u64) -> ControllerResult {
        self.population_history.drop_future(&self.session);
        loop {
            self.catch_up().await?;
            let generation = self.session.generation();
            self.population_history.note(&mut self.session, generation).await?;
            let step = generations.min(self.population_history.until_due(generation));
            if step == 0 {
                break;
            }
            generations -= step;
            let played = self.session.play(step, unseen.saturating_add(generations)).await;
            // A board that cannot grow ends the step early.
            if !self.session.is_out_of_sync() {
                let done = Command::Advance(self.session.generation() - generation);
                self.record(|recorder, time, session| {
                    recorder.applied(time, &done, Gesture::Continues, session)
                });
            }
            played?;
        }
        let is_due = self
            .recording
            .as_ref()
            .is_some_and(|recording| recording.recorder.is_tick_due(recording.time()));
        if is_due { self.note_generation().await } else { Ok(()) }
    }

    /// Notes the present generation in the recording, if there is one.
    pub async fn note_generation(&mut self) -> ControllerResult {
        if let Some(recording) = &mut self.recording {
            let time = recording.time();
            recording.recorder.tick(time, &mut self.session).await?;
            recording.write(&self.recording_queue);
        }
        Ok(())
    }

    pub async fn apply(&mut self, command: &Command, mut gesture: Gesture) -> ControllerResult {
        self.catch_up().await?;
        let is_edit = !matches!(command, Command::Advance(_));
        if command.starts_over() {
            self.keep_before_leaving().await?;
        } else if !is_edit {
            self.keep_edit().await?;
        } else if let Some(autosaver) = &mut self.autosaver {
            let old = self.session.engine().setup().size;
            let is_smaller = |new: Size| new.width() < old.width() || new.height() < old.height();
            let crops = matches!(*command, Command::Resize(new) if is_smaller(new));
            autosaver.prepare_for_edit(&mut self.session, crops).await?;
        }
        if is_edit && self.gesture_is_empty {
            gesture = Gesture::Begins;
        }
        let did_something = self.session.apply(command, gesture).await?;
        if is_edit {
            self.gesture_is_empty = !did_something && gesture == Gesture::Begins;
        }
        if matches!(command, Command::Fill(_) | Command::Clear) {
            let Setup { size, rule, edges, seed, .. } = self.session.engine().setup();
            let soup = if let Command::Fill(soup) = *command { soup } else { Soup::of(0, 1, seed) };
            let origin = Origin { recipe: Recipe::of_soup(rule, soup), size, edges };
            self.set_provenance(Provenance::of_soup(origin));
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

    /// `progress` is called with the share that is done of a move through the history.
    pub async fn edit(&mut self, edit: Edit, progress: &dyn Fn(f32)) -> ControllerResult {
        if edit.moves_in_time() {
            self.keep_before_leaving().await?;
        }
        match edit {
            Edit::Command(command, gesture) => self.apply(&command, gesture).await?,
            Edit::Toggle(path, color, symmetry, gesture) => {
                self.toggle(path, color, symmetry, gesture).await?
            }
            Edit::Move(region, transform, at) => self.move_cells(region, transform, at).await?,
            Edit::Start(origin) => self.start(origin).await?,
            Edit::Script(script) => self.play_script(*script, progress).await?,
            Edit::Undo | Edit::Redo => {
                self.undo_or_redo(matches!(edit, Edit::Undo), progress).await?
            }
            Edit::Rewind(depth) => self.session.rewind_to(depth, progress).await?,
            Edit::GoTo(generation) => self.go_to(generation, progress).await?,
        }
        Ok(())
    }

    async fn start(&mut self, origin: Origin) -> ControllerResult {
        let world = offload(origin.size.cells(), move || origin.checked_world()).await?;
        self.apply(&Command::Load(world.into()), Gesture::Begins).await?;
        self.set_provenance(Provenance::of_soup(origin));
        Ok(())
    }

    /// The commands become part of the history, so they can be rewound, and passed on with more. One undo takes all of
    /// them back.
    async fn play_script(&mut self, script: Script, progress: &dyn Fn(f32)) -> ControllerResult {
        self.start(script.origin).await?;
        let count = script.commands.len() as f32;
        for (done, command) in script.commands.iter().enumerate() {
            let progress = |share| progress((done as f32 + share) / count);
            match *command {
                Command::Advance(generations) => {
                    self.go_to(self.session.generation() + generations, &progress).await?
                }
                _ => self.apply(command, Gesture::Continues).await?,
            }
            self.session.maintain().await?;
        }
        Ok(())
    }

    /// Returns the present world's start and the commands since, if they are known.
    pub fn script(&self) -> Option<Script> {
        let origin = self.provenance.get(&self.session.lineage().start)?.origin?;
        Some(Script { origin, commands: self.session.commands_in_lineage()? })
    }

    /// An undo or a redo within one generation counts as an edit for the autosave. Any other counts as a
    /// rewind.
    async fn undo_or_redo(&mut self, is_undo: bool, progress: &dyn Fn(f32)) -> ControllerResult {
        let moment = |session: &Session| (session.lineage().start, session.generation());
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

    async fn move_cells(
        &mut self,
        (low, high): Region,
        transform: Transform,
        at: Point,
    ) -> ControllerResult {
        let lifted = self.session.simulation().await?.region(low, high).await?;
        let pattern = Arc::new(offload(lifted.area(), move || transform.of(&lifted)).await);
        let end = Point::new(at.x + pattern.width() as i32 - 1, at.y + pattern.height() as i32 - 1);
        let hole = Command::Paint { shape: Shape::Block(low, high), color: Color::Empty };
        self.apply(&hole, Gesture::Begins).await?;
        self.apply(&Command::Paste { pattern, at }, Gesture::Continues).await?;

        let offset = self.session.engine().setup().offset;
        let [low, high, at, end] = [low, high, at, end].map(|corner| corner.shifted(offset));
        self.moves.note(Move {
            position: self.session.position(),
            from: (low, high),
            to: (at, end),
        });
        Ok(())
    }

    async fn go_to(&mut self, goal: u64, progress: &dyn Fn(f32)) -> ControllerResult {
        self.catch_up().await?;
        let first = self.session.generation();
        if goal <= first {
            return Ok(self.session.rewind_by(first - goal, progress).await?);
        }
        let mut generation = first;
        while generation < goal {
            let step = self.population_history.until_due(generation).min(goal - generation);
            self.advance(step, 0).await?;
            self.session.maintain().await?;
            generation += step;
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
    ) -> ControllerResult {
        if let Some(&first) = path.first().filter(|_| gesture == Gesture::Begins) {
            let first = self.session.simulation().await?.cell(first).await?;
            self.toggled_to =
                if first.is_some_and(|cell| cell.color.is_alive()) { Color::Empty } else { color };
        }
        let stroke = Command::Paint { shape: Shape::Path(path), color: self.toggled_to };
        self.apply(&stroke.mirrored(symmetry), gesture).await
    }
}

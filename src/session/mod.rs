//! A simulation with a history: every command is applied and recorded, and any recorded world can be restored.

mod history;
mod keyframe;
mod schedule;
#[cfg(test)]
mod tests;

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

pub use history::{Gesture, History, Lineage, Position};
pub use keyframe::Keyframe;
use schedule::KeyframeSchedule;

use crate::{
    engine::{EngineError, PendingReads, Processor, Simulation, Status, pack},
    formats::FormatError,
    platform::{self, Clock, Instant},
    world::{Command, Edges, PackedWorld, Rule, Size, World, traces::TRACED_GENERATIONS},
};

/// How often a long move through the history reports its progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, thiserror::Error)]
pub enum SessionError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Keyframe(#[from] FormatError),
    #[error("that moment is no longer in the history")]
    Forgotten,
}

type SessionResult<T = ()> = Result<T, SessionError>;

/// A simulation and its history. Any of its futures may be dropped. The [position](Self::position) moves only
/// when a future ends, and the simulation, which may have been left elsewhere, is brought back when it is next
/// needed.
///
/// Generations count as done once they are submitted to a GPU, so the position can be ahead of the simulation's
/// [status](Simulation::status). It corresponds to the status's target.
pub struct Session {
    simulation: Simulation,
    history: History,
    position: Position,
    /// The position that the simulation is at, or at which its advance began. It is `None` if that is not in
    /// the history.
    reached: Option<Position>,
    advance: Option<Advance>,
    /// The end of the branch that rewinding moves along.
    tip: Position,
    redo: Vec<Position>,
    /// A replay keeps every position, and gives up only the keyframes that it can compute again.
    keeps_all: bool,
    /// Host memory for the history. Only what one undo needs may go beyond it.
    budget: usize,
    /// Where it can, a restore starts at least this many generations before its goal, so that the world has its
    /// traces.
    traced_generations: u64,
    schedule: KeyframeSchedule,
    /// The last world that was read back, while anyone still holds it.
    captured: (Position, Weak<PackedWorld>),
    /// A pending read of a keyframe, tagged with the position and the generation at which it was requested.
    keyframe: PendingReads<(Position, u64), Option<PackedWorld>>,
    generations_computed: u64,
    clock: Arc<dyn Clock>,
}

/// Generations that the simulation has been told to compute.
struct Advance {
    generations: std::ops::Range<u64>,
    /// The position that they end at, or `None` if they are new to the history.
    end: Option<Position>,
}

impl Session {
    /// Starts a history at a world.
    pub async fn new(
        processor: &Processor,
        world: Arc<World>,
        clock: Arc<dyn Clock>,
    ) -> SessionResult<Self> {
        processor.check_room(world.size())?;
        let packed = pack(world, Default::default()).await;
        let simulation = Simulation::of_packed(processor, packed.clone()).await?;
        let history = History::new(Keyframe::Packed(packed.clone()));
        let mut session = Self::replaying(simulation, history, clock);
        (session.reached, session.keeps_all) = (Some(0), false);
        session.schedule.compress(0, packed);
        Ok(session)
    }

    /// Plays a history that is already written, whatever world the simulation holds now.
    pub fn replaying(simulation: Simulation, history: History, clock: Arc<dyn Clock>) -> Self {
        Self {
            simulation,
            history,
            position: 0,
            reached: None,
            advance: None,
            tip: 0,
            redo: Vec::new(),
            keeps_all: true,
            budget: platform::host_limits().history_bytes,
            traced_generations: 0,
            schedule: KeyframeSchedule::default(),
            captured: Default::default(),
            keyframe: PendingReads::default(),
            generations_computed: 0,
            clock,
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn lineage(&self) -> Lineage {
        self.history.lineage(self.position)
    }

    /// Returns the commands since the lineage's start, unless some are forgotten.
    pub fn commands_in_lineage(&self) -> Option<Vec<Command>> {
        self.history.commands_in_lineage(self.position)
    }

    /// Whether the present world descends from that of a position, within one lineage.
    pub fn descends_from(&self, position: Position) -> bool {
        let is_ancestor =
            || self.history.ancestor(self.position, self.history.depth(position)) == Some(position);
        (self.lineage().start..=self.position).contains(&position)
            && (!self.history.contains(position) || is_ancestor())
    }

    /// Counts the generations and the edits since an ancestor of the present position, unless that is
    /// forgotten.
    pub fn steps_since(&self, position: Position) -> Option<u64> {
        (self.history.contains(position) && self.descends_from(position))
            .then(|| self.history.depth(self.position) - self.history.depth(position))
    }

    /// Returns the simulation as it is, which is not at the position if it is [out of
    /// sync](Self::is_out_of_sync).
    pub fn engine(&self) -> &Simulation {
        &self.simulation
    }

    pub fn is_out_of_sync(&self) -> bool {
        self.reached != Some(self.position) || self.advance.is_some()
    }

    /// Returns the simulation's generation, which is the position's unless it is [out of
    /// sync](Self::is_out_of_sync).
    pub fn generation(&self) -> u64 {
        let Status { target, .. } = self.simulation.status();
        target
    }

    /// Returns the simulation at the present position, for reading. A change to it would not be in the history.
    pub async fn simulation(&mut self) -> SessionResult<&mut Simulation> {
        self.sync().await?.reach_target().await?;
        Ok(&mut self.simulation)
    }

    /// This is like [`simulation`](Self::simulation), but a GPU may still be computing. It is for [queued
    /// reads](Simulation::queue_sample).
    pub async fn sync(&mut self) -> SessionResult<&mut Simulation> {
        self.bring_to(self.position, &|_| {}).await?;
        Ok(&mut self.simulation)
    }

    /// Updates the simulation's status from the submissions that a GPU has finished.
    pub fn process_completions(&mut self) -> SessionResult {
        Ok(self.simulation.process_completions()?)
    }

    /// Goes on with another engine, at the same position and with the same history.
    pub async fn move_to(&mut self, processor: &Processor) -> SessionResult {
        processor.check_room(self.simulation.setup().size)?;
        let mut simulation = Simulation::of_packed(processor, self.capture().await?).await?;
        simulation.keep_traces(self.traced_generations > 0).await?;
        (self.simulation, self.reached, self.advance) = (simulation, Some(self.position), None);
        Ok(())
    }

    /// Sets whether the worlds from now on have traces, including those that are restored.
    pub async fn keep_traces(&mut self, keeps: bool) -> SessionResult {
        self.halt()?;
        self.simulation.keep_traces(keeps).await?;
        self.traced_generations = if keeps { TRACED_GENERATIONS } else { 0 };
        Ok(())
    }

    pub async fn into_simulation(mut self) -> SessionResult<Simulation> {
        self.simulation().await?;
        Ok(self.simulation)
    }

    /// Reads the present world, and also keeps it as a keyframe.
    pub async fn capture(&mut self) -> SessionResult<Arc<PackedWorld>> {
        if let Some(world) = self.captured.1.upgrade().filter(|_| self.captured.0 == self.position)
        {
            return Ok(world);
        }
        let world = Arc::new(self.simulation().await?.packed().await?);
        self.schedule.reset_work();
        self.keep(self.position, world.clone());
        self.captured = (self.position, Arc::downgrade(&world));
        Ok(world)
    }

    /// Returns the number of generations computed in moving to recorded positions.
    pub fn generations_computed(&self) -> u64 {
        self.generations_computed
    }

    /// Carries out a command and records it, unless it lies wholly off the board. Returns whether it was
    /// recorded. Call [`maintain`](Self::maintain) afterwards.
    pub async fn apply(&mut self, command: &Command, gesture: Gesture) -> SessionResult<bool> {
        self.sync().await?;
        let position = match *command {
            Command::Advance(generations) => return self.play(generations, 0).await.map(|()| true),
            Command::Load(ref world) => {
                let packed = pack(world.clone(), self.simulation.setup().offset).await;
                self.simulation.load_packed(packed.clone()).await?;
                let keyframe = Keyframe::Packed(packed.clone());
                let position = self.history.push_world(self.position, keyframe, gesture);
                self.schedule.reset_work();
                self.schedule.compress(position, packed);
                position
            }
            _ => {
                self.simulation.reach_target().await?;
                let started = self.clock.now();
                if !self.simulation.apply(command).await? {
                    return Ok(false);
                }
                self.note_work(started);
                self.history.push(self.position, command, gesture)
            }
        };
        self.extend_to(position);
        self.redo.clear();
        Ok(true)
    }

    /// [Applies](Self::apply) an advance, as [`Simulation::advance_target`] describes it. If the board cannot
    /// grow, it fails, and the generations until then are kept.
    pub async fn play(&mut self, generations: u64, unseen: u64) -> SessionResult {
        self.sync().await?;
        let (started, first) = (self.clock.now(), self.generation());
        self.begin_advance(generations, unseen, None)?;
        let begun = self.simulation.begin_all().await;
        if let Ok(()) | Err(EngineError::Outgrown { .. }) = begun {
            self.note_work(started);
            let command = Command::Advance(self.generation() - first);
            let position = self.history.push(self.position, &command, Gesture::Continues);
            self.extend_to(position);
        }
        Ok(begun?)
    }

    /// Moves to a position that has just been added to the history.
    fn extend_to(&mut self, position: Position) {
        (self.position, self.tip, self.reached, self.advance) =
            (position, position, Some(position), None);
    }

    fn begin_advance(
        &mut self,
        generations: u64,
        unseen: u64,
        end: Option<Position>,
    ) -> SessionResult {
        let first = self.generation();
        self.simulation.advance_target(generations, unseen)?;
        self.advance = Some(Advance { generations: first..first + generations, end });
        Ok(())
    }

    /// Counts work toward the next keyframe. The host's time and a GPU's overlap, so only the longer one
    /// counts.
    fn note_work(&mut self, started: Instant) {
        self.schedule.worked(self.clock.since(started).max(self.simulation.take_device_time()));
    }

    /// Ends any advance at the generations that have begun, and works out where they lead.
    fn halt(&mut self) -> SessionResult {
        if let Some(Advance { generations, end }) = &self.advance {
            let generation = self.simulation.lower_target(generations.start)?;
            if generation > generations.start {
                self.reached = end.map(|end| end - (generations.end - generation));
                self.generations_computed += generation - generations.start;
            }
            self.advance = None;
        }
        Ok(())
    }

    /// Takes a keyframe if one is due, and keeps the history within its budget.
    pub async fn maintain(&mut self) -> SessionResult {
        self.maintain_on_way_to(self.position).await
    }

    async fn maintain_on_way_to(&mut self, target: Position) -> SessionResult {
        self.schedule.collect(&mut self.history);
        let started = self.clock.now();
        let is_due = self.advance.is_none() && self.keyframe.is_empty() && self.schedule.is_due();
        if let Some(reached) = self.reached.filter(|_| is_due) {
            self.keyframe.push((reached, self.generation()), self.simulation.queue_packed().await?);
            self.schedule.reset_work();
        }
        if let Some(((position, generation), Some(world))) = self.keyframe.take_arrived()? {
            self.schedule.learn_cost(self.clock.since(started));
            if let Some(position) = self.position_read((position, generation), &world) {
                self.keep(position, world.into());
            }
            self.schedule.collect(&mut self.history);
        }
        if self.history.exceeds(self.budget) {
            let undo = self.history.before_last_edit(self.position);
            let oldest = if self.keeps_all { Some(0) } else { undo };
            let wanted = [Some(self.position), Some(target), self.reached, oldest];
            self.history.trim(self.budget, &wanted.into_iter().flatten().collect::<Vec<_>>());
        }
        Ok(())
    }

    /// Returns the position of a world that was requested at this position and generation, unless that is
    /// forgotten. Only generations can lie between the two, because an edit waits until all are complete.
    pub fn position_read(
        &self,
        (position, generation): (Position, u64),
        world: &PackedWorld,
    ) -> Option<Position> {
        let depth = self.history.depth(position).checked_sub(generation - world.generation)?;
        self.history.ancestor(position, depth)
    }

    /// Makes the world of a position its keyframe, unless it has one.
    fn keep(&mut self, position: Position, world: Arc<PackedWorld>) {
        if !self.history.has_keyframe(position) {
            self.history.set_keyframe(position, Keyframe::Packed(world.clone()));
            self.schedule.compress(position, world);
        }
    }

    /// Works toward a position for about `time`, and says whether the simulation got there.
    async fn work_toward(&mut self, target: Position, time: Duration) -> SessionResult<bool> {
        let started = self.clock.now();
        self.halt()?;
        let restore_plan = self
            .history
            .restore_plan(self.reached, target, self.traced_generations)
            .ok_or(SessionError::Forgotten)?;
        if let Some((position, keyframe)) = restore_plan.keyframe {
            self.simulation.load_packed(keyframe.world().await?).await?;
            self.reached = Some(position);
            self.schedule.reset_work();
        }
        let loaded = self.clock.now();
        for (position, command) in restore_plan.commands {
            if let Command::Advance(generations) = command {
                self.begin_advance(generations, 0, Some(position))?;
                while !self.simulation.has_begun_all() {
                    self.simulation.wait().await?;
                    if self.clock.since(started) >= time {
                        break;
                    }
                }
                self.halt()?;
            } else {
                self.simulation.apply(&command).await?;
                self.reached = Some(position);
            }
            if self.clock.since(started) >= time {
                break;
            }
        }
        self.note_work(loaded);
        Ok(self.reached == Some(target))
    }

    /// Brings the simulation to a position, and calls `progress` with the share that is done.
    async fn bring_to(&mut self, target: Position, progress: &dyn Fn(f32)) -> SessionResult {
        let mut longest = 1;
        while self.reached != Some(target) || self.advance.is_some() {
            if !self.work_toward(target, PROGRESS_INTERVAL).await? {
                let left = self.history.depth(target)
                    - self.history.depth(self.reached.unwrap_or_default());
                longest = left.max(longest);
                progress(1.0 - left as f32 / longest as f32);
                self.maintain_on_way_to(target).await?;
            }
        }
        Ok(())
    }

    /// Moves the position toward another for about `time`, and says whether it got there.
    pub async fn approach(&mut self, target: Position, time: Duration) -> SessionResult<bool> {
        self.maintain().await?;
        let arrived = self.work_toward(target, time).await?;
        self.position = self.reached.unwrap_or(self.position);
        Ok(arrived)
    }

    /// Returns to a remembered world.
    pub async fn seek_to(&mut self, target: Position, progress: &dyn Fn(f32)) -> SessionResult {
        self.bring_to(target, progress).await?;
        self.set_position(target);
        Ok(())
    }

    /// Sets the position at once. The simulation follows when it is next needed.
    pub fn set_position(&mut self, target: Position) {
        self.position = target;
        if self.history.ancestor(self.tip, self.history.depth(target)) != Some(target) {
            self.tip = target;
        }
    }

    /// Moves to the CPU engine after a device fault or a panic, and rebuilds the world from the history as far
    /// as `time` allows. Returns whether it got all the way.
    pub async fn recover_on_cpu(&mut self, time: Duration) -> SessionResult<bool> {
        let blank = World::empty(Size::clamped(0, 0), Rule::default(), Edges::Wall);
        self.simulation = Simulation::new(&Processor::cpu(), blank.into()).await?;
        (self.reached, self.advance) = (None, None);
        self.keyframe.clear();
        self.approach(self.position, time).await
    }

    pub fn can_undo(&self) -> bool {
        self.history.before_last_edit(self.position).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.redo.last().is_some_and(|&position| self.history.contains(position))
    }

    /// Restores the whole world as it was just before the last edit.
    pub async fn undo(&mut self, progress: &dyn Fn(f32)) -> SessionResult {
        let left = self.position;
        if let Some(before) = self.history.before_last_edit(left) {
            self.seek_to(before, progress).await?;
            self.redo.push(left);
        }
        Ok(())
    }

    /// Restores the world that the last undo left.
    pub async fn redo(&mut self, progress: &dyn Fn(f32)) -> SessionResult {
        if let Some(&position) = self.redo.last().filter(|_| self.can_redo()) {
            self.seek_to(position, progress).await?;
            self.redo.pop();
        }
        Ok(())
    }

    /// Steps from the oldest remembered world to the present one, and to the furthest after it.
    pub fn rewind_range(&self) -> (u64, u64) {
        let depth = self.history.depth(self.position);
        (depth, self.history.depth(self.tip).max(depth))
    }

    /// Goes back by some generations, but keeps any edits of the generation that it ends in.
    pub async fn rewind_by(&mut self, generations: u64, progress: &dyn Fn(f32)) -> SessionResult {
        self.seek_to(self.history.generations_before(self.position, generations), progress).await
    }

    /// Goes to a step of the [`rewind_range`](Self::rewind_range).
    pub async fn rewind_to(&mut self, depth: u64, progress: &dyn Fn(f32)) -> SessionResult {
        let on_branch = |end| self.history.ancestor(end, depth);
        match on_branch(self.position).or_else(|| on_branch(self.tip)) {
            Some(position) => self.seek_to(position, progress).await,
            None => Ok(()),
        }
    }
}

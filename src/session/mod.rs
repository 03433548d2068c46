//! A simulation with a memory: every command is applied and remembered, and any remembered world can
//! be returned to.

mod history;
mod keyframe;
mod schedule;
#[cfg(test)]
mod tests;

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

pub use history::{Care, Gesture, History, Line, Position};
pub use keyframe::Keyframe;
use schedule::Schedule;

use crate::{
    engine::{EngineError, Processor, Simulation, pack},
    formats::FormatError,
    platform::{self, Clock},
    world::{Command, Edges, PackedWorld, Rule, Size, World, traces::TRACED_GENERATIONS},
};

/// How often a long journey tells its progress.
const STRIDE: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, thiserror::Error)]
pub enum SessionError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Keyframe(#[from] FormatError),
    #[error("that moment is no longer in the history")]
    Forgotten,
}

type Outcome<T = ()> = Result<T, SessionError>;

/// Any of its futures may be dropped. The [position](Self::position) moves only as one of them ends,
/// and the simulation, which may have been left elsewhere, is brought back when it is next needed.
pub struct Session {
    simulation: Simulation,
    history: History,
    position: Position,
    /// Where the simulation is, or where its advance began, if that is anywhere in the history.
    reached: Option<Position>,
    advance: Option<Advance>,
    /// The end of the branch that rewinding moves along.
    tip: Position,
    redo: Vec<Position>,
    /// A replay keeps every position, and gives up only the keyframes that it can compute again.
    keeps_all: bool,
    /// Host memory for the history. Only what one undo needs may go beyond it.
    budget: usize,
    /// Generations to compute on the way to any position, so that it has its traces.
    run_up: u64,
    schedule: Schedule,
    /// The last world that was read back, while anyone still holds it.
    captured: (Position, Weak<PackedWorld>),
    generations_computed: u64,
    clock: Arc<dyn Clock>,
}

/// Generations that the simulation has been told to compute.
struct Advance {
    generations: std::ops::Range<u64>,
    /// Absent if they are new to the history.
    end: Option<Position>,
}

impl Session {
    /// Starts a history at a world.
    pub async fn new(
        processor: &Processor,
        world: Arc<World>,
        clock: Arc<dyn Clock>,
    ) -> Outcome<Self> {
        processor.check_room(world.size())?;
        let packed = pack(world).await;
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
            budget: platform::means().history_bytes,
            run_up: 0,
            schedule: Schedule::default(),
            captured: Default::default(),
            generations_computed: 0,
            clock,
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn line(&self) -> Line {
        self.history.line(self.position)
    }

    /// Whether the present world descends from that of a position, within one line.
    pub fn came_through(&self, position: Position) -> bool {
        let is_ancestor =
            || self.history.ancestor(self.position, self.history.depth(position)) == Some(position);
        (self.line().start..=self.position).contains(&position)
            && (!self.history.contains(position) || is_ancestor())
    }

    /// The generations and the edits since a position that it came through, unless that is forgotten.
    pub fn steps_since(&self, position: Position) -> Option<u64> {
        (self.history.contains(position) && self.came_through(position))
            .then(|| self.history.depth(self.position) - self.history.depth(position))
    }

    /// The simulation as it is, which is on its way somewhere if the session [is away](Self::is_away).
    pub fn shown(&self) -> &Simulation {
        &self.simulation
    }

    pub fn is_away(&self) -> bool {
        self.reached != Some(self.position) || self.advance.is_some()
    }

    /// The simulation at the present position, for reading. Changing it would put it at odds with
    /// the history.
    pub async fn simulation(&mut self) -> Outcome<&mut Simulation> {
        self.travel(self.position, &|_| {}).await?;
        Ok(&mut self.simulation)
    }

    /// As [`Simulation::keep_traces`].
    pub async fn keep_traces(&mut self, keeps: bool) -> Outcome {
        self.halt().await?;
        self.simulation.keep_traces(keeps).await?;
        self.run_up = if keeps { TRACED_GENERATIONS } else { 0 };
        Ok(())
    }

    pub async fn into_simulation(mut self) -> Outcome<Simulation> {
        self.simulation().await?;
        Ok(self.simulation)
    }

    /// The present world, which becomes a keyframe too.
    pub async fn capture(&mut self) -> Outcome<Arc<PackedWorld>> {
        if let Some(world) = self.captured.1.upgrade().filter(|_| self.captured.0 == self.position)
        {
            return Ok(world);
        }
        self.simulation().await?;
        let world = self.take_keyframe(self.position).await?;
        self.captured = (self.position, Arc::downgrade(&world));
        Ok(world)
    }

    /// Generations computed on the way to remembered positions.
    pub fn generations_computed(&self) -> u64 {
        self.generations_computed
    }

    /// Carries out a command and remembers it, unless it falls wholly beside the board. Returns which.
    /// [`tidy`](Self::tidy) should follow.
    pub async fn apply(&mut self, command: &Command, gesture: Gesture) -> Outcome<bool> {
        self.simulation().await?;
        let started = self.clock.now();
        self.tip = match *command {
            Command::Load(ref world) => {
                let packed = pack(world.clone()).await;
                self.simulation.load_packed(packed.clone()).await?;
                let keyframe = Keyframe::Packed(packed.clone());
                let position = self.history.push_world(self.position, keyframe, gesture);
                self.schedule.compress(position, packed);
                position
            }
            _ => {
                if !self.begin(command, None).await? {
                    return Ok(false);
                }
                if self.advance.is_some() {
                    self.simulation.finish().await?;
                }
                self.schedule.worked(self.clock.since(started));
                self.history.push(self.position, command, gesture)
            }
        };
        (self.position, self.reached, self.advance) = (self.tip, Some(self.tip), None);
        if !matches!(command, Command::Advance(_)) {
            self.redo.clear();
        }
        Ok(true)
    }

    /// Gives the simulation a command that leads to `end`.
    async fn begin(&mut self, command: &Command, end: Option<Position>) -> Outcome<bool> {
        let first = self.simulation.status().generation;
        let did_something = self.simulation.apply(command).await?;
        match *command {
            Command::Advance(count) => {
                self.advance = Some(Advance { generations: first..first + count, end })
            }
            _ => self.reached = end.or(self.reached),
        }
        Ok(did_something)
    }

    /// Ends any advance, and works out where that leaves the simulation.
    async fn halt(&mut self) -> Outcome {
        if let Some(Advance { generations, end }) = &self.advance {
            let generation = self.simulation.halt().await?.generation;
            if generation > generations.start {
                self.reached = end.map(|end| end - (generations.end - generation));
                self.generations_computed += generation - generations.start;
            }
            self.advance = None;
        }
        Ok(())
    }

    /// Takes a keyframe if one is due, and keeps the history within its budget.
    pub async fn tidy(&mut self) -> Outcome {
        self.tidy_on_way_to(self.position).await
    }

    async fn tidy_on_way_to(&mut self, target: Position) -> Outcome {
        self.schedule.collect(&mut self.history);
        if let Some(reached) =
            self.reached.filter(|_| self.advance.is_none() && self.schedule.is_due())
        {
            self.take_keyframe(reached).await?;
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

    async fn take_keyframe(&mut self, position: Position) -> Outcome<Arc<PackedWorld>> {
        self.simulation.finish().await?;
        let started = self.clock.now();
        let world = Arc::new(self.simulation.packed().await?);
        self.schedule.learn_cost(self.clock.since(started));
        self.schedule.reset_work();
        if !self.history.has_keyframe(position) {
            self.history.set_keyframe(position, Keyframe::Packed(world.clone()));
            self.schedule.compress(position, world.clone());
        }
        Ok(world)
    }

    /// Works toward a position for about `time`, and says whether the simulation got there.
    async fn stride(&mut self, target: Position, time: Duration) -> Outcome<bool> {
        let started = self.clock.now();
        self.halt().await?;
        let way =
            self.history.way(self.reached, target, self.run_up).ok_or(SessionError::Forgotten)?;
        if let Some((position, keyframe)) = way.keyframe {
            self.simulation.load_packed(keyframe.world().await?).await?;
            self.reached = Some(position);
            self.schedule.reset_work();
        }
        let loaded = self.clock.now();
        for (position, command) in way.commands {
            self.begin(&command, Some(position)).await?;
            while self.advance.is_some()
                && self.simulation.wait().await?.is_busy()
                && self.clock.since(started) < time
            {}
            self.halt().await?;
            if self.clock.since(started) >= time {
                break;
            }
        }
        self.schedule.worked(self.clock.since(loaded));
        Ok(self.reached == Some(target))
    }

    /// Brings the simulation to a position, and tells `progress` the share of the way that is done.
    async fn travel(&mut self, target: Position, progress: &dyn Fn(f32)) -> Outcome {
        let mut longest = 1;
        while self.reached != Some(target) || self.advance.is_some() {
            if !self.stride(target, STRIDE).await? {
                let left = self.history.depth(target)
                    - self.history.depth(self.reached.unwrap_or_default());
                longest = left.max(longest);
                progress(1.0 - left as f32 / longest as f32);
                self.tidy_on_way_to(target).await?;
            }
        }
        Ok(())
    }

    /// Moves the position toward another for about `time`, and says whether it got there.
    pub async fn approach(&mut self, target: Position, time: Duration) -> Outcome<bool> {
        self.tidy().await?;
        let arrived = self.stride(target, time).await?;
        self.position = self.reached.unwrap_or(self.position);
        Ok(arrived)
    }

    /// Returns to a remembered world.
    pub async fn return_to(&mut self, target: Position, progress: &dyn Fn(f32)) -> Outcome {
        self.travel(target, progress).await?;
        self.aim_at(target);
        Ok(())
    }

    /// Like a [`return_to`](Self::return_to) whose work is left for later.
    pub fn aim_at(&mut self, target: Position) {
        self.position = target;
        if self.history.ancestor(self.tip, self.history.depth(target)) != Some(target) {
            self.tip = target;
        }
    }

    /// When the simulation can no longer be trusted: moves to the CPU and rebuilds the world from the
    /// history, as far as `time` allows. Returns whether it got all the way.
    pub async fn rescue(&mut self, time: Duration) -> Outcome<bool> {
        let blank = World::empty(Size::clamped(0, 0), Rule::default(), Edges::Wall);
        self.simulation = Simulation::new(&Processor::cpu(), blank.into()).await?;
        (self.reached, self.advance) = (None, None);
        self.approach(self.position, time).await
    }

    pub fn can_undo(&self) -> bool {
        self.history.before_last_edit(self.position).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.redo.last().is_some_and(|&position| self.history.contains(position))
    }

    /// Restores the whole world as it was just before the last edit.
    pub async fn undo(&mut self, progress: &dyn Fn(f32)) -> Outcome {
        let left = self.position;
        if let Some(before) = self.history.before_last_edit(left) {
            self.return_to(before, progress).await?;
            self.redo.push(left);
        }
        Ok(())
    }

    /// Restores the world that the last undo left.
    pub async fn redo(&mut self, progress: &dyn Fn(f32)) -> Outcome {
        if let Some(&position) = self.redo.last().filter(|_| self.can_redo()) {
            self.return_to(position, progress).await?;
            self.redo.pop();
        }
        Ok(())
    }

    /// Steps from the oldest remembered world to the present one, and to the furthest after it.
    pub fn rewind_range(&self) -> (u64, u64) {
        let depth = self.history.depth(self.position);
        (depth, self.history.depth(self.tip).max(depth))
    }

    /// Goes back by some generations, but keeps what was drawn in the one that it ends in.
    pub async fn rewind_by(&mut self, generations: u64, progress: &dyn Fn(f32)) -> Outcome {
        self.return_to(self.history.generations_before(self.position, generations), progress).await
    }

    /// Goes to a step of the [`rewind_range`](Self::rewind_range).
    pub async fn rewind_to(&mut self, depth: u64, progress: &dyn Fn(f32)) -> Outcome {
        let on_branch = |end| self.history.ancestor(end, depth);
        match on_branch(self.position).or_else(|| on_branch(self.tip)) {
            Some(position) => self.return_to(position, progress).await,
            None => Ok(()),
        }
    }
}

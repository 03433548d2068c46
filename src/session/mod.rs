//! An engine with a memory: every command is applied and remembered, and any remembered world can
//! be returned to.

mod history;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use history::{Gesture, History, Position};

use crate::{
    engine::{Engine, EngineError},
    formats::{FormatError, spore},
    world::{Command, Edges, Rule, Size, World},
};

/// Host memory for the history. Only what one undo needs may go beyond it.
const HISTORY_BUDGET: usize = 512 << 20;
/// A keyframe is taken after this much work, which is then the most that an undo repeats.
const KEYFRAME_INTERVAL: Duration = Duration::from_millis(250);
/// On a large board the interval grows to this many times what a keyframe costs.
const WORK_PER_KEYFRAME_COST: u32 = 16;

#[derive(Clone, Debug, thiserror::Error)]
pub enum SessionError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Keyframe(#[from] FormatError),
    #[error("that moment is no longer in the history")]
    Forgotten,
}

pub struct Session {
    engine: Engine,
    history: History,
    /// Absent until the engine has been brought to a position of this history.
    position: Option<Position>,
    /// The end of the line that rewinding moves along.
    tip: Position,
    redo: Vec<Position>,
    /// A replay keeps every position, and gives up only the keyframes that it can compute again.
    keeps_all: bool,
    budget: usize,
    generations_computed: u64,
    work_since_keyframe: Duration,
    keyframe_interval: Duration,
}

impl Session {
    /// Starts a history at the engine's world.
    pub fn new(mut engine: Engine) -> Result<Self, SessionError> {
        let history = History::new(spore::packed(&engine.snapshot()?));
        Ok(Self { position: Some(0), keeps_all: false, ..Self::replaying(engine, history) })
    }

    /// Plays a history that is already written, whatever world the engine holds now.
    pub fn replaying(engine: Engine, history: History) -> Self {
        Self {
            engine,
            history,
            position: None,
            tip: 0,
            redo: Vec::new(),
            keeps_all: true,
            budget: HISTORY_BUDGET,
            generations_computed: 0,
            work_since_keyframe: Duration::ZERO,
            keyframe_interval: KEYFRAME_INTERVAL,
        }
    }

    /// For reading the world. Changing it here would put it at odds with the history.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub fn position(&self) -> Position {
        self.position.unwrap_or_default()
    }

    pub fn into_engine(self) -> Engine {
        self.engine
    }

    /// Generations computed on the way to remembered positions.
    pub fn generations_computed(&self) -> u64 {
        self.generations_computed
    }

    /// After the device is lost: moves to the CPU and rebuilds the world from the history, as far as
    /// `time` allows.
    pub fn rescue(&mut self, time: Duration) -> Result<(), SessionError> {
        let position = self.position.take().unwrap_or_default();
        self.engine =
            Engine::on_cpu(World::empty(Size::clamped(0, 0), Rule::default(), Edges::Wall));
        self.approach(position, time).map(drop)
    }

    /// Carries out a command to its end, and remembers it.
    pub fn apply(&mut self, command: &Command, gesture: Gesture) -> Result<(), SessionError> {
        let started = Instant::now();
        self.engine.apply(command)?;
        self.engine.finish()?;
        self.tip = self.history.push(self.position(), command, gesture);
        self.position = Some(self.tip);
        if !matches!(command, Command::Advance(_)) {
            self.redo.clear();
        }
        self.account(started.elapsed())
    }

    fn account(&mut self, work: Duration) -> Result<(), SessionError> {
        self.work_since_keyframe += work;
        if self.work_since_keyframe >= self.keyframe_interval {
            let started = Instant::now();
            self.history.set_keyframe(self.position(), spore::packed(&self.engine.snapshot()?));
            self.keyframe_interval =
                KEYFRAME_INTERVAL.max(started.elapsed() * WORK_PER_KEYFRAME_COST);
            self.work_since_keyframe = Duration::ZERO;
        }
        if self.history.bytes() > self.budget {
            let undo = || self.history.before_last_edit(self.position()).unwrap_or(self.position());
            self.history.trim(self.budget, if self.keeps_all { 0 } else { undo() });
        }
        Ok(())
    }

    /// Works toward a position for about `time`, and says whether it got there.
    pub fn approach(&mut self, target: Position, time: Duration) -> Result<bool, SessionError> {
        let started = Instant::now();
        let route = self.history.route(self.position, target).ok_or(SessionError::Forgotten)?;
        if let Some((position, keyframe)) = route.keyframe {
            self.engine.apply(&Command::Load(spore::read(keyframe)?.into()))?;
            (self.position, self.work_since_keyframe) = (Some(position), Duration::ZERO);
        }
        let loaded = Instant::now();
        for (position, command) in route.commands {
            self.engine.apply(&command)?;
            let goal = self.engine.status().target;
            while self.engine.wait()?.is_busy() && started.elapsed() < time {}
            let short = goal - self.engine.halt()?.generation;
            self.position = Some(position - short);
            if let Command::Advance(generations) = command {
                self.generations_computed += generations - short;
            }
            if started.elapsed() >= time {
                break;
            }
        }
        self.account(loaded.elapsed())?;
        Ok(self.position == Some(target))
    }

    /// Returns to a remembered world.
    pub fn restore(&mut self, target: Position) -> Result<(), SessionError> {
        while !self.approach(target, KEYFRAME_INTERVAL)? {}
        if self.history.ancestor(self.tip, self.history.depth(target)) != Some(target) {
            self.tip = target;
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        self.history.before_last_edit(self.position()).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.redo.last().is_some_and(|&position| self.history.contains(position))
    }

    /// Restores the whole world as it was just before the last edit.
    pub fn undo(&mut self) -> Result<(), SessionError> {
        let left = self.position();
        if let Some(before) = self.history.before_last_edit(left) {
            self.restore(before)?;
            self.redo.push(left);
        }
        Ok(())
    }

    /// Restores the world that the last undo left.
    pub fn redo(&mut self) -> Result<(), SessionError> {
        self.redo.pop().map_or(Ok(()), |position| self.restore(position))
    }

    /// Steps from the oldest remembered world to the present one, and to the furthest after it.
    pub fn rewind_range(&self) -> (u64, u64) {
        let depth = self.history.depth(self.position());
        (depth, self.history.depth(self.tip).max(depth))
    }

    /// Goes to a step of the [`rewind_range`](Self::rewind_range).
    pub fn rewind_to(&mut self, depth: u64) -> Result<(), SessionError> {
        let on_line = |end| self.history.ancestor(end, depth);
        on_line(self.position())
            .or_else(|| on_line(self.tip))
            .map_or(Ok(()), |position| self.restore(position))
    }
}

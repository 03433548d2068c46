//! Keeping the world for later, in the background.

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, Mutex},
    task::{Context, Poll},
    time::Duration,
};

use super::{
    error::Outcome,
    messages::Notice,
    outbox::{Outbox, lock},
};
use crate::{
    engine::Pending,
    platform::{Instant, Platform, Queue, Task, means},
    session::{Line, Position, Session},
    store::{self, Autosaves, Fingerprint, StoreError},
    world::{PackedWorld, World},
};

const INTERVAL: Duration = Duration::from_secs(30);
/// After the last of some edits, in a hurry.
const LULL: Duration = Duration::from_millis(700);
/// Worlds that wait in memory for a disk that fails.
const MAX_UNWRITTEN: usize = 5;

pub struct Autosaver {
    queue: Queue,
    /// Only the queue's work locks it.
    vault: Arc<Mutex<Vault>>,
    /// Ends when the last world that was handed over has been dealt with.
    attempt: Option<Task<()>>,
    handed_over: Position,
    /// A world on its way back from the engine, with where it was asked for and that generation.
    pending: Pending<(Position, Line, u64), Option<PackedWorld>>,
    next: Instant,
    /// A sooner time, which each edit puts off again.
    hurried: Option<Instant>,
    outbox: Outbox,
}

struct Vault {
    autosaves: Autosaves,
    /// Oldest first.
    unwritten: VecDeque<(Line, Arc<PackedWorld>)>,
    /// The generation of the last world that was written.
    written: Option<u64>,
    has_complained: bool,
}

impl Autosaver {
    /// Also tells what earlier sessions kept.
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        let autosaves = Autosaves::new(platform.disk.clone(), folder);
        let vault =
            Vault { autosaves, unwritten: VecDeque::new(), written: None, has_complained: false };
        let (vault, next) = (Arc::new(Mutex::new(vault)), platform.clock.now() + INTERVAL);
        let autosaver = Self {
            queue: Queue::default(),
            vault,
            attempt: None,
            handed_over: 0,
            pending: Pending::default(),
            next,
            hurried: None,
            outbox,
        };
        let (vault, outbox) = (autosaver.vault.clone(), autosaver.outbox.clone());
        autosaver.queue.push(move || outbox.tell(Notice::Autosaves(lock(&vault).autosaves.list())));
        autosaver
    }

    pub async fn open(&self, fingerprint: Fingerprint) -> Result<World, StoreError> {
        let vault = self.vault.clone();
        let opening = self.queue.push(move || lock(&vault).autosaves.open(fingerprint));
        opening.outcome().await.unwrap_or_else(|panic| panic.resume())
    }

    /// The position of the last world that it was given.
    pub fn position(&self) -> Position {
        self.handed_over
    }

    pub fn hurry(&mut self, now: Instant) {
        self.hurried = Some(now + LULL);
    }

    pub fn due(&self, session: &Session) -> Option<Instant> {
        (self.handed_over != session.position() && self.pending.is_empty())
            .then(|| self.next.min(self.hurried.unwrap_or(self.next)))
    }

    /// Asks for the world without waiting for it. [`collect`](Self::collect) must follow.
    pub async fn ask_if_due(&mut self, session: &mut Session, now: Instant) -> Outcome {
        if self.due(session).is_some_and(|due| due <= now) {
            // A disk that is slower than the interval is not given more.
            let is_free = self.attempt.as_ref().is_none_or(Task::is_done);
            (self.next, self.hurried) =
                (now + interval(session), self.hurried.filter(|_| !is_free).map(|_| now + LULL));
            if is_free {
                let world = session.under_way().await?.ask_packed().await?;
                self.pending
                    .push((session.position(), session.line(), session.generation()), world);
            }
        }
        Ok(())
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.pending.poll_arrival(context)
    }

    /// Hands over the world that was asked for, if it has arrived.
    pub fn collect(&mut self, session: &Session, now: Instant) -> Outcome {
        match self.pending.take_arrived()? {
            Some(((position, line, generation), Some(world))) => {
                let position =
                    session.position_read((position, generation), &world).unwrap_or_default();
                self.hand_over(position, line, world.into());
            }
            Some((_, None)) => self.next = now,
            None => {}
        }
        Ok(())
    }

    /// Hands over the present world, if it has not been.
    pub async fn save(&mut self, session: &mut Session) -> Outcome {
        self.pending.arrival().await;
        // After a device's fault the session has been rebuilt, and has the world without this answer.
        _ = self.collect(session, self.next);
        if self.handed_over != session.position() {
            let world = session.capture().await?;
            self.hand_over(session.position(), session.line(), world);
        }
        Ok(())
    }

    fn hand_over(&mut self, position: Position, line: Line, world: Arc<PackedWorld>) {
        let vault = self.vault.clone();
        self.handed_over = position;
        self.outbox.delegate(&self.queue, None, move |outbox| {
            let mut vault = lock(&vault);
            vault.add(line, world);
            // A failure is told once, and not again until a save has worked.
            let written = vault.write_all(outbox);
            let is_news = !std::mem::replace(&mut vault.has_complained, written.is_err());
            written.or_else(|error| if is_news { Err(error) } else { Ok(()) })
        });
        self.attempt = Some(self.queue.push(|| ()));
    }

    /// Tries once more what has failed. Returns the generation of the last world that was written.
    pub async fn finish(&self) -> Option<u64> {
        let (vault, again) = (self.vault.clone(), self.vault.clone());
        self.outbox.delegate(&self.queue, None, move |outbox| lock(&again).write_all(outbox));
        self.queue.push(move || lock(&vault).written).outcome().await.ok().flatten()
    }
}

/// Where there may be no last autosave, they come as often as they can unnoticed.
fn interval(session: &Session) -> Duration {
    let unnoticed = Duration::from_micros(12 * session.shown().setup().size.cells() as u64);
    if means().may_vanish { unnoticed.clamp(Duration::from_secs(2), INTERVAL) } else { INTERVAL }
}

impl Vault {
    fn add(&mut self, line: Line, world: Arc<PackedWorld>) {
        self.unwritten.retain(|(other, _)| !store::replaces(line, *other));
        self.unwritten.push_back((line, world));
        self.unwritten.drain(..self.unwritten.len().saturating_sub(MAX_UNWRITTEN));
    }

    fn write_all(&mut self, outbox: &Outbox) -> Result<(), StoreError> {
        while let Some((line, world)) = self.unwritten.front() {
            let fingerprint = self.autosaves.save(&world.unpacked(), *line)?;
            outbox.note_kept(fingerprint, *line);
            self.written = Some(world.generation);
            self.unwritten.pop_front();
        }
        Ok(())
    }
}

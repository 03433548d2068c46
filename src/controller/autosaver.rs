//! Decides when the world is read for an autosave, and when that is written.

use std::{
    collections::HashMap,
    path::Path,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use super::{autosave_writer::AutosaveWriter, error::ControllerResult, outbox::Outbox};
use crate::{
    engine::PendingReads,
    platform::{Clock, Instant, Platform, host_limits},
    session::{Lineage, Position, Session},
    storage::Slot,
    world::{PackedWorld, Size},
};

const INTERVAL: Duration = Duration::from_secs(30);
/// What the user has done is written this soon, together with whatever follows meanwhile.
const MIN_DELAY: Duration = Duration::from_millis(400);
/// A board of up to this many cells is read after every edit. A larger one is read at intervals while
/// edits keep coming, so a stroke on a playing world may be kept from a few generations later.
const MAX_CELLS_READ_AT_ONCE: usize = 1 << 20;
const MAX_PENDING: usize = 16;

/// A world just after an edit, with its position.
type EditedWorld = (Position, Arc<PackedWorld>);

/// Identifies the world that a pending read is for.
struct ReadTag {
    position: Position,
    lineage: Lineage,
    generation: u64,
    is_edit: bool,
    /// The delay from the world's arrival to its writing.
    delay: Duration,
}

pub struct Autosaver {
    pub writer: AutosaveWriter,
    /// Worlds on their way back from the engine.
    pending: PendingReads<ReadTag, Option<PackedWorld>>,
    /// The position of the last world that was requested, or that needs no autosave.
    requested: Option<Position>,
    /// The position of the last world that arrived.
    read: Position,
    /// The position of the edit that each lineage's slot is to hold. The key is the lineage's start.
    last_edits: HashMap<Position, Position>,
    /// The last edited world that arrived.
    newest_edit: Option<EditedWorld>,
    /// The last edited world from a different generation than `newest_edit`. An undo can make it the last edit
    /// again.
    earlier_edit: Option<EditedWorld>,
    /// The world has been edited since it was last requested.
    has_unread_edit: bool,
    /// The user has acted since the world was last requested.
    is_urgent: bool,
    next_urgent_ask: Instant,
    next_periodic_ask: Instant,
    next_write: Option<Instant>,
    clock: Arc<dyn Clock>,
    outbox: Outbox,
}

impl Autosaver {
    pub fn new(platform: &Platform, folder: &Path, outbox: Outbox) -> Self {
        let now = platform.clock.now();
        Self {
            writer: AutosaveWriter::new(platform, folder, outbox.clone()),
            pending: PendingReads::default(),
            requested: Some(0),
            read: 0,
            newest_edit: None,
            earlier_edit: None,
            last_edits: HashMap::new(),
            has_unread_edit: false,
            is_urgent: false,
            next_urgent_ask: now,
            next_periodic_ask: now + INTERVAL,
            next_write: None,
            clock: platform.clock.clone(),
            outbox,
        }
    }

    /// Assigns a slot to a new lineage. A restored world is saved at once, which tells other windows that it is
    /// open.
    pub fn begin(&mut self, lineage: Lineage, slot: Slot) {
        *self.outbox.autosave_queue().slot(lineage) = slot;
        if slot.seen.is_some() {
            (self.requested, self.is_urgent) = (None, true);
        }
    }

    /// Returns the position of the last world that has been read.
    pub fn position(&self) -> Position {
        self.read
    }

    pub fn hurry(&mut self) {
        self.is_urgent = true;
    }

    /// Whether the session has gone back to before its lineage's last edit.
    pub fn has_left_last_edit(&self, session: &Session) -> bool {
        self.last_edits
            .get(&session.lineage().start)
            .is_some_and(|&last| !session.descends_from(last))
    }

    /// Call this before an edit. If the edit would remove a drawing from the slot, because it `crops` the board
    /// or follows a rewind, the lineage continues in a new slot.
    pub async fn prepare_for_edit(
        &mut self,
        session: &mut Session,
        crops: bool,
    ) -> ControllerResult {
        if self.has_left_last_edit(session) || crops && self.keeps_as_edited(session.lineage()) {
            self.read_now(session).await?;
            // No write may be running while the slot changes. One that fails is tried again later.
            _ = self.writer.flush().await;
            self.outbox.autosave_queue().detach(session.lineage());
            self.last_edits.remove(&session.lineage().start);
        }
        Ok(())
    }

    /// Call this after an undo or a redo within one generation. If the generation now has no edit, the earlier
    /// edit becomes the last one again.
    pub fn note_undo(&mut self, session: &Session) {
        let is_last_again = |(position, world): &EditedWorld| {
            let played = session.generation().checked_sub(world.generation);
            played.is_some() && session.steps_since(*position) == played
        };
        let Some((position, world)) = self.earlier_edit.clone().filter(is_last_again) else {
            return self.note_edit(session);
        };
        self.last_edits.insert(session.lineage().start, position);
        self.newest_edit = Some((position, world.clone()));
        self.outbox.autosave_queue().add(session.lineage(), world, true);
        self.ask_again(false);
    }

    pub fn note_edit(&mut self, session: &Session) {
        self.last_edits.insert(session.lineage().start, session.position());
        (self.has_unread_edit, self.is_urgent) = (true, true);
        self.outbox.autosave_queue().lacks_edit = true;
    }

    /// Whether a lineage's world has been edited, in this window or before it was restored.
    pub fn keeps_as_edited(&self, lineage: Lineage) -> bool {
        lineage.is_edited || self.outbox.autosave_queue().slot(lineage).edited.is_some()
    }

    pub fn has_unread_edit(&self) -> bool {
        self.has_unread_edit
    }

    fn ask_due(&self, session: &Session) -> Option<Instant> {
        let most_pending = if is_large(session.engine().setup().size) { 1 } else { MAX_PENDING };
        let due = if self.is_urgent { self.next_urgent_ask } else { self.next_periodic_ask };
        (self.requested != Some(session.position()) && self.pending.len() < most_pending)
            .then_some(due)
    }

    pub fn due(&self, session: &Session) -> Option<Instant> {
        self.ask_due(session).into_iter().chain(self.next_write).min()
    }

    /// Requests the world if that is due, without waiting for it, and writes what is due.
    pub async fn update(&mut self, session: &mut Session) -> ControllerResult {
        let now = self.clock.now();
        if self.ask_due(session).is_some_and(|due| due <= now) {
            self.request_world(session).await?;
        }
        self.collect(session)?;
        if self.next_write.take_if(|due| *due <= now).is_some() {
            match self.writer.is_writing() {
                // While the disk is busy with the last write, the next one is put off.
                true => self.next_write = Some(now + MIN_DELAY),
                false => self.writer.write(),
            }
        }
        Ok(())
    }

    /// Requests the world, and does not wait for it.
    pub async fn request_world(&mut self, session: &mut Session) -> ControllerResult {
        let world = session.sync().await?.queue_packed().await?;
        let tag = self.tag(session);
        self.pending.push(tag, world);
        Ok(())
    }

    /// Notes that the present world has been requested, and returns the tag for the read.
    fn tag(&mut self, session: &Session) -> ReadTag {
        let (now, size) = (self.clock.now(), session.engine().setup().size);
        self.requested = Some(session.position());
        self.next_urgent_ask = if is_large(size) { now + cost(size) } else { now };
        self.next_periodic_ask = now + interval(size);
        let is_urgent = std::mem::take(&mut self.is_urgent);
        ReadTag {
            position: session.position(),
            lineage: session.lineage(),
            generation: session.generation(),
            is_edit: std::mem::take(&mut self.has_unread_edit),
            delay: if is_urgent { MIN_DELAY.max(2 * cost(size)) } else { Duration::ZERO },
        }
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.pending.poll_arrival(context)
    }

    /// Adds the worlds that have arrived to the queue.
    fn collect(&mut self, session: &Session) -> ControllerResult {
        while let Some((tag, world)) = self.pending.take_arrived()? {
            match world {
                Some(world) => self.add(session, tag, world.into()),
                None => self.ask_again(tag.is_edit),
            }
        }
        Ok(())
    }

    fn ask_again(&mut self, is_edit: bool) {
        (self.requested, self.is_urgent) = (None, true);
        self.has_unread_edit |= is_edit;
    }

    fn add(&mut self, session: &Session, tag: ReadTag, world: Arc<PackedWorld>) {
        let ReadTag { position, lineage, generation, is_edit, delay } = tag;
        self.read = session.position_read((position, generation), &world).unwrap_or_default();
        if self.pending.is_empty() && self.requested.is_some() {
            // An unfinished flood fill may have kept the world short of the requested position.
            self.requested = Some(self.read);
        }
        if is_edit {
            let last = self.newest_edit.replace((position, world.clone()));
            let earlier = last.filter(|(_, last)| last.generation != world.generation);
            self.earlier_edit = earlier.or(self.earlier_edit.take());
        }
        let due = self.clock.now() + delay;
        self.next_write = Some(self.next_write.map_or(due, |next| next.min(due)));
        let mut autosave_queue = self.outbox.autosave_queue();
        autosave_queue.add(lineage, world, is_edit);
        autosave_queue.lacks_edit =
            self.has_unread_edit || self.pending.tags().any(|it| it.is_edit);
    }

    /// Waits until the present world is in the queue.
    pub async fn read_now(&mut self, session: &mut Session) -> ControllerResult {
        while !self.pending.is_empty() {
            self.pending.arrival().await;
            let is_edit = self.pending.tags().any(|it| it.is_edit);
            // After a device fault the session has been rebuilt, so the failed reads can be ignored.
            if self.collect(session).is_err() {
                self.ask_again(is_edit);
            }
        }
        if self.requested != Some(session.position()) {
            let (world, tag) = (session.capture().await?, self.tag(session));
            self.add(session, tag, world);
        }
        Ok(())
    }

    /// Reads the present world now and starts writing it, without waiting for the disk.
    pub async fn save(&mut self, session: &mut Session) -> ControllerResult {
        self.read_now(session).await?;
        if self.next_write.take().is_some() {
            self.writer.write();
        }
        Ok(())
    }
}

fn is_large(size: Size) -> bool {
    size.cells() > MAX_CELLS_READ_AT_ONCE
}

/// Estimates the time that it takes to read and to encode a board.
fn cost(size: Size) -> Duration {
    Duration::from_nanos(16 * size.cells() as u64)
}

/// Returns the time between autosaves. A page may close without a last one, so there they come as often as they
/// can without being noticed.
fn interval(size: Size) -> Duration {
    let unnoticed = Duration::from_micros(12 * size.cells() as u64);
    if host_limits().may_end_without_warning {
        unnoticed.clamp(Duration::from_secs(2), INTERVAL)
    } else {
        INTERVAL
    }
}

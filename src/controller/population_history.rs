//! The populations on the way to the present world, at evenly spaced generations.

use std::{
    io::{self, Write},
    mem::replace,
    sync::Arc,
    task::{Context, Poll},
};

use super::error::ControllerResult;
use crate::{
    analysis::{CSV_COLUMNS, Chart, CsvRow, SampleFormat, write_svg},
    engine::{PendingReads, Setup},
    session::{Position, Session},
    world::Sample,
};

/// With more samples than this, every second one is dropped and new ones are taken half as often.
const MAX_SAMPLES: usize = 256;
const MAX_LEFT: usize = 8;

#[derive(Clone, Default, PartialEq)]
pub struct PlotData {
    pub samples: Arc<[Sample]>,
    /// The generations of the samples that follow a stretch in which nothing was measured.
    pub breaks: Vec<u64>,
}

impl PlotData {
    /// Writes the plot as an SVG chart, or else as a CSV table.
    pub fn write(
        &self,
        format: Option<SampleFormat>,
        setup: Setup,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if format == Some(SampleFormat::Svg) {
            let mut chart = Chart::new(setup.rule.to_string());
            chart.add(&self.samples);
            chart.breaks.clone_from(&self.breaks);
            return write_svg(
                &format!("{}, {}, seed {}.", setup.size, setup.edges, setup.seed),
                &[chart],
                out,
            );
        }
        writeln!(out, "{CSV_COLUMNS}")?;
        self.samples.iter().try_for_each(|sample| writeln!(out, "{}", CsvRow(sample)))
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The position of the first sample of this generation. Edits replace the sample, and undoing them keeps
    /// the entry.
    first: Position,
    position: Position,
    sample: Sample,
    follows_jump: bool,
}

/// Identifies the world that a pending sample is for.
#[derive(Clone, Copy)]
struct ReadTag {
    position: Position,
    generation: u64,
    played_from: u64,
}

#[derive(Default)]
pub struct PopulationHistory {
    pending: PendingReads<ReadTag, Sample>,
    /// After a rewind, the entries beyond the `measured` ones are in the world's future.
    entries: Vec<Entry>,
    /// The base-2 logarithm of the generations from one sample to the next.
    halvings: u32,
    /// The entries and halvings of recently replaced worlds, to which an undo may return.
    replaced_worlds: Vec<(Vec<Entry>, u32)>,
    pub plot: PlotData,
}

impl PopulationHistory {
    /// Returns the number of generations from this one to the next sample.
    pub fn until_due(&self, generation: u64) -> u64 {
        let every = 1 << self.halvings;
        every - generation % every
    }

    /// Drops the entries in the world's future, because an edit has changed what will happen.
    pub fn drop_future(&mut self, session: &Session) {
        self.follow(session);
        if self.entries.drain(self.plot.samples.len()..).count() > 0 {
            let ends = self.plot.samples.first().zip(self.plot.samples.last());
            let span = ends.map_or(0, |(first, last)| last.generation - first.generation);
            self.halvings = (span / MAX_SAMPLES as u64).checked_ilog2().map_or(0, |log| log + 1);
        }
    }

    /// Requests a sample if one is due. The world has played without a jump since generation `played_from`.
    pub async fn note(&mut self, session: &mut Session, played_from: u64) -> ControllerResult {
        session.sync().await?;
        self.follow(session);
        let (position, generation) = (session.position(), session.generation());
        let asked = self.pending.tags().next_back().filter(|it| session.descends_from(it.position));
        let entered = self.last().map(|entry| (entry.position, entry.sample.generation));
        let is_due = |(then, last): (Position, u64)| {
            last >> self.halvings < generation >> self.halvings
                || last == generation && then != position
        };
        if asked.map(|it| (it.position, it.generation)).or(entered).is_none_or(is_due) {
            let sample = session.sync().await?.queue_sample().await?;
            self.pending.push(ReadTag { position, generation, played_from }, sample);
        }
        self.collect(session).map(drop)
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.pending.poll_arrival(context)
    }

    /// Adds the samples that have arrived, and returns whether there were any.
    pub fn collect(&mut self, session: &Session) -> ControllerResult<bool> {
        let mut has_changed = false;
        while let Some((tag, sample)) = self.pending.take_arrived()? {
            if session.descends_from(tag.position) {
                self.enter(session, tag, sample);
            }
            has_changed = true;
        }
        Ok(has_changed)
    }

    fn last(&self) -> Option<Entry> {
        self.entries[..self.plot.samples.len()].last().copied()
    }

    fn enter(
        &mut self,
        session: &Session,
        ReadTag { position, played_from, .. }: ReadTag,
        sample: Sample,
    ) {
        self.follow(session);
        let (generation, last) = (sample.generation, self.last());
        let redrawn = last.filter(|it| it.sample.generation == generation);
        let has_jumped = |last: Entry| {
            played_from.min(generation).saturating_sub(last.sample.generation) >> self.halvings > 1
        };
        let follows_jump = redrawn.map_or(last.is_some_and(has_jumped), |it| it.follows_jump);
        let first = redrawn.map_or(position, |it| it.first);

        // Later entries stay for a redo, unless this sample begins to fill a gap before them.
        let count = self.plot.samples.len();
        if self.entries.get(count).is_some_and(|next| next.follows_jump) {
            self.drop_future(session);
        }
        let entry = Entry { first, position, sample, follows_jump };
        self.entries.splice(count - usize::from(redrawn.is_some())..count, [entry]);
        if self.entries.len() > MAX_SAMPLES {
            self.halvings += 1;
            self.entries.dedup_by_key(|entry| entry.sample.generation >> self.halvings);
        }
        self.publish(self.count_behind(session));
    }

    /// Makes the plot show only the samples that led to the session's present world.
    pub fn follow(&mut self, session: &Session) {
        let led_here = |entry: &Entry| session.descends_from(entry.first);
        if !self.entries.first().is_some_and(led_here) {
            self.change_world(led_here);
        }
        let count = self.count_behind(session);
        if count != self.plot.samples.len() {
            self.publish(count);
        }
    }

    /// How many entries led to the session's present world.
    fn count_behind(&self, session: &Session) -> usize {
        let led_here = |entry: &Entry| session.descends_from(entry.first);
        match self.entries.last().is_some_and(led_here) {
            true => self.entries.len(),
            false => self.entries.partition_point(led_here),
        }
    }

    fn change_world(&mut self, led_here: impl Fn(&Entry) -> bool) {
        let known = self
            .replaced_worlds
            .iter()
            .position(|(entries, _)| entries.first().is_some_and(&led_here));
        let (entries, halvings) =
            known.map(|place| self.replaced_worlds.remove(place)).unwrap_or_default();
        let old = (replace(&mut self.entries, entries), replace(&mut self.halvings, halvings));
        if !old.0.is_empty() {
            self.replaced_worlds.insert(0, old);
            self.replaced_worlds.truncate(MAX_LEFT);
            self.publish(0);
        }
    }

    fn publish(&mut self, count: usize) {
        let entries = self.entries[..count].iter();
        let breaks = entries.clone().filter(|it| it.follows_jump).map(|it| it.sample.generation);
        self.plot =
            PlotData { breaks: breaks.collect(), samples: entries.map(|it| it.sample).collect() };
    }
}

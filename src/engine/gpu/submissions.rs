//! The submissions whose results the host has not yet taken, oldest first.

use std::{collections::VecDeque, time::Duration};

use super::{Gpu, Readback, completion::Completion, path::ComputePath, throttle::Throttle};
use crate::platform::Instant;

/// One batch runs while the next is queued, so at least this many are allowed however long they take.
const MIN_BATCHES: usize = 2;
/// Short batches and edits are queued without waiting, up to this many.
const MAX_SUBMISSIONS: usize = 128;

/// A batch of generations, as it was submitted.
pub struct Generations {
    pub path: ComputePath,
    /// The most generations that the batch can complete.
    pub count: u64,
    pub work: u64,
    /// The target when the batch was submitted, at which the device stops by itself.
    pub target: u64,
    pub start: BatchStart,
}

/// An empty read-back just before a batch. Its reply is as late as the batch's own, and has waited
/// behind the same frames, so the time between the two is what the batch took.
pub struct BatchStart {
    mark: Readback,
    /// When the read-back was sent, if it was not queued behind any generations.
    sent_alone: Option<Instant>,
}

pub enum SubmissionKind {
    Batch(Generations),
    /// An edit that may remove movers.
    Erasure,
    /// Anything that leaves the generation and the movers as the host knows them.
    Other,
}

pub struct Submission {
    pub kind: SubmissionKind,
    /// The control block at the submission's end, after one copy for each census in it.
    pub control: Readback,
}

impl Submission {
    pub fn batch(&self) -> Option<&Generations> {
        if let SubmissionKind::Batch(batch) = &self.kind { Some(batch) } else { None }
    }
}

pub struct Submissions {
    gpu: Gpu,
    in_flight: VecDeque<Submission>,
    throttle: Throttle,
    /// The device time of the batches since this was last taken.
    pub device_time: Duration,
}

impl Submissions {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            in_flight: VecDeque::new(),
            throttle: Throttle::new(gpu.tuning.submission_work),
            device_time: Duration::ZERO,
        }
    }

    /// Forgets the measured speed, because the world has changed and its generations may cost anything.
    pub fn forget_speed(&mut self) {
        self.throttle = Throttle::new(self.gpu.tuning.submission_work);
    }

    pub fn throttle(&self) -> &Throttle {
        &self.throttle
    }

    pub fn is_empty(&self) -> bool {
        self.in_flight.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.in_flight.len() >= MAX_SUBMISSIONS
    }

    /// Whether any pending submission can change the generation or the movers.
    pub fn may_change_status(&self) -> bool {
        self.in_flight.iter().any(|submission| !matches!(submission.kind, SubmissionKind::Other))
    }

    pub fn has_batches(&self) -> bool {
        self.batches().next().is_some()
    }

    fn batches(&self) -> impl Iterator<Item = &Generations> {
        self.in_flight.iter().filter_map(Submission::batch)
    }

    fn work(&self) -> u64 {
        self.batches().map(|batch| batch.work).sum()
    }

    /// Returns the generation that the submissions reach from `known`, if no flood fill delays them.
    pub fn submitted_generation(&self, known: u64) -> u64 {
        self.batches()
            .fold(known, |from, it| from.saturating_add(it.count).min(it.target).max(from))
    }

    pub fn has_room_for_batch(&self) -> bool {
        self.batches().count() < MIN_BATCHES
            || !self.is_full() && self.throttle.allows_more(self.work(), self.gpu.round_trip.get())
    }

    /// Call this immediately before the batch's own submission.
    pub fn start_batch(&self, gpu: &Gpu) -> BatchStart {
        let sent_alone = (!self.has_batches()).then(|| gpu.clock.now());
        BatchStart {
            mark: Readback::of_buffer(
                gpu,
                gpu.encoder(),
                &gpu.end_marker,
                0,
                gpu.end_marker.size(),
            ),
            sent_alone,
        }
    }

    pub fn push(&mut self, kind: SubmissionKind, control: Readback) {
        if let SubmissionKind::Batch(batch) = &kind {
            self.throttle.note_submitted(batch.work, self.gpu.clock.now());
        }
        self.in_flight.push_back(Submission { kind, control });
    }

    pub fn next_completion(&self) -> Option<Completion> {
        self.in_flight.front().map(|submission| submission.control.completion.clone())
    }

    /// Waits for the first batch to finish, or if there is none for the first submission.
    pub async fn wait(&self) {
        let first_batch = self.in_flight.iter().position(|it| it.batch().is_some());
        for submission in self.in_flight.iter().take(first_batch.unwrap_or_default() + 1) {
            submission.control.completion.arrival().await;
        }
    }

    pub fn pop_answered(&mut self) -> Option<Submission> {
        self.in_flight.pop_front_if(|submission| submission.control.completion.has_arrived())
    }

    /// Updates the measured speed from the time that a finished batch took.
    pub fn time(&mut self, batch: &Generations, completion: &Completion, completed: u64) {
        let Some(ended) = completion.arrived_at() else { return };
        let started = batch.start.mark.completion.arrived_at().unwrap_or(ended);
        if let Some(sent) = batch.start.sent_alone {
            self.gpu.round_trip.note_idle(started - sent);
        }
        // Only completed generations count as work. The rounds that flood fills took, and spare rounds, do not.
        let done = (batch.work / batch.count * completed.max(1), ended - started);
        self.device_time += done.1;
        self.throttle.note_answered(done, self.work(), self.gpu.clock.now());
    }
}

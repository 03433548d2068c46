//! Chooses the path and the length of each batch of generations, submits it, and takes its result.

use std::mem::offset_of;

use super::GpuBackend;
use crate::{
    engine::{
        EngineError,
        backend::{Backend, Status},
        gpu::{
            activity,
            census::{self, Copies},
            kernels::Stage,
            layout::Control,
            notes::{SleepNotes, Strips},
            path::ComputePath,
            resources::Dispatch,
            shaders::{FUSED_GENERATIONS, LIFE_GENERATIONS},
            submissions::{Generations, Submission, SubmissionKind},
            texture_pair::{Texture, TexturePair},
            transfer,
            tuning::Tuning,
        },
        sample_log::SampleLog,
    },
    world::traces,
};

/// Changing to fused generations wakes all the rows near recent changes, so it is worth it only with this many ahead.
const MIN_FUSED_GENERATIONS: u64 = 32;

impl GpuBackend {
    /// The generations that are still to be submitted before the first that leaves traces.
    fn untraced(&self) -> u64 {
        traces::begin_at(self.resources.traces.is_some(), self.traces_needed_at)
            .min(self.status().target)
            .saturating_sub(self.submitted_generation())
    }

    /// Chooses the path for a run of generations. Fused generations can neither record traces nor be
    /// sampled one by one.
    pub(super) fn path(&self, generations: u64, leaves_traces: bool) -> ComputePath {
        let (simplest, single) =
            (self.simplest_path(), ComputePath::single(&self.setup.rule, leaves_traces));
        if simplest.runs_in_rounds() {
            return simplest;
        } else if leaves_traces || self.log.as_ref().is_some_and(SampleLog::is_dense) {
            return single;
        }
        let fused = simplest.fused(&self.gpu.tuning, &self.setup);
        if matches!(simplest, ComputePath::Life { .. })
            && generations >= LIFE_GENERATIONS.into()
            && !(self.is_quiet && fused.is_some())
        {
            return simplest;
        }
        let least = match self.sleep_notes {
            SleepNotes::Of(Strips::Words, _) => MIN_FUSED_GENERATIONS,
            _ => FUSED_GENERATIONS,
        };
        fused.filter(|_| generations >= least).unwrap_or(single)
    }

    fn simplest_path(&self) -> ComputePath {
        ComputePath::choose(&self.setup, self.status().movers > 0, self.all_white)
    }

    /// Submits batches until the device has enough. Only movers cause flood fills, and no other path is taken
    /// until they are known to be gone. So a path on which the host counts the generations always starts from
    /// an exact count.
    pub(super) fn top_up(&mut self) {
        while self.submitted_generation() < self.status().target
            && self.submissions.has_room_for_batch()
        {
            self.submit_batch(self.path(self.until_stop(), self.untraced() == 0));
        }
    }

    /// The generations to submit before the target, the first traced one or a sample that needs a batch of its own.
    fn until_stop(&self) -> u64 {
        let (submitted_generation, untraced) = (self.submitted_generation(), self.untraced());
        let left = self.status().target - submitted_generation;
        let until_traces = if (1..left).contains(&untraced) { untraced } else { left };
        let has_movers = self.simplest_path().has_movers();
        let log = self.log.as_ref().filter(|log| !log.is_dense() && !has_movers);
        until_traces.min(log.map_or(u64::MAX, |log| log.until_due(submitted_generation)))
    }

    /// The rounds or generations that the next batch should have, if it can afford them.
    fn wanted(&self, path: ComputePath) -> u64 {
        let (wanted, left) =
            (self.until_stop(), self.status().target - self.submitted_generation());
        match path {
            ComputePath::Full(_) if wanted == left => {
                left.saturating_add(self.device_status.spare_rounds)
            }
            _ => wanted,
        }
    }

    fn submit_batch(&mut self, path: ComputePath) {
        let mut encoder = self.gpu.encoder();
        let max_age = self.prepare_sleep_notes(path.strips(), &mut encoder);
        let (gpu, resources, submitted_generation) =
            (&self.gpu, &self.resources, self.submitted_generation());
        let (Status { generation: known, target, movers, .. }, untraced) =
            (self.status(), self.untraced());
        let tuning =
            Tuning { submission_work: self.submissions.throttle().batch_work(), ..gpu.tuning };
        let mut batch =
            path.batch(&tuning, &self.setup, movers, self.wanted(path), self.rounds_until_wind);
        let reached = submitted_generation.saturating_add(batch.generations);

        let has_timers = self.setup.rule.rate.is_some();
        match untraced {
            0 => batch.trace(),
            _ if self.has_traces && resources.traces.is_some() => {
                let (pair, groups) = (
                    TexturePair::Compare(Texture::Board, Texture::Middle),
                    tuning.strip_groups(self.setup.size),
                );
                batch.dispatches.insert(0, Dispatch { stage: Stage::ForgetTraces, pair, groups });
            }
            _ => {}
        }
        if !has_timers && !self.timers_zero {
            transfer::clear_timers(gpu, resources, &mut encoder);
            self.timers_cleared_at = Some(submitted_generation);
            self.stamps.note_all_changed();
        }
        if self.setup.rule.generations.is_some() && movers > 0 {
            encoder.clear_buffer(
                &resources.control,
                offset_of!(Control, status.movers) as u64,
                Some(4),
            );
        }
        if !path.runs_in_rounds() {
            let counter = offset_of!(Control, status.generation) as u64;
            gpu.queue.write_buffer(&resources.control, counter, &(reached as u32).to_le_bytes());
            encoder.clear_buffer(
                &resources.control,
                offset_of!(Control, changed_rows) as u64,
                Some(4),
            );
        }
        self.write_params(max_age);
        // Flood fills in earlier batches may have delayed this one, so it may begin at any unconfirmed
        // generation.
        let earliest = if path.has_movers() { known } else { submitted_generation };
        let log = self.log.as_ref().filter(|log| log.due_until(reached) > log.due_until(earliest));
        let mut copies = None;
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.run(gpu, resources, &batch.dispatches);
        } else if let Some(log) = log {
            match log.is_dense() || path.has_movers() {
                true => batch.count(),
                false => batch.count_at_end(tuning.scan_groups(self.setup.size)),
            }
            copies = Some(Copies::encode(gpu, resources, &mut encoder, &batch.dispatches));
        } else {
            resources.encode(gpu, &mut encoder, &batch.dispatches, None);
        }
        gpu.adapter.faults.spoil_batch(reached, &mut encoder, &resources.control);

        let (start, control) = gpu.submit_together(|gpu| {
            let start = self.submissions.start_batch(gpu);
            match copies {
                Some(copies) => (start, copies.read(gpu, encoder, resources)),
                None => (start, transfer::read_control(gpu, encoder, resources)),
            }
        });
        let (count, work) = (batch.generations, batch.work);
        self.submissions
            .push(SubmissionKind::Batch(Generations { path, count, work, target, start }), control);
        (self.timers_zero, self.rounds_until_wind) = (!has_timers, batch.rounds_until_wind);
        self.all_white &= self.setup.rule.keeps_white();
        self.resources.is_swapped ^= batch.ends_in_middle();
        self.has_traces = untraced == 0;
    }

    /// Takes the control block of a submission that has finished.
    pub(super) fn apply_control(&mut self, submission: &Submission) -> Result<(), EngineError> {
        let (size, before, mut controls) = (self.setup.size, self.status().generation, Vec::new());
        submission.control.append_arrived_to(&self.gpu, &mut controls)?;
        let (censuses, last) = controls.split_at(controls.len() - 1);
        let (count, target) = submission.batch().map_or((0, before), |it| (it.count, it.target));
        let fail_as_corrupt = |what| self.gpu.fail_as_corrupt(what);
        self.device_status.apply_control(&last[0], size, count, target).map_err(fail_as_corrupt)?;
        let (Some(batch), after) = (submission.batch(), self.device_status.status.generation)
        else {
            return Ok(());
        };
        self.submissions.time(batch, &submission.control.completion, after - before);
        let is_quiet = activity::is_quiet(batch.path, size, batch.count, last[0].changed_rows);
        self.is_quiet = is_quiet.unwrap_or(self.is_quiet);
        let Some(log) = &mut self.log else { return Ok(()) };
        census::enter_in_log(log, censuses, (batch.path, size), before..after)
            .map_err(fail_as_corrupt)
    }
}

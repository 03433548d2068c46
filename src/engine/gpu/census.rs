//! Counting cells on the device, once or after every generation of a batch.

use std::{mem::offset_of, ops::Range};

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::{
    Gpu, Owned, Readback,
    kernels::Stage,
    layout::Control,
    path::ComputePath,
    resources::{Dispatch, Resources},
};
use crate::{
    engine::sample_log::SampleLog,
    world::{Point, Region, Sample, Size},
};

const CONTROL_BYTES: u64 = size_of::<Control>() as u64;

/// Copies of the control block, one from after each census.
pub struct Copies(Owned<Buffer>);

impl Copies {
    /// Records dispatches of which the last is a census.
    pub fn encode(
        gpu: &Gpu,
        resources: &Resources,
        encoder: &mut CommandEncoder,
        dispatches: &[Dispatch],
    ) -> Self {
        let parts = dispatches.split_inclusive(|dispatch| dispatch.stage == Stage::Census);
        let bytes = (parts.clone().count() as u64 + 1) * CONTROL_BYTES;
        let copies = gpu.buffer("censuses", bytes, BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        for (place, part) in (0..).step_by(CONTROL_BYTES as usize).zip(parts) {
            encoder.clear_buffer(&resources.control, offset_of!(Control, population) as u64, None);
            resources.encode(gpu, encoder, part, None);
            encoder.copy_buffer_to_buffer(&resources.control, 0, &copies, place, CONTROL_BYTES);
        }
        Self(copies)
    }

    /// Submits the encoder, and reads the copies together with one more from its very end.
    pub fn read(self, gpu: &Gpu, mut encoder: CommandEncoder, resources: &Resources) -> Readback {
        let Self(copies) = self;
        let last = copies.size() - CONTROL_BYTES;
        encoder.copy_buffer_to_buffer(&resources.control, 0, &copies, last, CONTROL_BYTES);
        Readback::of_buffer(gpu, encoder, &copies, 0, copies.size())
    }
}

/// Makes a sample from the control block after a census of this generation. Fails if the counts are impossible.
pub fn sample(control: &Control, generation: u64, size: Size) -> Result<Sample, &'static str> {
    let (population, movers) = (control.population.map(u64::from), control.status.movers.into());
    let sample = Sample { generation, population, movers };
    (sample.cells() <= size.cells() as u64).then_some(sample).ok_or("more cells than the board has")
}

/// Reads the smallest rectangle around the living cells from such a block. Fails if it is impossible.
pub fn living_bounds(control: &Control, size: Size) -> Result<Option<Region>, &'static str> {
    let [right, bottom, left, top] = control.reach;
    let along = |side: u32, from_start: u32, from_end: u32| {
        let first = side.checked_sub(from_end)?;
        (first < from_start && from_start <= side).then(|| (first as i32, from_start as i32 - 1))
    };
    match along(size.width(), right, left).zip(along(size.height(), bottom, top)) {
        Some((x, y)) => Ok(Some((Point::new(x.0, y.0), Point::new(x.1, y.1)))),
        None if control.reach == [0; 4] => Ok(None),
        None => Err("cells beyond the board"),
    }
}

/// Logs the censuses of a batch that completed these generations, and fails if one that is due is missing.
pub fn enter_in_log(
    log: &mut SampleLog,
    censuses: &[Control],
    (path, size): (ComputePath, Size),
    Range { start, end }: Range<u64>,
) -> Result<(), &'static str> {
    let (mut last, mut entered) = (start, 0);
    for (following, control) in (0..censuses.len() as u64).rev().zip(censuses) {
        let generation = match path.runs_in_rounds() {
            true => {
                start.saturating_add(control.status.generation.wrapping_sub(start as u32).into())
            }
            false => end.saturating_sub(following),
        };
        // A round that completed no generation repeats the last census.
        if generation > last && generation <= end && log.is_due(generation) {
            log.samples.push(sample(control, generation, size)?);
            (last, entered) = (generation, entered + 1);
        }
    }
    let due = log.due_until(end) - log.due_until(start);
    (entered == due).then_some(()).ok_or("generations with no census")
}

//! Counting cells on the device, once or after every generation of a batch.

use std::mem::offset_of;

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::{
    Gpu, Owned, Readback,
    kernels::Stage,
    layout::Control,
    resources::{Dispatch, Resources},
};
use crate::world::Size;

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

    /// Submits the encoder, and reads them with one more from its very end.
    pub fn read(self, gpu: &Gpu, mut encoder: CommandEncoder, resources: &Resources) -> Readback {
        let Self(copies) = self;
        let last = copies.size() - CONTROL_BYTES;
        encoder.copy_buffer_to_buffer(&resources.control, 0, &copies, last, CONTROL_BYTES);
        Readback::of_buffer(gpu, encoder, &copies, 0, copies.size())
    }
}

/// Fails with what cannot be true of it.
pub fn population(control: &Control, size: Size) -> Result<[u64; 9], &'static str> {
    let population = control.population.map(u64::from);
    let is_possible = population.iter().sum::<u64>() <= size.cells() as u64;
    is_possible.then_some(population).ok_or("more cells than the board has")
}

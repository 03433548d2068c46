//! Measures the time of each stage with timestamp queries.

use std::time::Duration;

use super::{
    Gpu, Readback,
    resources::{Dispatch, Resources},
};
use crate::engine::EngineError;

/// The device's time in each stage, in the order in which they first ran.
pub type StageTimes = Vec<(String, Duration)>;

/// Pending timestamps, with the dispatches that they measure.
#[derive(Default)]
pub struct Stopwatch(Vec<(Vec<Dispatch>, Readback)>);

impl Stopwatch {
    /// Submits each dispatch in a timed pass of its own.
    pub fn run(&mut self, gpu: &Gpu, resources: &Resources, dispatches: &[Dispatch]) {
        let mut encoder = gpu.encoder();
        let count = 2 * dispatches.len() as u32;
        let ty = wgpu::QueryType::Timestamp;
        let query_set =
            &gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        for (first, &dispatch) in (0..).step_by(2).zip(dispatches) {
            let timestamps = wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            };
            resources.encode(gpu, &mut encoder, &[dispatch], Some(timestamps));
        }
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = gpu.buffer("timestamps", u64::from(count * wgpu::QUERY_SIZE), usage);
        encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
        self.0.push((
            dispatches.into(),
            Readback::of_buffer(gpu, encoder, &resolved, 0, resolved.size()),
        ));
    }

    pub async fn add_to(self, gpu: &Gpu, times: &mut StageTimes) -> Result<(), EngineError> {
        let period = f64::from(gpu.queue.get_timestamp_period());
        for (dispatches, ticks) in self.0 {
            for (dispatch, [start, end]) in
                dispatches.iter().zip(ticks.values::<[u64; 2]>(gpu).await?)
            {
                let time = Duration::from_nanos((end.saturating_sub(start) as f64 * period) as u64);
                let name = dispatch.stage.name();
                match times.iter_mut().find(|(stage, _)| stage == name) {
                    Some((_, total)) => *total += time,
                    None => times.push((name.into(), time)),
                }
            }
        }
        Ok(())
    }
}

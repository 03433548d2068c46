//! Measures what kind of GPU an adapter is, if it does not say. No browser's adapter does.

use std::time::Duration;

use wgpu::DeviceType;

use super::{Gpu, GpuBackend, tuning::Tuning};
use crate::{
    engine::{EngineError, Setup, backend::Backend},
    world::{Edges, Rule, Size, Soup},
};

impl Gpu {
    /// Returns the same device, with the tuning that suits it.
    pub(crate) async fn calibrated(mut self) -> Result<Self, EngineError> {
        if matches!(self.kind, DeviceType::Other | DeviceType::VirtualGpu) {
            match self.measure_kind().await {
                Ok(kind) => (self.kind, self.tuning) = (kind, self.tuning_for(kind)),
                // The device may have room for the user's board, though not for the large one here.
                Err(_) => self.check()?,
            }
        }
        Ok(self)
    }

    fn tuning_for(&self, kind: DeviceType) -> Tuning {
        let Tuning { reads, has_large_stages, .. } = self.tuning;
        Tuning { reads, has_large_stages, ..Tuning::for_device(kind) }
    }

    async fn measure_kind(&self) -> Result<DeviceType, EngineError> {
        let mut latency = Duration::ZERO;
        for _ in 0..3 {
            let started = self.clock.now();
            self.drain().await?;
            latency = latency.max(self.clock.since(started));
        }
        kind_by(latency, async |kind, side| self.time(kind, side).await).await
    }

    /// Returns the better time of two runs of a few generations, after one run to warm up.
    async fn time(&self, kind: DeviceType, side: u32) -> Result<Duration, EngineError> {
        let mut gpu = self.clone();
        gpu.tuning = self.tuning_for(kind);
        let rule = Rule { rate: None, movers: false, fights: false, ..Rule::default() };
        let setup = Setup::new(Size::clamped(side, side), rule, Edges::Wall, 0);
        let mut backend = GpuBackend::of_soup(&gpu, setup, Soup::of(30, 2, 0)).await?;
        let mut times = [Duration::ZERO; 3];
        for (time, target) in times.iter_mut().zip([1, 17, 33]) {
            let started = gpu.clock.now();
            backend.set_target(target, target)?;
            while !backend.is_at_rest() {
                backend.work(true).await?;
            }
            *time = gpu.clock.since(started);
        }
        Ok(times[1].min(times[2]))
    }
}

/// Picks the kind whose tuning runs a square board fastest. The middle kind is kept unless another is faster by
/// more than latency alone can explain. Only a real GPU is tried on the largest board.
async fn kind_by(
    latency: Duration,
    time: impl AsyncFn(DeviceType, u32) -> Result<Duration, EngineError>,
) -> Result<DeviceType, EngineError> {
    for (kind, side) in [(DeviceType::Cpu, 512), (DeviceType::DiscreteGpu, 4096)] {
        if time(kind, side).await?.mul_f32(1.2) + latency
            < time(DeviceType::IntegratedGpu, side).await?
        {
            return Ok(kind);
        }
    }
    Ok(DeviceType::IntegratedGpu)
}

#[cfg(test)]
mod tests {
    use DeviceType::*;

    use super::*;
    use crate::testing::{block_on, gpu};

    #[test]
    fn an_adapter_is_taken_for_the_kind_whose_strips_are_plainly_quickest() {
        for (quickest, share, latency, expected) in [
            (Cpu, 50, 1, Cpu),
            (DiscreteGpu, 50, 1, DiscreteGpu),
            (Cpu, 90, 1, IntegratedGpu),
            (Cpu, 50, 50, IntegratedGpu),
        ] {
            let time = async |kind, side| {
                assert!(
                    expected != Cpu || side < 1000,
                    "a software driver is spared the large board"
                );
                Ok(Duration::from_millis(if kind == quickest { share } else { 100 }))
            };
            assert_eq!(block_on(kind_by(Duration::from_millis(latency), time)), Ok(expected));
        }
    }

    #[test]
    fn measuring_gives_a_time_on_each_kind_of_strip() {
        for kind in [Cpu, IntegratedGpu, DiscreteGpu] {
            assert!(block_on(gpu().time(kind, 100)).unwrap() > Duration::ZERO);
        }
    }
}

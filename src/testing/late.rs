//! A device with injected latency, on a clock that moves only when nothing else can happen. Work takes no time
//! on that clock, so any time that passes is spent waiting.

use std::{
    pin::{Pin, pin},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    task::{Context, Poll, Wake, Waker},
    time::Duration,
};

use super::{block_on, gpu_with_faults};
use crate::{
    engine::Gpu,
    platform::{Clock, fake::FakeClock},
};

pub struct LateDevice {
    pub gpu: Gpu,
    /// The same device without the latency, which tells when it has done all its work.
    prompt: Gpu,
    pub clock: Arc<FakeClock>,
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, SeqCst);
    }
}

impl LateDevice {
    pub const LATENCY: Duration = Duration::from_millis(100);
    pub const TICK: Duration = Duration::from_millis(5);

    pub fn new() -> Self {
        let mut gpu = gpu_with_faults(&format!("latency:{}", Self::LATENCY.as_millis()));
        let clock = FakeClock::still();
        gpu.clock = clock.clone();
        let mut prompt = gpu.clone();
        prompt.adapter.faults = Default::default();
        Self { gpu, prompt, clock }
    }

    /// Lets the work go on until it ends, or until it needs the clock to move.
    pub fn settle<F: Future + ?Sized>(&self, mut work: Pin<&mut F>) -> Option<F::Output> {
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        loop {
            if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return Some(outcome);
            }
            if !woken.0.load(SeqCst) {
                block_on(self.prompt.drain()).unwrap();
            }
            woken.0.swap(false, SeqCst).then_some(())?;
        }
    }

    /// The work's outcome, and how many round trips it waited for, one after another.
    pub fn round_trips<T>(&self, work: impl Future<Output = T>) -> (T, u32) {
        let (mut work, started) = (pin!(work), self.clock.now());
        loop {
            if let Some(outcome) = self.settle(work.as_mut()) {
                return (outcome, self.clock.since(started).div_duration_f64(Self::LATENCY) as u32);
            }
            self.clock.advance(Self::TICK);
        }
    }
}

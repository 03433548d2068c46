//! Time.

use std::time::Duration;

use futures_lite::{FutureExt, future::Boxed};
pub use web_time::Instant;

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    fn sleep_until(&self, time: Instant) -> Boxed<()>;

    fn since(&self, earlier: Instant) -> Duration {
        self.now() - earlier
    }
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep_until(&self, time: Instant) -> Boxed<()> {
        match time - self.now() {
            Duration::ZERO => futures_lite::future::yield_now().boxed(),
            left => futures_timer::Delay::new(left).boxed(),
        }
    }
}

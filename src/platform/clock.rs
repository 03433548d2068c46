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

/// In UTC, to the second, as RFC 3339 writes it.
pub fn date_and_time() -> String {
    let now = web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).unwrap_or_default();
    jiff::Timestamp::from_second(now.as_secs() as i64).unwrap_or_default().to_string()
}

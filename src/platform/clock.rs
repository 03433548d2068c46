//! The clock, which a test can replace.

use std::time::Duration;

use futures_lite::{FutureExt, future::Boxed};
pub use web_time::Instant;

use super::host;

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    /// In a hidden tab the sleep lasts until the tab is shown, so everything that is timed pauses.
    fn sleep_until(&self, time: Instant) -> Boxed<()>;

    /// The time by the calendar. It may jump, so nothing is timed by it.
    #[cfg(feature = "app")]
    fn date(&self) -> jiff::Timestamp {
        let since_1970 = web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        jiff::Timestamp::from_millisecond(since_1970.as_millis() as i64).unwrap_or_default()
    }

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
        let left = time - self.now();
        let delay = (!left.is_zero()).then(|| futures_timer::Delay::new(left));
        let sleep = async {
            match delay {
                Some(delay) => delay.await,
                None => futures_lite::future::yield_now().await,
            }
            host::until_shown().await;
        };
        sleep.boxed()
    }
}

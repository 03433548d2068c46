//! Detects whether the world on screen has settled, by running a copy of it ahead in the background.

use std::time::Duration;

use async_channel::Receiver;

use super::{error::ControllerResult, foreground::Foreground, version::Version};
use crate::{
    analysis::settling,
    engine::{Simulation, cpu::Tuning},
    platform::{Clock, Instant, spawn_future},
};

const INTERVAL: Duration = Duration::from_millis(500);
/// A copy runs for at most one part in this many of the time.
const SHARE: u32 = 12;
const POLL: Duration = Duration::from_millis(40);
/// These limit how far a copy runs, in cells times generations and in generations. A board too large for a few
/// generations is not tried.
const EFFORT: usize = 1 << 29;
const GENERATIONS: std::ops::RangeInclusive<usize> = 30..=5000;

/// A world on screen, and its generation.
type VersionAndGeneration = (Version, u64);

pub struct SettleDetector {
    found: Option<(VersionAndGeneration, settling::Outcome)>,
    /// The last world that was tried.
    tried: Option<Version>,
    /// The running copy: which world it is of, when it began, and where its outcome will arrive.
    copy: Option<(VersionAndGeneration, Instant, Receiver<settling::Outcome>)>,
    next: Instant,
}

impl SettleDetector {
    pub fn new(now: Instant) -> Self {
        Self { found: None, tried: None, copy: None, next: now }
    }

    /// An outcome stays true for as long as the world only advances.
    pub fn outcome(&self, foreground: &Foreground) -> settling::Outcome {
        let now = foreground.session().generation();
        let holds = |&((version, then), _): &(VersionAndGeneration, _)| {
            foreground
                .steps_since(version)
                .is_some_and(|steps| now.checked_sub(then) == Some(steps))
        };
        self.found.filter(holds).map_or(settling::Outcome::Running, |(_, outcome)| outcome)
    }

    pub fn due(&self, foreground: &Foreground) -> Option<Instant> {
        let (session, shown) = (foreground.session(), foreground.session().engine());
        let last_sample = foreground.population_history().plot.samples.last();
        let should_check = self.tried != Some(foreground.version())
            && !session.is_out_of_sync()
            && (shown.status().movers == 0 || last_sample.is_some_and(|it| it.cells() == 0))
            && EFFORT / shown.setup().size.cells() >= *GENERATIONS.start()
            && self.outcome(foreground) == settling::Outcome::Running;
        (self.copy.is_some() || should_check).then_some(self.next)
    }

    /// Returns whether there is anything new.
    pub async fn update(
        &mut self,
        foreground: &mut Foreground,
        clock: &dyn Clock,
    ) -> ControllerResult<bool> {
        let now = clock.now();
        if self.due(foreground).is_none_or(|due| now < due) {
            return Ok(false);
        }
        self.next = now + POLL;
        if let Some((moment, started, verdict)) = self.copy.take_if(|(.., it)| it.is_closed()) {
            self.next = now + INTERVAL.max((now - started) * SHARE);
            let found = verdict.try_recv().ok().filter(|&it| it != settling::Outcome::Running);
            self.found = found.map(|outcome| (moment, outcome));
            return Ok(found.is_some());
        } else if self.copy.is_some() {
            return Ok(false);
        }

        let world = foreground.session_mut().sync().await?.queue_packed().await?;
        let (notify, verdict) = async_channel::bounded(1);
        self.tried = Some(foreground.version());
        self.copy = Some(((foreground.version(), foreground.session().generation()), now, verdict));
        spawn_future(move || async move {
            let Ok(Some(world)) = world.await else { return };
            let most = (EFFORT / world.size.cells()).min(*GENERATIONS.end()) as u64;
            let mut copy = Simulation::on_cpu(&world, Tuning::single_threaded());
            _ = settling::look_ahead(&mut copy, most).await.map(|outcome| notify.try_send(outcome));
        });
        Ok(false)
    }
}

//! Whether the world on screen has settled. Now and then a copy of it runs ahead in the background.

use std::time::Duration;

use async_channel::Receiver;

use super::{error::Outcome, foreground::Screen, version::Version};
use crate::{
    analysis::settling,
    engine::{Simulation, cpu::Tuning},
    platform::{Clock, Instant, run_apart},
};

const INTERVAL: Duration = Duration::from_millis(500);
/// A copy runs for at most one part in this many of the time.
const SHARE: u32 = 12;
const POLL: Duration = Duration::from_millis(40);
/// How far it runs, in cells times generations and in generations. A board too large for a few is let be.
const EFFORT: usize = 1 << 29;
const GENERATIONS: std::ops::RangeInclusive<usize> = 30..=5000;

/// A world on screen, and its generation.
type Moment = (Version, u64);

pub struct Lookout {
    found: Option<(Moment, settling::Outcome)>,
    /// The last world that was tried.
    tried: Option<Version>,
    /// With when it began.
    copy: Option<(Moment, Instant, Receiver<settling::Outcome>)>,
    next: Instant,
}

impl Lookout {
    pub fn new(now: Instant) -> Self {
        Self { found: None, tried: None, copy: None, next: now }
    }

    /// It holds for as long as only generations pass.
    pub fn outcome(&self, screen: &Screen) -> settling::Outcome {
        let now = screen.session().generation();
        let holds = |&((version, then), _): &(Moment, _)| {
            screen.steps_since(version).is_some_and(|steps| now.checked_sub(then) == Some(steps))
        };
        self.found.filter(holds).map_or(settling::Outcome::Running, |(_, outcome)| outcome)
    }

    pub fn due(&self, screen: &Screen) -> Option<Instant> {
        let (session, shown) = (screen.session(), screen.session().shown());
        let last_sample = screen.chronicle().measured.samples.last();
        let is_worth_trying = self.tried != Some(screen.version())
            && !session.is_away()
            && (shown.status().movers == 0 || last_sample.is_some_and(|it| it.cells() == 0))
            && EFFORT / shown.setup().size.cells() >= *GENERATIONS.start()
            && self.outcome(screen) == settling::Outcome::Running;
        (self.copy.is_some() || is_worth_trying).then_some(self.next)
    }

    /// Returns whether there is anything new.
    pub async fn update(&mut self, screen: &mut Screen, clock: &dyn Clock) -> Outcome<bool> {
        let now = clock.now();
        if self.due(screen).is_none_or(|due| now < due) {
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

        let world = screen.session_mut().under_way().await?.ask_packed().await?;
        let (tell, verdict) = async_channel::bounded(1);
        self.tried = Some(screen.version());
        self.copy = Some(((screen.version(), screen.session().generation()), now, verdict));
        run_apart(move || async move {
            let Ok(Some(world)) = world.await else { return };
            let most = (EFFORT / world.size.cells()).min(*GENERATIONS.end()) as u64;
            let mut copy = Simulation::on_cpu(&world, Tuning::alone());
            _ = settling::look_ahead(&mut copy, most).await.map(|outcome| tell.try_send(outcome));
        });
        Ok(false)
    }
}

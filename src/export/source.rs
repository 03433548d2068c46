//! An export's source, addressed by the clip's time. All times here are in milliseconds.

use super::{ExportError, Options, Source};
use crate::{
    engine::{Processor, Setup, Simulation},
    platform::Platform,
    record::{Millis, Replay, Retiming, ViewState},
    render::Framing,
    world::{Command, Edges, Size},
};

/// Without this margin, rounding could put a quotient that should be whole just below that.
const EPSILON: f64 = 1e-6;

pub struct SourcePlayer {
    playing: Playing,
    retiming: Retiming,
    pub frames: u64,
}

enum Playing {
    World {
        simulation: Box<Simulation>,
        /// The generation and the board size that the clip begins with.
        first: (u64, Size),
        generations: u64,
        speed: f64,
        view_state: ViewState,
    },
    Recording(Box<Replay>),
}

impl SourcePlayer {
    pub async fn new(
        source: Source,
        processor: &Processor,
        options: &Options,
    ) -> Result<Self, ExportError> {
        let (timing, fps, traces) =
            (options.timing, f64::from(options.fps), source.needs_traces(options));
        let (playing, duration, idle) = match source {
            Source::World { world, generations, speed, view_state } => {
                let (first, speed) = ((world.generation, world.size()), speed.unwrap_or(fps));
                let mut simulation = Box::new(Simulation::new(processor, world).await?);
                simulation.keep_traces(traces).await?;
                let duration = generations as f64 / speed * 1000.0;
                (
                    Playing::World { simulation, first, generations, speed, view_state },
                    duration,
                    Vec::new(),
                )
            }
            Source::Recording(recording) => {
                let (duration, idle) =
                    (recording.timeline.duration() as f64, recording.timeline.idle());
                let mut replay =
                    Replay::new(*recording, processor, Platform::system().clock).await?;
                replay.session.keep_traces(traces).await?;
                (Playing::Recording(replay.into()), duration, idle)
            }
        };
        let retiming = Retiming::new(timing, duration, &idle);
        if retiming.length() <= 0.0 && (timing.from > 0 || timing.to.is_some()) {
            return Err(ExportError::NothingLeft {
                from: timing.from as f64 / 1000.0,
                end: retiming.end / 1000.0,
            });
        }
        // A trimmed clip ends just before its end time, so that it has its exact length. Any other also shows
        // the last board.
        let before_end = (retiming.length() / 1000.0 * fps - EPSILON).ceil() as u64;
        let frames = before_end.saturating_add(timing.to.is_none().into()).max(1);
        Ok(Self { playing, retiming, frames })
    }

    pub fn length(&self) -> f64 {
        self.retiming.length()
    }

    /// Lets a world play on past the clip's end. A recording does not, because its author has cut off what follows.
    pub fn play_past_end(&mut self) {
        if let Playing::World { generations, .. } = &mut self.playing {
            (*generations, self.retiming.end) = (u64::MAX, f64::INFINITY);
        }
    }

    /// Returns a world's fixed framing. A recording has a camera of its own, and gives `None`.
    pub fn view(&self) -> Option<Framing> {
        if let Playing::World { view_state, .. } = &self.playing {
            Some(view_state.framing)
        } else {
            None
        }
    }

    pub fn simulation(&self) -> &Simulation {
        match &self.playing {
            Playing::World { simulation, .. } => simulation,
            Playing::Recording(replay) => replay.session.engine(),
        }
    }

    fn source_time(&self, time: f64) -> f64 {
        self.retiming.source_time(time.max(0.0)).min(self.retiming.end)
    }

    /// Returns the view in the coordinates of this board. The time may be beyond the clip's ends.
    pub fn framing(&self, time: f64, board: Setup) -> Framing {
        match &self.playing {
            Playing::World { view_state, first: (_, first), .. } if board.edges == Edges::Grow => {
                view_state.framing.fixed_on(*first).shifted(-board.offset)
            }
            Playing::World { view_state, .. } => view_state.framing,
            Playing::Recording(replay) => {
                replay.timeline().framing((self.source_time(time) + EPSILON) as Millis, board)
            }
        }
    }

    /// Brings the simulation to a time, which is no earlier than the last.
    pub async fn seek(&mut self, time: f64) -> Result<(&mut Simulation, ViewState), ExportError> {
        let time = self.source_time(time);
        match &mut self.playing {
            Playing::World { simulation, first, generations, speed, view_state } => {
                let wanted = ((time / 1000.0 * *speed + EPSILON) as u64).min(*generations);
                let done = simulation.status().generation - first.0;
                simulation.apply(&Command::Advance(wanted.saturating_sub(done))).await?;
                simulation.finish().await?;
                Ok((simulation, view_state.clone()))
            }
            Playing::Recording(replay) => {
                let time = (time + EPSILON) as Millis;
                replay.seek(time, |_| {}).await?;
                replay.mismatch().cloned().map_or(Ok(()), Err)?;
                let view_state = replay.view_state(time);
                Ok((replay.session.simulation().await?, view_state))
            }
        }
    }
}

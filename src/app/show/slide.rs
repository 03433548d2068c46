//! One world of a show. It has a controller of its own with no data folder, so nothing of it is autosaved, and all
//! its memory goes with it.

use std::time::Duration;

use glam::DVec2;

use super::observer::{Observation, Observer};
use crate::{
    analysis::settling::Outcome,
    controller::{ControllerHandle, Edit, LoadedFile, Notice, Request, Start, StatusReport},
    export::CameraSpring,
    platform::{Platform, Task, random_seed, start_future},
    record::{Speed, ViewState},
    render::{Camera, Hardware, Look, Scene},
    world::{Edges, Palette, Size, WorldOptions},
};

/// The camera takes about ten seconds to get anywhere. This is in radians a millisecond.
const STIFFNESS: f64 = 0.0004;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(500);
/// After a sample of a large board, the next waits this many times as long as that one took.
const SAMPLE_REST: u32 = 3;

/// What every world of a show is started with.
pub struct SlideSettings {
    pub hardware: Hardware,
    pub platform: Platform,
    pub look: Look,
    pub palette: Palette,
    pub speed: Speed,
    /// The board of a world that does not name its own.
    pub board: Size,
    /// The window's size in pixels.
    pub pixels: DVec2,
}

/// Why a world cannot go on.
pub enum Failure {
    /// It could not be started or drawn, as when its board is too large.
    World(String),
    /// The device is lost, for this reason.
    Device(String),
}

enum Sampling {
    /// The next sample is due at this time.
    Waiting(Observer, Duration),
    /// A sample has been running since this time.
    Running(Task<Option<(Observer, Observation)>>, Duration),
}

/// All its times are by the show's clock.
pub struct Slide {
    pub controller: ControllerHandle,
    pub report: Option<StatusReport>,
    /// When its first picture was ready.
    pub shown_at: Option<Duration>,
    /// When the world was first seen to have died or settled.
    pub settled_at: Option<Duration>,
    is_meant_to_play: bool,
    /// Whether there is a device to draw with, and so a picture to wait for.
    is_drawn: bool,
    /// Words and drawings are meant to be seen whole, so the camera does not move in on them.
    is_shown_whole: bool,
    /// The camera knows where to begin.
    has_aimed: bool,
    spring: CameraSpring,
    sampling: Sampling,
}

impl Slide {
    pub fn start(file: LoadedFile, settings: &SlideSettings) -> Self {
        let soup = |choices: WorldOptions| choices.origin(settings.board, random_seed());
        let (origin, loaded, script) = match file {
            LoadedFile::Soup(choices) => (soup(choices), None, None),
            LoadedFile::Script(script) => (script.origin, None, Some(script)),
            file => (soup(WorldOptions::default()), Some(file), None),
        };
        let (look, palette) = (Some(settings.look), Some(settings.palette));
        let view_state = ViewState { look, palette, ..ViewState::default() };
        let start = Start {
            hardware: settings.hardware.clone(),
            origin,
            loaded,
            view_state,
            data_folder: None,
        };
        // A show draws every frame, so it need not be woken.
        let mut controller = ControllerHandle::start(start, settings.platform.clone(), || ());
        let is_shown_whole = script.is_some();
        script.into_iter().for_each(|script| controller.send(Request::Edit(Edit::Script(script))));
        controller.send(Request::Speed(settings.speed));
        controller.send(Request::Play(false));
        Self {
            controller,
            report: None,
            shown_at: None,
            settled_at: None,
            is_meant_to_play: false,
            is_drawn: settings.hardware.display.is_some(),
            is_shown_whole,
            has_aimed: false,
            spring: CameraSpring::new(settings.pixels, STIFFNESS),
            sampling: Sampling::Waiting(Observer::new(), Duration::ZERO),
        }
    }

    /// Takes the controller's news, and keeps the world playing or paused.
    pub fn update(&mut self, now: Duration, plays: bool) -> Result<(), Failure> {
        let updates = self.controller.updates();
        for notice in updates.notices {
            match notice {
                Notice::Lost(reason) => return Err(Failure::Device(reason)),
                Notice::Ended(reason) => return Err(Failure::World(reason.unwrap_or_default())),
                Notice::WorldError(reason) if self.shown_at.is_none() => {
                    return Err(Failure::World(reason));
                }
                _ => {}
            }
        }
        self.report = updates.report;
        let Some(report) = &self.report else { return Ok(()) };
        if self.has_aimed && (report.board.is_some() || !self.is_drawn) {
            self.shown_at.get_or_insert(now);
        }
        if report.handled == self.controller.sent() && self.shown_at.is_some() {
            let has_stopped = self.is_meant_to_play && !report.playing;
            if has_stopped && report.flash_warning {
                // The strobe guard is always on, so there is no need to ask.
                self.controller.send(Request::AcceptFlashing(true));
            } else if has_stopped {
                // A recording has ended, or a board can grow no further.
                self.settled_at.get_or_insert(now);
            }
            self.play(plays);
        }
        self.sample(now)
    }

    pub fn is_replay(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.replay.is_some())
    }

    pub fn play(&mut self, plays: bool) {
        if std::mem::replace(&mut self.is_meant_to_play, plays) != plays {
            self.controller.send(Request::Play(plays));
        }
    }

    fn sample(&mut self, now: Duration) -> Result<(), Failure> {
        let Some(report) = &self.report else { return Ok(()) };
        match &mut self.sampling {
            Sampling::Waiting(observer, due) if now >= *due => {
                let mut observer = std::mem::replace(observer, Observer::new());
                let (world, offset, camera) =
                    (self.controller.snapshot(), report.setup.offset, self.spring);
                let task = start_future(move || async move {
                    let observation = observer.observe(&*world.await?, offset, camera).await;
                    Some((observer, observation))
                });
                self.sampling = Sampling::Running(task, now);
            }
            Sampling::Running(task, began) if task.is_done() => {
                let due = now + SAMPLE_INTERVAL.max((now - *began) * SAMPLE_REST);
                let sampled = task.try_take().and_then(Result::ok).flatten();
                let (observer, observation) =
                    sampled.ok_or_else(|| Failure::World("a world could not be read".into()))?;
                self.sampling = Sampling::Waiting(observer, due);
                self.spring.aim_at(observation.target);
                self.has_aimed = true;
                // A recording may rest, and then go on.
                let has_settled = observation.has_settled || report.outcome != Outcome::Running;
                if has_settled && report.replay.is_none() {
                    self.settled_at.get_or_insert(now);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn move_camera(&mut self, time: Duration) {
        self.spring = self.spring.after(time.as_secs_f64() * 1000.0);
    }

    /// Returns `None` until the camera knows where to begin.
    pub fn camera(&self, settings: &SlideSettings) -> Option<Camera> {
        let setup = self.shown_at.and(self.report.as_ref())?.setup_on_screen();
        let (whole, grows) =
            (Camera::fitting(setup.size, settings.pixels), setup.edges == Edges::Grow);
        if self.is_shown_whole && !grows {
            return Some(whole);
        }
        let framing = self.spring.framing().shifted(-setup.offset);
        Some(whole.filling(!grows).over_growing_board(grows).showing(framing))
    }

    pub fn scene(&self, settings: &SlideSettings) -> Option<Scene> {
        let board = self.report.as_ref()?.board.clone()?;
        Some(Scene {
            diamonds: true,
            ..Scene::plain(board, self.camera(settings)?, settings.look, settings.palette)
        })
    }
}

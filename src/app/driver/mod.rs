//! Owns the world on behalf of the window: carries out requests, keeps the pace, and reports.

mod link;
mod live;
mod messages;
mod pace;
mod playback;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use link::Link;
use live::Live;
pub use messages::{
    Edit, Hardware, Notice, Opening, Purpose, Region, ReplayReport, Report, Request, Turn,
};
pub use pace::Meter;
use pace::{Pace, SLICE};
use playback::Playback;

use crate::{
    engine::{Census, Engine, EngineError, Gpu, gpu::BoardHandle},
    formats::{FormatError, Overrides},
    record::{self, Millis, RecordError, Shot},
    session::{Gesture, Position, Session, SessionError},
    store::{self, Autosave, StoreError},
    world::{Command, Point, World},
};

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(30);
const CENSUS_INTERVAL: Duration = Duration::from_millis(100);
/// Counting and saving each take at most one part in this many of a playing world's time.
const CHORE_SHARE: u32 = 12;
const REPLAY_STEP: Millis = 50;

#[derive(Debug, thiserror::Error)]
enum DriverError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("{0}")]
    Refused(&'static str),
}

pub struct Driver {
    hardware: Hardware,
    live: Live,
    /// While a recording plays, the live world waits behind it.
    playback: Option<Playback>,
    playing: bool,
    pace: Pace,
    meter: Meter,
    flashing_accepted: bool,
    flash_warning: bool,
    probe: Option<Point>,
    shot: Shot,
    /// The recorder has yet to sample the shot.
    shot_waits: bool,
    census: (u64, Census),
    census_outdated: bool,
    next_census: Instant,
    data_folder: Option<PathBuf>,
    autosave: Option<Autosave>,
    autosaved: Position,
    next_autosave: Instant,
    /// The device is gone.
    stopped: bool,
    handled: u64,
    notices: Vec<Notice>,
}

impl Driver {
    pub fn new(
        hardware: Hardware,
        world: World,
        data_folder: Option<PathBuf>,
    ) -> Result<Self, SessionError> {
        let now = Instant::now();
        Ok(Self {
            live: Live::new(Session::new(Engine::on_gpu_or_cpu(hardware.engine_gpu(), world)?)?),
            hardware,
            playback: None,
            playing: false,
            pace: Pace::new(now),
            meter: Meter::default(),
            flashing_accepted: false,
            flash_warning: false,
            probe: None,
            shot: Shot::default(),
            shot_waits: false,
            census: Default::default(),
            census_outdated: true,
            next_census: now,
            autosave: data_folder.as_deref().map(Autosave::new),
            data_folder,
            autosaved: 0,
            next_autosave: now + AUTOSAVE_INTERVAL,
            stopped: false,
            handled: 0,
            notices: Vec::new(),
        })
    }

    /// The engine whose world is on screen.
    fn engine(&mut self) -> &mut Engine {
        self.playback
            .as_mut()
            .map_or(&mut self.live.session, |playback| &mut playback.session)
            .engine()
    }

    fn board(&mut self) -> Option<BoardHandle> {
        self.engine().board().or_else(|| {
            let gpu = self.hardware.gpu.clone()?;
            BoardHandle::showing(&gpu, &self.engine().snapshot().ok()?).ok()
        })
    }

    fn report(&mut self) -> Report {
        Report {
            handled: self.handled,
            setup: self.engine().setup(),
            status: self.engine().status(),
            board: self.board(),
            census: self.census,
            playing: self.playing,
            speed: self.pace.speed,
            generations_per_second: self.meter.rate(),
            flash_warning: self.flash_warning,
            can_undo: self.playback.is_some() || self.live.session.can_undo(),
            can_redo: self.playback.is_none() && self.live.session.can_redo(),
            rewind: self.live.session.rewind_range(),
            recording: self.live.is_recording(),
            previous_session: self.autosave.as_ref().and_then(Autosave::previous),
            replay: self.playback.as_mut().map(Playback::report),
        }
    }

    /// Runs a piece of work, and turns its failure into a notice.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), DriverError>) {
        let Some(error) = (!self.stopped).then(|| work(self).err()).flatten() else { return };
        let Some(lost) = self.hardware.gpu.as_ref().and_then(|gpu| gpu.check().err()) else {
            return self.notices.push(Notice::Error(error.to_string()));
        };
        (self.stopped, self.playing, self.playback) = (true, false, None);
        let rescued = self.live.session.rescue(Duration::from_secs(3)).is_ok()
            && self.save_for_next_start().is_ok();
        let comfort =
            if rescued { "\nThe world was saved, and the next start will offer it." } else { "" };
        self.notices.push(Notice::Fatal(format!("{lost}{comfort}")));
    }

    fn handle(&mut self, request: Request) {
        self.attempt(|driver| driver.carry_out(request));
    }

    fn carry_out(&mut self, request: Request) -> Result<(), DriverError> {
        self.census_outdated |= !matches!(request, Request::Look(probe, _) if probe == self.probe);
        match (request, &mut self.playback) {
            (Request::Edit(Edit::Undo) | Request::CloseReplay, Some(_)) => {
                self.play(false)?;
                self.playback = None;
                self.notices.push(Notice::Info(
                    "Closed the replay. This is the world from before it.".into(),
                ));
            }
            (Request::Edit(_) | Request::StartRecording(_), Some(_)) => {
                return Err(DriverError::Refused("this is a replay: take over from here first"));
            }
            (Request::Edit(edit), None) => self.edit(edit)?,
            (Request::Play(playing), _) => self.play(playing)?,
            (Request::AcceptFlashing(accepted), _) => {
                (self.flashing_accepted, self.flash_warning) = (accepted, false);
                self.play(accepted)?;
            }
            (Request::Speed(speed), _) => {
                self.pace.speed = speed;
                self.live.record(|recorder, time, _| recorder.paced(time, speed))?;
            }
            (Request::Step { forward }, _) => self.step(forward)?,
            (Request::Look(probe, shot), _) => {
                (self.probe, self.shot, self.shot_waits) = (probe, shot, true)
            }
            (Request::Copy(region, purpose), _) => {
                let pattern = self.engine().snapshot()?.region(region.0, region.1);
                self.notices.push(Notice::Copied(pattern.into(), purpose));
            }
            (Request::Snapshot, _) => {
                let world = self.engine().snapshot()?;
                self.notices.push(Notice::Snapshot(world.into()));
            }
            (Request::Open(path, overrides), _) => self.open_path(path, &overrides)?,
            (Request::Save(path, output), _) => {
                let world = self.engine().snapshot()?;
                store::save(&world, output, &path)?;
                self.notices.push(Notice::Saved(path));
                self.notices.extend(output.losses(&world).map(Notice::Info));
            }
            (Request::StartRecording(path), None) => {
                let path = path.map_or_else(|| self.new_recording_path(), Ok)?;
                let moved =
                    self.live.start_recording(path, self.playing, self.pace.speed, &self.shot)?;
                self.notices.extend(moved.map(|old| {
                    Notice::Info(format!("The file that had this name is now {}", old.display()))
                }));
            }
            (Request::StopRecording, _) => {
                self.notices.extend(self.live.stop_recording()?.map(Notice::Recorded))
            }
            (Request::Seek(time), Some(playback)) => playback.seek(time),
            (Request::ReplayRate(rate), Some(playback)) => playback.rate = rate,
            (Request::TakeOver, Some(playback)) => {
                let world = playback.session.engine().snapshot()?;
                self.load(world)?;
            }
            (
                Request::Seek(_)
                | Request::ReplayRate(_)
                | Request::TakeOver
                | Request::CloseReplay,
                None,
            ) => {}
        }
        Ok(())
    }

    fn play(&mut self, playing: bool) -> Result<(), DriverError> {
        if playing == self.playing {
            return Ok(());
        }
        (self.playing, self.meter) = (playing, Meter::default());
        self.pace.restart(Instant::now());
        match &mut self.playback {
            Some(playback) => {
                playback.seek(if playing && playback.has_ended() { 0 } else { playback.time() })
            }
            None => self.live.record(|recorder, time, _| recorder.played(time, playing))?,
        }
        Ok(())
    }

    fn step(&mut self, forward: bool) -> Result<(), DriverError> {
        self.play(false)?;
        match &mut self.playback {
            Some(playback) if forward => playback.seek(playback.time() + REPLAY_STEP),
            Some(playback) => playback.seek(playback.time().saturating_sub(REPLAY_STEP)),
            None if forward => {
                self.live.apply(&Command::Advance(1), Gesture::Continues)?;
                self.live.record(|recorder, time, session| recorder.tick(time, session))?;
            }
            None => self
                .live
                .edit(Edit::Rewind(self.live.session.rewind_range().0.saturating_sub(1)))?,
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<(), DriverError> {
        if matches!(edit, Edit::Undo | Edit::Redo | Edit::Rewind(_)) {
            self.play(false)?;
        }
        let before = self.engine().setup();
        self.live.edit(edit)?;
        if self.engine().setup() != before {
            self.pace.restart(Instant::now());
        }
        Ok(())
    }

    /// Makes a world the live one, paused, in a way that can be undone.
    fn load(&mut self, world: World) -> Result<(), DriverError> {
        self.live.apply(&Command::Load(world.into()), Gesture::Begins)?;
        self.play(false)?;
        self.playback = None;
        Ok(())
    }

    /// For the file that the window starts with.
    pub fn open(&mut self, opening: Opening) {
        self.attempt(|driver| driver.take_in(opening));
    }

    fn open_path(&mut self, path: PathBuf, overrides: &Overrides) -> Result<(), DriverError> {
        let foreign = match store::open(&path, overrides) {
            Err(StoreError::Format { cause: FormatError::Rule { rule, reason }, .. }) => {
                format!("the rule {rule} ({reason})")
            }
            Err(StoreError::Format { cause: FormatError::Topology { kind, .. }, .. }) => {
                kind.into()
            }
            document => {
                self.take_in(Opening::of(document?).map_err(StoreError::opening(&path))?)?;
                self.notices.push(Notice::Opened(path));
                return Ok(());
            }
        };
        self.notices.push(Notice::Foreign(path, foreign));
        Ok(())
    }

    pub fn tell(&mut self, warnings: Vec<String>) {
        self.notices.extend(warnings.into_iter().map(Notice::Info));
    }

    fn take_in(&mut self, opening: Opening) -> Result<(), DriverError> {
        match opening {
            Opening::Library(patterns) => self.notices.push(Notice::Library(patterns)),
            Opening::World(opened) => {
                let living = opened.world.live_bounds();
                self.load(opened.world)?;
                self.notices.extend(living.map(Notice::Living));
                self.tell(opened.warnings);
            }
            Opening::Recording(mut recording) => {
                self.tell(std::mem::take(&mut recording.warnings));
                let playback = Playback::new(*recording, self.hardware.engine_gpu())?;
                self.play(false)?;
                self.playback = Some(playback);
                self.play(true)?;
            }
        }
        Ok(())
    }

    fn new_recording_path(&self) -> Result<PathBuf, DriverError> {
        let data_folder = self
            .data_folder
            .as_ref()
            .ok_or(DriverError::Refused("there is no data folder; set SPORELIFE_DATA"))?;
        let folder = data_folder.join("recordings");
        std::fs::create_dir_all(&folder).map_err(StoreError::writing(&folder))?;
        Ok(store::first_free(|number| folder.join(format!("take-{number}.{}", record::EXTENSION))))
    }

    /// Does what is due, and says whether there is anything new to show.
    fn work(&mut self) -> bool {
        let (playing, notices) = (self.playing, self.notices.len());
        let mut changed = false;
        self.attempt(|driver| {
            changed = driver.advance().inspect_err(|_| driver.playing = false)?;
            driver.census_outdated |= changed;
            changed |= driver.do_chores()?;
            Ok(())
        });
        changed || playing != self.playing || notices != self.notices.len()
    }

    fn advance(&mut self) -> Result<bool, DriverError> {
        let flashes = self.engine().setup().rule.flashes();
        self.flashing_accepted &= flashes;
        if self.playing && flashes && !self.flashing_accepted {
            self.flash_warning = true;
            self.play(false)?;
        }
        let (started, before) = (Instant::now(), self.engine().status().generation);
        match &mut self.playback {
            Some(playback) if self.playing || playback.is_catching_up() => {
                let was_right = playback.replay.mismatch().is_none();
                playback.work(self.playing)?;
                let mismatch = playback.replay.mismatch().filter(|_| was_right);
                self.notices.extend(mismatch.map(|mismatch| Notice::Error(mismatch.to_string())));
                self.playing &= !playback.has_ended();
            }
            None if self.playing => {
                let due = self.pace.due(started);
                if due == 0 {
                    return Ok(false);
                }
                self.live.apply(&Command::Advance(due), Gesture::Continues)?;
                self.pace.took(due, started.elapsed());
            }
            _ => return Ok(false),
        }
        // Frames that queued up behind this slice should not be timed as part of the next.
        self.hardware.gpu.as_ref().map(Gpu::drain).transpose()?;
        let advanced = self.engine().status().generation.saturating_sub(before);
        self.meter.count(Instant::now(), advanced);
        Ok(true)
    }

    fn do_chores(&mut self) -> Result<bool, DriverError> {
        if self.shot_waits {
            let shot = &self.shot;
            self.shot_waits = self.live.record(|recorder, time, _| recorder.sample(time, shot))?;
        }
        let started = Instant::now();
        if self.is_unsaved() && started >= self.next_autosave {
            let saved = self.save_for_next_start();
            self.next_autosave =
                Instant::now() + AUTOSAVE_INTERVAL.max(started.elapsed() * CHORE_SHARE);
            saved?;
        }
        let started = Instant::now();
        let counts = self.census_outdated && (!self.playing || started >= self.next_census);
        if counts {
            let probe = self.probe;
            self.census_outdated = false;
            self.census = (self.engine().status().generation, self.engine().census(probe)?);
            self.next_census = started + CENSUS_INTERVAL.max(started.elapsed() * CHORE_SHARE);
        }
        Ok(counts)
    }

    fn is_unsaved(&self) -> bool {
        self.autosave.is_some() && self.autosaved != self.live.session.position()
    }

    fn save_for_next_start(&mut self) -> Result<(), DriverError> {
        // A failure is told once, and not again until the world has changed.
        self.autosaved = self.live.session.position();
        let autosave =
            self.autosave.as_mut().ok_or(DriverError::Refused("there is no data folder"))?;
        Ok(autosave.save(&self.live.session.engine().snapshot()?)?)
    }

    /// How long until something is due. Paused and untouched, nothing ever is.
    fn rest(&self) -> Option<Duration> {
        let now = Instant::now();
        let motion = match &self.playback {
            Some(playback) if playback.is_catching_up() => Some(Duration::ZERO),
            Some(_) => self.playing.then_some(SLICE / 2),
            None => self.playing.then(|| self.pace.rest(now)),
        };
        let sample = self.shot_waits.then_some(SLICE);
        let census = self.census_outdated.then(|| self.next_census - now);
        let autosave = self.is_unsaved().then(|| self.next_autosave - now);
        [motion, sample, census, autosave].into_iter().flatten().min().filter(|_| !self.stopped)
    }

    fn close(&mut self) {
        self.handle(Request::StopRecording);
        if self.is_unsaved() {
            self.attempt(Self::save_for_next_start);
        }
    }
}

//! The controller's parts, and the status report that is made from them.

use std::{path::PathBuf, sync::Arc};

use glam::IVec2;

use super::{
    autosaver::Autosaver,
    census::CensusPoller,
    engine_switch::EngineSwitch,
    error::ControllerResult,
    foreground::Foreground,
    loaded_file::{LoadedFile, OpenedFrom},
    messages::{Notice, StatusReport},
    outbox::Outbox,
    play_state::PlayState,
    playback::Playback,
    provenance::{OpenedFile, Provenance},
    saver::Saver,
    settle_detector::SettleDetector,
    user_data::UserData,
    version::WorldId,
    workspace::Workspace,
};
use crate::{
    formats::Opened,
    platform::{HEAVY, Platform, offload},
    record::{Replay, ViewState},
    render::Hardware,
    session::{Gesture, Session},
    world::{Command, Origin, Region, World},
};

/// What a controller starts with.
pub struct Start {
    pub hardware: Hardware,
    /// The first world starts from this, unless `loaded` is a world.
    pub origin: Origin,
    pub loaded: Option<LoadedFile>,
    /// How the world is shown until the first [`Request::Watch`](super::Request::Watch).
    pub view_state: ViewState,
    pub data_folder: Option<PathBuf>,
}

pub struct Controller {
    pub foreground: Foreground,
    pub engine_switch: EngineSwitch,
    pub play_state: PlayState,
    pub census_poller: CensusPoller,
    pub settle_detector: SettleDetector,
    pub saver: Saver,
    /// This is `None` if there is no data folder.
    pub user_data: Option<UserData>,
    pub data_folder: Option<PathBuf>,
    /// The board offset that the last [`Request::Offset`](super::Request::Offset) gave.
    pub sender_offset: IVec2,
    pub platform: Platform,
    pub outbox: Outbox,
}

impl Controller {
    pub async fn new(start: Start, platform: Platform, outbox: Outbox) -> ControllerResult<Self> {
        let Start { hardware, origin, loaded, view_state, data_folder } = start;
        let (world, provenance, loaded) = match loaded {
            Some(LoadedFile::World { opened, living, from }) => {
                let (world, provenance, notices) = split_opened(*opened, living, from);
                notices.into_iter().for_each(|notice| outbox.notify_with_report(notice));
                (world, provenance, None)
            }
            other => (
                offload(HEAVY, move || origin.checked_world()).await?,
                Provenance::of_soup(origin),
                other,
            ),
        };
        let session =
            Session::new(&hardware.processor, world.into(), platform.clock.clone()).await?;
        let (folder, now) = (data_folder.as_deref(), platform.clock.now());
        let autosaver = folder.map(|folder| Autosaver::new(&platform, folder, outbox.clone()));
        let mut controller = Self {
            engine_switch: EngineSwitch::new(&hardware),
            foreground: Foreground::new(
                Workspace::new(session, provenance, autosaver, view_state),
                hardware,
            )
            .await?,
            play_state: PlayState::new(now),
            census_poller: CensusPoller::new(now),
            settle_detector: SettleDetector::new(now),
            saver: Saver::new(platform.disk.clone(), outbox.clone()),
            user_data: folder.map(|folder| UserData::new(&platform, folder, outbox.clone())),
            data_folder,
            sender_offset: IVec2::ZERO,
            platform,
            outbox,
        };
        if let Some(loaded) = loaded {
            controller.open_loaded(loaded).await?;
        }
        Ok(controller)
    }

    /// Whether the world has stopped, and the report does not yet show where.
    pub fn is_catching_up(&self) -> bool {
        let is_stale = self
            .foreground
            .board_update_due()
            .or(self.census_poller.due(&self.foreground))
            .is_some();
        !self.play_state.is_playing()
            && (is_stale || self.foreground.is_waiting() || self.census_poller.is_waiting())
    }

    pub fn report(&self, handled: u64) -> StatusReport {
        let (shown, own) = (self.foreground.session().engine(), &self.foreground.workspace.session);
        let replay = self.foreground.playback().map(Playback::report);
        // A replay has no file, soup or source of its own.
        let provenance = self
            .foreground
            .workspace
            .provenance
            .get(&own.lineage().start)
            .filter(|_| replay.is_none());
        StatusReport {
            handled,
            world: WorldId {
                is_replay: replay.is_some(),
                start: self.foreground.session().lineage().start,
            },
            setup: shown.setup(),
            status: shown.status(),
            engine: self.foreground.hardware.processor.clone(),
            gpu_engine: self.engine_switch.gpu_engine(&self.foreground.hardware),
            board: self.foreground.board_updates.board.clone(),
            is_catching_up: self.is_catching_up(),
            census: self.census_poller.census,
            plot: self.foreground.population_history().plot.clone(),
            outcome: self.settle_detector.outcome(&self.foreground),
            pointed: self.census_poller.pointed,
            playing: self.play_state.is_playing(),
            speed: self.play_state.pacer.speed,
            generations_per_second: self.play_state.meter.rate(),
            flash_warning: self.play_state.warns_of_flashing(),
            can_undo: replay.is_some() || own.can_undo(),
            can_redo: replay.is_none() && own.can_redo(),
            rewind: own.rewind_range(),
            recording: self.foreground.workspace.is_recording(),
            file: self.saver.file_of(own.lineage().start).filter(|_| replay.is_none()),
            origin: provenance.and_then(|it| it.origin).filter(|_| !own.lineage().is_edited),
            soup: provenance.and_then(Provenance::soup),
            is_edited: own.lineage().is_edited,
            source: provenance.and_then(|it| it.source.clone()),
            replay,
        }
    }

    pub fn play(&mut self, playing: bool) {
        if !self.play_state.set_playing(playing, self.platform.clock.now()) {
            return;
        }
        self.hurry_autosave();
        match self.foreground.playback_mut() {
            Some(playback) if playing && playback.has_ended() => playback.rewind(),
            Some(playback) => playback.seek(playback.time()),
            None => {
                self.foreground.workspace.record(|recorder, time, _| recorder.played(time, playing))
            }
        }
    }

    /// Makes the next autosave come within moments, because the user has just done something.
    pub fn hurry_autosave(&mut self) {
        self.foreground.workspace.autosaver.iter_mut().for_each(Autosaver::hurry);
    }

    /// Calls [`EngineSwitch::update`]. An engine that fails to start does not stop the one that is playing.
    pub async fn update_engine(&mut self) -> bool {
        let before = self.foreground.hardware.processor.choice();
        let outcome = self.engine_switch.update(&mut self.foreground).await;
        if self.foreground.hardware.processor.choice() != before {
            self.play_state.pacer.restart(self.platform.clock.now());
        }
        let notify = |error| match self.engine_switch.is_required {
            true => self.outbox.notify(Notice::Ended(Some(format!("{error}")))),
            false => {
                let engine = self.foreground.hardware.processor.title();
                self.outbox.notify_error(format!("the {engine} goes on, because {error}"))
            }
        };
        outcome.map_err(notify).unwrap_or(true)
    }

    /// Makes a world the user's own, paused, in a way that can be undone.
    pub async fn load(&mut self, world: World, provenance: Provenance) -> ControllerResult {
        let workspace = &mut self.foreground.workspace;
        workspace.apply(&Command::Load(world.into()), Gesture::Begins).await?;
        workspace.set_provenance(provenance);
        self.play(false);
        self.foreground.set_playback(None);
        Ok(())
    }

    pub async fn open_loaded(&mut self, loaded: LoadedFile) -> ControllerResult {
        match loaded {
            LoadedFile::Soup(choices) => self.outbox.notify(Notice::Soup(choices)),
            LoadedFile::Script(script) => self.outbox.notify(Notice::Script(script)),
            LoadedFile::Library(patterns) => self.outbox.notify(Notice::Library(patterns)),
            LoadedFile::World { opened, living, from } => {
                let (world, provenance, notices) = split_opened(*opened, living, from);
                self.load(world, provenance).await?;
                notices.into_iter().for_each(|notice| self.outbox.notify_with_report(notice));
            }
            LoadedFile::Recording(mut recording, path) => {
                let (warnings, clock) =
                    (std::mem::take(&mut recording.warnings), self.platform.clock.clone());
                let clip = recording.header.clip;
                let mut replay =
                    Replay::new(*recording, &self.foreground.hardware.processor, clock.clone())
                        .await?;
                replay.session.keep_traces(self.foreground.keeps_traces()).await?;
                // The user's own world must finish first, because nothing collects its results while a replay
                // is shown.
                self.foreground.workspace.session.simulation().await?.finish().await?;
                self.play(false);
                self.foreground.set_playback(Some(Playback::new(
                    replay,
                    path.clone(),
                    clip.timing,
                    clock,
                    self.outbox.clone(),
                )));
                self.play(true);
                self.outbox.notify_with_report(Notice::Replaying(path, clip));
                warnings
                    .into_iter()
                    .for_each(|warning| self.outbox.notify_with_report(Notice::Info(warning)));
            }
        }
        Ok(())
    }
}

/// Splits an opened file into its world, its provenance and the notices for the user.
fn split_opened(
    opened: Opened,
    living: Option<Region>,
    from: OpenedFrom,
) -> (World, Provenance, Vec<Notice>) {
    let Opened { world, warnings, about, .. } = opened;
    let source = Arc::new(OpenedFile { from, about });
    let mut notices = vec![Notice::Opened(source.clone())];
    notices.extend(warnings.into_iter().map(Notice::Info).chain(living.map(Notice::Living)));
    (world, Provenance { origin: None, source: Some(source) }, notices)
}

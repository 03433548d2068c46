//! The conductor's parts, and the report that they add up to.

use std::{path::PathBuf, sync::Arc};

use glam::IVec2;

use super::{
    autosaver::Autosaver,
    census::Tally,
    engine_switch::Engines,
    error::Outcome,
    foreground::Screen,
    loaded_file::{Opening, Provenance},
    messages::{Notice, Report},
    outbox::Outbox,
    play_state::Transport,
    playback::Playback,
    provenance::{Past, Source},
    saver::Saver,
    settle_detector::Lookout,
    user_data::Shelf,
    version::WorldId,
    workspace::Workspace,
};
use crate::{
    formats::Opened,
    platform::{HEAVY, Platform, offload},
    record::Replay,
    render::{Hardware, Look},
    session::{Gesture, Session},
    world::{Command, Origin, Region, World},
};

/// What a conductor starts with.
pub struct Start {
    pub hardware: Hardware,
    /// Of the first world, unless the opening is one.
    pub origin: Origin,
    pub opening: Option<Opening>,
    pub look: Look,
    pub data_folder: Option<PathBuf>,
}

pub struct Conductor {
    pub screen: Screen,
    pub engines: Engines,
    pub transport: Transport,
    pub tally: Tally,
    pub lookout: Lookout,
    pub saver: Saver,
    /// Absent without a data folder.
    pub shelf: Option<Shelf>,
    pub data_folder: Option<PathBuf>,
    /// As the last [`Request::Offset`](super::Request::Offset) gave it.
    pub sender_offset: IVec2,
    pub platform: Platform,
    pub outbox: Outbox,
}

impl Conductor {
    pub async fn new(start: Start, platform: Platform, outbox: Outbox) -> Outcome<Self> {
        let Start { hardware, origin, opening, look, data_folder } = start;
        let (world, past, opening) = match opening {
            Some(Opening::World { opened, living, from }) => {
                let (world, past, notices) = unwrapped(*opened, living, from);
                notices.into_iter().for_each(|notice| outbox.tell_with_report(notice));
                (world, past, None)
            }
            other => (
                offload(HEAVY, move || origin.checked_world()).await?,
                Past::of_soup(origin),
                other,
            ),
        };
        let session =
            Session::new(&hardware.processor, world.into(), platform.clock.clone()).await?;
        let (folder, now) = (data_folder.as_deref(), platform.clock.now());
        let autosaver = folder.map(|folder| Autosaver::new(&platform, folder, outbox.clone()));
        let mut conductor = Self {
            engines: Engines::new(&hardware),
            screen: Screen::new(
                Workspace::new(session, past, autosaver, look),
                hardware,
                look.detail(),
            )
            .await?,
            transport: Transport::new(now),
            tally: Tally::new(now),
            lookout: Lookout::new(now),
            saver: Saver::new(platform.disk.clone(), outbox.clone()),
            shelf: folder.map(|folder| Shelf::new(&platform, folder, outbox.clone())),
            data_folder,
            sender_offset: IVec2::ZERO,
            platform,
            outbox,
        };
        if let Some(opening) = opening {
            conductor.take_in(opening).await?;
        }
        Ok(conductor)
    }

    /// Whether the world has stopped, and the report does not show yet where.
    pub fn is_catching_up(&self) -> bool {
        let is_stale = self.screen.picture_due().or(self.tally.due(&self.screen)).is_some();
        !self.transport.is_playing()
            && (is_stale || self.screen.is_waiting() || self.tally.is_waiting())
    }

    pub fn report(&self, handled: u64) -> Report {
        let (shown, own) = (self.screen.session().shown(), &self.screen.workspace.session);
        let replay = self.screen.playback().map(Playback::report);
        Report {
            handled,
            world: WorldId {
                is_replay: replay.is_some(),
                start: self.screen.session().line().start,
            },
            setup: shown.setup(),
            status: shown.status(),
            engine: self.screen.hardware.processor.clone(),
            gpu_engine: self.engines.gpu_engine(&self.screen.hardware),
            board: self.screen.pictures.board.clone(),
            is_catching_up: self.is_catching_up(),
            census: self.tally.census,
            measured: self.screen.chronicle().measured.clone(),
            outcome: self.lookout.outcome(&self.screen),
            pointed: self.tally.pointed,
            playing: self.transport.is_playing(),
            speed: self.transport.pace.speed,
            generations_per_second: self.transport.meter.rate(),
            flash_warning: self.transport.warns_of_flashing(),
            can_undo: replay.is_some() || own.can_undo(),
            can_redo: replay.is_none() && own.can_redo(),
            rewind: own.rewind_range(),
            recording: self.screen.workspace.is_recording(),
            file: self.saver.file_of(own.line().start).filter(|_| replay.is_none()),
            origin: self.screen.workspace.pasts.origin(own).filter(|_| replay.is_none()),
            soup: self.screen.workspace.pasts.soup(own).filter(|_| replay.is_none()),
            #[cfg(target_family = "wasm")]
            is_edited: own.line().is_edited,
            source: self.screen.workspace.pasts.source(own).filter(|_| replay.is_none()),
            replay,
        }
    }

    pub fn play(&mut self, playing: bool) {
        if !self.transport.set_playing(playing, self.platform.clock.now()) {
            return;
        }
        self.hurry_autosave();
        match self.screen.playback_mut() {
            Some(playback) if playing && playback.has_ended() => playback.rewind(),
            Some(playback) => playback.seek(playback.time()),
            None => {
                self.screen.workspace.record(|recorder, time, _| recorder.played(time, playing))
            }
        }
    }

    /// What the user has just done is kept within moments.
    pub fn hurry_autosave(&mut self) {
        self.screen.workspace.autosaver.iter_mut().for_each(Autosaver::hurry);
    }

    /// As [`Engines::update`]. An engine that fails to start does not stop the one that is playing.
    pub async fn update_engine(&mut self) -> bool {
        let before = self.screen.hardware.processor.choice();
        let outcome = self.engines.update(&mut self.screen).await;
        if self.screen.hardware.processor.choice() != before {
            self.transport.pace.restart(self.platform.clock.now());
        }
        let tell = |error| match self.engines.is_required {
            true => self.outbox.tell(Notice::Ended(Some(format!("{error}")))),
            false => {
                let engine = self.screen.hardware.processor.title();
                self.outbox.tell_error(format!("the {engine} goes on, because {error}"))
            }
        };
        outcome.map_err(tell).unwrap_or(true)
    }

    /// Makes a world the user's own, paused, in a way that can be undone.
    pub async fn load(&mut self, world: World, past: Past) -> Outcome {
        let workspace = &mut self.screen.workspace;
        workspace.apply(&Command::Load(world.into()), Gesture::Begins).await?;
        workspace.note_past(past);
        self.play(false);
        self.screen.set_playback(None);
        Ok(())
    }

    pub async fn take_in(&mut self, opening: Opening) -> Outcome {
        match opening {
            Opening::Soup(choices) => self.outbox.tell(Notice::Soup(choices)),
            Opening::Library(patterns) => self.outbox.tell(Notice::Library(patterns)),
            Opening::World { opened, living, from } => {
                let (world, past, notices) = unwrapped(*opened, living, from);
                self.load(world, past).await?;
                notices.into_iter().for_each(|notice| self.outbox.tell_with_report(notice));
            }
            Opening::Recording(mut recording) => {
                let (warnings, clock) =
                    (std::mem::take(&mut recording.warnings), self.platform.clock.clone());
                let mut replay =
                    Replay::new(*recording, &self.screen.hardware.processor, clock.clone()).await?;
                replay.session.keep_traces(self.screen.keeps_traces()).await?;
                // Behind the replay nothing takes in the answers for the user's own world.
                self.screen.workspace.session.simulation().await?.finish().await?;
                self.play(false);
                self.screen.set_playback(Some(Playback::new(replay, clock, self.outbox.clone())));
                self.play(true);
                warnings
                    .into_iter()
                    .for_each(|warning| self.outbox.tell_with_report(Notice::Info(warning)));
            }
        }
        Ok(())
    }
}

/// An opened world, where it came from, and what to tell of it.
fn unwrapped(
    opened: Opened,
    living: Option<Region>,
    from: Provenance,
) -> (World, Past, Vec<Notice>) {
    let Opened { world, warnings, about, .. } = opened;
    let source = Arc::new(Source { from, about });
    let mut notices = vec![Notice::Opened(source.clone())];
    notices.extend(warnings.into_iter().map(Notice::Info).chain(living.map(Notice::Living)));
    (world, Past { origin: None, source: Some(source) }, notices)
}

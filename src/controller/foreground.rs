//! What is on screen: the user's own world, or a replay in front of it.

use std::task::{Context, Poll};

use super::{
    board_updates::Pictures, error::Outcome, playback::Playback, population_history::Chronicle,
    version::Version, workspace::Workspace,
};
use crate::{
    engine::Processor,
    platform::{Clock, Instant},
    record::Shot,
    render::Hardware,
    session::Session,
    world::draw_data::Detail,
};

pub struct Screen {
    pub workspace: Workspace,
    pub hardware: Hardware,
    playback: Option<Playback>,
    switches: u64,
    /// What the look needs in a picture.
    detail: Detail,
    pub pictures: Pictures,
    /// A request has changed the world since the last turn.
    pub is_edited: bool,
}

impl Screen {
    pub async fn new(workspace: Workspace, hardware: Hardware, detail: Detail) -> Outcome<Self> {
        let mut screen = Self {
            workspace,
            hardware,
            playback: None,
            switches: 0,
            detail,
            pictures: Pictures::default(),
            is_edited: false,
        };
        screen.prepare_for(detail).await.map(|()| screen)
    }

    pub fn keeps_traces(&self) -> bool {
        self.detail == Detail::Traces
    }

    async fn prepare_for(&mut self, detail: Detail) -> Outcome {
        self.workspace.session.keep_traces(detail == Detail::Traces).await?;
        self.session_mut().keep_traces(detail == Detail::Traces).await?;
        (self.detail, self.switches) = (detail, self.switches + 1);
        Ok(())
    }

    pub async fn watch(&mut self, shot: Shot) -> Outcome {
        let detail = shot.look.unwrap_or_default().detail();
        self.workspace.watch(shot);
        if detail == self.detail { Ok(()) } else { self.prepare_for(detail).await }
    }

    /// Has another engine go on with the world, and with any replay.
    pub async fn move_to(&mut self, processor: Processor) -> Outcome {
        self.workspace.session.move_to(&processor).await?;
        self.hardware.processor = processor;
        log::info!("computing on the {}", self.hardware.processor.title());
        if let Some(playback) = &mut self.playback {
            playback.replay.session.move_to(&self.hardware.processor).await?;
        }
        Ok(())
    }

    pub fn playback(&self) -> Option<&Playback> {
        self.playback.as_ref()
    }

    pub fn playback_mut(&mut self) -> Option<&mut Playback> {
        self.playback.as_mut()
    }

    pub fn set_playback(&mut self, playback: Option<Playback>) {
        (self.playback, self.switches) = (playback, self.switches + 1);
    }

    pub fn version(&self) -> Version {
        Version { switches: self.switches, position: self.session().position() }
    }

    pub fn session(&self) -> &Session {
        self.playback.as_ref().map_or(&self.workspace.session, |playback| &playback.replay.session)
    }

    pub fn session_mut(&mut self) -> &mut Session {
        let own = &mut self.workspace.session;
        self.playback.as_mut().map_or(own, |playback| &mut playback.replay.session)
    }

    /// As [`Session::steps_since`], for a version of what is on screen.
    pub fn steps_since(&self, Version { switches, position }: Version) -> Option<u64> {
        self.session().steps_since(position).filter(|_| switches == self.switches)
    }

    pub fn chronicle(&self) -> &Chronicle {
        self.playback.as_ref().map_or(&self.workspace.chronicle, |playback| &playback.chronicle)
    }

    fn chronicle_and_session(&mut self) -> (&mut Chronicle, &mut Session) {
        match &mut self.playback {
            Some(playback) => (&mut playback.chronicle, &mut playback.replay.session),
            None => (&mut self.workspace.chronicle, &mut self.workspace.session),
        }
    }

    /// As [`Chronicle::note`]. Without a generation, the world has just been put where it is.
    pub async fn note_in_chronicle(&mut self, played_from: Option<u64>) -> Outcome {
        let (chronicle, session) = self.chronicle_and_session();
        chronicle.note(session, played_from.unwrap_or(u64::MAX)).await
    }

    pub fn picture_due(&self) -> Option<Instant> {
        self.pictures.due(self.session(), self.version())
    }

    /// Asks for a picture of the world, if one is due. A moving one gets none unless `may_show`.
    pub async fn ask_for_picture(
        &mut self,
        is_moving: bool,
        may_show: bool,
        clock: &dyn Clock,
    ) -> Outcome {
        let (setup, board) = (self.session().shown().setup(), self.pictures.board.as_ref());
        let may_wait = is_moving && board.is_none_or(|board| board.setup == setup);
        let is_due = self.pictures.next().is_none()
            || self.picture_due().is_some_and(|due| !may_wait || may_show && clock.now() >= due);
        // The interface fits its camera to a board of a new size, so that must come with its picture.
        let is_misfit =
            board.map_or(self.pictures.next().is_none(), |it| it.setup.size != setup.size);
        if let Some(display) = self.hardware.display.as_ref().filter(|_| is_due) {
            let (version, own) = (self.version(), &mut self.workspace.session);
            let session = self.playback.as_mut().map_or(own, |it| &mut it.replay.session);
            self.pictures.ask((session, version), (display, self.detail), clock).await?;
        }
        if is_misfit { self.pictures.flush().await } else { Ok(()) }
    }

    /// Whether what is shown is behind the world, and will catch up by itself.
    pub fn is_waiting(&self) -> bool {
        let is_busy = self.session().shown().next_reply().is_some();
        is_busy || self.pictures.is_waiting() || self.chronicle().is_waiting()
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        match self.pictures.poll_arrival(context) {
            Poll::Pending => self.chronicle_and_session().0.poll_arrival(context),
            ready => ready,
        }
    }

    /// Takes in the samples that have arrived, and says whether there were any.
    pub fn collect_samples(&mut self) -> Outcome<bool> {
        let (chronicle, session) = self.chronicle_and_session();
        chronicle.collect(session)
    }
}

//! What is on screen: the user's own world, or a replay in front of it.

use super::{chronicle::Chronicle, error::Outcome, playback::Playback, workspace::Workspace};
use crate::{
    engine::gpu::BoardHandle,
    platform::{Clock, Instant},
    record::Shot,
    render::Hardware,
    session::{Position, Session},
    world::picture::Detail,
};

/// Making pictures takes at most one part in this many of a playing world's time.
const SHARE: u32 = 4;

/// Differs whenever the world on screen does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// How often a replay has been opened or closed, or the pictures' detail has changed.
    switches: u64,
    position: Position,
}

pub struct Screen {
    pub workspace: Workspace,
    pub hardware: Hardware,
    playback: Option<Playback>,
    switches: u64,
    /// What the look needs in a picture.
    detail: Detail,
    picture: Option<Sent>,
}

/// A picture that the display has.
struct Sent {
    version: Version,
    board: Option<BoardHandle>,
    good_until: Instant,
}

impl Screen {
    pub async fn new(workspace: Workspace, hardware: Hardware, detail: Detail) -> Outcome<Self> {
        let mut screen =
            Self { workspace, hardware, playback: None, switches: 0, detail, picture: None };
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

    /// As [`Chronicle::note`]. Without a generation, the world has just been put where it is.
    pub async fn note_in_chronicle(&mut self, played_from: Option<u64>) -> Outcome {
        let (chronicle, session) = match &mut self.playback {
            Some(playback) => (&mut playback.chronicle, &mut playback.replay.session),
            None => (&mut self.workspace.chronicle, &mut self.workspace.session),
        };
        chronicle.note(session, played_from.unwrap_or(u64::MAX)).await
    }

    pub fn board(&self) -> Option<BoardHandle> {
        self.picture.as_ref()?.board.clone()
    }

    /// When the picture that the display has should give way to one of the world as it is now.
    pub fn picture_due(&self) -> Option<Instant> {
        let is_stale =
            |picture: &&Sent| picture.version != self.version() && !self.session().is_away();
        self.picture.as_ref().filter(is_stale).map(|picture| picture.good_until)
    }

    /// Gives the display a picture of the world, if one is due. Returns whether it did.
    pub async fn update_picture(&mut self, is_moving: bool, clock: &dyn Clock) -> Outcome<bool> {
        let (started, detail, setup) = (clock.now(), self.detail, self.session().shown().setup());
        let may_wait = is_moving && self.board().is_none_or(|board| board.setup == setup);
        let is_due = self.picture.is_none()
            || self.picture_due().is_some_and(|due| !may_wait || started >= due);
        let Some(display) = self.hardware.display.clone().filter(|_| is_due) else {
            return Ok(false);
        };
        let board = self.session_mut().simulation().await?.board(&display, detail).await;
        self.picture = Some(Sent {
            version: self.version(),
            board: board.clone().ok(),
            good_until: started + clock.since(started) * SHARE,
        });
        Ok(board.map(|_| true)?)
    }
}

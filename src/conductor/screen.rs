//! What is on screen: the user's own world, or a replay in front of it.

use super::{error::Outcome, playback::Playback, workspace::Workspace};
use crate::{
    engine::gpu::BoardHandle,
    platform::{Clock, Instant},
    render::Hardware,
    session::{Position, Session},
};

/// Sending pictures takes at most one part in this many of a playing world's time.
const SHARE: u32 = 4;

/// Differs whenever the world on screen does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// How often a replay has been opened or closed.
    switches: u64,
    position: Position,
}

pub struct Screen {
    pub workspace: Workspace,
    pub hardware: Hardware,
    playback: Option<Playback>,
    switches: u64,
    picture: Option<Sent>,
}

/// The picture of a world that the host computes.
struct Sent {
    version: Version,
    board: Option<BoardHandle>,
    good_until: Instant,
}

impl Screen {
    pub fn new(workspace: Workspace, hardware: Hardware) -> Self {
        Self { workspace, hardware, playback: None, switches: 0, picture: None }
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

    pub fn board(&self) -> Option<BoardHandle> {
        self.session().shown().board().or_else(|| self.picture.as_ref()?.board.clone())
    }

    /// When the picture that the display has should give way to one of the world as it is now.
    pub fn picture_due(&self) -> Option<Instant> {
        let is_stale =
            |picture: &&Sent| picture.version != self.version() && !self.session().is_away();
        self.picture.as_ref().filter(is_stale).map(|picture| picture.good_until)
    }

    /// Sends a world that the host computes to the GPU that draws. Returns whether it did.
    pub async fn update_picture(&mut self, is_moving: bool, clock: &dyn Clock) -> Outcome<bool> {
        let (started, hardware) = (clock.now(), self.hardware.clone());
        let is_due = self.picture.is_none()
            || self.picture_due().is_some_and(|due| !is_moving || started >= due);
        if !is_due || hardware.display.is_none() || hardware.processor.gpu().is_some() {
            return Ok(false);
        }
        let board = hardware.board_of(self.session_mut().simulation().await?).await;
        self.picture = Some(Sent {
            version: self.version(),
            board: board.clone().ok().flatten(),
            good_until: started + clock.since(started) * SHARE,
        });
        Ok(board.map(|_| true)?)
    }
}

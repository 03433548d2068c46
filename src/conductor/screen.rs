//! What is on screen: the user's own world, or a replay in front of it.

use super::{error::Outcome, hardware::Hardware, playback::Playback, workspace::Workspace};
use crate::{
    engine::gpu::BoardHandle,
    session::{Position, Session},
};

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
    /// For the CPU engine: the world that was last sent to the GPU, and its picture.
    picture: Option<(Version, Option<BoardHandle>)>,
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
        self.session().shown().board().or_else(|| self.picture.clone()?.1)
    }

    /// Sends the CPU engine's world to the GPU that draws, if it has changed.
    pub async fn update_picture(&mut self) -> Outcome {
        let version = self.version();
        let is_stale = self.picture.as_ref().is_none_or(|(shown, _)| *shown != version);
        if let Some(gpu) = self.hardware.gpu.clone().filter(|_| is_stale && !self.hardware.computes)
        {
            let world = self.session_mut().simulation().await?.packed().await?;
            let board = BoardHandle::showing(&gpu, &world).await;
            self.picture = Some((version, board.clone().ok()));
            board?;
        }
        Ok(())
    }
}

//! What is on screen: the user's own world, or a replay in front of it.

use std::task::{Context, Poll};

use super::{
    board_updates::BoardUpdates, error::ControllerResult, playback::Playback,
    population_history::PopulationHistory, version::Version, workspace::Workspace,
};
use crate::{
    engine::Processor,
    platform::{Clock, Instant},
    record::ViewState,
    render::Hardware,
    session::Session,
    world::draw_data::DrawDetail,
};

pub struct Foreground {
    pub workspace: Workspace,
    pub hardware: Hardware,
    playback: Option<Playback>,
    switches: u64,
    pub board_updates: BoardUpdates,
    /// A request has changed the world since the main loop's last iteration.
    pub is_edited: bool,
}

impl Foreground {
    pub async fn new(workspace: Workspace, hardware: Hardware) -> ControllerResult<Self> {
        let mut foreground = Self {
            workspace,
            hardware,
            playback: None,
            switches: 0,
            board_updates: BoardUpdates::default(),
            is_edited: false,
        };
        foreground.prepare_for_look().await.map(|()| foreground)
    }

    pub fn keeps_traces(&self) -> bool {
        self.workspace.detail() == DrawDetail::Traces
    }

    async fn prepare_for_look(&mut self) -> ControllerResult {
        let keeps_traces = self.keeps_traces();
        self.switches += 1;
        self.workspace.session.keep_traces(keeps_traces).await?;
        Ok(self.session_mut().keep_traces(keeps_traces).await?)
    }

    pub async fn watch(&mut self, view_state: ViewState) -> ControllerResult {
        let before = self.workspace.detail();
        self.workspace.watch(view_state);
        if self.workspace.detail() == before { Ok(()) } else { self.prepare_for_look().await }
    }

    /// Moves the world, and any replay, to another engine.
    pub async fn move_to(&mut self, processor: Processor) -> ControllerResult {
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

    /// Calls [`Session::steps_since`] for a version of what is on screen.
    pub fn steps_since(&self, Version { switches, position }: Version) -> Option<u64> {
        self.session().steps_since(position).filter(|_| switches == self.switches)
    }

    pub fn population_history(&self) -> &PopulationHistory {
        self.playback
            .as_ref()
            .map_or(&self.workspace.population_history, |playback| &playback.population_history)
    }

    fn history_and_session(&mut self) -> (&mut PopulationHistory, &mut Session) {
        match &mut self.playback {
            Some(playback) => (&mut playback.population_history, &mut playback.replay.session),
            None => (&mut self.workspace.population_history, &mut self.workspace.session),
        }
    }

    /// Calls [`PopulationHistory::note`]. Without `played_from`, the world has jumped to its state and not
    /// played there.
    pub async fn sample_population(&mut self, played_from: Option<u64>) -> ControllerResult {
        let (population_history, session) = self.history_and_session();
        population_history.note(session, played_from.unwrap_or(u64::MAX)).await
    }

    pub fn board_update_due(&self) -> Option<Instant> {
        self.board_updates.due(self.session(), self.version())
    }

    /// Requests a board update if one is due. A playing world gets one only if `may_show`.
    pub async fn queue_board_update(
        &mut self,
        is_moving: bool,
        may_show: bool,
        clock: &dyn Clock,
    ) -> ControllerResult {
        let (setup, board) = (self.session().engine().setup(), self.board_updates.board.as_ref());
        let may_wait = is_moving && board.is_none_or(|board| board.setup == setup);
        let is_due = self.board_updates.next().is_none()
            || self
                .board_update_due()
                .is_some_and(|due| !may_wait || may_show && clock.now() >= due);
        // The interface fits its camera to a board of a new size, so the size and the textures must arrive
        // together.
        let has_other_size =
            board.map_or(self.board_updates.next().is_none(), |it| it.setup.size != setup.size);
        if let Some(display) = self.hardware.display.as_ref().filter(|_| is_due) {
            let (version, detail) = (self.version(), self.workspace.detail());
            let own = &mut self.workspace.session;
            let session = self.playback.as_mut().map_or(own, |it| &mut it.replay.session);
            self.board_updates.ask((session, version), (display, detail), clock).await?;
        }
        if has_other_size { self.board_updates.flush().await } else { Ok(()) }
    }

    /// Whether what is shown is behind the world, and will catch up by itself.
    pub fn is_waiting(&self) -> bool {
        let is_busy = self.session().engine().next_completion().is_some();
        is_busy || self.board_updates.is_waiting() || self.population_history().is_waiting()
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        match self.board_updates.poll_arrival(context) {
            Poll::Pending => self.history_and_session().0.poll_arrival(context),
            ready => ready,
        }
    }

    /// Takes the samples that have arrived, and returns whether there were any.
    pub fn collect_samples(&mut self) -> ControllerResult<bool> {
        let (population_history, session) = self.history_and_session();
        population_history.collect(session)
    }
}

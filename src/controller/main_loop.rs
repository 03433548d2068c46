//! The controller's main loop: it starts, serves requests, advances the world, handles failures and closes.

use std::{task::Poll, time::Duration};

use futures_lite::future;

use super::{
    error::ControllerResult,
    inbox::{Inbox, Interruption},
    messages::{Notice, Request},
    outbox::Outbox,
    pacer::SLICE,
    state::{Controller, Start},
};
use crate::{
    job::Progress,
    platform::{CancelToken, IS_BROWSER, Instant, Platform, catch_panic_async},
};

/// How long the CPU may take to rebuild a world that was lost with its device.
const RECOVERY_TIME: Duration = Duration::from_secs(3);

/// Why the simulation can no longer be trusted.
struct Failure(String);

pub async fn run(start: Start, platform: Platform, mut inbox: Inbox, outbox: Outbox) {
    let mut controller = match begin(start, platform, &mut inbox, &outbox).await {
        Ok(controller) => controller,
        Err(reason) => return outbox.notify(Notice::Ended(reason)),
    };
    let life = async {
        controller.serve(&mut inbox).await?;
        controller.shut_down().await
    };
    let broken = |panic| Err(Failure(format!("the simulation stopped with {panic}")));
    let failure = catch_panic_async(life).await.unwrap_or_else(broken).err();
    if failure.is_some() {
        _ = catch_panic_async(controller.recover_on_cpu()).await;
    }
    let saved = controller.finish_writing().await;
    controller.engine_switch.finish().await;
    if let Some(Failure(reason)) = failure {
        let saved_note = |generation| {
            let offer = if IS_BROWSER { "" } else { ", and the next start will offer it" };
            format!("\nThe world was saved at generation {generation}{offer}.")
        };
        outbox.notify(Notice::Lost(reason + &saved.map(saved_note).unwrap_or_default()));
    }
}

/// Makes the first world. It fails with the reason, or with `None` if the window closed meanwhile.
async fn begin(
    start: Start,
    platform: Platform,
    inbox: &mut Inbox,
    outbox: &Outbox,
) -> Result<Controller, Option<String>> {
    let activity = outbox.begin("Starting");
    let starting = catch_panic_async(Controller::new(start, platform, outbox.clone()));
    let ended = race(starting, &activity.progress.cancel, inbox).await.map_err(|_| None)?;
    ended.map_err(|panic| format!("starting met {panic}"))?.map_err(|error| Some(error.to_string()))
}

/// Runs the work until it ends, is cancelled, or is interrupted by a later request.
async fn race<T>(
    work: impl Future<Output = T>,
    cancel: &CancelToken,
    inbox: &mut Inbox,
) -> Result<T, Interruption> {
    let work = async { cancel.unless(work).await.ok_or(Interruption::Cancelled) };
    future::or(work, async { Err(inbox.interruption().await) }).await
}

impl Controller {
    async fn serve(&mut self, inbox: &mut Inbox) -> Result<(), Failure> {
        let (mut has_changed, mut handled) = (true, 0);
        loop {
            // Requests that arrive meanwhile wait for the next iteration, so that playing goes on.
            for _ in 0..inbox.gather() {
                if let Some(request) = inbox.next() {
                    self.handle(request, inbox).await?;
                    inbox.finish_request();
                    has_changed = true;
                }
            }
            if inbox.is_finished() {
                return Ok(());
            }
            if !inbox.is_closed() && !inbox.has_rewind_next() {
                let worked = race(self.work(), &CancelToken::default(), inbox).await;
                let outcome = worked.unwrap_or(Ok(false)).inspect_err(|_| self.play(false));
                has_changed |= self.check_result(outcome)?.unwrap_or(true);
            }
            // While the world is paused, a request counts as handled only once the whole report reflects it.
            if !self.is_catching_up() {
                has_changed |= std::mem::replace(&mut handled, inbox.handled) != handled;
            }
            if has_changed {
                self.outbox.publish(self.report(handled));
            }
            has_changed = inbox.wait_until(self.next_deadline(), self.next_answer()).await;
        }
    }

    /// Waits until a result from the engine has arrived.
    async fn next_answer(&mut self) {
        let completion = self.foreground.session().engine().next_completion();
        let read = future::poll_fn(|context| {
            let autosaver = self.foreground.workspace.autosaver.as_mut();
            let has_arrived = autosaver.is_some_and(|it| it.poll_arrival(context).is_ready())
                || self.foreground.poll_arrival(context).is_ready()
                || self.engine_switch.poll_arrival(context).is_ready()
                || self.census_poller.poll_arrival(context).is_ready();
            if has_arrived { Poll::Ready(()) } else { Poll::Pending }
        });
        match completion {
            Some(completion) => future::or(completion.arrival(), read).await,
            None => read.await,
        }
    }

    async fn handle(&mut self, request: Request, inbox: &mut Inbox) -> Result<(), Failure> {
        if !request.only_describes_view() {
            let completed = self.complete_traces().await;
            self.check_result(completed)?;
        }
        let (is_save, activity) =
            (request.is_save(), request.label().map(|label| self.outbox.begin(label)));
        let unlisted =
            || Progress::new("", CancelToken::default(), self.platform.clock.now()).into();
        let progress =
            activity.as_ref().map_or_else(unlisted, |activity| activity.progress.clone());
        let before = self.foreground.workspace.session.position();
        let show = |share| Progress::set_share(&progress, share);
        let work = self.execute(request, &show);
        let outcome = match is_save {
            true => progress.cancel.unless(work).await.ok_or(Interruption::Cancelled),
            false => race(work, &progress.cancel, inbox).await,
        };
        if self.foreground.workspace.session.position() != before {
            self.hurry_autosave();
            self.foreground.is_edited = true;
        }
        match outcome {
            Ok(outcome) => _ = self.check_result(outcome)?,
            Err(Interruption::Overtaken) => return Ok(()),
            Err(interruption) => {
                // A move through the history that was dropped halfway is taken back.
                self.foreground.workspace.session.set_position(before);
                if interruption == Interruption::ClosingUnsaved {
                    self.outbox.notify_error(
                        "the last save was not made, because the work before it did not end",
                    );
                }
            }
        }
        // Going back takes no longer than a replay from a keyframe, and must come before any other request.
        if activity.is_some() && !inbox.is_finished() {
            progress.set_label("Going back");
            let caught_up = self.foreground.workspace.catch_up().await;
            self.check_result(caught_up)?;
        }
        Ok(())
    }

    /// A device fault is returned as a failure. Any other error is reported to the user, and gives `None`.
    fn check_result<T>(&self, outcome: ControllerResult<T>) -> Result<Option<T>, Failure> {
        if let Some(Err(fault)) = self.foreground.hardware.display.as_ref().map(|gpu| gpu.check()) {
            return Err(Failure(fault.to_string()));
        }
        Ok(outcome
            .inspect_err(|error| self.outbox.notify(Notice::WorldError(error.to_string())))
            .ok())
    }

    /// Does the periodic work that is due, and returns whether there is anything new to show.
    async fn work(&mut self) -> ControllerResult<bool> {
        let was_catching_up = self.is_catching_up();
        self.foreground.session_mut().process_completions()?;
        let mut has_changed = self.collect()? | self.update_engine().await;
        let (clock, board) =
            (self.platform.clock.clone(), self.foreground.board_updates.board.clone());
        // An edit's board update is requested first. Behind more generations it would be another round trip
        // late.
        if std::mem::take(&mut self.foreground.is_edited)
            && !self.foreground.session().is_out_of_sync()
        {
            self.foreground.queue_board_update(false, true, &*clock).await?;
        }
        let workspace = &mut self.foreground.workspace;
        if let Some(autosaver) = &mut workspace.autosaver {
            autosaver.update(&mut workspace.session).await?;
        }
        let has_moved = self.advance().await?;
        self.foreground.workspace.sample();
        self.foreground.workspace.session.maintain().await?;
        if self.foreground.session().is_out_of_sync() {
            return Ok(has_moved);
        }
        let is_moving = self.play_state.is_playing() || has_moved && self.next_motion().is_some();
        self.foreground
            .queue_board_update(is_moving, self.play_state.traces_owed == 0, &*clock)
            .await?;
        has_changed |= self.settle_detector.update(&mut self.foreground, &*clock).await?;
        let has_counted = self.census_poller.ask(&mut self.foreground, is_moving, &*clock).await?;
        if has_counted && !self.foreground.playback().is_some_and(|playback| playback.is_seeking) {
            self.foreground.sample_population(None).await?;
        }
        has_changed |= self.collect()? || board != self.foreground.board_updates.board;
        // Generations that will get a board update need no frame until that arrives.
        let has_no_board =
            self.foreground.board_updates.board.is_none() || self.foreground.playback().is_some();
        let has_stopped = !self.play_state.is_playing();
        Ok(has_changed
            || has_moved && (has_no_board || has_stopped)
            || was_catching_up != self.is_catching_up())
    }

    /// Takes the reads that have arrived, and returns whether they need a new frame.
    fn collect(&mut self) -> ControllerResult<bool> {
        let has_numbers = self.census_poller.collect()? | self.foreground.collect_samples()?;
        Ok(self.foreground.board_updates.collect()? || has_numbers && !self.has_rare_frames())
    }

    /// Returns when something is next due. Nothing is while the world is paused and untouched.
    fn next_deadline(&self) -> Option<Instant> {
        let workspace = &self.foreground.workspace;
        let sample = workspace.has_unrecorded_view().then(|| self.platform.clock.now() + SLICE);
        let autosave = workspace.autosaver.as_ref().and_then(|it| it.due(&workspace.session));
        let (census, settle_detector) =
            (self.census_poller.due(&self.foreground), self.settle_detector.due(&self.foreground));
        // A board update that lacks its traces waits for more generations, and not for a time.
        let picture =
            self.foreground.board_update_due().filter(|_| self.play_state.traces_owed == 0);
        [self.next_motion(), sample, census, settle_detector, picture, autosave]
            .into_iter()
            .flatten()
            .min()
    }

    /// Gives the final world to the recording and the autosave.
    async fn shut_down(&mut self) -> Result<(), Failure> {
        self.foreground.set_playback(None);
        let stopped = self.foreground.workspace.stop_recording().await;
        self.check_result(stopped)?;
        let kept = self.foreground.workspace.autosave().await;
        self.check_result(kept).map(drop)
    }

    /// Waits for all that is being written. Returns the generation of the last autosave.
    async fn finish_writing(&mut self) -> Option<u64> {
        self.foreground.workspace.cut_recording();
        self.foreground.workspace.flush_recording().await;
        self.saver.flush().await;
        if let Some(user_data) = &self.user_data {
            user_data.flush().await;
        }
        let flushed = self.foreground.workspace.autosaver.as_ref()?.writer.flush().await;
        flushed.inspect_err(|problem| self.outbox.notify_error(problem)).ok()?
    }

    /// Autosaves what the history can rebuild, unless that is older than the autosave.
    async fn recover_on_cpu(&mut self) {
        self.foreground.set_playback(None);
        let workspace = &mut self.foreground.workspace;
        let saved = workspace.autosaver.as_ref().map_or(0, |autosaver| autosaver.position());
        let rebuilt = workspace.session.recover_on_cpu(RECOVERY_TIME).await;
        // Positions only ever rise with time, so a lower position means an older world.
        if rebuilt.is_ok_and(|is_whole| is_whole || workspace.session.position() > saved) {
            _ = workspace.autosave().await;
        }
    }
}

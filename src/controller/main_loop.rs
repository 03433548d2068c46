//! The conductor's life: starting, serving requests, keeping the pace, failing and closing.

use std::{task::Poll, time::Duration};

use futures_lite::future;

use super::{
    error::Outcome,
    inbox::{Inbox, Interruption},
    messages::{Notice, Request},
    outbox::{Outbox, Progress},
    pacer::SLICE,
    state::{Conductor, Start},
};
use crate::platform::{IS_BROWSER, Instant, Platform, Stop, catch_panic_async};

/// How long the CPU may take to rebuild a world that went down with its device.
const RESCUE_TIME: Duration = Duration::from_secs(3);

/// Why the simulation can no longer be trusted.
struct Breakdown(String);

pub async fn run(start: Start, platform: Platform, mut inbox: Inbox, outbox: Outbox) {
    let mut conductor = match begin(start, platform, &mut inbox, &outbox).await {
        Ok(conductor) => conductor,
        Err(reason) => return outbox.tell(Notice::Ended(reason)),
    };
    let life = async {
        conductor.serve(&mut inbox).await?;
        conductor.wind_up().await
    };
    let broken = |panic| Err(Breakdown(format!("the simulation stopped with {panic}")));
    let breakdown = catch_panic_async(life).await.unwrap_or_else(broken).err();
    if breakdown.is_some() {
        _ = catch_panic_async(conductor.rescue()).await;
    }
    let saved = conductor.finish_writing().await;
    conductor.engines.finish().await;
    if let Some(Breakdown(reason)) = breakdown {
        let comfort = |generation| {
            let offer = if IS_BROWSER { "" } else { ", and the next start will offer it" };
            format!("\nThe world was saved at generation {generation}{offer}.")
        };
        outbox.tell(Notice::Lost(reason + &saved.map(comfort).unwrap_or_default()));
    }
}

/// Fails with the reason, or with none if it was told to stop.
async fn begin(
    start: Start,
    platform: Platform,
    inbox: &mut Inbox,
    outbox: &Outbox,
) -> Result<Conductor, Option<String>> {
    let activity = outbox.begin("Starting");
    let starting = catch_panic_async(Conductor::new(start, platform, outbox.clone()));
    let ended = race(starting, &activity.progress.cancel, inbox).await.map_err(|_| None)?;
    ended.map_err(|panic| format!("starting met {panic}"))?.map_err(|error| Some(error.to_string()))
}

/// The work's outcome, or why it was dropped.
async fn race<T>(
    work: impl Future<Output = T>,
    cancel: &Stop,
    inbox: &mut Inbox,
) -> Result<T, Interruption> {
    let work = async { cancel.unless(work).await.ok_or(Interruption::Cancelled) };
    future::or(work, async { Err(inbox.interruption().await) }).await
}

impl Conductor {
    async fn serve(&mut self, inbox: &mut Inbox) -> Result<(), Breakdown> {
        let (mut is_news, mut handled) = (true, 0);
        loop {
            // Those that arrive meanwhile wait for the next turn, so that playing goes on.
            for _ in 0..inbox.gather() {
                if let Some(request) = inbox.next() {
                    self.handle(request, inbox).await?;
                    inbox.has_served();
                    is_news = true;
                }
            }
            if inbox.is_spent() {
                return Ok(());
            }
            if !inbox.is_closed() && !inbox.has_rewind_next() {
                let worked = race(self.work(), &Stop::default(), inbox).await;
                let outcome = worked.unwrap_or(Ok(false)).inspect_err(|_| self.play(false));
                is_news |= self.judge(outcome)?.unwrap_or(true);
            }
            // A report of a world at rest answers for a request only once all that it shows is current.
            if !self.is_catching_up() {
                is_news |= std::mem::replace(&mut handled, inbox.handled) != handled;
            }
            if is_news {
                self.outbox.publish(self.report(handled));
            }
            is_news = inbox.rest_until(self.next_chore(), self.next_answer()).await;
        }
    }

    /// Until there is something to take in from the engine.
    async fn next_answer(&mut self) {
        let reply = self.screen.session().shown().next_reply();
        let read = future::poll_fn(|context| {
            let autosaver = self.screen.workspace.autosaver.as_mut();
            let has_arrived = autosaver.is_some_and(|it| it.poll_arrival(context).is_ready())
                || self.screen.poll_arrival(context).is_ready()
                || self.engines.poll_arrival(context).is_ready()
                || self.tally.poll_arrival(context).is_ready();
            if has_arrived { Poll::Ready(()) } else { Poll::Pending }
        });
        match reply {
            Some(reply) => future::or(reply.arrival(), read).await,
            None => read.await,
        }
    }

    async fn handle(&mut self, request: Request, inbox: &mut Inbox) -> Result<(), Breakdown> {
        if !request.only_tells_of_view() {
            let completed = self.complete_traces().await;
            self.judge(completed)?;
        }
        let (is_save, activity) =
            (request.is_save(), request.label().map(|label| self.outbox.begin(label)));
        let unlisted = || Progress::new("", self.platform.clock.now()).into();
        let progress =
            activity.as_ref().map_or_else(unlisted, |activity| activity.progress.clone());
        let before = self.screen.workspace.session.position();
        let show = |share| Progress::set_share(&progress, share);
        let work = self.carry_out(request, &show);
        let outcome = match is_save {
            true => progress.cancel.unless(work).await.ok_or(Interruption::Cancelled),
            false => race(work, &progress.cancel, inbox).await,
        };
        if self.screen.workspace.session.position() != before {
            self.hurry_autosave();
            self.screen.is_edited = true;
        }
        match outcome {
            Ok(outcome) => _ = self.judge(outcome)?,
            Err(Interruption::Overtaken) => return Ok(()),
            Err(interruption) => {
                // Half of a move is no use to anyone.
                self.screen.workspace.session.aim_at(before);
                if interruption == Interruption::ClosingUnsaved {
                    self.outbox.tell_error(
                        "the last save was not made, because the work before it did not end",
                    );
                }
            }
        }
        // The way back is never longer than from a keyframe, and nothing else can be done first.
        if activity.is_some() && !inbox.is_spent() {
            progress.set_label("Going back");
            let caught_up = self.screen.workspace.catch_up().await;
            self.judge(caught_up)?;
        }
        Ok(())
    }

    /// A device's fault ends everything. Any other error is told, and gives `None`.
    fn judge<T>(&self, outcome: Outcome<T>) -> Result<Option<T>, Breakdown> {
        if let Some(Err(fault)) = self.screen.hardware.display.as_ref().map(|gpu| gpu.check()) {
            return Err(Breakdown(fault.to_string()));
        }
        Ok(outcome
            .inspect_err(|error| self.outbox.tell(Notice::WorldError(error.to_string())))
            .ok())
    }

    /// Does what is due, and says whether there is anything new to show.
    async fn work(&mut self) -> Outcome<bool> {
        let was_catching_up = self.is_catching_up();
        self.screen.session_mut().take_replies()?;
        let mut is_news = self.collect()? | self.update_engine().await;
        let (clock, board) = (self.platform.clock.clone(), self.screen.pictures.board.clone());
        // Behind more generations, the picture of an edit would be another round trip late.
        if std::mem::take(&mut self.screen.is_edited) && !self.screen.session().is_away() {
            self.screen.ask_for_picture(false, true, &*clock).await?;
        }
        let workspace = &mut self.screen.workspace;
        if let Some(autosaver) = &mut workspace.autosaver {
            autosaver.update(&mut workspace.session).await?;
        }
        let has_moved = self.advance().await?;
        self.screen.workspace.sample();
        self.screen.workspace.session.tidy().await?;
        if self.screen.session().is_away() {
            return Ok(has_moved);
        }
        let is_moving = self.transport.is_playing() || has_moved && self.next_motion().is_some();
        self.screen.ask_for_picture(is_moving, self.transport.traces_owed == 0, &*clock).await?;
        is_news |= self.lookout.update(&mut self.screen, &*clock).await?;
        let has_counted = self.tally.ask(&mut self.screen, is_moving, &*clock).await?;
        if has_counted && !self.screen.playback().is_some_and(|playback| playback.is_seeking) {
            self.screen.note_in_chronicle(None).await?;
        }
        is_news |= self.collect()? || board != self.screen.pictures.board;
        // Generations that will get a picture are news when that arrives.
        let is_unpictured =
            self.screen.pictures.board.is_none() || self.screen.playback().is_some();
        let has_stopped = !self.transport.is_playing();
        Ok(is_news
            || has_moved && (is_unpictured || has_stopped)
            || was_catching_up != self.is_catching_up())
    }

    /// Takes in the reads that have arrived, and says whether they are worth a frame.
    fn collect(&mut self) -> Outcome<bool> {
        let has_numbers = self.tally.collect()? | self.screen.collect_samples()?;
        Ok(self.screen.pictures.collect()? || has_numbers && !self.has_rare_frames())
    }

    /// Paused and untouched, nothing is ever due.
    fn next_chore(&self) -> Option<Instant> {
        let workspace = &self.screen.workspace;
        let sample = workspace.has_shot_waiting().then(|| self.platform.clock.now() + SLICE);
        let autosave = workspace.autosaver.as_ref().and_then(|it| it.due(&workspace.session));
        let (census, lookout) = (self.tally.due(&self.screen), self.lookout.due(&self.screen));
        // A picture that lacks its traces waits for the generations, and not for the time.
        let picture = self.screen.picture_due().filter(|_| self.transport.traces_owed == 0);
        [self.next_motion(), sample, census, lookout, picture, autosave].into_iter().flatten().min()
    }

    /// Hands the last of the world to the recording and the autosave.
    async fn wind_up(&mut self) -> Result<(), Breakdown> {
        self.screen.set_playback(None);
        let stopped = self.screen.workspace.stop_recording().await;
        self.judge(stopped)?;
        let kept = self.screen.workspace.autosave().await;
        self.judge(kept).map(drop)
    }

    /// Waits for all that is being written. Returns the generation of the last autosave.
    async fn finish_writing(&mut self) -> Option<u64> {
        self.screen.workspace.cut_recording();
        self.screen.workspace.flush_recording().await;
        self.saver.flush().await;
        if let Some(shelf) = &self.shelf {
            shelf.flush().await;
        }
        let flushed = self.screen.workspace.autosaver.as_ref()?.archive.flush().await;
        flushed.inspect_err(|problem| self.outbox.tell_error(problem)).ok()?
    }

    /// Autosaves what the history can rebuild, unless that is older than the autosave.
    async fn rescue(&mut self) {
        self.screen.set_playback(None);
        let workspace = &mut self.screen.workspace;
        let saved = workspace.autosaver.as_ref().map_or(0, |autosaver| autosaver.position());
        let rebuilt = workspace.session.rescue(RESCUE_TIME).await;
        // Positions only ever rise with time, so a lower one is an older world.
        if rebuilt.is_ok_and(|is_whole| is_whole || workspace.session.position() > saved) {
            _ = workspace.autosave().await;
        }
    }
}

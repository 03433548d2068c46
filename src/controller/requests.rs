//! What each request does.

use std::path::PathBuf;

use glam::IVec2;

use super::{
    autosave_writer::Archive,
    error::{ConductorError, NO_DATA_FOLDER, Outcome},
    loaded_file::Opening,
    messages::{Edit, Notice, Purpose, Request, Shelving},
    pacer::next_speed,
    provenance::Past,
    recording_writer::{self, Target},
    saver::Destination,
    state::Conductor,
};
use crate::{
    formats::{NamedPattern, Overrides, rle},
    platform::{HEAVY, offload},
    record::{Millis, Speed},
    storage::StoreError,
    world::{Command, Region},
};

const REPLAY_STEP: Millis = 50;

impl Conductor {
    /// `progress` is told the share that is done, where that can be known.
    pub async fn carry_out(&mut self, request: Request, progress: &dyn Fn(f32)) -> Outcome {
        let line = self.screen.workspace.session.line().start;
        let own_line = self.screen.playback().is_none().then_some(line);
        if matches!(request, Request::Play(_) | Request::PlayOrPause | Request::Step { .. }) {
            self.screen.workspace.keep_edit().await?;
        }
        match (request, self.screen.playback_mut()) {
            (Request::Edit(Edit::Undo) | Request::CloseReplay, Some(_)) => {
                self.play(false);
                self.screen.set_playback(None);
                self.outbox.tell(Notice::Info(
                    "Closed the replay. This is the world from before it.".into(),
                ));
            }
            (Request::Edit(start @ Edit::Start(_)), Some(_)) => {
                self.screen.set_playback(None);
                self.edit(start, progress).await?;
            }
            (Request::Edit(_) | Request::StartRecording(_), Some(_)) => {
                return Err(ConductorError::Refused("this is a replay: take over from here first"));
            }
            (Request::Edit(edit), None) => self.edit(edit, progress).await?,
            (Request::Play(playing), _) => self.play(playing),
            (Request::PlayOrPause, _) => self.play(!self.transport.is_playing()),
            (Request::AcceptFlashing(accepted), _) => {
                self.transport.accept_flashing(accepted);
                self.play(accepted);
            }
            (Request::Speed(speed), _) => self.set_speed(speed),
            (Request::ChangeSpeed { faster }, _) => {
                self.set_speed(next_speed(self.transport.pace.speed, faster))
            }
            (Request::Engine { choice, is_required }, _) => {
                self.engines.choose(choice, is_required)
            }
            (Request::Step { forward }, _) => self.step(forward, progress).await?,
            (Request::Offset(offset), _) => self.sender_offset = offset,
            (Request::Watch(pointer, shot), _) => {
                let shift = self.shift_from_sender();
                self.tally.point_at(pointer.map(|cell| cell.shifted(shift)));
                self.screen.watch(shot.shifted(self.sender_offset)).await?;
            }
            (Request::Copy(region, purpose), _) => self.copy(region, purpose).await?,
            (Request::Snapshot(delivery), _) => {
                let world = self.screen.session_mut().capture().await?;
                self.outbox.tell(Notice::Snapshot(world, delivery));
            }
            (Request::Open(path, overrides), _) => self.open(path, overrides).await?,
            (Request::Restore(id, moment), _) => {
                // It may be the slot of this very world, which must be up to date before it is read.
                self.screen.workspace.autosave().await?;
                let restored = self.archive()?.open(id, moment).await?;
                let cells = restored.0.size().cells();
                self.take_in(offload(cells, || Opening::of_autosave(restored)).await).await?;
            }
            (Request::ListAutosaves, _) => self.archive().into_iter().for_each(Archive::list),
            (Request::Thumbnail(autosave), _) => self.archive()?.make_thumbnail(*autosave),
            (Request::PrepareToClose, _) => self.prepare_to_close().await?,
            (Request::KeepElsewhere(path), _) => self.keep_elsewhere(path).await?,
            #[cfg(target_family = "wasm")]
            (Request::Autosave, _) => self.screen.workspace.autosave().await?,
            (Request::Save, Some(_)) => self.outbox.tell(Notice::NeedsPath(None)),
            (Request::Save, None) => self.save(Destination::Again(line)).await?,
            (Request::SaveAs(path, output), _) => {
                self.save(Destination::Chosen(path, output, own_line)).await?
            }
            (Request::Shelve(change), _) => self.shelve(change)?,
            (Request::StartRecording(path), None) => self.start_recording(path).await?,
            (Request::StopRecording, _) => self.screen.workspace.stop_recording().await?,
            (Request::Seek(time), Some(playback)) => playback.seek(time),
            (Request::Retime(timing), Some(playback)) => playback.retime(timing),
            (Request::TakeOver, Some(playback)) => {
                let world = playback.replay.session.simulation().await?.snapshot().await?;
                self.load(world, Past::default()).await?;
            }
            (
                Request::Seek(_) | Request::Retime(_) | Request::TakeOver | Request::CloseReplay,
                None,
            ) => {}
        }
        Ok(())
    }

    /// What turns a request's point into the same cell of the board as it is now.
    fn shift_from_sender(&self) -> IVec2 {
        self.sender_offset.wrapping_sub(self.screen.session().shown().setup().offset)
    }

    fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.transport.pace.speed, speed) != speed {
            self.screen.workspace.record(|recorder, time, _| recorder.paced(time, speed));
        }
    }

    async fn step(&mut self, forward: bool, progress: &dyn Fn(f32)) -> Outcome {
        self.play(false);
        let (depth, _) = self.screen.workspace.session.rewind_range();
        match self.screen.playback_mut() {
            Some(playback) if forward => playback.seek(playback.time() + REPLAY_STEP),
            Some(playback) => playback.seek(playback.time().saturating_sub(REPLAY_STEP)),
            None if forward => {
                self.screen.workspace.advance(1, 0).await?;
                self.screen.workspace.note_generation().await?;
            }
            None => self.edit(Edit::Rewind(depth.saturating_sub(1)), progress).await?,
        }
        Ok(())
    }

    async fn edit(&mut self, mut edit: Edit, progress: &dyn Fn(f32)) -> Outcome {
        if edit.moves_in_time() {
            self.play(false);
        } else {
            self.screen.workspace.catch_up().await?;
            edit.shift(self.shift_from_sender());
        }
        let before = self.screen.session().shown().setup();
        let change_of_edges = match edit {
            Edit::Command(Command::SetRule(rule), _) => before.edges.change_under(rule),
            _ => None,
        };
        let workspace = &mut self.screen.workspace;
        let moves = edit.moves_in_time().then(|| workspace.moves.made(&workspace.session));
        workspace.edit(edit, progress).await?;
        if let Some(region) =
            moves.and_then(|made| workspace.moves.selection_since(&made, &workspace.session))
        {
            self.outbox.tell_with_report(Notice::Selected(region));
        }
        change_of_edges.into_iter().for_each(|text| self.outbox.tell(Notice::Info(text)));
        if self.screen.session().shown().setup() != before {
            self.transport.pace.restart(self.platform.clock.now());
        }
        Ok(())
    }

    async fn copy(&mut self, (low, high): Region, purpose: Purpose) -> Outcome {
        self.screen.session_mut().under_way().await?;
        let [low, high] = [low, high].map(|corner| corner.shifted(self.shift_from_sender()));
        let simulation = self.screen.session_mut().simulation().await?;
        let (rule, pattern) = (simulation.setup().rule, simulation.region(low, high).await?);
        match purpose {
            Purpose::Carry => self.outbox.tell(Notice::Carried(pattern.into())),
            Purpose::Clipboard => {
                let text = offload(pattern.area(), move || rle::pattern_text(&pattern, rule)).await;
                self.outbox.tell(Notice::Copied(text));
            }
            Purpose::Library(_) if pattern.is_blank() => {
                return Err(ConductorError::Refused("the selection has no living cells"));
            }
            Purpose::Library(name) => {
                let cells = offload(pattern.area(), move || rle::body(pattern.own_spans())).await;
                self.shelve(Shelving::Add(vec![NamedPattern { name, rule, cells }]))?;
            }
        }
        Ok(())
    }

    fn archive(&self) -> Outcome<&Archive> {
        self.screen.workspace.autosaver.as_ref().map(|it| &it.archive).ok_or(NO_DATA_FOLDER)
    }

    fn shelve(&self, change: Shelving) -> Outcome {
        self.shelf.as_ref().map(|shelf| shelf.change(change)).ok_or(NO_DATA_FOLDER)
    }

    async fn save(&mut self, destination: Destination) -> Outcome {
        let world = self.screen.session_mut().capture().await?;
        self.saver.save(world, destination);
        Ok(())
    }

    async fn open(&mut self, path: PathBuf, overrides: Overrides) -> Outcome {
        // It may be the very file that is being saved.
        self.saver.flush().await;
        let (disk, wanted) = (self.platform.disk.clone(), path.clone());
        match offload(HEAVY, move || Opening::read(&*disk, &wanted, &overrides)).await {
            Ok(opening) => {
                let is_recording = matches!(opening, Opening::Recording(_));
                self.take_in(opening).await?;
                if is_recording {
                    self.outbox.tell(Notice::Replaying(path));
                }
            }
            Err(StoreError::Format { cause, .. }) if cause.foreign_need().is_some() => {
                self.outbox.tell(Notice::Foreign(path, overrides, cause))
            }
            Err(error) => self.outbox.tell(Notice::WorldError(error.to_string())),
        }
        Ok(())
    }

    async fn start_recording(&mut self, path: Option<PathBuf>) -> Outcome {
        let workspace = &mut self.screen.workspace;
        if workspace.is_recording() {
            return Ok(());
        }
        let in_data_folder =
            || Some(Target::Folder(recording_writer::folder_in(self.data_folder.as_ref()?)));
        let target = path.map(Target::File).or_else(in_data_folder).ok_or(NO_DATA_FOLDER)?;
        workspace.start_recording(target, &self.platform, &self.outbox).await?;
        workspace.record(|recorder, _, _| {
            recorder.paced(0, self.transport.pace.speed);
            recorder.played(0, self.transport.is_playing());
        });
        Ok(())
    }
}

//! What each request does.

use std::path::PathBuf;

use glam::IVec2;

use super::{
    autosave_writer::AutosaveWriter,
    error::{ControllerError, ControllerResult, NO_DATA_FOLDER},
    loaded_file::LoadedFile,
    messages::{CopyPurpose, Edit, Notice, Request, UserDataRequest},
    pacer::next_speed,
    provenance::Provenance,
    recording_files,
    recording_writer::Target,
    saver::Destination,
    state::Controller,
};
use crate::{
    analysis::Specimen,
    formats::{NamedPattern, Overrides, rle},
    platform::{HEAVY, offload},
    record::{Millis, Speed},
    storage::StorageError,
    world::{Command, Edges, Region},
};

const REPLAY_STEP: Millis = 50;

impl Controller {
    /// `progress` is called with the share that is done, where that can be known.
    pub async fn execute(&mut self, request: Request, progress: &dyn Fn(f32)) -> ControllerResult {
        let lineage = self.foreground.workspace.session.lineage().start;
        let own_lineage = self.foreground.playback().is_none().then_some(lineage);
        if matches!(request, Request::Play(_) | Request::PlayOrPause | Request::Step { .. }) {
            self.foreground.workspace.keep_edit().await?;
        }
        match (request, self.foreground.playback_mut()) {
            (Request::Edit(Edit::Undo) | Request::CloseReplay, Some(_)) => {
                self.play(false);
                self.foreground.set_playback(None);
                self.outbox.notify(Notice::Info(
                    "Closed the replay. This is the world from before it.".into(),
                ));
            }
            (Request::Edit(start @ (Edit::Start(_) | Edit::Script(_))), Some(_)) => {
                self.foreground.set_playback(None);
                self.edit(start, progress).await?;
            }
            (Request::Edit(_) | Request::StartRecording(_), Some(_)) => {
                return Err(ControllerError::Refused(
                    "this is a replay: take over from here first",
                ));
            }
            (Request::Edit(edit), None) => self.edit(edit, progress).await?,
            (Request::Play(playing), _) => self.play(playing),
            (Request::PlayOrPause, _) => self.play(!self.play_state.is_playing()),
            (Request::AcceptFlashing(accepted), _) => {
                self.play_state.accept_flashing(accepted);
                self.play(accepted);
            }
            (Request::Speed(speed), _) => self.set_speed(speed),
            (Request::ChangeSpeed { faster }, _) => {
                self.set_speed(next_speed(self.play_state.pacer.speed, faster))
            }
            (Request::Engine { choice, is_required }, _) => {
                self.engine_switch.choose(choice, is_required)
            }
            (Request::Step { forward }, _) => self.step(forward, progress).await?,
            (Request::Offset(offset), _) => self.sender_offset = offset,
            (Request::Watch(pointer, view_state), _) => {
                let shift = self.shift_from_sender();
                self.census_poller.point_at(pointer.map(|cell| cell.shifted(shift)));
                self.foreground.watch(view_state.shifted(self.sender_offset)).await?;
            }
            (Request::Copy(region, purpose), _) => self.copy(region, purpose).await?,
            (Request::Snapshot(sender), _) => {
                _ = sender.0.try_send(self.foreground.session_mut().capture().await?)
            }
            (Request::Script(reply), None) => self
                .foreground
                .workspace
                .script()
                .into_iter()
                .for_each(|it| _ = reply.0.try_send(it)),
            (Request::Open(path, overrides), _) => self.open(path, overrides).await?,
            (Request::Restore(id, state), _) => {
                // The slot may be the present world's own, which must be up to date before it is read.
                self.foreground.workspace.autosave().await?;
                let restored = self.writer()?.open(id, state).await?;
                let cells = restored.0.size().cells();
                self.open_loaded(offload(cells, || LoadedFile::of_autosave(restored)).await)
                    .await?;
            }
            (Request::ListAutosaves, _) => self.writer().into_iter().for_each(AutosaveWriter::list),
            (Request::Thumbnail(autosave), _) => self.writer()?.make_thumbnail(*autosave),
            (Request::PrepareToClose, _) => self.prepare_to_close().await?,
            (Request::SaveElsewhere(path), _) => self.save_elsewhere(path).await?,
            #[cfg(target_family = "wasm")]
            (Request::Autosave, _) => self.foreground.workspace.autosave().await?,
            (Request::Save, Some(_)) => self.outbox.notify(Notice::NeedsPath(None)),
            (Request::Save, None) => self.save(Destination::Again(lineage)).await?,
            (Request::SaveAs(path, output), _) => {
                self.save(Destination::Chosen(path, output, own_lineage)).await?
            }
            (Request::UserData(change), _) => self.change_user_data(change)?,
            (Request::Recordings(request), _) => {
                self.user_data.as_ref().ok_or(NO_DATA_FOLDER)?.handle_recordings(request)
            }
            (Request::StartRecording(path), None) => self.start_recording(path).await?,
            (Request::StopRecording, _) => self.foreground.workspace.stop_recording().await?,
            (Request::Seek(time), Some(playback)) => playback.seek(time),
            (Request::Retime(timing), Some(playback)) => playback.retime(timing),
            (Request::TakeOver, Some(playback)) => {
                let world = playback.replay.session.simulation().await?.snapshot().await?;
                self.load(world, Provenance::default()).await?;
            }
            (
                Request::Seek(_) | Request::Retime(_) | Request::TakeOver | Request::CloseReplay,
                None,
            )
            | (Request::Script(_), Some(_)) => {}
        }
        Ok(())
    }

    /// Returns the shift that turns a request's point into the same cell of the board as it is now.
    fn shift_from_sender(&self) -> IVec2 {
        self.sender_offset.wrapping_sub(self.foreground.session().engine().setup().offset)
    }

    fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.play_state.pacer.speed, speed) != speed {
            self.foreground.workspace.record(|recorder, time, _| recorder.paced(time, speed));
        }
    }

    async fn step(&mut self, forward: bool, progress: &dyn Fn(f32)) -> ControllerResult {
        self.play(false);
        let (depth, _) = self.foreground.workspace.session.rewind_range();
        match self.foreground.playback_mut() {
            Some(playback) if forward => playback.seek(playback.time() + REPLAY_STEP),
            Some(playback) => playback.seek(playback.time().saturating_sub(REPLAY_STEP)),
            None if forward => {
                self.foreground.workspace.advance(1, 0).await?;
                self.foreground.workspace.note_generation().await?;
            }
            None => self.edit(Edit::Rewind(depth.saturating_sub(1)), progress).await?,
        }
        Ok(())
    }

    async fn edit(&mut self, mut edit: Edit, progress: &dyn Fn(f32)) -> ControllerResult {
        if edit.moves_in_time() {
            self.play(false);
        } else {
            self.foreground.workspace.catch_up().await?;
            edit.shift(self.shift_from_sender());
        }
        let before = self.foreground.session().engine().setup();
        let change_of_edges = match edit {
            Edit::Command(Command::SetRule(rule), _) => before.edges.change_message(rule),
            Edit::Command(ref command, _)
                if matches!(command.unmirrored().0, Command::Shoot(_)) =>
            {
                let text = "the edges are now walls, because spores would fly on for ever";
                (before.edges == Edges::Grow).then(|| text.into())
            }
            _ => None,
        };
        let workspace = &mut self.foreground.workspace;
        let moves = edit.moves_in_time().then(|| workspace.moves.made(&workspace.session));
        workspace.edit(edit, progress).await?;
        if let Some(region) =
            moves.and_then(|made| workspace.moves.selection_since(&made, &workspace.session))
        {
            self.outbox.notify_with_report(Notice::Selected(region));
        }
        change_of_edges.into_iter().for_each(|text| self.outbox.notify(Notice::Info(text)));
        if self.foreground.session().engine().setup() != before {
            self.play_state.pacer.restart(self.platform.clock.now());
        }
        Ok(())
    }

    async fn copy(&mut self, (low, high): Region, purpose: CopyPurpose) -> ControllerResult {
        self.foreground.session_mut().sync().await?;
        let [low, high] = [low, high].map(|corner| corner.shifted(self.shift_from_sender()));
        let simulation = self.foreground.session_mut().simulation().await?;
        let (rule, pattern) = (simulation.setup().rule, simulation.region(low, high).await?);
        let generation = self.foreground.session().generation();
        match purpose {
            CopyPurpose::Carry => self.outbox.notify(Notice::Carried(pattern.into())),
            CopyPurpose::Clipboard => {
                let text =
                    offload(pattern.area(), move || rle::pattern_text(&pattern, rule, generation))
                        .await;
                self.outbox.notify(Notice::Copied(text));
            }
            CopyPurpose::Library(_) | CopyPurpose::Identify if pattern.is_blank() => {
                return Err(ControllerError::Refused("the selection has no living cells"));
            }
            CopyPurpose::Library(_) if rule.has_odd_phase(generation) => {
                return Err(ControllerError::Refused(
                    "under this rule the library keeps even generations, so step once first",
                ));
            }
            CopyPurpose::Identify => {
                self.outbox
                    .notify(Notice::Specimen(Specimen { cells: pattern, rule, generation }.into()));
            }
            CopyPurpose::Library(name) => {
                let cells = offload(pattern.area(), move || rle::body(pattern.own_spans())).await;
                self.change_user_data(UserDataRequest::Add(vec![NamedPattern::new(
                    name, rule, cells,
                )]))?;
            }
        }
        Ok(())
    }

    fn writer(&self) -> ControllerResult<&AutosaveWriter> {
        self.foreground.workspace.autosaver.as_ref().map(|it| &it.writer).ok_or(NO_DATA_FOLDER)
    }

    fn change_user_data(&self, change: UserDataRequest) -> ControllerResult {
        self.user_data.as_ref().map(|user_data| user_data.change(change)).ok_or(NO_DATA_FOLDER)
    }

    async fn save(&mut self, destination: Destination) -> ControllerResult {
        let world = self.foreground.session_mut().capture().await?;
        self.saver.save(world, self.foreground.workspace.palette(), destination);
        Ok(())
    }

    async fn open(&mut self, path: PathBuf, overrides: Overrides) -> ControllerResult {
        // The file to open may be the one that is being saved.
        self.saver.flush().await;
        let (disk, wanted) = (self.platform.disk.clone(), path.clone());
        let fitted = Overrides {
            picture_board: Some(self.foreground.session().engine().setup().size),
            ..overrides
        };
        match offload(HEAVY, move || LoadedFile::read(&*disk, &wanted, &fitted)).await {
            Ok(loaded) => self.open_loaded(loaded).await?,
            Err(StorageError::Format { cause, .. }) if cause.unsupported_feature().is_some() => {
                self.outbox.notify(Notice::Foreign(path, overrides, cause))
            }
            Err(error) => self.outbox.notify(Notice::WorldError(error.to_string())),
        }
        Ok(())
    }

    async fn start_recording(&mut self, path: Option<PathBuf>) -> ControllerResult {
        let workspace = &mut self.foreground.workspace;
        if workspace.is_recording() {
            return Ok(());
        }
        let in_data_folder =
            || Some(Target::Folder(recording_files::folder_in(self.data_folder.as_ref()?)));
        let target = path.map(Target::File).or_else(in_data_folder).ok_or(NO_DATA_FOLDER)?;
        workspace.start_recording(target, &self.platform, &self.outbox).await?;
        workspace.record(|recorder, _, _| {
            recorder.paced(0, self.play_state.pacer.speed);
            recorder.played(0, self.play_state.is_playing());
        });
        Ok(())
    }
}

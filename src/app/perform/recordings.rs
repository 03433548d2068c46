//! Keeps the export's settings, the replay and the recordings' files in step.

use std::path::{Path, PathBuf};

use crate::{
    app::{
        export_settings::{ExportSettings, ExportSource},
        state::App,
    },
    controller::{RecordingRequest, Request, StatusReport},
    export::FrameSize,
    formats::Overrides,
    record::ClipSettings,
};

impl App {
    /// Changes the export's settings. If that changes the trim or the frame, `recording` keeps the new ones.
    pub(super) fn change_export(
        &mut self,
        recording: Option<PathBuf>,
        report: &StatusReport,
        change: impl FnOnce(&mut ExportSettings),
    ) {
        let before = recording.as_deref().map(|path| self.export.clip(path));
        change(&mut self.export);
        if let Some(path) = recording.filter(|path| before != Some(self.export.clip(path))) {
            self.unsaved_clip = Some((path.clone(), self.export.clip(&path)));
        }
        if let Some(replay) = &report.replay {
            self.controller.send(Request::Retime(self.export.timing(&replay.path)));
        }
    }

    pub fn list_recordings(&mut self) {
        if self.dialogs.recordings.open {
            self.controller.send(Request::Recordings(RecordingRequest::List));
        }
    }

    pub fn replay_began(&mut self, path: PathBuf, ClipSettings { timing, frame }: ClipSettings) {
        self.preferences.note_file(&path);
        self.export.source = ExportSource::Replay;
        if let Some((size, fills)) = frame {
            (self.export.size, self.export.fills) = (FrameSize::Exactly(size), fills);
        }
        // The trim of a script is not written to its file, so it is only known here.
        let timing = *self.export.timings.entry(path).or_insert(timing);
        self.controller.send(Request::Retime(timing));
        self.dialogs.recordings.open = false;
    }

    pub fn recording_ended(&mut self, path: PathBuf) {
        self.export.timings.remove(&path);
        self.unsaved_clip = Some((path.clone(), self.export.clip(&path)));
        self.save_clip();
        (self.export.last_recording, self.export.source) =
            (Some(path), ExportSource::LastRecording);
        self.appearance.use_looks_of_last_recording();
        self.list_recordings();
    }

    /// Follows a recording to its new name, or forgets one that has been deleted.
    pub fn recording_moved(&mut self, from: &Path, to: Option<PathBuf>) {
        let timing = self.export.timings.remove(from);
        self.export.timings.extend(to.clone().zip(timing));
        if self.export.last_recording.as_deref() == Some(from) {
            self.export.last_recording.clone_from(&to);
        }
        let replay = self.latest.report.as_ref().and_then(|report| report.replay.as_ref());
        if replay.is_some_and(|replay| replay.path == from) {
            let reopen = |path| Request::Open(path, Overrides::default());
            self.controller.send(to.map_or(Request::CloseReplay, reopen));
        }
    }
}

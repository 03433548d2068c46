//! Keeps the export's settings, the replay and the recordings' files in step.

use std::path::{Path, PathBuf};

use crate::{
    app::{
        export_settings::{ExportSettings, ExportSource},
        state::App,
    },
    controller::{RecordingRequest, Request, StatusReport},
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
        let (old_frame, old_source) = (self.export.frame(), self.export.source);
        let old_clip = recording.as_deref().map(|path| self.export.clip(path));
        change(&mut self.export);
        if let Some(path) = recording {
            let frame = self.export.frame();
            if self.export.source != old_source {
                self.export.take_frame_of(&path);
            } else if frame != old_frame {
                self.export.clips.entry(path.clone()).or_default().frame = frame;
            }
            let clip = self.export.clip(&path);
            self.unsaved_clip =
                (old_clip != Some(clip)).then_some((path, clip)).or(self.unsaved_clip.take());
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

    pub fn replay_began(&mut self, path: PathBuf, in_file: ClipSettings) {
        self.preferences.note_file(&path);
        self.export.source = ExportSource::Replay;
        // A script's file does not get the user's changes, so they hold until the file itself changes.
        if self.clips_in_files.insert(path.clone(), in_file) != Some(in_file) {
            self.export.clips.insert(path.clone(), in_file);
        }
        self.export.take_frame_of(&path);
        self.controller.send(Request::Retime(self.export.timing(&path)));
        self.dialogs.recordings.open = false;
    }

    pub fn recording_ended(&mut self, path: PathBuf) {
        let clip = ClipSettings { frame: self.export.frame(), ..ClipSettings::default() };
        self.clips_in_files.insert(path.clone(), ClipSettings::default());
        self.export.clips.insert(path.clone(), clip);
        self.unsaved_clip = Some((path.clone(), clip));
        self.save_clip();
        (self.export.last_recording, self.export.source) =
            (Some(path), ExportSource::LastRecording);
        self.appearance.use_looks_of_last_recording();
        self.list_recordings();
    }

    /// Follows a recording to its new name, or forgets one that has been deleted.
    pub fn recording_moved(&mut self, from: &Path, to: Option<PathBuf>) {
        for clips in [&mut self.export.clips, &mut self.clips_in_files] {
            let clip = clips.remove(from);
            clips.extend(to.clone().zip(clip));
        }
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

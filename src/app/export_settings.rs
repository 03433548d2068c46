//! What the user has chosen for exports. The dialog, the timeline and the frame guide all show these.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::UVec2;

use super::appearance::Appearance;
use crate::{
    controller::StatusReport,
    export::{self, CameraMode, FrameSize, Looping, Options},
    record::{ClipSettings, Timing},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportSource {
    /// The world on screen, played on from where it is.
    View,
    /// The recording that is being replayed.
    Replay,
    /// The last recording that this window made.
    LastRecording,
}

/// The look is not among them, because an export has the window's.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportSettings {
    pub source: ExportSource,
    pub last_recording: Option<PathBuf>,
    /// Each recording keeps its own trim, rate and frame.
    pub clips: HashMap<PathBuf, ClipSettings>,
    /// How far a view is played, and at how many generations a second.
    pub generations: u64,
    pub speed: u32,
    pub fps: u32,
    pub size: FrameSize,
    pub fills: bool,
    pub camera: CameraMode,
    pub calm: bool,
    pub caption: bool,
    pub pointer: bool,
    pub loops: bool,
}

impl ExportSettings {
    pub fn new() -> Self {
        let Options { fps, size, fills, camera, calm, caption, pointer, .. } = Options::default();
        let (source, last_recording, clips) = (ExportSource::View, None, HashMap::new());
        let (generations, speed) = (export::DEFAULT_GENERATIONS, fps);
        Self {
            source,
            last_recording,
            clips,
            generations,
            speed,
            fps,
            size,
            fills,
            camera,
            calm,
            caption,
            pointer,
            loops: false,
        }
    }

    /// The file of a source, if it is a recording and there is one.
    pub fn file_of<'a>(
        &'a self,
        source: ExportSource,
        report: &'a StatusReport,
    ) -> Option<&'a Path> {
        match source {
            ExportSource::View => None,
            ExportSource::Replay => Some(&report.replay.as_ref()?.path),
            ExportSource::LastRecording => self.last_recording.as_deref(),
        }
    }

    /// The recording that is to be exported. Without one, the view is.
    pub fn recording<'a>(&'a self, report: &'a StatusReport) -> Option<&'a Path> {
        self.file_of(self.source, report)
    }

    pub fn timing(&self, recording: &Path) -> Timing {
        self.clip(recording).timing
    }

    /// The size of the frames if it is exact, and whether the view fills them.
    pub fn frame(&self) -> Option<(UVec2, bool)> {
        if let FrameSize::Exactly(size) = self.size { Some((size, self.fills)) } else { None }
    }

    pub fn clip(&self, recording: &Path) -> ClipSettings {
        self.clips.get(recording).copied().unwrap_or_default()
    }

    pub fn timing_mut(&mut self, recording: &Path) -> &mut Timing {
        &mut self.clips.entry(recording.into()).or_default().timing
    }

    /// Gives the exports, and so the frame guide, a recording's own frame.
    pub fn take_frame_of(&mut self, recording: &Path) {
        match self.clip(recording).frame {
            Some((size, fills)) => (self.size, self.fills) = (FrameSize::Exactly(size), fills),
            None if self.frame().is_some() => self.size = FrameSize::Automatic,
            None => {}
        }
    }

    pub fn options(&self, report: &StatusReport, appearance: &Appearance) -> Options {
        let Self { fps, size, camera, calm, caption, pointer, .. } = *self;
        let (recording, fills) =
            (self.recording(report), self.frame().is_some_and(|(_, fills)| fills));
        let timing = recording.map(|path| self.timing(path)).unwrap_or_default();
        let (look, default_look) =
            (recording.and_then(|path| appearance.look_for(path, report)), appearance.own_look());
        let palette = recording.and_then(|_| appearance.palette_for_recording(report));
        let cycle_search = export::usual_cycle_search(report.setup.size).max(self.generations);
        Options {
            fps,
            size,
            fills,
            camera,
            timing,
            look,
            palette,
            default_look,
            calm,
            caption,
            pointer,
            looping: self.loops.then_some(Looping { cycle_search }),
        }
    }
}

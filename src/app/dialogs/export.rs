//! Exporting a GIF or a video in the background.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;
use glam::UVec2;

use super::{
    clip::{self, field},
    floating::Floating,
};
use crate::{
    app::{
        action::{Action, FilePurpose},
        inputs::number,
        job::Job,
        view::View,
        widgets::{counted, progress_bar},
    },
    controller::{LoadedFile, Progress},
    engine::{EngineChoice, Gpu},
    export::{self, Export, ExportError, FrameSize, Options, Source},
    formats::{FormatError, Overrides},
    platform::{Disk, HEAVY, offload},
    record::{Speed, Timing, ViewState},
    render::{DisplayNeed, Hardware, HardwareRequest},
    storage::StorageError,
    world::PackedWorld,
};

pub struct ExportDialog {
    pub open: bool,
    /// The recording that was last made or opened.
    pub recording: Option<PathBuf>,
    from_recording: bool,
    generations: u64,
    speed: u32,
    /// Their timing is the recording's.
    pub options: Options,
    job: Option<Job<String>>,
    adapter: Option<Gpu>,
    /// That of the window.
    pub engine: EngineChoice,
}

impl ExportDialog {
    pub fn new(adapter: Option<Gpu>) -> Self {
        Self {
            open: false,
            recording: None,
            from_recording: false,
            generations: export::DEFAULT_GENERATIONS,
            speed: export::DEFAULT_FPS,
            options: Options::default(),
            job: None,
            adapter,
            engine: EngineChoice::Cpu,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// A view is played on as fast as it plays now, where that can be told.
    pub fn open_at(&mut self, speed: Speed) {
        if let (false, Speed::PerSecond(speed)) = (self.open, speed) {
            self.speed = speed;
        }
        self.open = true;
    }

    pub fn offer_recording(&mut self, path: PathBuf) {
        if self.recording.as_ref() != Some(&path) {
            (self.options.timing, self.options.look) = Default::default();
        }
        (self.recording, self.from_recording) = (Some(path), true);
    }

    /// The size of an export's frames if it is exact, and whether the view fills them.
    pub fn frame(&self) -> Option<(UVec2, bool)> {
        if let FrameSize::Exactly(size) = self.options.size {
            Some((size, self.options.fills))
        } else {
            None
        }
    }

    fn settings(&mut self, ui: &mut Ui, view: &View<'_>) {
        ui.radio_value(&mut self.from_recording, false, "This view, played on from here");
        let recording = ui.add_enabled_ui(self.recording.is_some(), |ui| {
            ui.radio_value(&mut self.from_recording, true, "The last recording")
        });
        recording.inner.on_disabled_hover_text("Record something, or open a recording");
        let options = &mut self.options;
        egui::Grid::new("export").show(ui, |ui| {
            if self.from_recording {
                let (duration, length) =
                    view.report.replay.as_ref().map(|it| (it.duration, it.clip)).unzip();
                clip::timing(ui, &mut options.timing, duration, length);
            } else {
                field(ui, "Generations", |ui| {
                    number(ui, &mut self.generations, |it| it.range(0..=1_000_000_000))
                });
                field(ui, "Generations a second", |ui| {
                    number(ui, &mut self.speed, |it| it.range(1..=1_000_000))
                });
            }
            clip::picture(
                ui,
                options,
                if self.from_recording { "as recorded" } else { "as on screen" },
            );
        });
        ui.checkbox(&mut options.caption, "Caption: the rule and the generation");
        ui.checkbox(&mut options.calm, "Ease flashing");
        if self.from_recording {
            ui.checkbox(&mut options.pointer, "Show the pointer, tools and mirror guides");
        }
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Option<Action> {
        let outcome = Job::finished(&mut self.job);
        let mut open = outcome.as_ref().map_or(self.open, Result::is_err);
        let mut action =
            outcome.map(|outcome| outcome.map_or_else(Action::ShowError, Action::Inform));
        if self.job.is_some() {
            context.request_repaint_after_secs(0.2);
        }
        // Over the settings and not the board, which shows what the frame will hold.
        let beside = context.content_rect().right_top() + egui::vec2(-320.0, 40.0);
        let height = if view.is_touch { context.content_rect().height() * 0.5 } else { 0.0 };
        let scrolling = egui::ScrollArea::new([false, view.is_touch]).min_scrolled_height(height);
        let window = Floating::new(context, "Export a GIF or video", 300.0);
        window.shaped(|it| it.default_pos(beside).resizable(false)).show(&mut open, |ui| {
            scrolling.show(ui, |ui| {
                ui.add_enabled_ui(self.job.is_none(), |ui| self.settings(ui, view));
                ui.separator();
                if let Some(job) = &self.job {
                    progress_bar(ui, &job.progress);
                } else if ui.button("Choose a file and export…").clicked() {
                    action = Some(Action::AskPath(FilePurpose::Export));
                }
            })
        });
        self.open = open;
        action.or((self.options.timing != view.clip.timing)
            .then_some(Action::Retime(self.options.timing)))
    }

    /// Unless it is the view that is to be exported.
    pub fn chosen_recording(&self) -> Option<PathBuf> {
        self.recording.clone().filter(|_| self.from_recording)
    }

    pub fn export_recording(&mut self, recording: PathBuf, path: PathBuf, disk: Arc<dyn Disk>) {
        self.start(path, move || recorded(&*disk, &recording));
    }

    pub fn export_view(&mut self, world: Arc<PackedWorld>, view_state: ViewState, path: PathBuf) {
        let (generations, speed) = (self.generations, Some(self.speed.into()));
        self.start(path, move || {
            Ok(Source::World { world: world.unpacked().into(), generations, speed, view_state })
        });
    }

    fn start(
        &mut self,
        path: PathBuf,
        source: impl FnOnce() -> Result<Source, ExportError> + Send + 'static,
    ) {
        // An export's own device may fail where the window's has not.
        let choice =
            if self.engine == EngineChoice::Gpu { EngineChoice::Auto } else { self.engine };
        let (adapter, mut options) = (self.adapter.clone(), self.options);
        options.fills &= self.frame().is_some();
        if !self.from_recording {
            options.timing = Timing::default();
        }
        self.job = Some(Job::run("Exporting", async move |progress| {
            let work = async {
                export(&path, offload(HEAVY, source).await?, options, adapter, choice, progress)
                    .await
            };
            match progress.cancel.unless(work).await {
                None | Some(Err(ExportError::Cancelled)) => Ok(ExportError::Cancelled.to_string()),
                Some(outcome) => outcome.map_err(|error| error.to_string()),
            }
        }));
    }
}

fn recorded(disk: &dyn Disk, path: &Path) -> Result<Source, ExportError> {
    match LoadedFile::read(disk, path, &Overrides::default())? {
        LoadedFile::Recording(recording) => Ok(Source::Recording(recording)),
        _ => Err(StorageError::opening(path)(FormatError::Damaged(
            "it is no longer a recording".into(),
        ))
        .into()),
    }
}

/// Returns what to tell the user.
async fn export(
    path: &Path,
    source: Source,
    options: Options,
    adapter: Option<Gpu>,
    choice: EngineChoice,
    progress: &Progress,
) -> Result<String, ExportError> {
    Export::to(path)?;

    let trial = async |gpu: &Gpu| Ok(source.self_check(gpu, &options).await?);
    let work = async |hardware: &Hardware| {
        let show = |done, total| progress.set_share(done as f32 / total as f32);
        Export::to(path)?.run(source.clone(), options, hardware, &progress.cancel, show).await
    };
    let notes = RefCell::new(String::new());
    let note = &|note: String| *notes.borrow_mut() += &format!(", {note}");
    let exported = HardwareRequest::beside(choice, adapter.as_ref())
        .run(DisplayNeed::Optional, note, trial, work)
        .await?;
    let warnings = exported.warnings.iter().map(|warning| format!(". Take care: {warning}"));
    Ok(format!(
        "Exported {} to {}{}{}",
        counted(exported.frames, "frame"),
        path.display(),
        notes.take(),
        warnings.collect::<String>()
    ))
}

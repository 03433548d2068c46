//! Exporting a GIF or a video in the background.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{DragValue, Ui};
use glam::UVec2;

use crate::{
    app::{
        action::{Action, Errand},
        job::Job,
        widgets::{floating, progress_bar},
    },
    conductor::{Opening, Progress},
    engine::{Choice, Gpu, Lineup, gpu::Adapter},
    export::{self, Export, ExportError, FrameSize, Options, Source},
    formats::{FormatError, Overrides},
    platform::{Disk, HEAVY, Platform, block_on, offload},
    render::{Fallback, Hardware},
    store::StoreError,
    world::PackedWorld,
};

pub struct ExportDialog {
    pub open: bool,
    /// The recording that was last made or opened.
    recording: Option<PathBuf>,
    from_recording: bool,
    generations: u64,
    speed: u32,
    options: Options,
    /// Where to write, once the conductor has sent the world.
    destination: Option<PathBuf>,
    job: Option<Job<String>>,
    adapter: Option<Adapter>,
    choice: Choice,
}

impl ExportDialog {
    pub fn new(adapter: Option<Adapter>, choice: Choice) -> Self {
        Self {
            open: false,
            recording: None,
            from_recording: false,
            generations: export::DEFAULT_GENERATIONS,
            speed: export::DEFAULT_FPS,
            options: Options {
                fps: export::DEFAULT_FPS,
                size: FrameSize::Automatic,
                pointer: true,
            },
            destination: None,
            job: None,
            adapter,
            choice,
        }
    }

    pub fn offer_recording(&mut self, path: PathBuf) {
        (self.recording, self.from_recording) = (Some(path), true);
    }

    fn settings(&mut self, ui: &mut Ui) {
        ui.radio_value(&mut self.from_recording, false, "The world, played on from here");
        let recording = ui.add_enabled_ui(self.recording.is_some(), |ui| {
            ui.radio_value(&mut self.from_recording, true, "The last recording")
        });
        recording.inner.on_disabled_hover_text("Record something, or open a recording");
        egui::Grid::new("export").show(ui, |ui| {
            let mut number = |label: &str, value: DragValue<'_>| {
                let label = ui.label(label);
                ui.add(value).labelled_by(label.id);
                ui.end_row();
            };
            if !self.from_recording {
                number(
                    "Generations",
                    DragValue::new(&mut self.generations).range(0..=1_000_000_000),
                );
                number(
                    "Generations a second",
                    DragValue::new(&mut self.speed).range(1..=1_000_000),
                );
            }
            number(
                "Frames a second",
                DragValue::new(&mut self.options.fps).range(1..=export::MAX_FPS),
            );
            let label = ui.label("Size");
            self.size_choice(ui).labelled_by(label.id);
        });
        if self.from_recording {
            ui.checkbox(&mut self.options.pointer, "Show the pointer and tools");
        }
    }

    fn size_choice(&mut self, ui: &mut Ui) -> egui::Response {
        let name = |size| match size {
            FrameSize::Automatic => "Automatic".into(),
            FrameSize::Scale(scale) => format!("{scale} px a cell"),
            FrameSize::Exactly(size) => format!("{}x{}", size.x, size.y),
        };
        let exact = [[640, 360], [1280, 720], [1920, 1080], [1080, 1080], [3840, 2160]]
            .map(|size| FrameSize::Exactly(UVec2::from(size)));
        let choices = [FrameSize::Automatic]
            .into_iter()
            .chain([1, 2, 4, 8].map(FrameSize::Scale))
            .chain(exact);
        egui::ComboBox::from_id_salt("frame size")
            .selected_text(name(self.options.size))
            .show_ui(ui, |ui| {
                for size in choices {
                    ui.selectable_value(&mut self.options.size, size, name(size));
                }
            })
            .response
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        let outcome = Job::finished(&mut self.job);
        let mut open = outcome.as_ref().map_or(self.open, Result::is_err);
        let mut action = outcome.map(|outcome| outcome.map_or_else(Action::Complain, Action::Say));
        if self.job.is_some() {
            context.request_repaint_after_secs(0.2);
        }
        floating(context, "Export a GIF or video", 280.0).open(&mut open).resizable(false).show(
            context,
            |ui| {
                ui.add_enabled_ui(self.job.is_none(), |ui| self.settings(ui));
                ui.separator();
                if let Some(job) = &self.job {
                    progress_bar(ui, &job.progress);
                } else if ui.button("Choose a file and export…").clicked() {
                    action = Some(Action::AskPath(Errand::Export));
                }
            },
        );
        self.open = open;
        action
    }

    /// Returns whether it needs a snapshot of the world to [start from](Self::start_from).
    pub fn export_to(&mut self, path: PathBuf, platform: &Platform) -> bool {
        self.destination = Some(path);
        let (recording, disk) =
            (self.recording.clone().filter(|_| self.from_recording), platform.disk.clone());
        recording.map(|path| self.start(move || recorded(&*disk, &path))).is_none()
    }

    pub fn start_from(&mut self, world: Arc<PackedWorld>) {
        let (generations, speed) = (self.generations, Some(self.speed.into()));
        self.start(move || {
            Ok(Source::World { world: world.unpacked().into(), generations, speed })
        });
    }

    fn start(&mut self, source: impl FnOnce() -> Result<Source, ExportError> + Send + 'static) {
        let Some(path) = self.destination.take() else { return };
        let (adapter, choice, options) = (self.adapter.clone(), self.choice, self.options);
        self.job = Some(Job::start("Exporting", HEAVY, move |progress| {
            let work = async {
                export(&path, offload(HEAVY, source).await?, options, adapter, choice, progress)
                    .await
            };
            match block_on(progress.cancel.unless(work)) {
                None | Some(Err(ExportError::Cancelled)) => Ok(ExportError::Cancelled.to_string()),
                Some(outcome) => outcome.map_err(|error| error.to_string()),
            }
        }));
    }
}

fn recorded(disk: &dyn Disk, path: &Path) -> Result<Source, ExportError> {
    match Opening::read(disk, path, &Overrides::default())? {
        Opening::Recording(recording) => Ok(Source::Recording(recording)),
        _ => Err(StoreError::opening(path)(FormatError::Damaged(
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
    adapter: Option<Adapter>,
    choice: Choice,
    progress: &Progress,
) -> Result<String, ExportError> {
    Export::to(path)?;
    let lineup = async { Ok(Lineup::apart_from(adapter).await) };
    let trial = async |gpu: &Gpu| Ok(source.try_out(gpu).await?);
    let work = async |hardware: &Hardware| {
        let show = |done, total| progress.set_share(done as f32 / total as f32);
        Export::to(path)?.run(source.clone(), options, hardware, &progress.cancel, show).await
    };
    let notes = RefCell::new(String::new());
    let note = &|note: String| *notes.borrow_mut() += &format!(", {note}");
    let exported =
        Fallback { choice, adapter: None, draws: true, note }.run(lineup, trial, work).await?;
    Ok(format!("Exported {} frames to {}{}", exported.frames, path.display(), notes.take()))
}

//! Exporting a GIF or a video in the background.

use std::path::{Path, PathBuf};

use egui::{DragValue, Ui};
use glam::UVec2;

use super::Errand;
use crate::{
    app::{
        driver::{Opening, Request},
        job::Job,
        state::App,
    },
    engine::Lineup,
    export::{self, Export, ExportError, FrameSize, Options, Source},
    formats::{FormatError, Overrides},
    store::{self, StoreError},
    world::World,
};

pub struct ExportDialog {
    pub open: bool,
    /// The recording that was last made or opened.
    recording: Option<PathBuf>,
    from_recording: bool,
    generations: u64,
    speed: u32,
    options: Options,
    /// Where to write, once the driver has sent the world.
    destination: Option<PathBuf>,
    job: Option<Job<Result<String, String>>>,
}

impl Default for ExportDialog {
    fn default() -> Self {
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
        }
    }
}

impl ExportDialog {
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
}

fn recorded(path: &Path) -> Result<Source, ExportError> {
    let opening = Opening::of(store::open(path, &Overrides::default())?)
        .map_err(StoreError::opening(path))?;
    let Opening::Recording(recording) = opening else {
        return Err(StoreError::opening(path)(FormatError::Damaged(
            "it is no longer a recording".into(),
        ))
        .into());
    };
    Ok(Source::Recording(recording))
}

impl App {
    pub(super) fn show_export(&mut self) {
        if let Some(outcome) = Job::finished(&mut self.dialogs.export.job) {
            self.dialogs.export.open = !matches!(outcome, Ok(Ok(_)));
            self.show_outcome(Some(outcome));
        }
        let mut open = self.dialogs.export.open;
        self.window("Export a GIF or video", 280.0).open(&mut open).resizable(false).show(
            &self.context.clone(),
            |ui| {
                let dialog = &mut self.dialogs.export;
                let is_idle = dialog.job.is_none();
                ui.add_enabled_ui(is_idle, |ui| dialog.settings(ui));
                ui.separator();
                if let Some(job) = &dialog.job {
                    job.show(ui);
                } else if ui.button("Choose a file and export…").clicked() {
                    self.ask_for_path(Errand::Export);
                }
            },
        );
        self.dialogs.export.open = open;
    }

    pub(super) fn export_to(&mut self, path: PathBuf) {
        let dialog = &mut self.dialogs.export;
        dialog.destination = Some(path);
        match dialog.recording.clone().filter(|_| dialog.from_recording) {
            Some(recording) => self.start_export(move || recorded(&recording)),
            None => self.link.send(Request::Snapshot),
        }
    }

    pub fn export_world(&mut self, world: World) {
        let ExportDialog { generations, speed, .. } = self.dialogs.export;
        self.start_export(move || {
            Ok(Source::World { world, generations, speed: Some(speed.into()) })
        });
    }

    fn start_export(
        &mut self,
        source: impl FnOnce() -> Result<Source, ExportError> + Send + 'static,
    ) {
        let Some(path) = self.dialogs.export.destination.take() else { return };
        let adapter = self.gpu.as_ref().map(|gpu| gpu.adapter.clone());
        let options = self.dialogs.export.options;
        self.dialogs.export.job = Some(Job::start(&self.context, move |job| {
            let progress = |done, total| {
                job.report(done as f32 / total as f32, format!("frame {done} of {total}"))
            };
            match Export::to(&path).and_then(|export| {
                // On a device of its own, whose faults are not the window's.
                let source = source()?;
                let gpu = Lineup::of(adapter).find(|gpu| source.try_out(gpu))?.map(|(gpu, ())| gpu);
                export.run(source, options, gpu.as_ref(), &job.cancel, progress)
            }) {
                Ok(exported) => {
                    Ok(format!("Exported {} frames to {}", exported.frames, path.display()))
                }
                Err(cancelled @ ExportError::Cancelled) => Ok(cancelled.to_string()),
                Err(error) => Err(error.to_string()),
            }
        }));
    }
}

//! The windows that float over the board, one file each. Like panels, they return actions.

mod about;
mod benchmark;
mod clip;
mod download;
mod export;
mod file_purpose;
mod flashing;
mod floating;
mod help;
mod library;
mod listing;
mod path;
mod prompt;

use std::path::PathBuf;

pub use prompt::Question;

use super::{
    action::{Action, FilePurpose},
    launch::FilePicker,
    view::View,
};
use crate::{engine::gpu::Adapter, formats::PatternInfo, platform::IS_BROWSER, render::Hardware};

pub struct Dialogs {
    pub help_open: bool,
    pub about: Option<PatternInfo>,
    pub export: export::ExportDialog,
    pub benchmark: benchmark::BenchmarkDialog,
    pub library: library::LibraryDialog,
    pub file_picker: Option<FilePicker>,
    path: Option<path::PathDialog>,
    download: Option<download::DownloadDialog>,
    last_download: Option<PathBuf>,
    prompt: Option<prompt::Prompt>,
}

impl Dialogs {
    /// Exports and benchmarks each open a device of their own on the display's adapter, so that their faults are
    /// not the window's.
    pub fn new(hardware: &Hardware) -> Self {
        let adapter = hardware.display.as_ref().map(|gpu| gpu.adapter.clone());
        // WebGL has no compute shaders, and a page cannot catch the panic of trying.
        let may_compute =
            |adapter: &Adapter| !IS_BROWSER || adapter.raw.get_info().backend != wgpu::Backend::Gl;
        Self {
            help_open: false,
            about: None,
            export: export::ExportDialog::new(hardware.display.clone()),
            benchmark: benchmark::BenchmarkDialog::new(adapter.filter(may_compute)),
            library: Default::default(),
            file_picker: None,
            path: None,
            download: None,
            last_download: None,
            prompt: None,
        }
    }

    pub fn ask_for_path(
        &mut self,
        purpose: FilePurpose,
        reason: Option<String>,
        context: &egui::Context,
    ) {
        if IS_BROWSER && !purpose.reads() {
            self.download =
                Some(download::DownloadDialog::new(purpose, self.last_download.as_deref()));
            return;
        }
        self.path = Some(path::PathDialog::new(purpose, reason, self.file_picker, context));
    }

    pub fn ask(&mut self, question: Question) {
        self.prompt = Some(prompt::Prompt::new(question));
    }

    /// Closes one floating window, if any is open.
    pub fn close_one(&mut self) -> bool {
        [
            &mut self.benchmark.open,
            &mut self.export.open,
            &mut self.library.open,
            &mut self.help_open,
        ]
        .into_iter()
        .any(std::mem::take)
            || self.about.take().is_some()
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Vec<Action> {
        about::show(&mut self.about, context);
        let download = download::DownloadDialog::show(&mut self.download, context);
        if let Some(Action::Chosen(_, path)) = &download {
            self.last_download = Some(path.clone());
        }
        let actions = [
            help::show(context, view, &mut self.help_open),
            self.library.show(context, view),
            self.export.show(context, view),
            self.benchmark.show(context),
            path::PathDialog::show(&mut self.path, context),
            download,
            prompt::Prompt::show(&mut self.prompt, context),
            view.report.flash_warning.then(|| flashing::show(context)).flatten(),
        ];
        actions.into_iter().flatten().collect()
    }
}

//! The windows that float over the board, one file each. Like panels, they return actions.

mod about;
mod benchmark;
mod colors;
mod download;
mod export;
mod file_purpose;
mod flashing;
mod floating;
mod help;
mod identity;
mod lessons;
mod library;
mod listing;
mod path;
mod prompt;
mod recordings;
mod text;

use std::path::PathBuf;

pub use prompt::Question;

use super::{
    action::{Action, FilePurpose},
    launch::FilePicker,
    view::View,
};
use crate::{formats::PatternInfo, platform::IS_BROWSER};

#[derive(Default)]
pub struct Dialogs {
    pub help_open: bool,
    pub about: Option<PatternInfo>,
    pub export_open: bool,
    pub benchmark: benchmark::BenchmarkDialog,
    pub colors: colors::ColorsDialog,
    pub identity: identity::IdentityDialog,
    pub text: text::TextDialog,
    pub library: library::LibraryDialog,
    pub recordings: recordings::RecordingsDialog,
    lessons: lessons::Lessons,
    file_picker: Option<FilePicker>,
    path: Option<path::PathDialog>,
    download: Option<download::DownloadDialog>,
    last_download: Option<PathBuf>,
    prompt: Option<prompt::Prompt>,
}

impl Dialogs {
    pub fn new(file_picker: Option<FilePicker>) -> Self {
        Self { file_picker, ..Self::default() }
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
            &mut self.colors.open,
            &mut self.export_open,
            &mut self.identity.is_open,
            &mut self.library.open,
            &mut self.recordings.open,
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
        let export = export::show(context, view, &mut self.export_open);
        let recordings = self.recordings.show(context, view);
        let actions = [
            help::show(context, view, &mut self.lessons, &mut self.help_open),
            self.library.show(context, view),
            self.identity.show(context),
            self.colors.show(context, view),
            self.benchmark.show(context, view),
            path::PathDialog::show(&mut self.path, context),
            download,
            self.text.show(context),
            prompt::Prompt::show(&mut self.prompt, context),
            view.report.flash_warning.then(|| flashing::show(context)).flatten(),
        ];
        export.into_iter().chain(recordings).chain(actions.into_iter().flatten()).collect()
    }
}

//! The windows that float over the board, one file each.

mod benchmark;
mod export;
mod help;
mod library;
mod path;

use std::path::Path;

pub use path::Errand;

use super::{driver::Request, job::Job, state::App};
use crate::platform::Panic;

pub struct Dialogs {
    pub help_open: bool,
    pub export: export::ExportDialog,
    pub benchmark: benchmark::BenchmarkDialog,
    /// Whether to ask the system for its own file dialogs.
    pub has_system_dialogs: bool,
    library: library::LibraryDialog,
    path: Option<path::PathDialog>,
    screenshot: Option<Job<Result<String, String>>>,
}

impl Dialogs {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self {
            help_open: false,
            export: Default::default(),
            benchmark: Default::default(),
            has_system_dialogs: false,
            library: library::LibraryDialog::new(data_folder),
            path: None,
            screenshot: None,
        }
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
    }
}

impl App {
    pub fn show_dialogs(&mut self) {
        self.show_help();
        self.show_library();
        self.show_export();
        self.show_benchmark();
        self.show_path_dialog();
        if self.report.flash_warning {
            self.show_flash_warning();
        }
    }

    /// A floating window that fits the screen.
    fn window<'a>(&self, title: &str, width: f32) -> egui::Window<'a> {
        let screen = self.context.content_rect();
        let width = width.min(screen.width() - 32.0);
        let place = egui::pos2(screen.center().x - width / 2.0 - 8.0, 48.0);
        egui::Window::new(title.to_owned())
            .collapsible(false)
            .default_pos(place)
            .default_width(width)
            .max_width(width)
    }

    fn show_outcome(&mut self, outcome: Option<Result<Result<String, String>, Panic>>) {
        match outcome {
            Some(Ok(Ok(text))) => self.toasts.info(text),
            Some(Ok(Err(text))) => self.toasts.error(text),
            Some(Err(panic)) => self.toasts.error(format!("That ended with {panic}.")),
            None => {}
        }
    }

    fn show_flash_warning(&mut self) {
        let modal = egui::Modal::new(egui::Id::unique("flash warning")).show(&self.context, |ui| {
            ui.set_width(280.0);
            ui.heading("This rule flashes");
            ui.label(
                "With birth on 0 the whole board changes color every generation. That can be \
                 harmful to people who are sensitive to flashing light.",
            );
            ui.horizontal(|ui| {
                [(false, "Stay paused"), (true, "Play anyway")]
                    .map(|(play, label)| ui.button(label).clicked().then_some(play))
            })
            .inner
        });
        if let Some(play) =
            modal.inner.into_iter().flatten().next().or(modal.should_close().then_some(false))
        {
            self.report.playing = play;
            self.link.send(Request::AcceptFlashing(play));
        }
    }
}

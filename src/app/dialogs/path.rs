//! Choosing a file: in the system's dialog where there is one, and always by typing its path.

use std::{
    path::{Path, PathBuf},
    pin::Pin,
    sync::mpsc,
    time::{Duration, Instant},
};

use glam::UVec2;

use crate::{
    app::{actions::Action, driver::Request, job::Job, state::App},
    formats::Output,
    render::{Offscreen, Overlay, Scene},
    store::AtomicFile,
};

/// A system dialog that ends sooner than a person could cancel it never appeared.
const QUICKEST_CANCEL: Duration = Duration::from_millis(800);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Open,
    Save,
    Screenshot,
    Export,
}

impl Errand {
    /// The title, the button, and the extensions that it writes, the usual one first.
    fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a save, pattern, recording or library", "Open", &[]),
            Self::Save => ("Save the world", "Save", &["spore", "rle", "cells", "png"]),
            Self::Screenshot => ("Save a screenshot", "Save", &["png"]),
            Self::Export => ("Export to", "Export", &["gif", "mp4", "webm"]),
        }
    }

    /// A name without an extension gets the usual one.
    fn completed(self, path: PathBuf) -> PathBuf {
        match self.words().2.first() {
            Some(usual) if path.extension().is_none() && !path.is_dir() => {
                path.with_extension(usual)
            }
            _ => path,
        }
    }

    fn accepts(self, path: &Path) -> bool {
        let has = |allowed: &&str| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(allowed))
        };
        if self == Self::Open {
            !path.as_os_str().is_empty()
        } else {
            self.words().2.iter().any(has)
        }
    }
}

pub struct PathDialog {
    errand: Errand,
    text: String,
    /// The system dialog's choice, or that it was cancelled.
    system: Option<mpsc::Receiver<Option<PathBuf>>>,
}

fn ask_system(errand: Errand, context: egui::Context) -> mpsc::Receiver<Option<PathBuf>> {
    let (title, _, extensions) = errand.words();
    let dialog =
        extensions.iter().fold(rfd::AsyncFileDialog::new().set_title(title), |dialog, &one| {
            dialog.add_filter(one, &[one])
        });
    let choice: Pin<Box<dyn Future<Output = _> + Send>> = match extensions.first() {
        Some(usual) => Box::pin(dialog.set_file_name(format!("sporelife.{usual}")).save_file()),
        None => Box::pin(dialog.pick_file()),
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let asked = Instant::now();
        let path = pollster::block_on(choice).map(|file: rfd::FileHandle| file.path().to_owned());
        if path.is_some() || asked.elapsed() > QUICKEST_CANCEL {
            _ = sender.send(path);
            context.request_repaint();
        }
    });
    receiver
}

/// Typed text as a path. No shell is involved, so `~` is dealt with here.
fn typed_path(text: &str) -> PathBuf {
    let in_home =
        text.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| std::path::absolute(text.trim()).unwrap_or_default())
}

impl App {
    pub fn ask_for_path(&mut self, errand: Errand) {
        let system =
            self.dialogs.has_system_dialogs.then(|| ask_system(errand, self.context.clone()));
        self.dialogs.path = Some(PathDialog { errand, text: String::new(), system });
    }

    pub(super) fn show_path_dialog(&mut self) {
        let finished = Job::finished(&mut self.dialogs.screenshot);
        self.show_outcome(finished);
        let Some(mut dialog) = self.dialogs.path.take() else { return };
        let errand = dialog.errand;
        match dialog.system.as_ref().and_then(|system| system.try_recv().ok()) {
            // The system has already asked about replacing a file of exactly this name.
            Some(Some(path)) if errand.accepts(&path) => return self.run_errand(errand, path),
            Some(Some(path)) => dialog.text = path.display().to_string(),
            Some(None) if dialog.text.is_empty() => return,
            _ => {}
        }
        let modal =
            egui::Modal::new(egui::Id::unique("path")).show(&self.context, |ui| dialog.show(ui));
        match modal.inner {
            Some(Some(path)) => self.run_errand(errand, path),
            None if !modal.should_close() => self.dialogs.path = Some(dialog),
            _ => {}
        }
    }

    fn run_errand(&mut self, errand: Errand, path: PathBuf) {
        match (errand, Output::for_path(&path)) {
            (Errand::Open, _) => self.perform(Action::OpenPath(path)),
            (Errand::Save, output) => {
                self.link.send(Request::Save(path, output.unwrap_or(Output::Spore)))
            }
            (Errand::Screenshot, _) => self.save_screenshot(path),
            (Errand::Export, _) => self.export_to(path),
        }
    }

    /// The board as the viewport shows it, without the controls.
    fn save_screenshot(&mut self, path: PathBuf) {
        let Some((gpu, Scene { board, camera, grid, diamonds, .. })) =
            self.gpu.clone().zip(self.scene())
        else {
            return;
        };
        let board = board.clone();
        self.dialogs.screenshot = Some(Job::start(&self.context, move |_| {
            let size = camera.viewport().as_uvec2().min(UVec2::splat(Offscreen::MAX_SIDE));
            let scene = Scene { board: &board, camera, corner: UVec2::ZERO, grid, diamonds };
            let capture = || Offscreen::new(&gpu, size).capture(&scene, &Overlay::default());
            let image = gpu.apart(capture).and_then(Option::transpose);
            let image = image.map_err(|error| error.to_string())?;
            let image = image.ok_or("there is not enough graphics memory for a screenshot")?;
            AtomicFile::write(&path, |out| image.write_png(out))
                .map_err(|error| error.to_string())?;
            Ok(format!("Saved {}", path.display()))
        }));
    }
}

impl PathDialog {
    /// Returns nothing while it stays open, and then the path if one was chosen.
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Option<PathBuf>> {
        let (title, verb, extensions) = self.errand.words();
        ui.set_width((ui.ctx().content_rect().width() - 48.0).min(420.0));
        ui.heading(title);
        let hint =
            extensions.iter().fold("Type a path ".to_owned(), |hint, one| format!("{hint} .{one}"));
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.text).hint_text(hint).desired_width(f32::INFINITY),
        );
        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        field.accessible_name("Path");

        let path = self.errand.completed(typed_path(&self.text));
        let problem = if self.errand == Errand::Open {
            (!path.is_file()).then(|| "There is no such file.".into())
        } else if !self.errand.accepts(&path) {
            Some(format!("The name must end in .{}", extensions.join(" or .")))
        } else {
            path.parent()
                .filter(|folder| !folder.is_dir())
                .map(|folder| format!("There is no folder {}", folder.display()))
        };
        let (is_ready, replaces) =
            (problem.is_none(), self.errand != Errand::Open && path.is_file());
        let warning = problem.or(replaces.then(|| format!("{} exists.", path.display())));
        match warning {
            _ if self.text.trim().is_empty() => {
                ui.weak(format!("In {}", typed_path(".").display()))
            }
            Some(warning) => ui.colored_label(ui.visuals().warn_fg_color, warning),
            None => ui.weak(path.display().to_string()),
        };
        ui.horizontal(|ui| {
            // Enter alone never replaces a file.
            let clicked = ui
                .add_enabled(is_ready, egui::Button::new(if replaces { "Replace" } else { verb }))
                .clicked();
            let cancelled = ui.button("Cancel").clicked();
            if clicked || (entered && is_ready && !replaces) {
                Some(Some(path))
            } else {
                cancelled.then_some(None)
            }
        })
        .inner
    }
}

//! Choosing a file: in the system's dialog where there is one, and always by typing its path.

use std::{path::PathBuf, sync::mpsc, time::Duration};

use super::listing::Listing;
use crate::{
    app::{
        action::{Action, FilePurpose},
        launch::FilePicker,
        widgets,
    },
    platform::{self, IS_BROWSER, Instant},
};

/// A system dialog that ends sooner than a person could cancel it never appeared.
const QUICKEST_CANCEL: Duration = Duration::from_millis(800);

/// Whether the system's dialog always asks before it returns the name of an existing file.
const SYSTEM_ASKS: bool = cfg!(any(windows, target_os = "macos"));

pub struct PathDialog {
    purpose: FilePurpose,
    /// Why the dialog has opened, if the user would not expect it.
    reason: Option<String>,
    text: String,
    listing: Listing,
    /// Receives the path from the system's dialog, or `None` if that was cancelled.
    system: Option<mpsc::Receiver<Option<PathBuf>>>,
}

fn ask_system(
    picker: FilePicker,
    purpose: FilePurpose,
    context: egui::Context,
) -> mpsc::Receiver<Option<PathBuf>> {
    let (title, _, extensions) = purpose.labels_and_extensions();
    let (choice, (sender, receiver)) = (picker(title, extensions), mpsc::channel());
    platform::spawn_future(move || async move {
        let asked = Instant::now();
        let path = choice.await;
        if path.is_some() || asked.elapsed() > QUICKEST_CANCEL {
            _ = sender.send(path);
            context.request_repaint();
        }
    });
    receiver
}

/// Turns typed text into a path. No shell is involved, so `~` is expanded here.
fn typed_path(text: &str) -> PathBuf {
    let in_home =
        text.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| std::path::absolute(text.trim()).unwrap_or_default())
}

impl PathDialog {
    pub fn new(
        purpose: FilePurpose,
        reason: Option<String>,
        picker: Option<FilePicker>,
        context: &egui::Context,
    ) -> Self {
        Self {
            purpose,
            reason,
            text: String::new(),
            listing: Listing::default(),
            system: picker.map(|picker| ask_system(picker, purpose, context.clone())),
        }
    }

    /// Sets `slot` to `None` when the dialog is closed.
    pub fn show(slot: &mut Option<Self>, context: &egui::Context) -> Option<Action> {
        let mut dialog = slot.take()?;
        let purpose = dialog.purpose;
        match dialog.system.as_ref().and_then(|system| system.try_recv().ok()) {
            Some(Some(path))
                if purpose.accepts(&path) && (purpose.reads() || SYSTEM_ASKS || !path.exists()) =>
            {
                return Some(Action::Chosen(purpose, path));
            }
            Some(Some(path)) => dialog.text = path.display().to_string(),
            Some(None) if dialog.text.is_empty() => return None,
            _ => {}
        }
        // A page has no paths to type.
        if IS_BROWSER {
            *slot = Some(dialog);
            return None;
        }
        let modal = widgets::modal("File dialog").show(context, |ui| dialog.contents(ui));
        if modal.inner.is_none() && !modal.should_close() {
            *slot = Some(dialog);
        }
        Some(Action::Chosen(purpose, modal.inner??))
    }

    /// Returns `None` while the dialog stays open, and then the path if one was chosen.
    fn contents(&mut self, ui: &mut egui::Ui) -> Option<Option<PathBuf>> {
        let (title, verb, extensions) = self.purpose.labels_and_extensions();
        widgets::set_modal_width(ui, 48.0, 420.0);
        ui.heading(title);
        if let Some(reason) = &self.reason {
            ui.colored_label(ui.visuals().warn_fg_color, reason);
        }
        let hint =
            extensions.iter().fold("Type a path ".to_owned(), |hint, one| format!("{hint} .{one}"));
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.text).hint_text(hint).desired_width(f32::INFINITY),
        );
        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let field = field.accessible_name("Path");

        let path = self.purpose.completed(typed_path(&self.text));
        let problem = if self.purpose.reads() {
            let problem = if path.is_dir() {
                "This is a folder. Pick a file in it."
            } else {
                "There is no such file."
            };
            (!path.is_file()).then(|| problem.into())
        } else if !self.purpose.accepts(&path) {
            Some(format!("The name must end in .{}", extensions.join(" or .")))
        } else {
            path.parent()
                .filter(|folder| !folder.is_dir())
                .map(|folder| format!("There is no folder {}", folder.display()))
        };
        let (is_ready, replaces) = (problem.is_none(), !self.purpose.reads() && path.is_file());
        let warning = problem.or(replaces.then(|| format!("{} exists.", path.display())));
        match warning {
            _ if self.text.trim().is_empty() => {
                ui.weak(format!("In {}", typed_path(".").display()))
            }
            Some(warning) => ui.colored_label(ui.visuals().warn_fg_color, warning),
            None => ui.weak(path.display().to_string()),
        };
        let listed = if self.text.trim().is_empty() { typed_path(".") } else { path.clone() };
        match self.purpose.reads().then(|| self.listing.show(ui, &listed, entered)).flatten() {
            Some(folder) if folder.is_dir() => {
                self.text = folder.join("").display().to_string();
                // Without a cursor of its own, the field puts one at the end.
                egui::text_edit::TextEditState::default().store(ui.ctx(), field.id);
                field.request_focus();
            }
            Some(file) => return Some(Some(file)),
            None => {}
        }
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

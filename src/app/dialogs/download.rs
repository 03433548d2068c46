//! Naming a file that a page is to download.

use std::path::{Path, PathBuf};

use crate::{
    app::{
        action::{Action, FilePurpose},
        widgets,
    },
    export,
};

pub struct DownloadDialog {
    purpose: FilePurpose,
    name: String,
    /// The file gets this name if none is typed.
    usual_name: String,
}

impl DownloadDialog {
    /// `last` is the last file that was downloaded.
    pub fn new(purpose: FilePurpose, last: Option<&Path>) -> Self {
        let usual_name = last
            .and_then(Path::file_stem)
            .map_or("sporelife".into(), |it| it.to_string_lossy().into());
        Self { purpose, name: String::new(), usual_name }
    }

    /// Sets `slot` to `None` when the dialog is closed.
    pub fn show(slot: &mut Option<Self>, context: &egui::Context) -> Option<Action> {
        let dialog = slot.as_mut()?;
        let modal = widgets::modal("Download dialog").show(context, |ui| dialog.contents(ui));
        let dialog = slot.take_if(|_| modal.inner.is_some() || modal.should_close())?;
        Some(Action::Chosen(dialog.purpose, modal.inner??))
    }

    /// The typed text is always a file name, and never a path.
    fn typed(&self) -> PathBuf {
        let name = self.name.trim().replace(['/', '\\'], "_");
        if name.trim_matches('.').is_empty() { (&self.usual_name).into() } else { name.into() }
    }

    fn file(&self, extension: &str) -> PathBuf {
        let typed = self.typed();
        match self.purpose.accepts(&typed) {
            true => typed.with_extension(extension),
            false => typed.with_added_extension(extension),
        }
    }

    /// Returns `None` while the dialog stays open, and then the file if one was chosen.
    fn contents(&mut self, ui: &mut egui::Ui) -> Option<Option<PathBuf>> {
        let (title, verb, extensions) = self.purpose.labels_and_extensions();
        widgets::set_modal_width(ui, 48.0, 360.0);
        ui.heading(title);
        let field =
            egui::TextEdit::singleline(&mut self.name).hint_text(&self.usual_name).char_limit(100);
        let field = ui.add(field.desired_width(f32::INFINITY).min_size(ui.spacing().interact_size));
        // On a phone the focus would bring up the keyboard, which would cover the buttons.
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|it| it.has_touch_screen()) {
            field.request_focus();
        }
        field.accessible_name("File name");

        let typed = self.typed();
        let usual = if self.purpose.accepts(&typed) { typed } else { self.file(extensions[0]) };
        let obstacle = |file: &PathBuf| {
            export::check_format(file, None).err().filter(|_| self.purpose == FilePurpose::Export)
        };
        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut answer = (entered && obstacle(&usual).is_none()).then_some(Some(usual));
        let mut obstacles = Vec::new();
        ui.horizontal_wrapped(|ui| {
            for extension in extensions {
                let (file, button) =
                    (self.file(extension), egui::Button::new(format!("{verb} .{extension}")));
                let obstacle =
                    obstacle(&file).map(|obstacle| format!("No .{extension}: {obstacle}."));
                if ui.add_enabled(obstacle.is_none(), button).clicked() {
                    answer = Some(Some(file));
                }
                obstacles.extend(obstacle);
            }
            if ui.button("Cancel").clicked() {
                answer = Some(None);
            }
        });
        obstacles.into_iter().for_each(|obstacle| _ = ui.weak(obstacle));
        answer
    }
}

//! What a folder holds, for choosing a file without the system's dialog.

use std::path::{Path, PathBuf};

/// A folder with more entries would take long to read, and to scroll through.
const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub struct Listing {
    folder: PathBuf,
    /// Each entry is whether it is a file, its name and its path. Folders come first.
    entries: Vec<(bool, String, PathBuf)>,
}

impl Listing {
    /// Lists the entries of `path`'s folder whose names begin like its own. Returns the entry that was clicked,
    /// or if the path `is_entered` the only one that matches.
    pub fn show(&mut self, ui: &mut egui::Ui, path: &Path, is_entered: bool) -> Option<PathBuf> {
        let (folder, begun) = match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
            Some((folder, name)) => (folder, name.to_string_lossy().to_lowercase()),
            None => (path, String::new()),
        };
        if self.folder != folder {
            *self = Self::of(folder);
        }
        let is_shown = |(_, name, _): &&(bool, String, PathBuf)| match begun.is_empty() {
            true => !name.starts_with('.') || name == "../",
            false => name.to_lowercase().starts_with(&begun),
        };
        let shown: Vec<_> = self.entries.iter().filter(is_shown).collect();
        let mut chosen = match shown[..] {
            _ if !is_entered => None,
            [(_, _, only)] if !path.exists() => Some(only.clone()),
            _ => path.is_dir().then(|| path.into()),
        };
        let row = ui.spacing().interact_size.y;
        let height = (ui.ctx().content_rect().height() - 220.0).clamp(row, 260.0);
        let list = egui::ScrollArea::vertical()
            .id_salt(folder)
            .min_scrolled_height(height)
            .max_height(height);
        list.auto_shrink(false).show_rows(ui, row, shown.len(), |ui, rows| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for (_, name, path) in &shown[rows] {
                    let entry = ui.add(egui::Button::selectable(false, name.as_str()).truncate());
                    if entry
                        .accessible_name(if name == "../" { "Parent folder" } else { name })
                        .clicked()
                    {
                        chosen = Some(path.clone());
                    }
                }
            })
        });
        chosen
    }

    fn of(folder: &Path) -> Self {
        let entry = |entry: std::fs::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name());
            let is_file = !path.is_dir();
            (is_file, format!("{}{}", name.display(), if is_file { "" } else { "/" }), path)
        };
        let mut entries: Vec<_> = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_ENTRIES)
            .map(entry)
            .collect();
        entries.sort_by_cached_key(|(is_file, name, _)| (*is_file, name.to_lowercase()));
        entries.splice(..0, folder.parent().map(|parent| (false, "../".into(), parent.into())));
        Self { folder: folder.into(), entries }
    }
}

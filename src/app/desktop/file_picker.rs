//! The system's own dialog for choosing a file.

use std::path::{Path, PathBuf};

use futures_lite::future::Boxed;

use crate::platform::first_free;

/// Opens the system's dialog for writing a file with one of these extensions, or with none for opening a file.
pub fn pick_file(title: &str, extensions: &[&str]) -> Boxed<Option<PathBuf>> {
    let dialog = rfd::AsyncFileDialog::new().set_title(title);
    let dialog = extensions.iter().fold(dialog, |dialog, &one| dialog.add_filter(one, &[one]));
    let choice: Boxed<_> = match extensions.first() {
        Some(usual) => {
            let folder = std::env::current_dir().unwrap_or_default();
            let name = unused_name(&folder, extensions);
            Box::pin(
                dialog.set_directory(folder).set_file_name(format!("{name}.{usual}")).save_file(),
            )
        }
        None => Box::pin(dialog.pick_file()),
    };
    Box::pin(async { choice.await.map(|file: rfd::FileHandle| file.path().to_owned()) })
}

/// Returns the first of `sporelife`, `sporelife-2` and so on that no file has with any of the extensions.
fn unused_name(folder: &Path, extensions: &[&str]) -> String {
    let name =
        |number| if number == 1 { "sporelife".into() } else { format!("sporelife-{number}") };
    let is_taken =
        |name: &Path| extensions.iter().any(|it| folder.join(name).with_extension(it).exists());
    first_free(is_taken, |number| name(number).into()).display().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposed_name_is_that_of_no_file() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(unused_name(folder.path(), &["gif", "mp4"]), "sporelife");
        for name in ["sporelife.gif", "sporelife-2.mp4", "sporelife-3.png"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert_eq!(unused_name(folder.path(), &["gif", "mp4"]), "sporelife-3");
    }
}

//! Checks the `--out` files before any work is done.

use std::path::{Path, PathBuf};

use super::console::usage;
use crate::{
    formats::{self, Document, Output, Overrides, spore},
    platform::{AtomicFile, Platform},
    storage::{self, StorageError},
};

/// Fails at once for a path that is sure to fail later, and for one that would overwrite the `input` with a
/// loss.
pub fn check_outputs(paths: &[PathBuf], input: Option<&Path>) -> anyhow::Result<()> {
    let input = input.and_then(|input| input.canonicalize().ok());
    for path in paths {
        if input.is_some() && path.canonicalize().ok() == input && !may_be_rewritten(path) {
            return Err(usage(format!(
                "--out {} is also the input, and writing it would lose what that holds; choose another name",
                storage::shown(path)
            )));
        }
        AtomicFile::create(path).map_err(StorageError::writing(path))?;
    }
    Ok(())
}

/// Whether a file holds nothing but a world, all of which the format of its name keeps.
fn may_be_rewritten(path: &Path) -> bool {
    let Ok(bytes) = storage::read(&*Platform::system().disk, path) else { return false };
    let is_plain = |output: Output| match formats::read(&bytes, &Overrides::default()) {
        Ok(Document::World(opened)) => {
            opened.about.is_empty()
                && opened.warnings.is_empty()
                && !opened.has_marks
                && output.losses(&opened.world).is_none()
        }
        _ => false,
    };
    match Output::for_path(path) {
        Some(Output::Spore) => bytes.starts_with(spore::MAGIC),
        Some(output @ (Output::Rle | Output::Cells)) => is_plain(output),
        _ => false,
    }
}

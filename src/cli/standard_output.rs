//! `--out -`, which sends a file to standard output.

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::console::{ignoring_closed_pipe, usage};

/// What messages call it.
pub const NAME: &str = "standard output";

pub fn is_meant_by(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses to fill a terminal with bytes that are not text.
pub fn check_takes_binary() -> anyhow::Result<()> {
    match io::stdout().is_terminal() {
        true => {
            Err(usage("--out - would write binary data to the terminal; pipe it or redirect it"))
        }
        false => Ok(()),
    }
}

/// A temporary file that is sent once it is complete. Some formats cannot be written in order, and work that
/// fails or starts again on another device must send nothing.
pub struct Spool {
    pub path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Spool {
    pub fn new(extension: &str) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        Ok(Self { path: folder.path().join("output").with_extension(extension), _folder: folder })
    }

    pub fn send(self) -> anyhow::Result<()> {
        let (mut file, mut out) = (File::open(&self.path)?, io::stdout().lock());
        io::copy(&mut file, &mut out).and_then(|_| out.flush()).or_else(ignoring_closed_pipe)
    }
}
